format: 1
algorithm: one-vs-one
points: 2
