algorithm: linear-model
answer: code
points: 10
