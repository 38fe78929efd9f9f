"""Arithmetic and base classes that the classifiers share."""

import math


def dot(u, v):
    return math.fsum(a * b for a, b in zip(u, v, strict=True))


def minus(u, v):
    return [a - b for a, b in zip(u, v, strict=True)]


def moved(u, step, direction):
    return [a + step * b for a, b in zip(u, direction, strict=True)]


def columns(rows):
    return [list(column) for column in zip(*rows, strict=True)]


def centroid(rows):
    return [math.fsum(column) / len(rows) for column in columns(rows)]


def argmax(values):
    return max(range(len(values)), key=values.__getitem__)


def by_class(X, y):
    groups = [[] for _ in range(max(y) + 1)]
    for row, label in zip(X, y, strict=True):
        groups[label].append(row)
    return groups


def log_normalise(scores):
    top = max(scores)
    if top == -math.inf:
        raise ValueError("the row is impossible under every class")
    total = math.log(math.fsum(math.exp(s - top) for s in scores))
    return [s - top - total for s in scores]


def log_sigmoid(a):
    return min(a, 0.0) - math.log1p(math.exp(-abs(a)))


def solve(matrix, right):
    """Eliminate down the diagonal of a positive definite system of floats or Decimals."""
    rows = [[*row, b] for row, b in zip(matrix, right, strict=True)]
    for i in range(len(rows)):
        pivot = rows[i][i]
        if not pivot > 0:
            raise ValueError("the matrix is not positive definite")
        rows[i] = [a / pivot for a in rows[i]]
        for j, row in enumerate(rows):
            if j != i:
                rows[j] = moved(row, -row[i], rows[i])
    return [row[-1] for row in rows]


class Centre:
    """Subtracts the mean in two stages, so that a large offset costs no digits."""

    def __init__(self, rows):
        self.origin = list(rows[0])
        self.mean = centroid([minus(row, self.origin) for row in rows])

    def __call__(self, row):
        return minus(minus(row, self.origin), self.mean)


class Sphere:
    """The linear map under which the residuals have unit covariance, by Givens rotations."""

    def __init__(self, residuals, divisor):
        d = len(residuals[0])
        upper = [[0.0] * d for _ in range(d)]
        for residual in residuals:
            row = list(residual)
            for i, top in enumerate(upper):
                if row[i]:
                    length = math.hypot(top[i], row[i])
                    c, s = top[i] / length, row[i] / length
                    for j in range(i, d):
                        top[j], row[j] = c * top[j] + s * row[j], c * row[j] - s * top[j]
        self.lower = [[a / math.sqrt(divisor) for a in row] for row in columns(upper)]
        self.pivots = [row[i] for i, row in enumerate(self.lower)]
        if any(row[i] <= 1e-14 * math.hypot(*row) for i, row in enumerate(self.lower)):
            raise ValueError("the covariance is singular")

    def __call__(self, residual):
        z = []
        for i, row in enumerate(self.lower):
            z.append((residual[i] - dot(row[:i], z)) / row[i])
        return z


class Scorer:
    """Predicts the class with the largest of `_scores`."""

    def predict(self, X):
        return [argmax(self._scores(x)) for x in X]


class Posterior(Scorer):
    """Reads `_scores` as log-probabilities, up to a constant."""

    def predict_log_proba(self, X):
        return [log_normalise(self._scores(x)) for x in X]

    def predict_proba(self, X):
        return [[math.exp(a) for a in row] for row in self.predict_log_proba(X)]


def as_function(factory, method):
    def classify(X, y, X_test):
        return getattr(factory().fit(X, y), method)(X_test)

    return classify
