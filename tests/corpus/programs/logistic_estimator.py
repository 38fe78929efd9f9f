import numpy as np


def compute_sigmoid(scores):
    return np.exp(-np.logaddexp(0, -scores))


class NewtonLogisticRegression:
    def fit(self, X, y):
        self.classes, targets = np.unique(y, return_inverse=True)
        self.center = np.mean(X, axis=0)
        design = np.column_stack([np.ones(len(X)), X - self.center])
        self.weights = np.zeros(design.shape[1])
        for _ in range(25):
            p = compute_sigmoid(design @ self.weights)
            hessian = (design.T * (p * (1 - p))) @ design
            self.weights -= np.linalg.solve(hessian, design.T @ (p - targets))
        return self

    def predict_proba(self, X):
        scores = (X - self.center) @ self.weights[1:] + self.weights[0]
        return np.column_stack([compute_sigmoid(-scores), compute_sigmoid(scores)])

    def predict(self, X):
        return self.classes[self.predict_proba(X).argmax(axis=1)]
