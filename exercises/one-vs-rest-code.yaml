algorithm: one-vs-rest
answer: code
points: 10
