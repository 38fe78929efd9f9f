"""Gaussian models and naive Bayes. Each variant overrides one step of a sound one."""

import math
import struct
from fractions import Fraction

from .algebra import dot, invert, normalize, orthogonalize


class QDA:
    shared = diagonal = False
    ddof = ridge = smoothing = 0
    half, logdet_weight = 0.5, 0.5

    def fit(self, X, y):
        self.classes = self.order(y)
        groups = [[x for x, k in zip(X, y) if k == c] for c in self.classes]
        self.log_priors = [self.log_prior(len(g), len(X)) for g in groups]
        self.means = [[sum(c) / len(c) for c in zip(*g)] for g in groups]
        self.added = self.ridge + self.smoothing * max(map(variance, zip(*X)))
        self.shapes = [self.factorize(S) for S in self.covariances(groups)]
        return self

    def order(self, y):
        return sorted(set(y))

    def log_prior(self, n, N):
        return math.log(n / N)

    def covariances(self, groups):
        if self.shared:
            scatters = [self.scatter(g, m) for g, m in zip(groups, self.means)]
            n = sum(len(g) - self.ddof for g in groups)
            return [[[sum(v) / n for v in zip(*rows)] for rows in zip(*scatters)]] * len(groups)
        scatters = [(self.scatter(g, m), len(g) - self.ddof) for g, m in zip(groups, self.means)]
        return [[[v / n for v in row] for row in S] for S, n in scatters]

    def scatter(self, rows, mean):
        columns = [[v - m for v in column] for column, m in zip(zip(*rows), mean)]
        return [[dot(u, v) for v in ([u] if self.diagonal else columns)] for u in columns]

    def factorize(self, S):
        if self.diagonal:
            pivots = [v + self.added for (v,) in S]
            return (lambda d: sum(a * a / v for a, v in zip(d, pivots))), self.logdet(pivots)
        S = [[v + self.added * (i == j) for j, v in enumerate(row)] for i, row in enumerate(S)]
        inverse, pivots = invert(S)
        return (lambda d: dot(d, [dot(row, d) for row in inverse])), self.logdet(pivots)

    def logdet(self, pivots):
        return sum(math.log(abs(p)) for p in pivots)

    def joint(self, x):
        return [
            prior - self.half * form([a - m for a, m in zip(x, mean)]) - self.logdet_weight * logdet
            for prior, mean, (form, logdet) in zip(self.log_priors, self.means, self.shapes)
        ]

    def predict_log_proba(self, X):
        return [normalize(self.joint(x)) for x in X]


def variance(column):
    mean = sum(column) / len(column)
    return sum((v - mean) ** 2 for v in column) / len(column)


def variant(base, /, **attributes):
    return type(base.__name__, (base,), attributes)


LDA, GNB = variant(QDA, shared=True), variant(QDA, diagonal=True)
SharedGNB = variant(GNB, shared=True)


def uniform(self, n, N):
    return 0.0


def labels_of(model):
    def predict(X, y, X_test):
        return [a.index(max(a)) for a in model().fit(X, y).predict_log_proba(X_test)]

    return predict


class ByQR(QDA):
    """Never forms a covariance."""

    def covariances(self, groups):
        return list(zip(groups, self.means))

    def factorize(self, group):
        rows, mean = group
        root = math.sqrt(len(rows))
        _, R = orthogonalize([[(v - m) / root for v in c] for c, m in zip(zip(*rows), mean)])

        def form(d):
            z = []
            for j, d_j in enumerate(d):
                z.append((d_j - dot([R[i][j] for i in range(j)], z)) / R[j][j])
            return dot(z, z)

        return form, 2 * sum(math.log(R[j][j]) for j in range(len(R)))


class LinearForm(LDA):
    """The slide's w_k and w_0k, as printed."""

    def fit(self, X, y):
        super().fit(X, y)
        groups = [[x for x, k in zip(X, y) if k == c] for c in self.classes]
        inverse, _ = invert(self.covariances(groups)[0])
        self.W = [[dot(row, mean) for row in inverse] for mean in self.means]
        return self

    def joint(self, x):
        rules = zip(self.W, self.means, self.log_priors)
        return [dot(w, x) - self.half * dot(w, mean) + prior for w, mean, prior in rules]


class Welford(GNB):
    def scatter(self, rows, _):
        result = []
        for column in zip(*rows):
            mean = squares = 0.0
            for n, v in enumerate(column, 1):
                step = v - mean
                mean += step / n
                squares += step * (v - mean)
            result.append([squares])
        return result


class Awkward(LDA):
    """Sound, but it prints, empties its input, returns None, and gives one probability for two."""

    def fit(self, X, y):
        print("fitting")
        super().fit(X, y)
        X.clear()

    def predict_log_proba(self, X):
        raise NotImplementedError

    def predict_proba(self, X):
        P = [[math.exp(v) for v in normalize(self.joint(x))] for x in X]
        return [p[1] for p in P] if len(self.classes) == 2 else P


class OnePass(GNB):
    def scatter(self, rows, mean):
        return [[dot(c, c) - len(c) * m * m] for c, m in zip(zip(*rows), mean)]


class Densities(GNB):
    def predict_log_proba(self, X):
        joints = [[math.exp(a) for a in self.joint(x)] for x in X]
        return [[math.log(p / sum(row)) for p in row] for row in joints]


class Determinant(QDA):
    def logdet(self, pivots):
        return math.log(abs(math.prod(pivots)))


class Clipped(QDA):
    def predict_log_proba(self, X):
        return [[max(v, -100.0) for v in row] for row in super().predict_log_proba(X)]


class Threshold(QDA):
    def logdet(self, pivots):
        if min(map(abs, pivots)) < 1e-9:
            raise ValueError("collinear")
        return super().logdet(pivots)


class UnweightedPool(LDA):
    def covariances(self, groups):
        each = [
            [[v / len(g) for v in row] for row in self.scatter(g, m)]
            for g, m in zip(groups, self.means)
        ]
        return [[[sum(v) / len(each) for v in zip(*rows)] for rows in zip(*each)]] * len(each)


class DropsLastRow(QDA):
    def fit(self, X, y):
        return super().fit(X[:-1], y[:-1])


class FullBatches(GNB):
    def fit(self, X, y):
        n = len(X) // 256 * 256 or len(X)
        return super().fit(X[:n], y[:n])


class Accumulates(LDA):
    def __init__(self):
        self.X, self.y = [], []

    def fit(self, X, y):
        self.X, self.y = self.X + X, self.y + y
        return super().fit(self.X, self.y)


class CentresEachBatch(LDA):
    def fit(self, X, y):
        return super().fit(self.centred(X), y)

    def predict_log_proba(self, X):
        return super().predict_log_proba(self.centred(X))

    def centred(self, X):
        means = [sum(c) / len(c) for c in zip(*X)]
        return [[v - m for v, m in zip(x, means)] for x in X]


class SkipsLastFeature(GNB):
    def fit(self, X, y):
        return super().fit([x[:-1] or x for x in X], y)


class SinglePrecision(LDA):
    def joint(self, x):
        return [struct.unpack("f", struct.pack("f", max(a, -1e38)))[0] for a in super().joint(x)]


class SixDecimals(GNB):
    def predict_log_proba(self, X):
        raise NotImplementedError

    def predict_proba(self, X):
        return [[round(math.exp(v), 6) for v in normalize(self.joint(x))] for x in X]


class PredictsByLikelihood(GNB):
    def predict(self, X):
        rows = [[a - p for a, p in zip(self.joint(x), self.log_priors)] for x in X]
        return [a.index(max(a)) for a in rows]


class Multinomial:
    alpha, power, log_prior = 0, 1, QDA.log_prior

    def fit(self, X, y):
        groups = [[x for x, k in zip(X, y) if k == c] for c in sorted(set(y))]
        self.log_priors = [self.log_prior(len(g), len(X)) for g in groups]
        self.theta = [self.estimate([sum(c) for c in zip(*g)]) for g in groups]
        return self

    def estimate(self, counts):
        alpha = Fraction(self.alpha)
        return [
            (Fraction(c) + alpha) / (Fraction(sum(counts)) + alpha * len(counts)) for c in counts
        ]

    def term(self, z, theta):
        return 0 if z == 0 else z * math.log(theta) if theta else -math.inf

    def predict_log_proba(self, X):
        rules = list(zip(self.log_priors, self.theta))
        return [
            normalize([self.power * (p + sum(map(self.term, x, t))) for p, t in rules]) for x in X
        ]


class ZeroTimesLog(Multinomial):
    def term(self, z, theta):
        return z * (math.log(theta) if theta else -math.inf)


class UnnormalisedLaplace(Multinomial):
    def estimate(self, counts):
        return [(c + 1) / (sum(counts) + 1) for c in counts]


# name, model, candidate, verdict, options, words that the report must have
ENTRIES = [
    ("qda-elimination", "qda", QDA, "agrees", {}, ""),
    ("qda-qr", "qda", ByQR, "agrees", {}, ""),
    ("lda-densities", "lda", LDA, "agrees", {}, ""),
    ("lda-linear-form", "lda", LinearForm, "agrees", {}, ""),
    ("lda-awkward", "lda", Awkward(), "agrees", {}, ""),
    ("lda-labels", "lda", labels_of(LDA), "agrees", {}, ""),
    ("gnb-welford", "gnb", Welford, "agrees", {}, ""),
    ("gnb-shared", "gnb-shared", lambda: SharedGNB(), "agrees", {}, ""),
    ("multinomial-fractions", "multinomial-nb", Multinomial, "agrees", {}, ""),
    ("qda-unbiased", "qda", variant(QDA, ddof=1), "convention", {"divisor": "unbiased"}, "N_k - 1"),
    (
        "lda-unbiased-uniform",
        "lda",
        variant(LDA, ddof=1, log_prior=uniform),
        "convention",
        {"divisor": "unbiased", "priors": "uniform"},
        "N - K",
    ),
    (
        "lda-labels-unbiased",
        "lda",
        labels_of(variant(LDA, ddof=1)),
        "convention",
        {"divisor": "unbiased"},
        "",
    ),
    (
        "gnb-smoothed-unbiased",
        "gnb",
        variant(GNB, ddof=1, smoothing=0.0025),
        "convention",
        {"divisor": "unbiased", "var_smoothing": 0.0025},
        "",
    ),
    (
        "gnb-labels-smoothed",
        "gnb",
        labels_of(variant(GNB, smoothing=0.03)),
        "convention",
        {"var_smoothing": 0.03},
        "",
    ),
    (
        "multinomial-half",
        "multinomial-nb",
        variant(Multinomial, alpha=0.5, log_prior=uniform),
        "convention",
        {"alpha": 0.5, "priors": "uniform"},
        "",
    ),
    (
        "multinomial-labels-laplace",
        "multinomial-nb",
        labels_of(variant(Multinomial, alpha=1)),
        "convention",
        {"alpha": 1},
        "",
    ),
    ("gnb-one-pass", "gnb", OnePass, "fragile", {}, "large-offset"),
    ("gnb-densities", "gnb", Densities, "fragile", {}, "far-queries"),
    ("qda-determinant", "qda", Determinant, "fragile", {}, "many-features"),
    ("qda-clipped", "qda", Clipped, "fragile", {}, "far-queries"),
    ("qda-threshold", "qda", Threshold, "fragile", {}, "refused"),
    ("lda-tiny-ridge", "lda", variant(LDA, ridge=1e-15), "fragile", {}, "tiny-units"),
    ("multinomial-zero-log", "multinomial-nb", ZeroTimesLog, "fragile", {}, "zero-counts"),
    ("qda-no-logdet", "qda", variant(QDA, logdet_weight=0), "wrong", {}, "ln |Σₖ| were missing"),
    ("gnb-whole-logdet", "gnb", variant(GNB, logdet_weight=1), "wrong", {}, "multiplied by 2"),
    ("qda-lost-half", "qda", variant(QDA, half=1), "wrong", {}, "a lost ½"),
    (
        "lda-intercept-half",
        "lda",
        variant(LinearForm, half=1),
        "wrong",
        {},
        "μₖᵀΣ⁻¹μₖ were multiplied by 2",
    ),
    (
        "lda-raw-prior",
        "lda",
        variant(LDA, log_prior=lambda self, n, N: n / N),
        "wrong",
        {},
        "Only the constant",
    ),
    ("lda-unweighted-pool", "lda", UnweightedPool, "convention", {"pooling": "equal"}, ""),
    ("lda-fixed-ridge", "lda", variant(LDA, ridge=1e-6), "convention", {"epsilon": 1e-6}, "fixed"),
    ("qda-is-diagonal", "qda", GNB, "wrong", {}, "another model, gnb"),
    ("qda-drops-last-row", "qda", DropsLastRow, "wrong", {}, "last training row"),
    ("gnb-full-batches", "gnb", FullBatches, "wrong", {}, "first 512 of 537 rows"),
    (
        "gnb-first-appearance",
        "gnb",
        variant(GNB, order=lambda self, y: list(dict.fromkeys(y))),
        "wrong",
        {},
        "first appearance",
    ),
    (
        "gnb-text-order",
        "gnb",
        variant(GNB, order=lambda self, y: sorted(set(y), key=str)),
        "wrong",
        {},
        "as text",
    ),
    ("lda-accumulates", "lda", Accumulates, "wrong", {}, "second fit"),
    ("lda-centres-each-batch", "lda", CentresEachBatch, "wrong", {}, "other queries"),
    ("gnb-skips-last-feature", "gnb", SkipsLastFeature, "wrong", {}, "last feature has no effect"),
    ("gnb-six-decimals", "gnb", SixDecimals, "wrong", {}, "output is rounded"),
    ("lda-single-precision", "lda", SinglePrecision, "convention", {"precision": 6}, "Single"),
    ("gnb-predicts-by-likelihood", "gnb", PredictsByLikelihood, "wrong", {}, "not the largest"),
    (
        "multinomial-tripled",
        "multinomial-nb",
        variant(Multinomial, power=3),
        "wrong",
        {},
        "times 3",
    ),
    ("multinomial-unnormalised", "multinomial-nb", UnnormalisedLaplace, "wrong", {}, ""),
]
