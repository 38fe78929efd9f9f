import numpy as np


class BinaryLogistic:
    def fit(self, X, targets):
        A = np.c_[X, np.ones(len(X))]
        self.w = np.zeros(A.shape[1])
        for _ in range(20):
            p = (1 + np.tanh(A @ self.w / 2)) / 2
            self.w += np.linalg.solve(A.T * (p - p**2) @ A, A.T @ (targets - p))
        return self

    def compute_margins(self, X):
        return X @ self.w[:-1] + self.w[-1]


class OneVersusRest:
    def fit(self, X, y):
        self.classes = np.unique(y)
        self.models = [BinaryLogistic().fit(X, 1.0 * (y == label)) for label in self.classes]
        return self

    def predict(self, X):
        margins = np.column_stack([model.compute_margins(X) for model in self.models])
        return self.classes[margins.argmax(axis=1)]
