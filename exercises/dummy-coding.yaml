algorithm: dummy-coding
points: 5
