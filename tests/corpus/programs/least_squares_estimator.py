import numpy as np


class LeastSquaresClassifier:
    def fit(self, X, y):
        X = np.asarray(X, dtype=float)
        self.classes, indices = np.unique(y, return_inverse=True)
        targets = np.eye(len(self.classes))[indices]
        self.center = X.mean(axis=0)
        self.offsets = targets.mean(axis=0)
        self.weights = np.linalg.lstsq(X - self.center, targets - self.offsets)[0]
        return self

    def discriminants(self, X):
        return (np.asarray(X) - self.center) @ self.weights + self.offsets

    def predict(self, X):
        return self.classes[self.discriminants(X).argmax(axis=1)]
