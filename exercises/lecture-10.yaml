title: {en: "Lecture 10: linear models", pl: "Wykład 10: modele liniowe"}
seed: lecture-10
exercises:
  - lecture-sgd
  - lecture-least-squares
  - lecture-perceptron
  - linear-sgd-code
  - perceptron-code
