import numpy as np
from moments import compute_covariance


class QDA:
    def fit(self, X, y):
        self.labels = np.unique(y)
        self.priors = [np.mean(y == label) for label in self.labels]
        self.means = [X[y == label].mean(axis=0) for label in self.labels]
        self.covariances = [compute_covariance(X[y == label]) for label in self.labels]
        return self

    def predict(self, X):
        scores = []
        for prior, mean, covariance in zip(self.priors, self.means, self.covariances):
            form = ((X - mean) @ np.linalg.inv(covariance) * (X - mean)).sum(axis=1)
            scores.append(np.log(prior) - 0.5 * np.linalg.slogdet(covariance)[1] - 0.5 * form)
        return self.labels[np.argmax(scores, axis=0)]
