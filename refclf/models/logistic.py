"""Logistic regression for two classes: p(y = 1 | x) = σ(b + wᵀx).

Talwalkar, from "Logistic classification" to "Update Rules". As on the slides, the offset b is the
weight of a constant feature while training.
"""

from collections.abc import Sequence
from typing import NamedTuple

from refclf.formula import TALWALKAR, formula
from refclf.lists import apply, sum_of_outer_products, sum_of_rows, with_constant, zeros
from refclf.models.solvers import newton, settled
from refclf.numeric import (
    Matrix, Real, Vector, dot, log_sigmoid, sigmoid, sigmoid_derivative, total,
)  # fmt: skip


class Parameters(NamedTuple):
    weights: Vector
    intercept: Real


def fit(X: Matrix, y: Sequence[int]) -> Parameters:
    """Minimise the cross-entropy by Newton's method, from w = 0. There is no closed form."""
    X = with_constant(X)
    iterates = newton(
        zeros(X[0]),
        lambda w: gradient(w, X, y),
        lambda w: hessian(w, X),
        lambda w: cross_entropy(w, X, y),
    )
    b, *w = settled(iterates)
    return Parameters(w, b)


@formula("linear-score", TALWALKAR, "Logistic classification")
def score(theta: Parameters, x: Vector) -> Real:
    """g(x) = b + wᵀx. The boundary is the plane g(x) = 0, and b its offset, or bias.

    >>> score(Parameters([3.0, -1.0], 0.5), [1.0, 2.0])
    1.5
    """
    w, b = theta
    return b + dot(w, x)


@formula("logistic-posterior", TALWALKAR, "Logistic classification")
def posterior(theta: Parameters, x: Vector) -> Real:
    """p(y = 1 | x; b, w) = σ[g(x)].

    >>> posterior(Parameters([1.5], -3.0), [2.0])
    0.5
    """
    return sigmoid(score(theta, x))


def predict(theta: Parameters, x: Vector) -> int:
    """Class 1 where σ[g(x)] > ½, which is where g(x) > 0."""
    return int(score(theta, x) > 0)


@formula("cross-entropy", TALWALKAR, "Maximum likelihood estimation")
def cross_entropy(w: Vector, X: Matrix, y: Sequence[int]) -> Real:
    """E(w) = −Σₙ {yₙ log σ(wᵀxₙ) + (1 − yₙ) log[1 − σ(wᵀxₙ)]}.

    One of the two terms is 0 in each row. 1 − σ(a) is written σ(−a), which does not round to 0.

    >>> round(cross_entropy([0.0], [[1.0], [3.0]], [0, 1]), 4)
    1.3863
    """
    a = apply(X, w)
    return -total([log_sigmoid(a_n) if y_n else log_sigmoid(-a_n) for a_n, y_n in zip(a, y)])


@formula("cross-entropy-gradient", TALWALKAR, "Numerical optimization")
def gradient(w: Vector, X: Matrix, y: Sequence[int]) -> Vector:
    """∇E(w) = Σₙ {σ(wᵀxₙ) − yₙ} xₙ.

    σ(a) − 1 is written −σ(−a), which does not round to 0.

    >>> gradient([0.0], [[1.0], [3.0]], [0, 1])
    [-1.0]
    """
    a = apply(X, w)
    residuals = [-sigmoid(-a_n) if y_n else sigmoid(a_n) for a_n, y_n in zip(a, y)]
    return sum_of_rows(X, residuals)


@formula("cross-entropy-hessian", TALWALKAR, "Update Rules", added=True)
def hessian(w: Vector, X: Matrix) -> Matrix:
    """H = Σₙ σ(wᵀxₙ) [1 − σ(wᵀxₙ)] xₙ xₙᵀ.

    >>> hessian([0.0], [[1.0], [3.0]])
    [[2.5]]
    """
    return sum_of_outer_products(X, [sigmoid_derivative(a_n) for a_n in apply(X, w)])
