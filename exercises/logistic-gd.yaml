algorithm: logistic-gd
points: 6
generate: {steps: 2}
