"""Every formula, on floats and on Decimals, against its literal form or a value found by hand."""

import doctest
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refclf import lists, matrix, numeric
from refclf.formula import FORMULAS
from refclf.guard.precision import Precision, rounded
from refclf.models import asides, logistic, qda, softmax  # noqa: F401 (asides enters its formulas)

from .samples import close, differences, overlapping
from .zoo.algebra import dot, invert

mild = st.floats(-10, 10)


def examples(formula):
    return doctest.DocTestParser().get_examples(formula.function.__doc__)


@pytest.mark.parametrize("formula", FORMULAS.values(), ids=FORMULAS)
def test_every_formula_has_an_example_that_also_runs_on_decimals(formula):
    """The doctests hold the examples to their printed values. Here their floats become Decimals."""
    results = {float: [], Decimal: []}
    for kind, seen in results.items():

        def recorded(*arguments, seen=seen, **options):
            result = formula.function(*arguments, **options)
            solver = isinstance(result, Iterator)
            seen.append(list(islice(result, 3)) if solver else result)
            return seen[-1]

        scope = formula.function.__globals__ | {formula.function.__name__: recorded, "float": kind}
        with Precision(40).active():
            for example in examples(formula):
                exec(re.sub(r"(?<![\w:.])(\d+\.\d+|\de\d+)", r"float('\1')", example.source), scope)
    assert results[float]
    assert "float" not in repr(kinds(plain(results[Decimal])))
    assert close(rounded(plain(results[Decimal]), None), plain(results[float]))


def plain(value):
    value = list(value.values()) if isinstance(value, dict) else value
    return list(map(plain, value)) if isinstance(value, list | tuple) else value


def kinds(value):
    return list(map(kinds, value)) if isinstance(value, list | tuple) else type(value)


@given(mild)
def test_the_stable_sigmoids_are_the_literal_ones(a):
    sigma = 1 / (1 + math.exp(-a))
    assert close(numeric.sigmoid(a), sigma)
    assert close(numeric.log_sigmoid(a), math.log(sigma))
    assert close(numeric.sigmoid_derivative(a), sigma * (1 - sigma))
    for y in 0, 1:
        literal = -(y * math.log(sigma) + (1 - y) * math.log(1 - sigma))
        assert close(logistic.cross_entropy([a], [[1.0]], [y]), literal, 1e-10)


@given(st.lists(mild, min_size=1, max_size=6))
def test_the_stable_softmax_is_the_literal_one(a):
    normalizer = sum(map(math.exp, a))
    assert close(numeric.log_sum_exp(a), math.log(normalizer))
    assert close(numeric.softmax(a), [math.exp(v) / normalizer for v in a])
    assert close(numeric.log_softmax(a), [v - math.log(normalizer) for v in a])


def test_decimal_functions_against_known_digits():
    with Precision(40).active():
        assert str(numeric.exp(numeric.log_two_pi(Decimal(0))) / 2).startswith(
            "3.1415926535897932384626433832795028841"
        )
        x = Decimal("1e-30")
        assert abs(numeric.log1p(x) - (x - x * x / 2)) < Decimal("1e-69")
        assert abs(numeric.expm1(x) - (x + x * x / 2)) < Decimal("1e-69")


@given(st.lists(st.floats(-2, 2), min_size=3, max_size=3))
def test_the_binary_gradient_and_hessian_match_finite_differences(w):
    X, y, _ = overlapping(K=2, D=3, each=4)

    def gradient(w):
        return logistic.gradient(w, X, y)

    assert close(gradient(w), differences(lambda w: logistic.cross_entropy(w, X, y), w), 1e-7)
    assert close(logistic.hessian(w, X), differences(gradient, w), 1e-7)


@given(st.lists(st.floats(-2, 2), min_size=6, max_size=6))
def test_the_softmax_gradient_and_hessian_match_finite_differences(w):
    X, y, _ = overlapping(each=3)

    def log_Y(w):
        return [numeric.log_softmax(lists.apply([w[:2], w[2:4], w[4:]], x)) for x in X]

    def gradient(w):
        return [g for row in softmax.gradient(log_Y(w), X, y) for g in row]

    assert close(gradient(w), differences(lambda w: softmax.cross_entropy(log_Y(w), y), w), 1e-7)
    assert close(softmax.hessian(log_Y(w), X), differences(gradient, w), 1e-7)


def test_a_gram_matrix_of_many_rows_against_integers():
    *columns, weights = ([n * n % m - 1 for n in range(4321)] for m in (11, 7, 5))
    expected = [[sum(map(math.prod, zip(weights, u, v))) for v in columns] for u in columns]
    assert lists.gram(columns, weights) == expected


def log_joint(x, mu, Sigma, p):
    """Bayer's density as printed, by elimination."""
    inverse, pivots = invert([[2 * math.pi * v for v in row] for row in Sigma])
    d = [a - m for a, m in zip(x, mu)]
    density = (
        math.exp(-math.pi * dot(d, [dot(row, d) for row in inverse]))
        / abs(math.prod(pivots)) ** 0.5
    )
    return math.log(density * p)


@given(st.lists(mild, min_size=2, max_size=2))
def test_the_log_density_is_the_logarithm_of_the_printed_one(x):
    mu, Sigma = [0.5, -1.0], [[2.0, 0.6], [0.6, 1.0]]
    assert close(qda.log_density(x, qda.gaussian(mu, Sigma)), log_joint(x, mu, Sigma, 1))


@given(st.lists(st.lists(st.integers(-4, 4), min_size=3, max_size=3), min_size=1, max_size=6))
def test_the_matrix_functions_against_fractions(rows):
    A = [[dot(u, v) + (i == j) for j, v in enumerate(zip(*rows))] for i, u in enumerate(zip(*rows))]
    inverse, pivots = invert([list(map(Fraction, row)) for row in A])
    A = [list(map(float, row)) for row in A]
    L = matrix.cholesky(A)
    assert close([[dot(u, v) for v in L] for u in L], A) and L[0][1:] == [0, 0]
    assert close(matrix.inverse(A), inverse)
    assert close(matrix.solve(A, [1.0, 2.0, 3.0]), [dot(row, [1, 2, 3]) for row in inverse])
    assert close(matrix.determinant(A), abs(math.prod(pivots)))
    assert close(matrix.log_determinant(A), math.log(abs(math.prod(pivots))))


@given(
    st.integers(1, 4).flatmap(
        lambda D: st.lists(
            st.lists(st.integers(-2, 2), min_size=D, max_size=D), min_size=1, max_size=5
        )
    )
)
def test_the_pseudo_inverse_meets_the_penrose_conditions(A):
    def times(A, B):
        return [[dot(row, column) for column in zip(*B)] for row in A]

    P = matrix.pseudo_inverse(A)
    assert close(times(times(A, P), A), A) and close(times(times(P, A), P), P)
    assert all(close(M, list(zip(*M))) for M in (times(A, P), times(P, A)))


def test_the_pseudo_inverse_recovers_an_ill_conditioned_polynomial():
    """The powers of 0 … 20 up to the ninth, against their plain sum."""
    A = [[x**power for power in range(10)] for x in range(21)]
    P = matrix.pseudo_inverse([list(map(Decimal, row)) for row in A])
    assert close([dot(row, map(sum, A)) for row in P], [1] * 10)
