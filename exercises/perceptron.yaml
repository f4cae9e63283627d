algorithm: perceptron
points: 6
generate: {examples: 4, attributes: 2, updates: [3, 5]}
