import numpy as np


class BinaryClassifier:
    def __init__(self, step_size=0.1, step_count=300):
        self.step_size, self.step_count = step_size, step_count

    def fit(self, X, y):
        self.w, self.b = np.zeros(X.shape[1]), 0.0
        for _ in range(self.step_count):
            activations = self.predict_proba(X)
            weight_gradient = X.T @ (activations - y) / len(X)
            bias_gradient = np.mean(activations)
            self.w -= self.step_size * weight_gradient
            self.b -= self.step_size * bias_gradient
        return self

    def predict_proba(self, X):
        return 1 / (1 + np.exp(-(X @ self.w + self.b)))

    def predict(self, X):
        return (self.predict_proba(X) > 0.5).astype(int)
