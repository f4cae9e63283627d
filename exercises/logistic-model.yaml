algorithm: logistic-model
points: 5
