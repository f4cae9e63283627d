algorithm: logistic-model
answer: code
points: 10
