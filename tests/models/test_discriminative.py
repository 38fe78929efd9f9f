"""Solvers and least squares. Iterates are held to the slides' updates, written out here."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refclf
from refclf.models import quadratic

from .. import truth
from ..samples import HARDSHIPS, close, data_for, overlapping, results

X, y, QUERIES = overlapping(K=2)


@given(st.integers(0, 50), st.sampled_from([0, 0.3, 5]))
def test_softmax_with_two_classes_is_logistic_regression(seed, l2):
    rows, labels, queries = overlapping(K=2, seed=seed)
    joint = refclf.SoftmaxRegression(l2=l2).fit(rows, labels)
    binary = refclf.LogisticRegression(l2=l2 / 2).fit(rows, labels)
    assert close(results(joint, queries), results(binary, queries))
    assert close(
        joint.weights_, [[-w / 2 for w in binary.weights_], [w / 2 for w in binary.weights_]]
    )


def test_the_intercept_is_not_penalised():
    rows = [[a + 20, b + 20] for a, b in X]
    got = results(refclf.LogisticRegression(l2=2).fit(rows, y), rows)
    assert truth.correct_digits(got, truth.softmax(rows, y, rows, l2=2)) >= 12


def test_gradient_descent_with_a_step_makes_the_slides_updates():
    w = [0.5, -1.0, 2.0]
    model = refclf.LogisticRegression(solver="gd", step=0.03, steps=4, start=w, l2=0.7).fit(X, y)
    for entry in model.history_:
        assert close(entry["weights"], w)
        r = [1 / (1 + math.exp(-w[0] - w[1] * a - w[2] * b)) - k for (a, b), k in zip(X, y)]
        g = [sum(r_n * [1, *x][d] for r_n, x in zip(r, X)) + 0.7 * w[d] * (d > 0) for d in range(3)]
        assert close(entry["gradient_norm"], math.hypot(*g))
        w = [w_d - 0.03 * g_d for w_d, g_d in zip(w, g)]
    assert [model.intercept_, *model.weights_] == entry["weights"] and entry["step"] == 4


def test_newton_with_a_step_of_one_makes_the_slides_updates():
    """On x = (1, 1), y = (0, 1), the update is w ← w − sinh w."""
    options = {"intercept": False, "start": [3], "steps": 2}
    model = refclf.LogisticRegression(step=1, **options).fit([[1], [1]], [0, 1])
    first = 3 - math.sinh(3)
    assert close(model.weights_, [first - math.sinh(first)])
    assert abs(refclf.LogisticRegression(**options).fit([[1], [1]], [0, 1]).weights_[0]) < 3


@pytest.mark.parametrize("hardship", ["ordinary", "offset 1e6", "mixed units"])
@pytest.mark.parametrize("name", ["logistic", "softmax", "quadratic-logistic"])
def test_adaptive_descent_converges_in_any_units(name, hardship):
    rows, labels, _ = data_for(name)
    rows = list(map(HARDSHIPS[hardship], rows))
    got = results(refclf.create(name, solver="gd").fit(rows, labels), rows[:5])
    assert truth.correct_digits(got, truth.TRUTH[name](rows, labels, rows[:5])) >= 9


def test_descent_that_cannot_converge_raises():
    """On this data, steps above 4 cycle for ever."""
    options = {"solver": "gd", "intercept": False, "start": [1]}
    assert (
        abs(refclf.LogisticRegression(step=3.9, **options).fit([[1], [1]], [0, 1]).weights_[0])
        < 1e-10
    )
    with pytest.raises(refclf.ConvergenceError, match="Change step"):
        refclf.LogisticRegression(step=4.1, **options).fit([[1], [1]], [0, 1])
    with pytest.raises(refclf.ConvergenceError, match="overflowed"):
        refclf.LogisticRegression(solver="gd", step=100, l2=1, steps=500).fit(X, y)


def test_newton_converges_from_a_wild_start():
    expected = refclf.LogisticRegression().fit(X, y).weights_
    assert close(refclf.LogisticRegression(start=[1e6, -1e6]).fit(X, y).weights_, expected)


@pytest.mark.parametrize("name", ["logistic", "softmax"])
def test_stochastic_descent_is_seeded_and_descends(name):
    rows, labels, _ = data_for(name)
    runs = [
        refclf.create(name, solver="sgd", steps=3000, seed=s).fit(rows, labels) for s in (1, 1, 2)
    ]
    assert runs[0].weights_ == runs[1].weights_ != runs[2].weights_
    least = refclf.create(name).fit(rows, labels).history_[-1]["error"]
    assert runs[0].history_[-1]["step"] == 3000 and runs[0].history_[-1]["error"] < least * 1.01


def test_one_stochastic_update_uses_one_row():
    model = refclf.LogisticRegression(solver="sgd", step=0.5, steps=1).fit([[2], [-2]], [1, 0])
    assert model.weights_ == [0.5] and abs(model.intercept_) == 0.25


def test_the_quadratic_coefficients_give_its_posterior():
    rows = [[a + 5, b - 3] for a, b in X]
    model = refclf.QuadraticLogisticRegression().fit(rows, y)
    got = [quadratic.posterior(quadratic.Parameters(model.a_, model.b_, model.c_), x) for x in rows]
    assert close(got, [math.exp(a[1]) for a in truth.TRUTH["quadratic-logistic"](rows, y, rows)])
    assert close(model.history_[-1]["weights"], [model.intercept_, *model.weights_])
    lifted = [[1, *truth.with_products(x)] for x in rows]
    at_zero = [sum((0.5 - k) * x[d] for x, k in zip(lifted, y)) for d in range(6)]
    assert close(model.history_[0]["gradient"], at_zero)


@pytest.mark.parametrize("unit", [1, 1e-10, 1e10])
def test_least_squares_takes_the_weights_of_least_norm(unit):
    """Columns x and 2x share x's weight as 1/5 and 2/5, whatever the units of a third."""
    alone = refclf.LeastSquares().fit([[a, b * unit] for a, b in X], y)
    model = refclf.LeastSquares().fit([[a, b * unit, 2 * a, 0.1] for a, b in X], y)
    assert close(model.weights_, [[w / 5, v, 2 * w / 5, 0] for w, v in alone.weights_])
    assert close(model.intercept_, alone.intercept_)


def test_least_squares_with_a_rounded_sum_does_not_fit_the_rounding():
    rows, labels, _ = overlapping(D=3)
    rows = [[a * 1e10, b * 1e10, c * 1e-10] for a, b, c in rows]
    summed = [[*x, x[0] + x[1]] for x in rows]
    got = refclf.LeastSquares().fit(summed, labels).discriminants(summed)
    assert truth.correct_digits(got, truth.least_squares(rows, labels, rows)) >= 12


def test_least_squares_with_more_features_than_rows_or_a_penalty():
    rows, labels, queries = overlapping(D=9, each=1)
    wide = refclf.LeastSquares().fit(rows, labels).discriminants(queries)
    assert truth.correct_digits(wide, truth.least_squares(rows, labels, queries, l2=1e-30)) >= 12
    ridge = refclf.LeastSquares(l2=0.3).fit(rows, labels).discriminants(queries)
    assert truth.correct_digits(ridge, truth.least_squares(rows, labels, queries, l2=0.3)) >= 12
