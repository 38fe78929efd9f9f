import numpy as np


def compute_softmax(scores):
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


class NewtonSoftmaxRegression:
    def __init__(self, l2=1):
        self.l2 = l2

    def fit(self, X, y):
        self.classes, indices = np.unique(y, return_inverse=True)
        self.center = np.mean(X, axis=0)
        design = np.column_stack([np.ones(len(X)), X - self.center])
        identity = np.eye(len(self.classes))
        self.W = np.zeros((len(identity), design.shape[1]))
        penalty = np.full(self.W.shape, float(self.l2))
        penalty[:, 0] = 0
        for _ in range(20):
            P = compute_softmax(design @ self.W.T)
            gradient = (P - identity[indices]).T @ design + penalty * self.W
            curvature = P[:, :, None] * (identity - P[:, None, :])
            blocks = np.einsum("nkl,ni,nj->kilj", curvature, design, design, optimize=True)
            hessian = blocks.reshape(self.W.size, self.W.size) + np.diag(penalty.ravel())
            hessian[0, 0] += 1  # a common shift of the intercepts is otherwise a null direction
            self.W -= np.linalg.solve(hessian, gradient.ravel()).reshape(self.W.shape)
        return self

    def predict_proba(self, X):
        return compute_softmax((X - self.center) @ self.W[:, 1:].T + self.W[:, 0])

    def predict(self, X):
        return self.classes[self.predict_proba(X).argmax(axis=1)]
