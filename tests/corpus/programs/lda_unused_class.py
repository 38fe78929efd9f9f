import numpy as np


def summarize_classes(X, y):
    means = np.array([X[y == k].mean(axis=0) for k in range(y.max() + 1)])
    residuals = X - means[y]
    return means, residuals.T @ residuals / len(X), np.log(np.bincount(y) / len(y))


class LDA:
    def fit(self, X, y):
        self.means, self.covariance, self.log_priors = summarize_classes(X, y)

    def predict(self, X):
        W = np.linalg.solve(self.covariance, self.means.T)
        return np.argmax(X @ W - np.diag(self.means @ W) / 2 + self.log_priors, axis=1)


class CachedLDA:
    def fit(self, X, y):
        self.means, covariance, self.log_priors = summarize_classes(X, y)
        self.precision = 1 / covariance

    def predict(self, X):
        W = self.precision @ self.means.T
        return np.argmax(X @ W - np.diag(self.means @ W) / 2 + self.log_priors, axis=1)


train, test = np.loadtxt("train.csv", delimiter=","), np.loadtxt("test.csv", delimiter=",")
model = CachedLDA()
model.fit(train[:, :-1], train[:, -1].astype(int))
print(np.mean(model.predict(test[:, :-1]) == test[:, -1]))
