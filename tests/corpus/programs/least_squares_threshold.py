import numpy as np


def add_bias(X):
    return np.concatenate([np.ones((X.shape[0], 1)), X], axis=1)


def fit_weights(X, y):
    q, r = np.linalg.qr(add_bias(X))
    return np.linalg.solve(r, q.T @ y)


def predict_labels(X, weights):
    outputs = add_bias(X) @ weights
    return (outputs > 0).astype(int)


def main():
    data = np.load("split.npz")  # the labels are 0 and 1
    weights = fit_weights(data["X_train"], data["y_train"])
    print(np.mean(predict_labels(data["X_test"], weights) == data["y_test"]))


if __name__ == "__main__":
    main()
