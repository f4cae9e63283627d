algorithm: adagrad
answer: code
points: 10
