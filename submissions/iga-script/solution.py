import matplotlib.pyplot as plt
import numpy as np

data = np.loadtxt("data.csv", delimiter=",")


def linear_sgd(X, y, w0, beta, epochs):
    w, history = w0, []
    for _ in range(epochs):
        for x, f in zip(X, y):
            a = np.append(x, 1)
            w = w + beta * (f - w @ a) * a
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


epochs = int(input("Epochs? "))
plt.plot(linear_sgd(data[:, :2], data[:, 2], np.ones(3), 0.1, epochs))
plt.show()
