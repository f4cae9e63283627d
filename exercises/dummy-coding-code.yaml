algorithm: dummy-coding
answer: code
points: 10
