# yaml-language-server: $schema=stepgrader.schema.json
algorithm: linear-sgd
answer: code
points: 10
libraries: [numpy]
credit: {mean-gradient: 0.8}
