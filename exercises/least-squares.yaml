algorithm: least-squares
points: 8
