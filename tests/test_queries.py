"""Every query has 12 digits and the right label, however far or close. Held to tests/truth.py."""

import math
import pickle
from copy import deepcopy
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import refclf
from refclf.data import load

from .samples import HARDSHIPS, MODELS, data_for, overlapping, results
from .truth import TRUTH, VOTES, correct_digits, invert, precisely

GAUSSIAN = ["lda", "qda", "gnb", "gnb-shared"]
PENALISED = ["least-squares", "logistic", "quadratic-logistic", "softmax", "ovr", "ovo"]
IRIS = load("iris")
SPECIES = [sorted(set(IRIS.y)).index(label) for label in IRIS.y]

seeds = st.integers(0, 1000)
few = settings(max_examples=4)


def assert_right(model, queries, true):
    assert correct_digits(results(model, queries), true) >= 12
    for label, a in zip(model.predict(queries), true):
        assert a[label] == max(a)
    if hasattr(model, "predict_proba"):
        for p, a in zip(model.predict_proba(queries), true):
            pairs = [(math.log(p_k), a_k) for p_k, a_k in zip(p, a) if a_k > -700]
            assert correct_digits(*([row] for row in zip(*pairs))) >= 12


def truth_of(name, *data, **options):
    return (TRUTH | VOTES)[name](*data, **options)


def on_the_boundary(model, queries):
    """Where the label changes between two queries, the two floats on either side."""
    labels, found = model.predict(queries), []
    for a, b, first, second in zip(queries, queries[1:], labels, labels[1:]):
        for _ in range(60 * (first != second)):
            middle = [(u + v) / 2 for u, v in zip(a, b)]
            a, b = (middle, b) if model.predict([middle]) == [first] else (a, middle)
        found += [a, b] * (first != second)
    return found[:4]


@pytest.mark.parametrize("name", MODELS)
@few
@given(seeds, st.sampled_from([1, 1e3, 1e8, 1e20]), st.sampled_from(["ordinary", "offset 1e6"]))
def test_far_queries_on_a_boundary(name, seed, far, hardship):
    X, y, queries = data_for(name, seed=seed)
    X = list(map(HARDSHIPS[hardship], X))
    model = refclf.create(name).fit(X, y)
    queries = [HARDSHIPS[hardship]([v * far for v in x]) for x in queries]
    queries += on_the_boundary(model, queries)
    assert_right(model, queries, truth_of(name, X, y, queries))


@pytest.mark.parametrize("name", MODELS)
@few
@given(seeds, st.sampled_from([999999999, 1e20]), st.booleans())
def test_fill_values(name, seed, fill, whole_row):
    X, y, queries = data_for(name, seed=seed)
    if name == "quadratic-logistic":
        fill = min(fill, 1e10)  # whose square is 1e20
    X[seed % len(X)] = [fill, fill if whole_row else 1.0]
    assert_right(
        refclf.create(name).fit(X, y), queries + X[:2], truth_of(name, X, y, queries + X[:2])
    )


@pytest.mark.parametrize("digits", [None, 30])
@pytest.mark.parametrize("name", ["least-squares", "lda", "qda", "logistic"])
def test_iris_with_a_row_of_fill_values(name, digits):
    X, y = [[1e20] * 4, *IRIS.X[1:]], SPECIES
    if name == "logistic":
        X, y = X[:1] + X[51:], [k - 1 for k in y[50:]]
    assert_right(refclf.create(name, digits=digits).fit(X, y), X[1::7], TRUTH[name](X, y, X[1::7]))


@pytest.mark.parametrize("name", ["lda", "logistic"])
def test_a_huge_row_does_not_hide_a_dependent_column(name):
    X, y, _ = overlapping(K=2)
    X[0] = [1e20, 1e20]
    with pytest.raises(refclf.SingularError, match=r"(: |, )column 3 \(index 2\) is a linear"):
        refclf.create(name).fit([[a, b, a + b] for a, b in X], y)


@pytest.mark.parametrize("name", MODELS)
@few
@given(seeds, st.sampled_from([1, 99999, 1e12]))
def test_a_column_that_the_classes_share(name, seed, value):
    """It is 0 in training, which smoothing or a penalty allows, and large in the queries."""
    X, y, queries = data_for(name, seed=seed)
    X, queries = [[*x, 0] for x in X], [[*x, value] for x in queries]
    ours, theirs = {}, {}
    if name in GAUSSIAN:
        ours, theirs = {"var_smoothing": 1e-9}, {"smoothing": 1e-9}
    elif name in PENALISED:
        ours, theirs = {"base__" * name.startswith("ov") + "l2": 1}, {"l2": 1}
    elif name == "multinomial-nb":
        ours = theirs = {"alpha": 1}
    model = refclf.create(name, **ours).fit(X, y)
    assert_right(model, queries, truth_of(name, X, y, queries, **theirs))


@pytest.mark.parametrize("digits", [None, 50])
@pytest.mark.parametrize("far", [1e20, 1e60, 1e300, Decimal("1e500")])
@pytest.mark.parametrize("name", ["qda", "gnb"])
def test_equal_variances_leave_the_nearer_mean_to_decide(name, far, digits):
    model = refclf.create(name, digits=digits).fit([[0], [2], [4], [6]], [0, 0, 1, 1])
    assert [list(map(float, p)) for p in model.predict_proba([[far], [-far]])] == [[0, 1], [1, 0]]
    assert model.predict([[far], [-far]]) == [1, 0]


@pytest.mark.parametrize("name", MODELS)
@few
@given(seeds, st.sampled_from([1e-8, 1e-14]))
def test_tiny_scores(name, seed, unit):
    """Under a penalty, tiny features give tiny scores. Balanced classes leave them to decide."""
    X, y, queries = data_for(name, seed=seed)
    X, y = X[:-3], y[:-3]
    X, queries = ([[v * unit for v in x] for x in rows] for rows in (X, queries))
    ours, theirs = {}, {}
    if name in PENALISED:
        ours, theirs = {"base__" * name.startswith("ov") + "l2": 1}, {"l2": 1}
    elif name in GAUSSIAN:
        ours, theirs = {"var_smoothing": 1 / unit**2}, {"smoothing": 1 / unit**2}
    model = refclf.create(name, **ours).fit(X, y)
    assert_right(model, queries, truth_of(name, X, y, queries, **theirs))


@pytest.mark.parametrize("name", ["least-squares", "softmax"])
def test_scores_that_differ_in_the_two_hundredth_digit_do_not_tie(name):
    X, y = [[-2e-100], [-1e-100], [1e-100], [2e-100]], [0, 0, 1, 1]
    assert refclf.create(name, l2=1).fit(X, y).predict([*X, [0]]) == [*y, 0]


@given(seeds, st.sampled_from([0, 1e3, 1e9]))
@settings(max_examples=10)
def test_the_discriminants_of_lda_where_their_terms_cancel(seed, offset):
    """At x = μₖ / 2, wₖᵀx and w₀ₖ leave only ln p(Cₖ)."""
    X, y, _ = overlapping(seed=seed)
    X = [[Fraction(v + offset) for v in x] for x in X]
    model = refclf.LDA().fit([list(map(float, x)) for x in X], y)
    queries = [[v / 2 for v in mu] for mu in model.means_]
    means = [[sum(c) / len(c) for c in zip(*(x for x, k in zip(X, y) if k == j))] for j in range(3)]
    C = list(zip(*([a - m for a, m in zip(x, means[k])] for x, k in zip(X, y))))
    inverse, _ = invert([[sum(map(Fraction.__mul__, u, v)) / len(X) for v in C] for u in C])

    @precisely
    def score(x, k):
        mu, entries = means[k], [(i, j) for i in (0, 1) for j in (0, 1)]
        a = sum(mu[i] * inverse[i][j] * (Fraction(x[j]) - mu[j] / 2) for i, j in entries)
        return Decimal(a.numerator) / a.denominator + (Decimal(y.count(k)) / len(y)).ln()

    true = [[score(x, k) for k in range(3)] for x in queries]
    assert correct_digits(model.discriminants(queries), true) >= 12


@pytest.mark.parametrize("name", MODELS)
def test_ordinary_queries_stay_in_floats_and_need_no_rows(name):
    """An unpickled model has no rows to fit again, so it would refuse otherwise."""
    X, y, queries = data_for(name)
    model = refclf.create(name).fit(X, y)
    stored = pickle.loads(pickle.dumps(model))
    assert results(stored, X + queries) == results(model, X + queries)
    assert stored.predict(X + queries) == model.predict(X + queries)


@pytest.mark.parametrize("name", sorted(set(MODELS) - {"knn"}))
def test_a_pickle_holds_no_training_row(name):
    X, y, _ = data_for(name)
    X = [[v + 1e9 for v in x] for x in X]
    model = refclf.create(name).fit(X, y)
    model.predict(on_the_boundary(model, X[:6]))
    stored = pickle.dumps(model)
    assert sum(pickle.dumps(v)[-10:-1] in stored for x in X for v in x) <= 2  # a median may be one


def test_only_an_unpickled_model_refuses_and_it_says_what_to_do():
    X, y, far = [[0], [2], [4], [6]], [0, 0, 1, 1], [[3], [1e20]]
    model = refclf.QDA().fit(X, y)
    with pytest.raises(refclf.InputError, match=r"row 2.*pickle.*digits=15"):
        pickle.loads(pickle.dumps(model)).predict_proba(far)
    X[0][0] = 99  # the model has its own copy
    assert deepcopy(model).predict_proba(far) == model.predict_proba(far) == [[0.5, 0.5], [0, 1]]
