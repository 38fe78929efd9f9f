from statistics import mode

import numpy as np


class KNN:
    def __init__(self, k, metric="euclidean"):
        self.k = k
        self.order = {"manhattan": 1, "euclidean": 2}[metric]

    def fit(self, X, y):
        self.X, self.y = X, y
        return self

    def predict(self, X):
        rankings = [np.linalg.norm(self.X - x, self.order, axis=1).argsort() for x in X]
        return np.array([mode(self.y[ranking[: self.k]]) for ranking in rankings])
