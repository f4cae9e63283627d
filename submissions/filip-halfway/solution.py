import numpy as np


def linear_sgd(X, y, w0, beta, epochs):
    w, history = w0, []
    for _ in range(epochs):
        for x, f in zip(X, y):
            a = np.append(x, 1)
            w = w + beta * (f - w @ a) * a
            history.append(w)
    return history
