import numpy as np


def linear_sgd(X, y, w0, beta, epochs):
    w, history = w0, []
    for _ in range(epochs):
        for x, f in zip(X, y):
            a = np.append(x, 1)
            w = w + beta * (w @ a - f) * a
            history.append(w)
    return history


def perceptron(X, y, w0, epochs):
    w, history = w0, []
    for _ in range(epochs):
        for x, c in zip(X, y):
            a = np.append(x, 1)
            if (w @ a >= 0) != c:
                w = w + (2 * c - 1) * a
                history.append(w)
    return history
