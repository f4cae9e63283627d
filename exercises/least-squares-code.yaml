algorithm: least-squares
answer: code
points: 10
