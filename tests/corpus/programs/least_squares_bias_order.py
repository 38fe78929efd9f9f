import numpy as np


class LinearClassifier:
    """Least squares on 1-of-K targets."""

    def fit(self, X, y):
        self.labels = np.unique(y)
        targets = (y[:, None] == self.labels).astype(float)
        design = np.c_[np.ones(len(X)), X]
        self.W = np.linalg.pinv(design) @ targets
        return self

    def predict(self, X):
        queries = np.c_[X, np.ones(len(X))]
        return self.labels[np.argmax(queries @ self.W, axis=1)]
