algorithm: perceptron-batch
answer: code
points: 10
