"""True answers by other routes than refclf's, sharing no code with it.

Closed forms are exact fractions, with logarithms at 120 digits. Logistic models are plain Newton
iterations at 120 digits, against a reference class and by elimination.
"""

from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import partial, wraps
from itertools import combinations, combinations_with_replacement
from math import log10, prod
from statistics import pvariance

from .zoo.algebra import dot, eliminate, invert


def precisely(function):
    @wraps(function)
    def wrapper(*arguments, **options):
        with localcontext(Context(120, Emin=-(10**17), Emax=10**17)):
            return function(*arguments, **options)

    return wrapper


def decimal(x):
    x = Fraction(x)
    return Decimal(x.numerator) / x.denominator


def normalized(a):
    shifted = [v - max(a) for v in a]
    return [v - sum(u.exp() for u in shifted).ln() for v in shifted]


def exact(X):
    return [list(map(Fraction, x)) for x in X]


@precisely
def gaussian(X, y, queries, shared=False, diagonal=False, smoothing=0):
    groups = [[x for x, label in zip(exact(X), y) if label == c] for c in sorted(set(y))]
    means = [[sum(column) / len(g) for column in zip(*g)] for g in groups]
    deviations = [[[a - m for a, m in zip(x, mu)] for x in g] for g, mu in zip(groups, means)]
    epsilon = Fraction(smoothing) * max(map(pvariance, zip(*exact(X))))
    scores = []
    for g, mu, own in zip(groups, means, deviations):
        rows = [d for part in deviations for d in part] if shared else own
        C = list(zip(*rows))
        S = [[dot(u, v) / len(rows) * (u is v or not diagonal) for v in C] for u in C]
        S = [[s + epsilon * (i == j) for j, s in enumerate(row)] for i, row in enumerate(S)]
        inverse, pivots = invert(S)
        constant = decimal(len(g)).ln() - decimal(abs(prod(pivots))).ln() / 2
        ds = [[a - m for a, m in zip(x, mu)] for x in exact(queries)]
        scores.append([constant - decimal(dot(d, [dot(r, d) for r in inverse])) / 2 for d in ds])
    return list(map(normalized, zip(*scores)))


@precisely
def multinomial(X, y, queries, alpha=0):
    scores = []
    for c in sorted(set(y)):
        columns = zip(*(x for x, k in zip(exact(X), y) if k == c))
        counts = [sum(column) + Fraction(alpha) for column in columns]
        logs = [decimal(count / sum(counts)).ln() for count in counts]
        scores.append([Decimal(y.count(c)).ln() + dot(map(decimal, z), logs) for z in queries])
    return list(map(normalized, zip(*scores)))


@precisely
def least_squares(X, y, queries, l2=0):
    C = list(zip(*exact([[1, *x] for x in X])))
    G = [[dot(u, v) + Fraction(l2) * (u is v is not C[0]) for v in C] for u in C]
    W, _ = eliminate(G, [[dot(u, [k == c for k in y]) for c in sorted(set(y))] for u in C])
    return [[decimal(dot(w, [1, *x])) for w in zip(*W)] for x in exact(queries)]


@precisely
def softmax(X, y, queries, l2=0, lift=list):
    """For two classes, with l2 on the one weight vector, this is logistic regression."""
    X, queries = ([[Decimal(1), *lift(list(map(decimal, x)))] for x in A] for A in (X, queries))
    P, K, l2 = len(X[0]), max(y) + 1, decimal(l2)
    index = [(k, d) for k in range(1, K) for d in range(P)]
    R = [
        [l2 * (0 < c == d) * ((j == k) - (K > 2) / Decimal(K)) for k, d in index] for j, c in index
    ]

    def log_proba(w, rows):
        return [
            normalized([Decimal(0), *(dot(w[i : i + P], x) for i in range(0, len(w), P))])
            for x in rows
        ]

    def evaluate(w):
        logs = log_proba(w, X)
        return dot(w, [dot(r, w) for r in R]) / 2 - sum(a[k] for a, k in zip(logs, y)), logs

    w = [Decimal(0)] * len(index)
    loss, logs = evaluate(w)
    for _ in range(300):
        Y = [[v.exp() for v in a] for a in logs]
        g = [
            dot(r, w) + sum((p[k] - (c == k)) * x[d] for x, c, p in zip(X, y, Y))
            for r, (k, d) in zip(R, index)
        ]
        H = [
            [
                r + sum(p[j] * ((j == k) - p[k]) * x[c] * x[d] for x, p in zip(X, Y))
                for r, (k, d) in zip(row, index)
            ]
            for row, (j, c) in zip(R, index)
        ]
        step = [s for (s,) in eliminate(H, [[v] for v in g])[0]]
        if dot(g, step) < loss * Decimal("1e-75"):
            return log_proba([a - s for a, s in zip(w, step)], queries)
        while (tried := evaluate([a - s for a, s in zip(w, step)]))[0] > loss:
            step = [s / 2 for s in step]
        w, (loss, logs) = [a - s for a, s in zip(w, step)], tried
    raise AssertionError("the truth did not converge")


@precisely
def one_vs_rest(X, y, queries, l2=0):
    each = [softmax(X, [int(k == c) for k in y], queries, l2) for c in sorted(set(y))]
    return [normalized([a[1] for a in row]) for row in zip(*each)]


@precisely
def one_vs_one(X, y, queries, l2=0):
    """The votes."""
    votes = [[0] * (max(y) + 1) for _ in queries]
    for j, k in combinations(range(max(y) + 1), 2):
        rows, labels = zip(*((x, int(c == k)) for x, c in zip(X, y) if c in (j, k)))
        for counts, (against, towards) in zip(votes, softmax(rows, labels, queries, l2)):
            counts[k if towards > against else j] += 1
    return votes


def nearest_neighbor(X, y, queries):
    """The one vote."""
    squares = ([sum((a - b) ** 2 for a, b in zip(x, q)) for x in exact(X)] for q in exact(queries))
    return [[int(k == y[d.index(min(d))]) for k in range(max(y) + 1)] for d in squares]


def with_products(x):
    return [*x, *map(prod, combinations_with_replacement(x, 2))]


TRUTH = {
    "least-squares": least_squares,
    "qda": gaussian,
    "lda": partial(gaussian, shared=True),
    "gnb": partial(gaussian, diagonal=True),
    "gnb-shared": partial(gaussian, shared=True, diagonal=True),
    "multinomial-nb": multinomial,
    "logistic": softmax,
    "quadratic-logistic": partial(softmax, lift=with_products),
    "softmax": softmax,
    "ovr": one_vs_rest,
}
VOTES = {"ovo": one_vs_one, "knn": nearest_neighbor}


@precisely
def correct_digits(got, true):
    """−log10(max |got − true| / max(1, |true|)). Equal infinities agree, and NaN never does."""
    pairs = [
        (Decimal(g), Decimal(t))
        for a, b in zip(got, true, strict=True)
        for g, t in zip(a, b, strict=True)
    ]
    errors = [
        abs(g - t) / max(1, abs(t)) if g.is_finite() and t.is_finite() else 1
        for g, t in pairs
        if g != t
    ]
    return -log10(max([*errors, 1e-99]))
