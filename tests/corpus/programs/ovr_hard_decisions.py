import numpy as np


def fit_logistic(A, targets):
    w = np.zeros(A.shape[1])
    for _ in range(15):
        p = 1 / (1 + np.exp(-A @ w))
        w -= np.linalg.solve((A.T * p * (1 - p)) @ A, A.T @ (p - targets))
    return w


def fit_one_vs_rest(X, y):
    A = np.column_stack([np.ones(len(X)), X])
    return [fit_logistic(A, (y == k).astype(float)) for k in range(y.max() + 1)]


def predict_one_vs_rest(models, X):
    confidences = []
    for w in models:
        probabilities = 1 / (1 + np.exp(-w[0] - X @ w[1:]))
        confidences.append(np.round(probabilities))
    return np.argmax(confidences, axis=0)
