algorithm: newton
points: 8
decimals: 3
