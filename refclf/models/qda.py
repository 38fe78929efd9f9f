"""Quadratic discriminant analysis: a Gaussian for each class, with a covariance of its own.

Talwalkar, from "Generative approach" to "How easy for our Gaussian discriminant analysis?".
The density in D dimensions is Bayer's.
"""

from collections.abc import Sequence
from typing import NamedTuple

from refclf.formula import BAYER, TALWALKAR, formula
from refclf.lists import (
    by_class, count, deviations, divided, minus, plus_identity, quadratic_form,
    sum_of_outer_products,
)  # fmt: skip
from refclf.matrix import inverse, log_determinant
from refclf.models.generative import HOW_EASY, class_priors, log_joint, mean
from refclf.numeric import Matrix, Real, Vector, argmax, log_two_pi, softmax


class Gaussian(NamedTuple):
    mean: Vector
    covariance: Matrix
    inverse: Matrix
    log_normalizer: Real


class Parameters(NamedTuple):
    priors: Vector
    gaussians: Sequence[Gaussian]


def fit(X: Matrix, y: Sequence[int], epsilon: Real = 0) -> Parameters:
    """Estimate pₖ, μₖ and Σₖ for each class. Adding ε to each variance is not in the lectures."""
    classes = by_class(X, y)
    p = class_priors([count(X_k) for X_k in classes])
    mu = [mean(X_k) for X_k in classes]
    Sigma = [plus_identity(covariance(X_k, mu_k), epsilon) for X_k, mu_k in zip(classes, mu)]
    return Parameters(p, [gaussian(mu_k, Sigma_k) for mu_k, Sigma_k in zip(mu, Sigma)])


def scores(theta: Parameters, x: Vector) -> Vector:
    """aₖ(x) = ln p(x | Cₖ) p(Cₖ)."""
    return [log_joint(log_density(x, G_k), p_k) for G_k, p_k in zip(theta.gaussians, theta.priors)]


def posterior(theta: Parameters, x: Vector) -> Vector:
    """p(Cₖ | x) = exp(aₖ) / Σⱼ exp(aⱼ), which is Bayes' rule."""
    return softmax(scores(theta, x))


def predict(theta: Parameters, x: Vector) -> int:
    """The class of the largest p(x | Cₖ) p(Cₖ)."""
    return argmax(scores(theta, x))


@formula("covariance", TALWALKAR, HOW_EASY, added=True)
def covariance(X_k: Matrix, mu_k: Vector) -> Matrix:
    """Σₖ = Σₙ (xₙ − μₖ)(xₙ − μₖ)ᵀ / Nₖ, over the samples of class k.

    >>> covariance([[0.0, 0.0], [2.0, 4.0]], [1.0, 2.0])
    [[1.0, 2.0], [2.0, 4.0]]
    """
    return divided(sum_of_outer_products(deviations(X_k, mu_k)), len(X_k))


def gaussian(mu: Vector, Sigma: Matrix) -> Gaussian:
    """N(μ, Σ), with the parts of its density that do not depend on x: Σ⁻¹ and ln |2πΣ|."""
    log_normalizer = len(mu) * log_two_pi(mu[0]) + log_determinant(Sigma)
    return Gaussian(mu, Sigma, inverse(Sigma), log_normalizer)


@formula("gaussian-log-density", BAYER, "Class conditionals")
def log_density(x: Vector, gaussian_k: Gaussian) -> Real:
    """ln p(x | Cₖ) = −½ (x − μₖ)ᵀ Σ⁻¹ (x − μₖ) − ½ ln |2πΣ|.

    The first term holds the squared Mahalanobis distance from μₖ. This is the logarithm of the
    slide's density, which underflows 39 deviations away.

    >>> round(log_density([1.0], gaussian([1.0], [[1.0]])), 4)
    -0.9189
    """
    mu_k, _, Sigma_inverse, log_normalizer = gaussian_k
    return -quadratic_form(Sigma_inverse, minus(x, mu_k)) / 2 - log_normalizer / 2
