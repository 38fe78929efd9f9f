from itertools import combinations

import numpy as np


def fit_pair(X, targets):
    A = np.column_stack([np.ones(len(X)), X])
    w = np.zeros(A.shape[1])
    for _ in range(20):
        p = np.exp(-np.logaddexp(0, -A @ w))
        w -= np.linalg.solve(A.T @ (A * (p * (1 - p))[:, None]), A.T @ (p - targets))
    return w


class OneVersusOne:
    def fit(self, X, y):
        self.classes, indices = np.unique(y, return_inverse=True)
        self.weights = {}
        for i, j in combinations(range(len(self.classes)), 2):
            mask = (indices == i) | (indices == j)
            self.weights[i, j] = fit_pair(X[mask], indices[mask] == j)
        return self

    def predict(self, X):
        votes = np.zeros((len(X), len(self.classes)))
        for (i, j), w in self.weights.items():
            winners = np.where(w[0] + X @ w[1:] > 0, j, i)
            votes[np.arange(len(X)), winners] += 1
        return self.classes[votes.argmax(axis=1)]
