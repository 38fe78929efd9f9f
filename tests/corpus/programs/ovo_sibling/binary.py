import numpy as np


class Logit:
    def fit(self, X, y):
        design = np.insert(np.asarray(X, dtype=float), 0, 1, axis=1)
        self.beta = np.zeros(design.shape[1])
        for _ in range(15):
            mu = 0.5 + 0.5 * np.tanh(0.5 * design @ self.beta)
            self.beta += np.linalg.solve(design.T * (mu - mu * mu) @ design, (y - mu) @ design)
        return self

    def predict(self, X):
        return (self.beta[0] + X @ self.beta[1:] > 0).astype(int)
