# Small decay rates keep m and v within a pencil's reach.
algorithm: adam
points: 6
generate: {examples: 3, attributes: 1, steps: 3}
parameters: {rho1: 0.5, rho2: 0.9}
decimals: 3
