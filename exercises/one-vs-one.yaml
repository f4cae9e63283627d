algorithm: one-vs-one
points: 4
