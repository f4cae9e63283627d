algorithm: one-vs-rest
points: 4
