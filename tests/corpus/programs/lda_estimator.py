import numpy as np


class LinearDiscriminant:
    def fit(self, X, y):
        X = np.asarray(X, dtype=float)
        self.classes, indices, counts = np.unique(y, return_inverse=True, return_counts=True)
        means = np.array([X[indices == k].mean(axis=0) for k in range(len(counts))])
        residuals = X - means[indices]
        covariance = residuals.T @ residuals / len(X)
        self.weights = np.linalg.solve(covariance, means.T)
        self.biases = np.log(counts / len(X)) - (means.T * self.weights).sum(axis=0) / 2
        return self

    def predict_proba(self, X):
        scores = np.asarray(X) @ self.weights + self.biases
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.classes[self.predict_proba(X).argmax(axis=1)]
