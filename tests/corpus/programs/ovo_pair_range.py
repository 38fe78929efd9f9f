import numpy as np


class PairwiseClassifier:
    def fit(self, X, y):
        self.class_count = len(np.unique(y))
        self.pairs = []
        A = np.c_[X, np.ones(len(X))]
        for i in range(self.class_count):
            for j in range(i + 1, self.class_count - 1):
                rows = np.vstack([A[y == i], A[y == j]])
                targets = np.r_[np.zeros(np.sum(y == i)), np.ones(np.sum(y == j))]
                w = np.zeros(A.shape[1])
                for _ in range(15):
                    p = 1 / (1 + np.exp(-rows @ w))
                    w += np.linalg.solve(rows.T * (p * (1 - p)) @ rows, (targets - p) @ rows)
                self.pairs.append((i, j, w))
        return self

    def predict(self, X):
        votes = np.zeros((len(X), self.class_count))
        for i, j, w in self.pairs:
            margins = X @ w[:-1] + w[-1]
            votes[:, j] += margins > 0
            votes[:, i] += margins <= 0
        return np.argmax(votes, axis=1)
