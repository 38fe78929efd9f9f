import numpy as np


class GaussianBayes:
    def fit(self, X, y):
        self.classes, counts = np.unique(y, return_counts=True)
        self.priors = counts / counts.sum()
        self.mu = np.stack([X[y == c].mean(axis=0) for c in self.classes])
        self.sigma = np.stack([X[y == c].std(axis=0) for c in self.classes])
        return self

    def compute_log_joint(self, X):
        z = (X[:, np.newaxis] - self.mu) / self.sigma
        return np.log(self.priors) - np.sum(0.5 * z**2 + np.log(self.sigma), axis=2)

    def predict_proba(self, X):
        joint = np.exp(self.compute_log_joint(X))
        return joint / joint.sum(axis=0)

    def predict(self, X):
        return self.classes[np.argmax(self.compute_log_joint(X), axis=1)]
