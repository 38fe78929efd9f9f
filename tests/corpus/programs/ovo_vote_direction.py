import itertools

import numpy as np


def train_binary(X, t):
    Phi = np.hstack([np.ones((len(X), 1)), X])
    w = np.zeros(Phi.shape[1])
    for _ in range(12):
        s = 1 / (1 + np.exp(-Phi @ w))
        w = w - np.linalg.solve(Phi.T @ np.diag(s * (1 - s)) @ Phi, Phi.T @ (s - t))
    return w


def train_one_vs_one(X, y):
    models = []
    for first, second in itertools.combinations(sorted(set(y)), 2):
        selected = (y == first) | (y == second)
        models.append((first, second, train_binary(X[selected], y[selected] == first)))
    return models


def predict_label(models, x):
    winners = []
    for first, second, w in models:
        winner = second if w[0] + x @ w[1:] > 0 else first
        winners.append(winner)
    return max(winners, key=winners.count)
