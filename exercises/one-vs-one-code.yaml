algorithm: one-vs-one
answer: code
points: 10
