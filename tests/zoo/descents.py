"""Gradient descents as homework has them: sound ones, and faulty ones."""

import math
import random

from .algebra import dot


def sigmoid(a):
    return 1 / (1 + math.exp(-max(-700, min(700, a))))


class Labels:
    """Logistic regression that gives labels only."""

    def __init__(self, step=0.1, steps=150, mean=True, l2=0, bias=True):
        self.step, self.steps, self.mean, self.l2, self.bias = step, steps, mean, l2, bias

    def features(self, x):
        return [float(self.bias), *x]

    def start(self, D):
        return [0.0] * D

    def residual(self, a, label):
        return sigmoid(a) - label

    def fit(self, X, y):
        X = list(map(self.features, X))
        columns, self.w = list(zip(*X)), self.start(len(X[0]))
        for _ in range(self.steps):
            r = [self.residual(dot(self.w, x), label) for x, label in zip(X, y)]
            g = [dot(r, column) / (len(X) if self.mean else 1) for column in columns]
            g = [g_d + self.l2 * w_d * (d > 0) for d, (g_d, w_d) in enumerate(zip(g, self.w))]
            self.w = [w_d - self.step * g_d for w_d, g_d in zip(self.w, g)]

    def predict(self, X):
        return [int(dot(self.w, self.features(x)) > 0) for x in X]


class Probabilities(Labels):
    def predict_proba(self, X):
        return [sigmoid(dot(self.w, self.features(x))) for x in X]


class RandomStart(Probabilities):
    def start(self, D):
        return [random.gauss(0, 0.3) for _ in range(D)]


class SharedPenalty(Probabilities):
    """The penalty is λ / 2N × ‖w‖², as many courses have it."""

    def fit(self, X, y):
        self.l2 = 2 / len(X)
        super().fit(X, y)


class NoSigmoid(Probabilities):
    def residual(self, a, label):
        return a - label


class Overwritten(Probabilities):
    """The bias is its last update, and so is nearly 0."""

    def fit(self, X, y):
        self.bias = False
        super().fit(X, y)
        self.bias, self.w[0] = True, 1e-3 * sum(y) / len(y)


class Ascent(Probabilities):
    def residual(self, a, label):
        return label - sigmoid(a)


class Thresholded(Probabilities):
    def residual(self, a, label):
        return (a > 0) - label


class Smoothed(Probabilities):
    def residual(self, a, label):
        return sigmoid(a) - (0.9 * label + 0.05)


class Softmax:
    def __init__(self, step=0.5, steps=40):
        self.step, self.steps = step, steps

    def fit(self, X, y):
        self.W = [[0.0] * (len(X[0]) + 1) for _ in set(y)]
        columns = [[1.0] * len(X), *zip(*X)]
        for _ in range(self.steps):
            P = self.predict_proba(X)
            for k, w in enumerate(self.W):
                r = [p[k] - (label == k) for p, label in zip(P, y)]
                w[:] = [w_d - self.step * dot(r, c) / len(X) for w_d, c in zip(w, columns)]

    def predict_proba(self, X):
        A = [[dot(w, [1.0, *x]) for w in self.W] for x in X]
        E = [[math.exp(a_k - max(a)) for a_k in a] for a in A]
        return [[e_k / sum(e) for e_k in e] for e in E]
