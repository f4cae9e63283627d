algorithm: threshold
points: 5
