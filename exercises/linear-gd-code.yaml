algorithm: linear-gd
answer: code
points: 10
