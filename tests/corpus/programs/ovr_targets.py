import numpy as np


class OneVsAll:
    def __init__(self, rate=0.1, epochs=200):
        self.rate, self.epochs = rate, epochs

    def fit(self, X, y):
        self.labels = np.unique(y)
        self.classifiers = []
        for label in self.labels:
            targets = np.where(y == label, 1, -1)
            w, b = np.zeros(X.shape[1]), 0.0
            for _ in range(self.epochs):
                residuals = targets - 1 / (1 + np.exp(-X @ w - b))
                w += self.rate * residuals @ X / len(X)
                b += self.rate * np.mean(residuals)
            self.classifiers.append((w, b))
        return self

    def predict(self, X):
        return self.labels[np.argmax([X @ w + b for w, b in self.classifiers], axis=0)]
