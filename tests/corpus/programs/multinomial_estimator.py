import numpy as np


class MultinomialBayes:
    def __init__(self, alpha=1):
        self.alpha = alpha

    def fit(self, X, y):
        X, y = np.asarray(X, dtype=float), np.asarray(y)
        self.classes, sizes = np.unique(y, return_counts=True)
        counts = np.array([X[y == label].sum(axis=0) for label in self.classes]) + self.alpha
        self.log_theta = np.log(counts / counts.sum(axis=1, keepdims=True))
        self.log_priors = np.log(sizes / len(y))
        return self

    def predict_proba(self, X):
        scores = np.asarray(X) @ self.log_theta.T + self.log_priors
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.classes[self.predict_proba(X).argmax(axis=1)]
