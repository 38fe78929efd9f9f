import numpy as np


class Gaussian:
    def __init__(self, samples):
        self.mean = samples.mean(axis=0)
        self.covariance = np.atleast_2d(np.cov(samples, rowvar=False, bias=True))

    def compute_log_density(self, X):
        deviations = X - self.mean
        form = np.sum(deviations * np.linalg.solve(self.covariance, deviations.T).T, axis=1)
        return -(form + np.linalg.slogdet(2 * np.pi * self.covariance)[1]) / 2
