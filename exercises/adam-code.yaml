algorithm: adam
answer: code
points: 10
