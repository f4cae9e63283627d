algorithm: linear-sgd
points: 6
generate: {examples: 5, attributes: 2}
given_steps: 1
