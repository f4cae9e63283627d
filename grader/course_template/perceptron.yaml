# yaml-language-server: $schema=stepgrader.schema.json
algorithm: perceptron
points: 6
text:
  en: Draw the data and the final boundary $g(x) = 0$ too.
  pl: Narysuj też dane i końcową granicę decyzyjną $g(x) = 0$.
generate: {examples: 4, updates: [3, 5]}
