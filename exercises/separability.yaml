algorithm: separability
points: 6
