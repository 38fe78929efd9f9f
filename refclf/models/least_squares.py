"""Least squares for classification: linear regression on 1-of-K targets.

Bayer, "1-of-K encoding" and "Least squares for classification". The outputs are no
probabilities, so there is no posterior.
"""

from collections.abc import Sequence
from typing import NamedTuple

from refclf.formula import BAYER, formula
from refclf.lists import (
    apply, plus_diagonal, sum_of_outer_products, sum_of_rows, transpose, with_constant, zeros,
)  # fmt: skip
from refclf.matrix import inverse
from refclf.models.linear import linear_scores, one_of_k
from refclf.numeric import Matrix, Real, Vector, argmax


class Parameters(NamedTuple):
    weights: Matrix
    intercepts: Vector
    inverse: Matrix  # of XᵀX


def fit(X: Matrix, y: Sequence[int], constant: bool = True, l2: Real = 0) -> Parameters:
    """Minimise E(W) = ½ Σₙ ‖zₙ − W xₙ‖², in closed form.

    The bias w₀ₖ is the weight of a constant feature. The penalty l2 is not in the lectures.
    """
    K, D = max(y) + 1, len(X[0])
    codes = [one_of_k(k, K) for k in range(K)]
    Z = [codes[y_n] for y_n in y]
    XtX, XtZ = normal_equations(with_constant(X) if constant else X, Z)
    XtX_inverse = inverse(plus_diagonal(XtX, [0] * constant + [l2] * D))
    W = [apply(XtX_inverse, Xtz_k) for Xtz_k in XtZ]
    w_0 = [w_k[0] for w_k in W] if constant else zeros(transpose(W)[0])
    return Parameters([w_k[-D:] for w_k in W], w_0, XtX_inverse)


def scores(theta: Parameters, x: Vector) -> Vector:
    """The K outputs W x."""
    return linear_scores(x, theta.weights, theta.intercepts)


def predict(theta: Parameters, x: Vector) -> int:
    """The class with the highest output."""
    return argmax(scores(theta, x))


@formula("normal-equations", BAYER, "Least squares for classification", added=True)
def normal_equations(X: Matrix, Z: Matrix) -> tuple[Matrix, Matrix]:
    """XᵀX wₖ = Xᵀzₖ, where zₖ is column k of the targets. This gives XᵀX and each Xᵀzₖ.

    Then wₖ = (XᵀX)⁻¹Xᵀ zₖ, and (XᵀX)⁻¹Xᵀ is the slide's pseudo-inverse.

    >>> normal_equations([[1.0], [2.0]], [[1, 0], [0, 1]])
    ([[5.0]], [[1.0], [2.0]])
    """
    return sum_of_outer_products(X), [sum_of_rows(X, z_k) for z_k in transpose(Z)]
