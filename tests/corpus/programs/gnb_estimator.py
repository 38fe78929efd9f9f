import numpy as np


class GaussianNaiveBayes:
    def fit(self, X, y):
        X, y = np.asarray(X, dtype=float), np.asarray(y)
        self.classes = np.unique(y)
        groups = [X[y == label] for label in self.classes]
        self.log_priors = np.log([len(group) / len(X) for group in groups])
        self.means = np.array([group.mean(axis=0) for group in groups])
        self.variances = np.array([group.var(axis=0) for group in groups])
        return self

    def predict_proba(self, X):
        squares = (np.asarray(X)[:, None, :] - self.means) ** 2
        terms = squares / self.variances + np.log(2 * np.pi * self.variances)
        scores = self.log_priors - terms.sum(axis=2) / 2
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.classes[self.predict_proba(X).argmax(axis=1)]
