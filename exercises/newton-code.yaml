algorithm: newton
answer: code
points: 10
