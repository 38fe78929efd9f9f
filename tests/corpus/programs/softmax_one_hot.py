import numpy as np


def compute_softmax(Z):
    E = np.exp(Z - Z.max(axis=1)[:, None])
    return E / E.sum(axis=1)[:, None]


def train_softmax(X, Y, learning_rate, epochs):
    W, b = np.zeros((X.shape[1], Y.shape[1])), np.zeros(Y.shape[1])
    for _ in range(epochs):
        delta = (compute_softmax(X @ W + b) - Y) / len(X)
        W -= learning_rate * X.T @ delta
        b -= learning_rate * delta.sum(axis=0)
    return W, b


def predict_classes(X, W, b):
    return compute_softmax(X @ W + b).argmax(axis=1)


data = np.load("split.npz")
Y_train = np.eye(len(np.unique(data["y_train"])))[data["y_train"]]
W, b = train_softmax(data["X_train"], Y_train, learning_rate=0.1, epochs=300)
print(np.mean(predict_classes(data["X_test"], W, b) == data["y_test"]))
