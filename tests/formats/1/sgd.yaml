format: 1
algorithm: linear-sgd
points: 4
generate: {examples: 4, range: [-2, 3]}
parameters: {beta: 0.1}
