"""Linear discriminant analysis: Gaussian classes that share one covariance.

Bayer, from "Class conditionals" to "Estimate Parameters … with Global Covariance".
"""

from collections.abc import Sequence
from typing import NamedTuple

from refclf.formula import BAYER, formula
from refclf.lists import (
    apply, by_class, count, deviations, divided, matrix_sum, plus_identity, sum_of_outer_products,
)  # fmt: skip
from refclf.matrix import inverse
from refclf.models.generative import class_priors, mean
from refclf.models.linear import linear_scores
from refclf.numeric import Matrix, Real, Vector, argmax, dot, log, softmax

GLOBAL_COVARIANCE = "Estimate Parameters of Gaussian Class Conditionals with Global Covariance"


class Parameters(NamedTuple):
    priors: Vector
    means: Matrix
    covariance: Matrix
    inverse: Matrix
    weights: Matrix
    intercepts: Vector


def fit(X: Matrix, y: Sequence[int], epsilon: Real = 0) -> Parameters:
    """Estimate p(Cₖ), each μₖ and one Σ. Adding ε to each variance is not in the lectures."""
    classes = by_class(X, y)
    p = class_priors([count(X_k) for X_k in classes])
    mu = [mean(X_k) for X_k in classes]
    Sigma = plus_identity(pooled_covariance(classes, mu), epsilon)
    return parameters(p, mu, Sigma, inverse(Sigma))


def parameters(p: Vector, mu: Matrix, Sigma: Matrix, Sigma_inverse: Matrix) -> Parameters:
    """The estimates fix a linear score for each class."""
    W = [weights(mu_k, Sigma_inverse) for mu_k in mu]
    w_0 = [intercept(mu_k, w_k, p_k) for mu_k, w_k, p_k in zip(mu, W, p)]
    return Parameters(p, mu, Sigma, Sigma_inverse, W, w_0)


def scores(theta: Parameters, x: Vector) -> Vector:
    """aₖ(x) = wₖᵀx + w₀ₖ."""
    return linear_scores(x, theta.weights, theta.intercepts)


def posterior(theta: Parameters, x: Vector) -> Vector:
    """p(Cₖ | x) = exp(aₖ) / Σⱼ exp(aⱼ)."""
    return softmax(scores(theta, x))


def predict(theta: Parameters, x: Vector) -> int:
    """The class of the largest score, which has the largest posterior."""
    return argmax(scores(theta, x))


@formula("pooled-covariance", BAYER, GLOBAL_COVARIANCE)
def pooled_covariance(classes: Sequence[Matrix], mu: Matrix) -> Matrix:
    """Σ = Σᵢ cᵢ cᵢᵀ / N, where cᵢ is xᵢ less the mean of its own class.

    The slide names no divisor. N gives maximum likelihood, and the priors play no part.

    >>> pooled_covariance([[[0.0], [2.0]], [[10.0], [13.0], [16.0]]], [[1.0], [13.0]])
    [[4.0]]
    """
    C = [deviations(X_k, mu_k) for X_k, mu_k in zip(classes, mu)]
    N = sum(len(C_k) for C_k in C)
    return divided(matrix_sum(sum_of_outer_products(C_k) for C_k in C), N)


@formula("lda-weights", BAYER, "K > 2 classes")
def weights(mu_k: Vector, Sigma_inverse: Matrix) -> Vector:
    """wₖ = Σ⁻¹ μₖ.

    >>> weights([2.0], [[0.25]])
    [0.5]
    """
    return apply(Sigma_inverse, mu_k)


@formula("lda-intercept", BAYER, "K > 2 classes")
def intercept(mu_k: Vector, w_k: Vector, p_k: Real) -> Real:
    """w₀ₖ = −½ μₖᵀ Σ⁻¹ μₖ + ln p(Cₖ), where Σ⁻¹ μₖ is wₖ.

    >>> intercept([4.0], [1.5], 1.0)
    -3.0
    """
    return -dot(mu_k, w_k) / 2 + log(p_k)
