"""Least squares, and the logistic family under several optimisers."""

import decimal
import itertools
import math

from .common import (
    Centre,
    Posterior,
    Scorer,
    Sphere,
    columns,
    dot,
    log_normalise,
    log_sigmoid,
    minus,
    moved,
    solve,
)

WIDE = decimal.Context(prec=160)


def wide_dot(u, v):
    return sum(a * b for a, b in zip(u, v, strict=True))


class VanishingRidge(Scorer):
    """Reaches the least-norm fit as the limit of ridge regression, in long Decimals."""

    def __init__(self, l2=0, intercept=True):
        self.l2, self.intercept = l2, intercept

    def fit(self, X, y):
        with decimal.localcontext(WIDE):
            raw = [[decimal.Decimal(a) for a in column] for column in columns(X)]
            self.means = [self._mean(column) for column in raw]
            centred = [[a - m for a in c] for c, m in zip(raw, self.means, strict=True)]
            gram = [[wide_dot(u, v) for v in centred] for u in centred]
            least = min((row[i] for i, row in enumerate(gram) if row[i]), default=1)
            for i, row in enumerate(gram):
                row[i] += decimal.Decimal(self.l2) + least * decimal.Decimal("1e-50")
            targets = [[decimal.Decimal(label == k) for label in y] for k in range(max(y) + 1)]
            self.levels = [self._mean(target) for target in targets]
            self.weights = [solve(gram, [wide_dot(c, t) for c in centred]) for t in targets]
        return self

    def _mean(self, values):
        return sum(values) / len(values) if self.intercept else 0

    def _scores(self, x):
        with decimal.localcontext(WIDE):
            gap = minus(map(decimal.Decimal, x), self.means)
            pairs = zip(self.levels, self.weights, strict=True)
            return [float(level + wide_dot(w, gap)) for level, w in pairs]

    def discriminants(self, X):
        return [self._scores(x) for x in X]


class ClippedLeastSquares(VanishingRidge):
    """Clips its outputs to [0, 1] as though they were probabilities."""

    def _scores(self, x):
        return [min(max(a, 0.0), 1.0) for a in super()._scores(x)]


class Logistic(Posterior):
    """Reweighted least squares, in sphered coordinates unless there is a penalty."""

    def __init__(self, l2=0.0):
        self.l2 = l2

    def fit(self, X, y):
        self.centre = Centre(X)
        self.sphere = list if self.l2 else Sphere([self.centre(x) for x in X], len(X))
        self.weights = self._optimise([self._basis(x) for x in X], y)
        return self

    def _basis(self, x):
        return [1.0, *self.sphere(self.centre(x))]

    def _scores(self, x):
        return [0.0, dot(self.weights, self._basis(x))]

    def _objective(self, design, y, w):
        scores = [dot(w, row) for row in design]
        pairs = list(zip(scores, y, strict=True))
        loss = -math.fsum(t * log_sigmoid(a) + (1 - t) * log_sigmoid(-a) for a, t in pairs)
        errors = [math.exp(log_sigmoid(a)) - t for a, t in pairs]
        gradient = [dot(errors, column) for column in columns(design)]
        return loss + self.l2 * dot(w[1:], w[1:]) / 2, moved(gradient, self.l2, [0.0, *w[1:]])

    def _newton_step(self, design, w, gradient):
        scores = [dot(w, row) for row in design]
        roots = [math.exp((log_sigmoid(a) + log_sigmoid(-a)) / 2) for a in scores]
        weighted = columns([[r * a for a in row] for r, row in zip(roots, design, strict=True)])
        hessian = [[dot(u, v) for v in weighted] for u in weighted]
        for i in range(1, len(w)):
            hessian[i][i] += self.l2
        return solve(hessian, gradient)

    def _search(self, design, y, w, loss, step):
        for halvings in range(50):
            trial = moved(w, -(0.5**halvings), step)
            value, gradient = self._objective(design, y, trial)
            if value <= loss * (1 + 1e-13):
                break
        return trial, value, gradient

    def _optimise(self, design, y):
        w = [0.0] * len(design[0])
        loss, gradient = self._objective(design, y, w)
        for _ in range(60):
            step = self._newton_step(design, w, gradient)
            decrement = dot(step, gradient)
            w, loss, gradient = self._search(design, y, w, loss, step)
            if decrement < 1e-16 or loss < 1e-9:
                break
        return w


class FixedCurvatureLogistic(Logistic):
    """Takes twelve steps with the Hessian's upper bound in place of the Hessian."""

    def _optimise(self, design, y):
        w = [0.0] * len(design[0])
        for _ in range(12):
            w = moved(w, -4 / len(y), self._objective(design, y, w)[1])
        return w


class SmoothedTargets(Logistic):
    """Trains on Platt's softened targets in place of 0 and 1."""

    def _optimise(self, design, y):
        ones = sum(y)
        targets = [1 / (len(y) - ones + 2), (ones + 1) / (ones + 2)]
        return super()._optimise(design, [targets[label] for label in y])


class HalfThreshold(Logistic):
    """Has the right probabilities, but `predict` compares the log-odds with one half."""

    def predict(self, X):
        return [int(self._scores(x)[1] > 0.5) for x in X]


class Quadratic(Logistic):
    """Logistic regression on the monomials of the centred and scaled features."""

    def fit(self, X, y):
        self.shift = Centre(X)
        self.units = [max(map(abs, column)) for column in columns([self.shift(x) for x in X])]
        return super().fit([self._expand(x) for x in X], y)

    def _expand(self, x):
        z = [a / unit for a, unit in zip(self.shift(x), self.units, strict=True)]
        return z + [a * b for a, b in itertools.combinations_with_replacement(z, 2)]

    def _scores(self, x):
        return super()._scores(self._expand(x))


class PlateauQuadratic(Quadratic):
    """Descends with momentum until the mean loss improves by less than 1e-4."""

    def _optimise(self, design, y):
        w = velocity = [0.0] * len(design[0])
        previous = math.inf
        for _ in range(60):
            loss, gradient = self._objective(design, y, w)
            if abs(previous - loss) < 1e-4 * len(y):
                break
            velocity = moved([0.5 * v for v in velocity], -1 / len(y), gradient)
            w, previous = moved(w, 1, velocity), loss
        return w


class NeighbourProducts(Quadratic):
    """Multiplies only adjacent features, which loses nothing until there are three."""

    def _expand(self, x):
        z = super()._expand(x)[: len(x)]
        return z + [a * a for a in z] + [a * b for a, b in itertools.pairwise(z)]


class BaselineSoftmax(Logistic):
    """Fixes the scores of class 0 at zero and fits the rest by BFGS, with no penalty."""

    def _activations(self, w, row):
        return [0.0] + [dot(w[i : i + len(row)], row) for i in range(0, len(w), len(row))]

    def _scores(self, x):
        return self._activations(self.weights, self._basis(x))

    def _objective(self, design, y, w):
        logs = [log_normalise(self._activations(w, row)) for row in design]
        pairs = list(zip(logs, y, strict=True))
        errors = [[math.exp(row[k]) - (t == k) for row, t in pairs] for k in range(1, max(y) + 1)]
        features = columns(design)
        gradient = [dot(error, feature) for error in errors for feature in features]
        return -math.fsum(row[t] for row, t in pairs), gradient

    def _optimise(self, design, y):
        size = max(y) * len(design[0])
        w = [0.0] * size
        inverse = [[20 / len(y) * (i == j) for j in range(size)] for i in range(size)]
        loss, gradient = self._objective(design, y, w)
        for _ in range(1000):
            if max(map(abs, gradient)) < 1e-13 * len(y):
                break
            step = [dot(row, gradient) for row in inverse]
            trial, loss, fresh = self._search(design, y, w, loss, step)
            s, change = minus(trial, w), minus(fresh, gradient)
            w, gradient, curvature = trial, fresh, dot(s, change)
            if curvature <= 0:
                break
            image = [dot(row, change) for row in inverse]
            gain = 1 + dot(change, image) / curvature
            inverse = [
                moved(moved(row, (gain * a - b) / curvature, s), -a / curvature, image)
                for row, a, b in zip(inverse, s, image, strict=True)
            ]
        return w


class AdagradSoftmax(BaselineSoftmax):
    """Runs a fixed budget of thirty Adagrad epochs."""

    def _optimise(self, design, y):
        w = norms = [0.0] * (max(y) * len(design[0]))
        for _ in range(30):
            gradient = self._objective(design, y, w)[1]
            norms = list(map(math.hypot, norms, gradient))
            w = moved(w, -0.5, [g / (n + 1e-8) for g, n in zip(gradient, norms, strict=True)])
        return w


class BatchMaximumSoftmax(BaselineSoftmax):
    """Subtracts the maximum of the whole batch, so one far query underflows the other rows."""

    def predict_log_proba(self, X):
        rows = [self._scores(x) for x in X]
        top = max(map(max, rows))
        totals = [math.fsum(math.exp(a - top) for a in row) for row in rows]
        logs = [math.log(total) if total else -math.inf for total in totals]
        return [[a - top - log for a in row] for row, log in zip(rows, logs, strict=True)]


class MemoisedSoftmax(BaselineSoftmax):
    """Caches its answers by query, and keeps the cache when it is fitted again."""

    def __init__(self):
        super().__init__()
        self.cache = {}

    def _scores(self, x):
        if tuple(x) not in self.cache:
            self.cache[tuple(x)] = super()._scores(x)
        return self.cache[tuple(x)]
