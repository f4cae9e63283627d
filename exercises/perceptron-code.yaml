algorithm: perceptron
answer: code
points: 10
