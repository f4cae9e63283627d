algorithm: linear-sgd
answer: code
points: 10
