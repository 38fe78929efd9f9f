"""The logistic family, least squares, reductions and neighbours, sound and otherwise."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

from .algebra import dot, eliminate, normalize
from .generative import labels_of, variant


class Newton:
    """Softmax with class 0 as the reference, which for two classes is logistic regression."""

    l2, steps, constant, penalise_constant, per_row = 0, 12, True, False, False

    def features(self, x):
        return [1.0] * self.constant + list(x)

    def fit(self, X, y):
        X = [self.features(x) for x in X]
        self.P, self.K = len(X[0]), max(y) + 1
        strength = self.l2 * (len(X) if self.per_row else 1)
        free = self.constant and not self.penalise_constant
        self.penalty = ([0] * free + [strength] * (self.P - free)) * (self.K - 1)
        self.w = [0.0] * len(self.penalty)
        self.index = [(k, d) for k in range(1, self.K) for d in range(self.P)]
        for _ in range(self.steps):
            Y = [[math.exp(v) for v in normalize(self.scores(x))] for x in X]
            g = [
                self.slope(X, y, Y, k, d) + lam * w
                for (k, d), lam, w in zip(self.index, self.penalty, self.w)
            ]
            self.w = [w - s for w, s in zip(self.w, self.step(X, Y, g))]
        return self

    def slope(self, X, y, Y, k, d):
        return sum((p[k] - (label == k)) * x[d] for x, label, p in zip(X, y, Y))

    def step(self, X, Y, g):
        H = [
            [
                sum(p[j] * ((j == k) - p[k]) * x[c] * x[d] for x, p in zip(X, Y))
                + lam * ((j, c) == (k, d))
                for k, d in self.index
            ]
            for (j, c), lam in zip(self.index, self.penalty)
        ]
        return [s for (s,) in eliminate(H, [[v] for v in g])[0]]

    def scores(self, x):
        return [0.0, *(dot(self.w[i : i + self.P], x) for i in range(0, len(self.w), self.P))]

    def predict_log_proba(self, X):
        return [normalize(self.scores(self.features(x))) for x in X]


class Descent(Newton):
    steps = 60

    def step(self, X, Y, g):
        rate = 2 / sum(dot(x, x) for x in X)
        return [rate * v for v in g]


class Quadratic(Newton):
    def features(self, x):
        return [1.0, *x, *(a * b for a, b in combinations_with_replacement(x, 2))]


class NoCrossTerms(Newton):
    def features(self, x):
        return [1.0, *x, *(a * a for a in x)]


class PlainSigmoid(Newton):
    def predict_log_proba(self, X):
        raise NotImplementedError

    def predict_proba(self, X):
        return [1 / (1 + math.exp(-self.scores(self.features(x))[1])) for x in X]


class Flipped(Newton):
    def predict_log_proba(self, X):
        return [normalize([-a for a in self.scores(self.features(x))]) for x in X]


class Sigmoids(Newton):
    def predict_log_proba(self, X):
        rows = [[normalize([0, a])[1] for a in self.scores(self.features(x))] for x in X]
        return list(map(normalize, rows))


class Balanced(Newton):
    def slope(self, X, y, Y, k, d):
        weight = {c: len(y) / self.K / n for c, n in Counter(y).items()}
        return sum(weight[label] * (p[k] - (label == k)) * x[d] for x, label, p in zip(X, y, Y))

    steps = 40


class Rest:
    base = Newton

    def fit(self, X, y):
        self.models = [self.base().fit(X, [int(v == k) for v in y]) for k in sorted(set(y))]
        return self

    def predict_log_proba(self, X):
        return [
            normalize([p[1] for p in row])
            for row in zip(*(m.predict_log_proba(X) for m in self.models))
        ]


def classify_one_vs_one(X, y, X_test, base=Newton, votes_for=max):
    vote_counts = [Counter() for _ in X_test]
    for pair in combinations(sorted(set(y)), 2):
        rows = [n for n, k in enumerate(y) if k in pair]
        model = base().fit([X[n] for n in rows], [pair.index(y[n]) for n in rows])
        for votes, p in zip(vote_counts, model.predict_log_proba(X_test)):
            votes[pair[p.index(votes_for(p))]] += 1
    return [max(sorted(votes), key=votes.get) for votes in vote_counts]


def least_squares(X, y, X_test, l2=0, targets=(0, 1), number=Fraction):
    """Exact normal equations. A repeated column is left out, which changes no output here."""
    columns = list(zip(*X))
    retained = [d for d, column in enumerate(columns) if l2 or column not in columns[:d]]
    A, T = ([[number(1), *(number(x[d]) for d in retained)] for x in rows] for rows in (X, X_test))
    Z = [[targets[k == label] for label in y] for k in range(max(y) + 1)]
    C = list(zip(*A))
    G = [[dot(u, v) + number(l2) * (0 < i == j) for j, v in enumerate(C)] for i, u in enumerate(C)]
    W, _ = eliminate(G, [[dot(u, z) for z in Z] for u in C])
    return [[float(dot(w, t)) for w in zip(*W)] for t in T]


def neighbors(X, y, X_test, k=1, distance=math.dist):
    nearest = [sorted(range(len(X)), key=lambda n: distance(X[n], x))[:k] for x in X_test]
    return [
        min(Counter(y[n] for n in rows).items(), key=lambda c: (-c[1], c[0]))[0] for rows in nearest
    ]


def expanded(u, v):
    return dot(u, u) - 2 * dot(u, v) + dot(v, v)


def manhattan(u, v):
    return sum(abs(a - b) for a, b in zip(u, v))


def given(function, **options):
    return lambda X, y, X_test: function(X, y, X_test, **options)


Ridge = variant(Newton, l2=0.37)

ENTRIES = [
    ("logistic-newton", "logistic", Newton, "agrees", {}, ""),
    ("logistic-labels", "logistic", labels_of(Newton), "agrees", {}, ""),
    ("softmax-reference-class", "softmax", Newton, "agrees", {}, ""),
    ("quadratic-raw-products", "quadratic-logistic", Quadratic, "agrees", {}, ""),
    ("ovr-newton", "ovr", Rest, "agrees", {}, ""),
    ("ovo-first-wins", "ovo", classify_one_vs_one, "agrees", {}, ""),
    ("least-squares-exact", "least-squares", least_squares, "agrees", {}, ""),
    ("least-squares-floats", "least-squares", given(least_squares, number=float), "agrees", {}, ""),
    ("knn-sorting", "knn", neighbors, "agrees", {}, ""),
    ("logistic-ridge", "logistic", Ridge, "convention", {"l2": 0.37}, ""),
    ("logistic-labels-ridge", "logistic", labels_of(Ridge), "convention", {"l2": 0.37}, ""),
    (
        "logistic-ridge-origin",
        "logistic",
        variant(Newton, l2=2, constant=False),
        "convention",
        {"l2": 2, "intercept": False},
        "",
    ),
    ("ovr-ridge", "ovr", variant(Rest, base=Ridge), "convention", {"base__l2": 0.37}, ""),
    (
        "least-squares-ridge",
        "least-squares",
        given(least_squares, l2=0.125),
        "convention",
        {"l2": 0.125},
        "",
    ),
    ("knn-five", "knn", given(neighbors, k=5), "convention", {"k": 5}, "tied votes"),
    ("logistic-descent", "logistic", Descent, "unconverged", {}, "gradient norm"),
    ("logistic-two-steps", "logistic", variant(Newton, steps=2), "unconverged", {}, "loss gap"),
    ("logistic-four-steps", "logistic", variant(Newton, steps=4), "unconverged", {}, "loss gap"),
    ("softmax-descent", "softmax", Descent, "unconverged", {}, "true path"),
    ("ovr-three-steps", "ovr", variant(Rest, base=variant(Newton, steps=3)), "unconverged", {}, ""),
    ("logistic-plain-sigmoid", "logistic", PlainSigmoid, "fragile", {}, "OverflowError"),
    ("knn-expanded", "knn", given(neighbors, distance=expanded), "fragile", {}, "large-offset"),
    (
        "logistic-penalised-intercept",
        "logistic",
        variant(Ridge, penalise_constant=True),
        "convention",
        {"l2": 0.37, "penalize_intercept": True},
        "intercept too",
    ),
    (
        "logistic-mean-loss",
        "logistic",
        variant(Newton, l2=0.01, per_row=True),
        "convention",
        {"l2": 0.01, "loss": "mean"},
        "mean of the rows' errors",
    ),
    ("logistic-flipped", "logistic", Flipped, "wrong", {}, "wrong way round"),
    ("logistic-balanced", "logistic", Balanced, "convention", {"class_weight": "balanced"}, ""),
    ("softmax-sigmoids", "softmax", Sigmoids, "wrong", {}, "linear in x"),
    ("softmax-is-ovr", "softmax", Rest, "wrong", {}, "another model, ovr"),
    ("quadratic-no-cross-terms", "quadratic-logistic", NoCrossTerms, "wrong", {}, ""),
    ("ovo-votes-for-loser", "ovo", given(classify_one_vs_one, votes_for=min), "wrong", {}, ""),
    (
        "least-squares-signed",
        "least-squares",
        given(least_squares, targets=(-1, 1)),
        "wrong",
        {},
        "times 2",
    ),
    (
        "knn-manhattan",
        "knn",
        given(neighbors, distance=manhattan),
        "convention",
        {"metric": "manhattan"},
        "",
    ),
]
