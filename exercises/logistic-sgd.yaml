algorithm: logistic-sgd
points: 6
generate: {examples: 5}
given_steps: 1
