"""`check --formula`, on versions such as a reader would write."""

import math
from pathlib import Path

import pytest

from refclf.check.formula_check import check_formula

from ..zoo.algebra import dot, invert, normalize


def sigmoid(a):
    return math.exp(normalize([0, a])[1])


def gradient(w, X, y):
    return [sum((sigmoid(dot(w, x)) - k) * x[d] for x, k in zip(X, y)) for d in range(len(w))]


def hessian(w, X):
    weights = [sigmoid(dot(w, x)) * (1 - sigmoid(dot(w, x))) for x in X]
    return [[sum(s * a * b for s, a, b in zip(weights, u, v)) for v in zip(*X)] for u in zip(*X)]


def softmax_gradient(W, X, y):
    Y = [[math.exp(v) for v in normalize([dot(w, x) for w in W])] for x in X]
    return [
        [dot([p[k] - (c == k) for p, c in zip(Y, y)], u) for u in zip(*X)] for k in range(len(W))
    ]


def log_density(x, mu, Sigma, log_det=lambda pivots: sum(math.log(abs(p)) for p in pivots)):
    (inverse, pivots), d = invert(Sigma), [a - b for a, b in zip(x, mu)]
    return (
        -(dot(d, [dot(row, d) for row in inverse]) + log_det(pivots) + len(x) * math.log(math.tau))
        / 2
    )


def pooled(X, y, ddof=0):
    means = {k: [sum(c) / len(c) for c in zip(*(x for x, j in zip(X, y) if j == k))] for k in y}
    C = list(zip(*([a - m for a, m in zip(x, means[k])] for x, k in zip(X, y))))
    return [[dot(u, v) / (len(X) - ddof) for v in C] for u in C]


def cholesky(A):
    L = [[0.0] * len(A) for _ in A]
    for j in range(len(A)):
        L[j][j] = math.sqrt(A[j][j] - dot(L[j], L[j]))
        for i in range(j + 1, len(A)):
            L[i][j] = (A[i][j] - dot(L[i][:j], L[j])) / L[j][j]
    return L


@pytest.mark.parametrize(
    ("id", "function", "verdict", "words"),
    [
        ("sigmoid", sigmoid, "agrees", ""),
        ("sigmoid", lambda a: 1 / (1 + math.exp(-a)), "fragile", "OverflowError"),
        ("sigmoid", lambda a: (1 + math.tanh(a / 2)) / 2, "fragile", "far in a tail"),
        ("sigmoid", lambda a: sigmoid(-a), "wrong", "a = 1.0"),
        ("sigmoid", lambda: 0, "inconclusive", "called with (a)"),
        ("softmax", lambda a: [math.exp(v) for v in normalize(a)], "agrees", ""),
        ("softmax", lambda a: [math.exp(v) / sum(map(math.exp, a)) for v in a], "fragile", ""),
        (
            "log-sum-exp",
            lambda a: max(a) + math.log(sum(math.exp(v - max(a)) for v in a)),
            "agrees",
            "",
        ),
        ("log-sum-exp", max, "wrong", ""),
        (
            "cross-entropy",
            lambda w, X, y: -sum(normalize([0, dot(w, x)])[k] for x, k in zip(X, y)),
            "agrees",
            "",
        ),
        (
            "cross-entropy",
            lambda w, X, y: -sum(math.log(abs(1 - k - sigmoid(dot(w, x)))) for x, k in zip(X, y)),
            "fragile",
            "",
        ),
        ("cross-entropy-gradient", gradient, "agrees", ""),
        ("cross-entropy-gradient", lambda *a: [-g for g in gradient(*a)], "wrong", "times -1"),
        ("cross-entropy-hessian", hessian, "agrees", ""),
        (
            "softmax-cross-entropy",
            lambda W, X, y: -sum(normalize([dot(w, x) for w in W])[k] for x, k in zip(X, y)),
            "agrees",
            "",
        ),
        ("softmax-gradient", softmax_gradient, "agrees", ""),
        ("gaussian-log-density", log_density, "agrees", ""),
        (
            "gaussian-log-density",
            lambda *a: log_density(*a, lambda p: math.log(abs(math.prod(p)))),
            "fragile",
            "underflows",
        ),
        ("pooled-covariance", pooled, "agrees", ""),
        ("pooled-covariance", lambda X, y: pooled(X, y, 1), "wrong", "a divisor"),
        ("cholesky", cholesky, "agrees", ""),
        ("cholesky", lambda A: list(zip(*cholesky(A))), "wrong", ""),
        ("inverse", lambda A: invert(A)[0], "agrees", ""),
        ("determinant", lambda A: abs(math.prod(invert(A)[1])), "agrees", ""),
    ],
)
def test_a_readers_version(id, function, verdict, words):
    report = check_formula(id, function)
    assert report.verdict == verdict and words in str(report), report


def test_from_the_command_line(cli):
    Path("mine.py").write_text("import math\ndef f(a): return 1 / (1 + math.exp(-a))\n")
    assert cli("check --formula sigmoid --impl mine.py:f", status=1).startswith("fragile  sigmoid")
    assert "Did you mean sigmoid" in cli("check --formula sigmod --impl mine.py:f", status=2)
