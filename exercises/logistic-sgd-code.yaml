algorithm: logistic-sgd
answer: code
points: 10
