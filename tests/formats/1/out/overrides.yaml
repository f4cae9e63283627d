format: 1
students:
  "007":
    comment: Kept.
    exercises:
      lecture-sgd: {score: 1.5, comment: On paper.}
