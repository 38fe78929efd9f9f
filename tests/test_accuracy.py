"""The promise of correct digits, held to tests/truth.py."""

import decimal
import hashlib
import math
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest

import refclf
from refclf.data import load

from . import truth
from .samples import HARDSHIPS, MODELS, data_for, overlapping, results, thin
from .truth import TRUTH, correct_digits


@pytest.mark.parametrize("hardship", HARDSHIPS)
@pytest.mark.parametrize("name", TRUTH)
def test_twelve_digits_by_default(name, hardship):
    X, y, queries = data_for(name)
    X, queries = (list(map(HARDSHIPS[hardship], rows)) for rows in (X, queries))
    if (name, hardship) == ("quadratic-logistic", "condition 1e14"):
        X, queries = (list(map(HARDSHIPS["condition 1e8"], rows)) for rows in data_for(name)[::2])
    got = results(refclf.create(name).fit(X, y), queries)
    assert correct_digits(got, TRUTH[name](X, y, queries)) >= 12


@pytest.mark.parametrize("name", TRUTH)
def test_far_queries(name):
    X, y, queries = data_for(name)
    queries = [[v * 10.0**power for v in x] for x, power in zip(queries, (2, 3, 6, 10, 50, 100))]
    got = results(refclf.create(name).fit(X, y), queries)
    assert correct_digits(got, TRUTH[name](X, y, queries)) >= 12


@pytest.mark.parametrize("name", ["lda", "qda", "gnb", "least-squares", "logistic"])
def test_one_row_in_a_thousand(name):
    random = Random(1)
    y = [0] * 2000 + [1] * 2
    X = [[random.gauss(k, 1)] for k in y]
    got = results(refclf.create(name).fit(X, y), X[-6:])
    assert correct_digits(got, TRUTH[name](X, y, X[-6:])) >= 12


@pytest.mark.parametrize("scale", [1e-300, 1e-170, 1e160, 1e300])
@pytest.mark.parametrize("name", ["lda", "qda", "gnb", "least-squares", "logistic"])
def test_units_whose_squares_leave_the_range_of_floats(name, scale):
    X, y, queries = data_for(name)
    X, queries = ([[v * scale for v in x] for x in rows] for rows in (X, queries))
    got = results(refclf.create(name).fit(X, y), queries)
    unscaled = [[[Fraction(v) / Fraction(scale) for v in x] for x in rows] for rows in (X, queries)]
    assert correct_digits(got, TRUTH[name](unscaled[0], y, unscaled[1])) >= 12


@pytest.mark.parametrize("scale", [1e-10, 1, 1e10])
@pytest.mark.parametrize("name", ["logistic", "softmax"])
def test_a_penalty_on_separable_classes_in_any_units(name, scale):
    y = [0, 0, 1, 1] if name == "logistic" else [0, 0, 1, 2, 1, 2]
    X = [[v * scale] for v in (0, 1, 3, 4, 5, 6)][: len(y)]
    got = results(refclf.create(name, l2=1).fit(X, y), X)
    assert correct_digits(got, truth.softmax(X, y, X, l2=1)) >= 12


@pytest.mark.parametrize("thinness", [3e-5, 1e-5, 3e-6, 1e-6, 3e-7])
def test_newton_converges_where_rounding_makes_the_error_jitter(thinness):
    """A nearly repeated column spans the same space, so the fit is nearly the plain one."""
    for seed in range(25):
        X, y, _ = overlapping(K=2, seed=seed)
        close_columns = list(map(thin(thinness), X))
        got = results(refclf.LogisticRegression().fit(close_columns, y), close_columns)
        assert correct_digits(got, results(refclf.LogisticRegression().fit(X, y), X)) >= 7


def test_newton_converges_where_its_full_step_overshoots():
    X, y = [[-2, -9], [3, 70], [70, 2], [2, 2], [70, 70], [2, 3], [0, 3]], [0, 1, 0, 1, 1, 0, 1]
    model = refclf.LogisticRegression().fit(X, y)
    assert correct_digits(results(model, X), truth.softmax(X, y, X)) >= 12
    assert refclf.LogisticRegression(step=1, steps=7).fit(X, y).history_[-1]["error"] > 50


@pytest.mark.parametrize("X", [[[0], [1], [1 + 1e-12], [2]], [[0], [1], [2], [1e20]]])
def test_a_tiny_overlap_or_a_huge_outlier_still_has_an_optimum(X):
    y = [0, 1, 0, 1]
    got = results(refclf.LogisticRegression().fit(X, y), X)
    assert correct_digits(got, truth.softmax(X, y, X)) >= 12


@pytest.mark.parametrize("hardship", ["ordinary", "offset 1e10", "condition 1e8"])
@pytest.mark.parametrize("name", TRUTH)
def test_digits_on_request(name, hardship):
    X, y, queries = data_for(name)
    X, queries = (list(map(HARDSHIPS[hardship], rows)) for rows in (X, queries))
    got = results(refclf.create(name, digits=45).fit(X, y), queries)
    assert isinstance(got[0][0], Decimal)
    assert correct_digits(got, TRUTH[name](X, y, queries)) >= 45


def test_digits_hold_far_away_on_the_boundary():
    X, y = [[-1, 0], [-3, 1], [-2, -4], [1, 0], [3, 1], [2, -4]], [0, 0, 0, 1, 1, 1]
    queries = [[0.25, 1e40], [-0.5, Decimal("1e35")]]
    got = refclf.GaussianNB(digits=20).fit(X, y).predict_log_proba(queries)
    assert correct_digits(got, TRUTH["gnb"](X, y, queries)) >= 20


def test_a_closed_form_for_logistic_regression():
    """With odds 1:2 at x = 0 and 2:1 at x = 1, b = −ln 2 and w = 2 ln 2."""
    model = refclf.LogisticRegression(digits=200).fit([[0]] * 3 + [[1]] * 3, [0, 0, 1, 0, 1, 1])
    with decimal.localcontext(decimal.Context(250)):
        assert abs(model.intercept_ + Decimal(2).ln()) < Decimal("1e-200")
        assert abs(model.weights_[0] - 2 * Decimal(2).ln()) < Decimal("1e-200")


def test_decimals_and_long_integers_mean_their_exact_values():
    y = [0, 0, 0, 1, 1, 1]
    for X in [
        [[10**15 + v + Decimal("0.01") * v * v] for v in (0, 7, 19, 11, 33, 47)],
        [[2**60 + v * 99991] for v in (0, 7, 19, 11, 33, 47)],
    ]:
        assert correct_digits(results(refclf.QDA().fit(X, y), X), truth.gaussian(X, y, X)) >= 12


@pytest.mark.parametrize("name", MODELS)
def test_the_callers_decimal_context_is_neither_used_nor_changed(name):
    X, y, queries = data_for(name)
    expected = refclf.create(name, digits=20).fit(X, y)
    hostile = decimal.Context(3, decimal.ROUND_UP, traps=list(decimal.DefaultContext.traps))
    with decimal.localcontext(hostile) as context:
        model = refclf.create(name, digits=20).fit(X, y)
        got = results(model, queries), model.predict(queries)
        assert context.prec == 3 and not any(context.flags.values())
    assert got == (results(expected, queries), expected.predict(queries))


def test_thirty_digits_are_the_same_on_every_python():
    """Not a truth, which the tests above supply, but a digest that every Python must meet."""
    text = ""
    for name in MODELS:
        y = [n * n % 7 % (2 if "logistic" in name else 3) for n in range(40)]
        X = [[n * 37 % 41 / 10 + k, n * 11 % 17 / 7] for n, k in enumerate(y)]
        model = refclf.create(name, digits=30).fit(X, y)
        text += repr([results(model, X[:5]), getattr(model, "weights_", None)])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "81ab3ae3b1c880f7"


def test_the_small_tail_keeps_its_relative_accuracy():
    """Means ±1 and variance 1 give log-odds 2x."""
    model = refclf.LDA().fit([[-2], [0], [0], [2]], [0, 0, 1, 1])
    for x in 25, 300:
        assert model.predict_log_proba([[x]])[0] == pytest.approx(
            [-2 * x, -math.exp(-2 * x)], rel=1e-12, abs=0
        )


@pytest.mark.parametrize("data", refclf.data.BUNDLED)
@pytest.mark.parametrize("name", ["least-squares", "lda", "qda", "gnb", "gnb-shared", "softmax"])
def test_well_conditioned_data_stays_in_floats(name, data):
    table = load(data)
    model = refclf.create(name, **{"l2": 1} if name == "softmax" else {}).fit(table.X, table.y)
    assert model.working_digits_ is None


def test_the_model_says_when_it_left_floats():
    X, y, _ = overlapping()
    model = refclf.QDA().fit(list(map(HARDSHIPS["offset 1e10"], X)), y)
    assert model.working_digits_ == 50
    assert type(model.means_[0][0]) is type(model.predict_proba(X)[0][0]) is float


def test_scores_beyond_floats_still_give_an_answer():
    """The class of the widest spread wins far away, by more than a float can hold."""
    model = refclf.QDA().fit([[-1], [1], [-2], [2]], [0, 0, 1, 1])
    assert model.predict([[0], [1e200]]) == [0, 1]
    assert model.predict_log_proba([[1e200]]) == [[-math.inf, 0]]
    assert model.predict_proba([[10**400]]) == [[0, 1]]
