# yaml-language-server: $schema=stepgrader.schema.json
format: 1
title: {en: Homework 1, pl: Praca domowa 1}
language: {{ lang }}
# {{ _("Keep the seed private. With each id, it decides the numbers.") }}
seed: "{{ seed }}"
exercises: [sgd.yaml, perceptron.yaml, sgd-code.yaml]
