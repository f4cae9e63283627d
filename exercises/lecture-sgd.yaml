title: {en: "The lecture's SGD: finish the epoch", pl: "SGD z wykładu: dokończ epokę"}
algorithm: linear-sgd
points: 6
data:
  attributes: [[1, 1], [1, 2], [1, 3], [2, 1], [2, 2], [2, 3]]
  target: [2, 5, 8, 3, 4, 5]
parameters: {w0: [1, 1, 1], beta: 0.1, epochs: 1}
given_steps: 2
