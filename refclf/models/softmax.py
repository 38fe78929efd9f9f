"""Softmax regression, or multinomial logistic regression: p(Cₖ | x) = softmax(w₁ᵀx, …, w_Kᵀx).

Bayer, from "Idea: The outputs of our generative model" to "Gradient for logistic regression".
In his symbols, zᵢ is the 1-of-K target of row i, and yᵢ its K predicted probabilities.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from refclf.formula import BAYER, formula
from refclf.lists import (
    apply, blocks, flat, in_rows, matrix_sum, minus, negated, sum_of_outer_products, sum_of_rows,
    transpose, with_constant, zeros,
)  # fmt: skip
from refclf.models.generative import mean
from refclf.models.linear import linear_scores
from refclf.models.solvers import newton, settled
from refclf.numeric import (
    Matrix, Real, Vector, argmax, exp, expm1, exps, log_softmax, softmax, times, total,
)  # fmt: skip


class Parameters(NamedTuple):
    weights: Matrix
    intercepts: Vector


def fit(X: Matrix, y: Sequence[int]) -> Parameters:
    """Minimise the cross-entropy by Newton's method. Only differences count, so w_K stays 0."""
    X = with_constant(X)
    K, D = max(y) + 1, len(X[0])

    def W(w: Vector) -> Matrix:
        return [*in_rows(w, D), zeros(X[0])]

    iterates = newton(
        flat([zeros(X[0])] * (K - 1)),
        lambda w: flat(gradient(log_posteriors(W(w), X), X, y)[:-1]),
        lambda w: [row[:-D] for row in hessian(log_posteriors(W(w), X), X)[:-D]],
        lambda w: cross_entropy(log_posteriors(W(w), X), y),
    )
    best = zero_sum(W(settled(iterates)))
    return Parameters([w_k[1:] for w_k in best], [w_k[0] for w_k in best])


def scores(theta: Parameters, x: Vector) -> Vector:
    """aₖ(x) = wₖᵀx + w₀ₖ."""
    return linear_scores(x, theta.weights, theta.intercepts)


@formula("softmax-posterior", BAYER, "Idea: The outputs of our generative model")
def posterior(theta: Parameters, x: Vector) -> Vector:
    """p(Cₖ | x) = exp(aₖ) / Σⱼ exp(aⱼ). The class is categorical given x: erratum E13.

    >>> posterior(Parameters([[1.0], [2.0]], [2.0, 0.0]), [2.0])
    [0.5, 0.5]
    """
    return softmax(scores(theta, x))


def predict(theta: Parameters, x: Vector) -> int:
    """The class of the largest score, which has the largest posterior."""
    return argmax(scores(theta, x))


def log_posteriors(W: Matrix, X: Matrix) -> Matrix:
    """log yᵢ for each row xᵢ. Logarithms are kept because a tiny yᵢₖ would round to 0."""
    return [log_softmax(a_i) for a_i in zip(*(apply(X, w_k) for w_k in W))]


@formula("softmax-cross-entropy", BAYER, "The learning problem")
def cross_entropy(log_Y: Matrix, classes: Sequence[int]) -> Real:
    """E = −log L(W) = −Σᵢ Σⱼ zᵢⱼ log yᵢⱼ, where zᵢ picks row i's own class. See erratum E4.

    >>> cross_entropy([[-1.0, -2.0], [-3.0, -4.0]], [0, 1])
    5.0
    """
    return -total([log_y_i[j] for log_y_i, j in zip(log_Y, classes)])


@formula("softmax-gradient", BAYER, "Gradient for logistic regression")
def gradient(log_Y: Matrix, X: Matrix, classes: Sequence[int]) -> Matrix:
    """∂E/∂wₖ = Σᵢ (yᵢₖ − zᵢₖ) xᵢ. The slide calls this ∂L: erratum E6.

    y − 1 is written expm1(log y), which does not round to 0.

    >>> gradient(log_posteriors([[0.0], [0.0]], [[1.0]]), [[1.0]], [0])
    [[-0.5], [0.5]]
    """
    residuals = [
        [expm1(log_y) if own == k else exp(log_y) for log_y, own in zip(column, classes)]
        for k, column in enumerate(transpose(log_Y))
    ]
    return [sum_of_rows(X, r_k) for r_k in residuals]


@formula("softmax-hessian", BAYER, "No closed-form", added=True)
def hessian(log_Y: Matrix, X: Matrix) -> Matrix:
    """Hⱼₖ = −Σᵢ yᵢⱼ yᵢₖ xᵢ xᵢᵀ, for the blocks with j ≠ k. The blocks of each row sum to 0.

    >>> hessian(log_posteriors([[0.0], [0.0]], [[2.0]]), [[2.0]])
    [[1.0, -1.0], [-1.0, 1.0]]
    """
    y, K = [exps(column) for column in transpose(log_Y)], range(len(log_Y[0]))
    H: dict[tuple[int, int], Matrix] = {}
    for j, k in combinations(K, 2):
        H[j, k] = H[k, j] = negated(sum_of_outer_products(X, times(y[j], y[k])))
    for k in K:
        H[k, k] = negated(matrix_sum(H[j, k] for j in K if j != k))
    return blocks([[H[j, k] for k in K] for j in K])


@formula("zero-sum-weights", BAYER, "No closed-form", added=True)
def zero_sum(W: Matrix) -> Matrix:
    """wₖ ← wₖ − Σⱼ wⱼ / K. Adding one vector to every wₖ changes no probability: erratum E7.

    >>> zero_sum([[1.0], [5.0]])
    [[-2.0], [2.0]]
    """
    average = mean(W)
    return [minus(w_k, average) for w_k in W]
