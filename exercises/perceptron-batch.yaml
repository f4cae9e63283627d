algorithm: perceptron-batch
points: 4
