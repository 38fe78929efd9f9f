"""The discriminative counterpart of QDA: logistic regression with a quadratic boundary.

Talwalkar, "So what is the discriminative counterpart?". The slide has one feature and
σ(ax² + bx + c). With D features, a becomes a matrix A and b a vector.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

from refclf.formula import TALWALKAR, formula
from refclf.lists import quadratic_form, zeros
from refclf.models import logistic
from refclf.numeric import Matrix, Real, Vector, dot, sigmoid

SLIDE = "So what is the discriminative counterpart?"


class Parameters(NamedTuple):
    A: Matrix
    b: Vector
    c: Real


def fit(X: Matrix, y: Sequence[int]) -> Parameters:
    """A quadratic in x is linear in φ(x), so this is logistic regression on φ(x)."""
    w, c = logistic.fit([features(x) for x in X], y)
    return parameters(w, c, len(X[0]))


def parameters(w: Vector, c: Real, D: int) -> Parameters:
    """The weights of φ(x), sorted into A and b. Aᵢⱼ and Aⱼᵢ share the weight of xᵢxⱼ."""
    A = [list(zeros(w[:D])) for _ in range(D)]
    for (i, j), w_ij in zip(pairs(D), w[D:]):
        A[i][j] = A[j][i] = w_ij if i == j else w_ij / 2
    return Parameters(A, w[:D], c)


def score(theta: Parameters, x: Vector) -> Real:
    """xᵀAx + bᵀx + c. The decision boundary is where this is 0."""
    A, b, c = theta
    return quadratic_form(A, x) + dot(b, x) + c


@formula("quadratic-posterior", TALWALKAR, SLIDE)
def posterior(theta: Parameters, x: Vector) -> Real:
    """p(y = 1 | x) = σ[xᵀAx + bᵀx + c], which on a line is σ[ax² + bx + c].

    The slide has p(y | x) on the left: erratum E12.

    >>> posterior(Parameters([[1.0]], [-1.0], -2.0), [2.0])
    0.5
    """
    return sigmoid(score(theta, x))


def predict(theta: Parameters, x: Vector) -> int:
    """Class 1 where the posterior is above ½."""
    return int(score(theta, x) > 0)


@formula("quadratic-features", TALWALKAR, SLIDE, added=True)
def features(x: Vector) -> Vector:
    """φ(x) = (x₁, …, x_D, x₁², x₁x₂, …, x_D²).

    >>> features([2.0, 3.0])
    [2.0, 3.0, 4.0, 6.0, 9.0]
    """
    return [*x, *(x_i * x_j for x_i, x_j in combinations_with_replacement(x, 2))]


def pairs(D: int) -> list[tuple[int, int]]:
    """The i and j of each product in φ(x)."""
    return list(combinations_with_replacement(range(D), 2))
