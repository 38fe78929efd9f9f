import numpy as np


class QuadraticDiscriminant:
    def fit(self, X, y):
        X, y = np.asarray(X, dtype=float), np.asarray(y)
        self.classes = np.unique(y)
        self.components = []
        for label in self.classes:
            rows = X[y == label]
            mean = rows.mean(axis=0)
            factor = np.linalg.cholesky((rows - mean).T @ (rows - mean) / len(rows))
            self.components.append((len(rows) / len(X), mean, factor))
        return self

    def predict_proba(self, X):
        columns = []
        for prior, mean, factor in self.components:
            whitened = np.linalg.solve(factor, (np.asarray(X) - mean).T)
            log_normalizer = np.log(np.diag(factor)).sum()
            columns.append(np.log(prior) - log_normalizer - (whitened**2).sum(axis=0) / 2)
        scores = np.column_stack(columns)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.classes[self.predict_proba(X).argmax(axis=1)]
