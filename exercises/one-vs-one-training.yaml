title: {en: "One versus one: training", pl: "Metoda 1 kontra 1: trenowanie"}
algorithm: one-vs-one
points: 6
generate: {examples: 4}
parameters: {train: perceptron, epochs: 1}
