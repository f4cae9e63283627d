algorithm: threshold
answer: code
points: 10
