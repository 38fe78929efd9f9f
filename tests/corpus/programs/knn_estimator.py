import numpy as np


class NearestNeighborClassifier:
    def __init__(self, k=3):
        self.k = k

    def fit(self, X, y):
        self.rows = np.asarray(X, dtype=float)
        self.classes, self.indices = np.unique(y, return_inverse=True)
        return self

    def count_votes(self, X):
        differences = np.asarray(X)[:, None, :] - self.rows
        distances = np.sqrt((differences**2).sum(axis=2))
        nearest = np.argsort(distances, axis=1, kind="stable")[:, : self.k]
        return np.eye(len(self.classes))[self.indices[nearest]].sum(axis=1)

    def predict(self, X):
        return self.classes[self.count_votes(X).argmax(axis=1)]
