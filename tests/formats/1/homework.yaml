format: 1
title: {en: Homework, pl: Praca domowa}
seed: format-one
exercises: [sgd.yaml, votes.yaml, lecture-sgd]
