import numpy as np


def minimize_loss(X, y, eta, max_iterations):
    """Minimize the mean of log(1 + exp(-y (w x + b))), for y in {-1, +1}."""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_iterations):
        factors = y / (1 + np.exp(y * (X @ w + b)))
        w = w + eta * (factors[:, None] * X).mean(axis=0)
        b = b + eta * factors.mean()
    return w, b


def predict_signs(X, w, b):
    return np.sign(X @ w + b)


train, test = np.loadtxt("signed_train.txt"), np.loadtxt("signed_test.txt")
w, b = minimize_loss(train[:, :-1], train[:, -1], 0.1, 300)
print("E_out =", np.mean(predict_signs(test[:, :-1], w, b) != test[:, -1]))
