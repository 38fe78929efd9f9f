"""Other libraries' conventions, against fractions and literal loops at 120 digits."""

import pickle
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import prod

import pytest

import refclf
from refclf.models import solvers

from ..samples import HARDSHIPS, classes_for, close, overlapping, results
from ..truth import correct_digits, decimal, exact, normalized, precisely, with_products
from ..zoo.algebra import dot, eliminate, invert


def unequal(K, hardship="ordinary"):
    """Simulated classes of clearly different sizes."""
    X, y, queries = overlapping(K, each=12)
    X, y = zip(*((x, k) for n, (x, k) in enumerate(zip(X, y)) if k or n < 7 * K))
    X, queries = (list(map(HARDSHIPS[hardship], rows)) for rows in (X, queries))
    return X, list(y), queries


def assert_digits(name, options, X, y, queries, true):
    for digits, due in (None, 12), (30, 30):
        model = refclf.create(name, digits=digits, **options).fit(X, y)
        assert correct_digits(results(model, queries), true) >= due


@precisely
def gaussian(name, X, y, queries, divisor="mle", pooling="weighted", **amounts):
    N, K, D = len(y), max(y) + 1, range(len(X[0]))
    s, r, e, a = (
        Fraction(amounts.get(key, 0))
        for key in ("shrinkage", "reg_param", "epsilon", "prior_alpha")
    )
    groups = [[x for x, c in zip(exact(X), y) if c == k] for k in range(K)]
    means = [[sum(column) / len(g) for column in zip(*g)] for g in groups]

    def entry(k, i, j):
        scatters = [sum((x[i] - m[i]) * (x[j] - m[j]) for x in g) for g, m in zip(groups, means)]
        own = [S / (len(g) - (divisor != "mle")) for S, g in zip(scatters, groups)]
        if name in ("qda", "gnb"):
            return own[k]
        return {
            "weighted": sum(scatters) / {"mle": N, "unbiased": N - K, "n-1": N - 1}[divisor],
            "equal": sum(own) / K,
            "prior": dot(own, map(len, groups)) / N,
        }[pooling]

    scores = []
    for k, mu in enumerate(means):
        S = [[entry(k, i, j) * (i == j or "gnb" not in name) for j in D] for i in D]
        ridge = s * sum(S[i][i] for i in D) / len(D) + r + e
        inverse, pivots = invert([[(1 - s - r) * S[i][j] + ridge * (i == j) for j in D] for i in D])
        base = decimal(len(groups[k]) + a).ln() - decimal(abs(prod(pivots))).ln() / 2
        ds = [[v - m for v, m in zip(x, mu)] for x in exact(queries)]
        scores.append([base - decimal(dot(d, [dot(row, d) for row in inverse])) / 2 for d in ds])
    return list(map(normalized, zip(*scores)))


HARD = ["ordinary", "offset 1e10", "mixed units", "condition 1e14"]
POOLED = product(("lda", "gnb-shared"), ("mle", "unbiased", "n-1"), ("weighted", "equal", "prior"))


@pytest.mark.parametrize("hardship", HARD)
@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, {"divisor": d, "pooling": p}) for name, d, p in POOLED),
        ("lda", {"shrinkage": 0.3, "epsilon": 0.1, "divisor": "unbiased"}),
        ("lda", {"shrinkage": 1e-15}),
        ("lda", {"shrinkage": 1, "prior_alpha": 1}),
        ("qda", {"reg_param": 0.1, "divisor": "unbiased"}),
        ("qda", {"reg_param": Decimal("0.99999999999")}),
        ("qda", {"epsilon": 1e-9, "prior_alpha": 0.5}),
        ("gnb", {"epsilon": 0.01, "divisor": "unbiased", "prior_alpha": 2}),
        ("gnb-shared", {"epsilon": 0.01}),
    ],
)
def test_gaussian_options(name, options, hardship):
    data = unequal(3, hardship)
    assert_digits(name, options, *data, gaussian(name, *data, **options))


@pytest.mark.parametrize(
    ("name", "options"),
    [("lda", {"shrinkage": 0.1}), ("qda", {"reg_param": 0.1}), ("qda", {"epsilon": 1e-6})],
)
def test_a_regularised_covariance_needs_no_rank(name, options):
    data = [[1, 2, 0, 5], [2, 4, 0, 1], [5, 10, 0, 2]], [0, 0, 1], [[2, 3, 1, 1]]
    assert_digits(name, options, *data, gaussian(name, *data, **options))


def test_covariances_that_do_not_exist_are_refused():
    with pytest.raises(refclf.SingularError, match="constant"):
        refclf.LDA(shrinkage=0.5).fit([[0.1]] * 3 + [[0.7]] * 3, [0, 0, 0, 1, 1, 1])
    with pytest.raises(refclf.SingularError, match="class 1 .* 1 row"):
        refclf.LDA(pooling="equal", divisor="unbiased").fit([[0], [1], [3], [9]], [0, 0, 0, 1])
    with pytest.raises(refclf.InputError, match="from 0 to 1"):
        refclf.LDA(shrinkage=1.5)


def test_smoothed_priors_of_counts():
    model = refclf.MultinomialNB(prior_alpha=2).fit([[1, 1]] * 4, [0, 1, 1, 1])
    assert model.priors_ == [3 / 8, 5 / 8] and close(model.predict_proba([[2, 1]]), [model.priors_])


def row_weights(y, class_weight):
    return [Fraction(len(y), (max(y) + 1) * y.count(k)) if class_weight else 1 for k in y]


@precisely
def least_squares(X, y, queries, l2=0, penalize_intercept=False, class_weight=None):
    C, c = list(zip(*exact([[1, *x] for x in X]))), row_weights(y, class_weight)
    weighted = [[a * b for a, b in zip(u, c)] for u in C]
    G = [[dot(u, v) for v in C] for u in weighted]
    for i in range(not penalize_intercept, len(G)):
        G[i][i] += Fraction(l2)
    W, _ = eliminate(G, [[dot(u, [k == j for k in y]) for j in range(3)] for u in weighted])
    return [[decimal(dot(w, [1, *x])) for w in zip(*W)] for x in exact(queries)]


@pytest.mark.parametrize("hardship", HARD)
@pytest.mark.parametrize(
    "options",
    [
        {"class_weight": "balanced"},
        {"l2": 3, "penalize_intercept": True},
        {"l2": 3, "class_weight": "balanced"},
        {"l2": 1e-3, "penalize_intercept": True, "class_weight": "balanced"},
    ],
)
def test_least_squares_options(options, hardship):
    data = unequal(3, hardship)
    assert_digits("least-squares", options, *data, least_squares(*data, **options))


def test_balanced_least_squares_on_dependent_columns():
    X, y, queries = unequal(3)
    model = refclf.LeastSquares(class_weight="balanced").fit([[*x, 2 * x[0]] for x in X], y)
    true = least_squares(X, y, queries, class_weight="balanced")
    assert correct_digits(model.discriminants([[*x, 2 * x[0]] for x in queries]), true) >= 12
    assert close(model.fit([[5]] * len(y), y).intercept_, [1 / 3] * 3)


@precisely
def logistic(name, X, y, queries, l2=0, step=None, steps=14, intercept=True, **options):
    """A literal descent with `step`, and otherwise Newton's method."""
    X, queries = ([list(map(decimal, x)) for x in rows] for rows in (X, queries))
    if options.get("standardize"):
        m = [sum(c) / len(c) for c in zip(*X)]
        s = [(sum((v - u) ** 2 for v in c) / len(c)).sqrt() or 1 for c, u in zip(zip(*X), m)]
        X, queries = ([[(v - u) / t for v, u, t in zip(x, m, s)] for x in A] for A in (X, queries))
    lift = with_products if name == "quadratic-logistic" else list
    X, queries = ([[1] * intercept + lift(x) for x in rows] for rows in (X, queries))
    P, fixed = len(X[0]), name != "softmax"
    index = list(product(range(fixed, max(y) + 1), range(P)))
    N = len(y) if options.get("loss") == "mean" else 1
    c = [decimal(c_n) / N for c_n in row_weights(y, options.get("class_weight"))]
    spared = intercept and not options.get("penalize_intercept")
    pull = [decimal(l2) * (d >= spared) for _, d in index]

    def log_proba(w, x):
        return normalized([Decimal(0)] * fixed + [dot(w[i:], x) for i in range(0, len(w), P)])

    w = [Decimal(0)] * len(index)
    for _ in range(steps):
        rows = [(c_n, x, t, [a.exp() for a in log_proba(w, x)]) for c_n, x, t in zip(c, X, y)]
        g = [
            pull[i] * w[i] + sum(c_n * (p[k] - (t == k)) * x[d] for c_n, x, t, p in rows)
            for i, (k, d) in enumerate(index)
        ]
        if step:
            w = [w_i - decimal(step) * g_i for w_i, g_i in zip(w, g)]
            continue
        H = [
            [
                sum(c_n * p[j] * ((j == k) - p[k]) * x[e] * x[d] for c_n, x, _, p in rows)
                + (pull[i] or Decimal("1e-70")) * ((j, e) == (k, d))  # softmax's H is singular
                for k, d in index
            ]
            for i, (j, e) in enumerate(index)
        ]
        w = [w_i - s for w_i, (s,) in zip(w, eliminate(H, [[g_i] for g_i in g])[0])]
    return [log_proba(w, x) for x in queries]


FAMILY = ["logistic", "softmax", "quadratic-logistic"]
EVERYTHING = {
    "l2": 0.1,
    "loss": "mean",
    "penalize_intercept": True,
    "class_weight": "balanced",
    "standardize": True,
}
EACH = [
    {"l2": 0.1, "loss": "mean"},
    {"l2": 2, "penalize_intercept": True},
    {"class_weight": "balanced"},
    {"l2": 2, "standardize": True},
    {"standardize": True, "intercept": False},
    EVERYTHING,
]


@pytest.mark.parametrize(
    "hardship", ["ordinary", *(pytest.param(h, marks=pytest.mark.slow) for h in HARD[1:])]
)
@pytest.mark.parametrize("options", EACH)
@pytest.mark.parametrize("name", FAMILY)
def test_logistic_options_at_the_optimum(name, options, hardship):
    data = unequal(classes_for(name), hardship)
    assert_digits(name, options, *data, logistic(name, *data, **options))


@pytest.mark.parametrize("options", EACH)
@pytest.mark.parametrize("name", FAMILY)
def test_logistic_options_in_a_descent(name, options):
    data, descent = unequal(classes_for(name)), {"step": 0.01, "steps": 4} | options
    true = logistic(name, *data, **descent)
    for history in True, False:
        assert_digits(name, descent | {"solver": "gd", "history": history}, *data, true)


@pytest.mark.parametrize("name", ["logistic", "softmax"])
@pytest.mark.parametrize("intercept", [True, False])
def test_standardized_weights_are_for_the_users_features(name, intercept):
    X, y, queries = unequal(2, "offset 1e3")
    X, queries = ([[*x, 0.1] for x in rows] for rows in (X, queries))  # with a constant column
    options = {"l2": 1, "standardize": True, "intercept": intercept}
    model = refclf.create(name, **options).fit(X, y)
    assert_digits(name, options, X, y, queries, logistic(name, X, y, queries, **options))
    w, b = model.weights_, model.intercept_
    w, b = (w, b) if name == "logistic" else (w[1], b[1])
    assert close(dot(w, queries[0]) + b, model.discriminants(queries)[0][1])


def test_every_solver_minimises_the_same_error():
    X, y, queries = unequal(3)
    best = refclf.SoftmaxRegression(**EVERYTHING).fit(X, y)
    descended = refclf.SoftmaxRegression(solver="gd", **EVERYTHING).fit(X, y)
    assert close(descended.predict_proba(queries), best.predict_proba(queries), 1e-9)
    by_rows = refclf.SoftmaxRegression(solver="sgd", steps=1500, **EVERYTHING).fit(X, y)
    assert close(by_rows.history_[-1]["error"], best.history_[-1]["error"], 0.01)
    assert close(best.history_[0]["error"], Decimal(3).ln())  # the mean error at w = 0


@pytest.mark.parametrize("steps", [0, 119, 120, 2001])
@pytest.mark.parametrize("step", [0.1, 3.0])  # one comes to rest, and one swings for ever
def test_without_a_history_a_descent_ends_at_the_same_place(steps, step):
    X, y, _ = unequal(2)
    options = {"solver": "gd", "step": step, "steps": steps}
    kept, brief = (refclf.LogisticRegression(history=h, **options).fit(X, y) for h in (True, False))
    assert brief.weights_ == kept.weights_ and brief.history_ == kept.history_[-1:]


def test_a_descent_that_has_come_to_rest_is_not_run_on(monkeypatch):
    updates, minus = [], solvers.minus
    monkeypatch.setattr(solvers, "minus", lambda *uv: updates.append(1) or minus(*uv))
    X, y, _ = unequal(2)
    model = refclf.LogisticRegression(solver="gd", step=0.05, steps=10**9, history=False).fit(X, y)
    assert 0 < len(updates) < 5000 and model.history_[-1]["step"] == 10**9
    assert close(model.weights_, refclf.LogisticRegression().fit(X, y).weights_)


@pytest.mark.parametrize("name", FAMILY)
def test_a_descent_exists_on_separable_and_singular_data(name):
    data = [[0, 0, 1], [1, 2, 1], [2, 4, 1], [3, 6, 1]], [0, 0, 1, 1], [[1, 1, 1]]
    descent = {"step": 0.01, "steps": 130}
    true = logistic(name, *data, **descent)
    assert_digits(name, descent | {"solver": "gd", "history": False}, *data, true)


def test_a_descent_that_overflows_is_refused_without_a_history_too():
    model = refclf.SoftmaxRegression(solver="gd", step=10, l2=10, steps=1000, history=False)
    with pytest.raises(refclf.ConvergenceError, match="overflowed"):
        model.fit(*unequal(3)[:2])


def test_manhattan_distance():
    X, y = [[3, 3], [0, 5]], ["diagonal", "straight"]  # 4.24 against 5, or 6 against 5
    assert refclf.NearestNeighbors().fit(X, y).predict([[0, 0]]) == ["diagonal"]
    model = refclf.NearestNeighbors(metric="manhattan")
    assert model.fit(X, y).predict([[0, 0]]) == ["straight"]
    assert model.fit([[1e20, 2], [1e20, 1]], y).predict([[0, 0]]) == ["straight"]


@pytest.mark.parametrize("unit", [1, 1e-300, 2**1000, Fraction(1, 3)])
def test_votes_by_distance(unit):
    X, y = [[unit * v] for v in (1, -4, 4, 4, 64)], [0, 1, 1, 2, 0]
    model = refclf.NearestNeighbors(3, weights="distance").fit(X, y)
    assert close(model.discriminants([[0], [4 * unit]]), [[2 / 3, 1 / 3, 0], [0, 0.5, 0.5]], 1e-15)
    assert model.predict([[0], [4 * unit]]) == [0, 1]


def test_a_tie_of_weighted_votes_is_exact():
    X, y = [[1, 1], [2, 2], [-2, -2]], [1, 0, 0]  # 1/√2 against twice 1/√8
    model = pickle.loads(pickle.dumps(refclf.NearestNeighbors(3, weights="distance").fit(X, y)))
    assert model.predict([[0, 0], [1e-40, 0], [-1e-40, 0]]) == [0, 1, 0]
    shares = refclf.NearestNeighbors(3, weights="distance", digits=40).fit(X, y)
    assert correct_digits(shares.discriminants([[0, 0]]), [[0.5, 0.5]]) >= 40
