algorithm: logistic-gd
answer: code
points: 10
