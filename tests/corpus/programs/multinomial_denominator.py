import numpy as np


class TopicClassifier:
    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def fit(self, X, y):
        self.topics = np.unique(y)
        self.priors = np.zeros(len(self.topics))
        self.theta = np.zeros((len(self.topics), X.shape[1]))
        for k, topic in enumerate(self.topics):
            documents = X[y == topic]
            self.priors[k] = len(documents) / len(X)
            total = len(documents) + self.alpha * X.shape[1]
            self.theta[k] = (documents.sum(axis=0) + self.alpha) / total
        return self

    def predict(self, X):
        return self.topics[np.argmax(np.log(self.priors) + X @ np.log(self.theta).T, axis=1)]
