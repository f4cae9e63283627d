title: {en: "One versus rest: training", pl: "Metoda 1 kontra reszta: trenowanie"}
algorithm: one-vs-rest
points: 8
generate: {examples: 4}
parameters: {train: perceptron, epochs: 1}
