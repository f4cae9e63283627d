algorithm: linear-gd
points: 6
generate: {examples: 4, attributes: 2, steps: 3}
