algorithm: linear-model
points: 6
