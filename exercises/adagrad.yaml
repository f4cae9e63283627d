algorithm: adagrad
points: 6
generate: {examples: 3, attributes: 1, steps: 3}
