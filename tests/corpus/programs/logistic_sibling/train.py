import numpy as np
from activations import compute_sigmoid


def train_logistic(X, y, rate=0.1, epochs=200):
    weights, bias = np.zeros(X.shape[1]), 0.0
    for _ in range(epochs):
        errors = y - compute_sigmoid(X @ weights + bias)
        weights += rate * errors @ X / len(X)
        bias += rate * errors.sum() / len(X)
    return weights, bias


def predict_probabilities(X, weights, bias):
    return compute_sigmoid(X @ weights + bias)


if __name__ == "__main__":
    data = np.load("split.npz")
    weights, bias = train_logistic(data["X_train"], data["y_train"])
    probabilities = predict_probabilities(data["X_test"], weights, bias)
    print(np.mean((probabilities > 0.5) == data["y_test"]))
