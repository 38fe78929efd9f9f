import numpy as np


class MulticlassRegression:
    def __init__(self, lr=0.1, n_iter=200):
        self.lr, self.n_iter = lr, n_iter

    def apply_softmax(self, logits):
        exponentials = np.exp(logits - np.max(logits, axis=1, keepdims=True))
        return exponentials / np.sum(exponentials, axis=0, keepdims=True)

    def fit(self, X, y):
        targets = np.identity(np.max(y) + 1)[y]
        self.W = np.zeros((X.shape[1], targets.shape[1]))
        self.b = np.zeros(targets.shape[1])
        for _ in range(self.n_iter):
            errors = self.apply_softmax(X @ self.W + self.b) - targets
            self.W -= self.lr * X.T @ errors / len(X)
            self.b -= self.lr * errors.mean(axis=0)
        return self

    def predict(self, X):
        return np.argmax(X @ self.W + self.b, axis=1)
