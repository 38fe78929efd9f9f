"""Gaussian naive Bayes: within a class the features are independent, so Σₖ is diagonal.

Talwalkar, "Parameter estimation" and "Mini-summary". The second half of the file is the form in
which the classes share one diagonal Σ. That is LDA, with a linear boundary.
"""

from collections.abc import Sequence
from typing import NamedTuple

from refclf.formula import TALWALKAR, formula
from refclf.lists import by_class, count, deviations, minus, sum_of_rows, sum_of_squares
from refclf.models.generative import HOW_EASY, class_priors, log_joint, mean
from refclf.models.lda import intercept
from refclf.models.linear import linear_scores
from refclf.numeric import Matrix, Real, Vector, argmax, dot, log_product, log_two_pi, over, softmax


class Gaussian(NamedTuple):
    mean: Vector
    variances: Vector
    log_normalizer: Real


class Parameters(NamedTuple):
    priors: Vector
    gaussians: Sequence[Gaussian]


def fit(X: Matrix, y: Sequence[int], epsilon: Real = 0) -> Parameters:
    """Estimate pₖ, μₖ and σₖ² for each class. Adding ε to each σₖ² is not in the lectures."""
    classes = by_class(X, y)
    p = class_priors([count(X_k) for X_k in classes])
    mu = [mean(X_k) for X_k in classes]
    var = [[v + epsilon for v in variances(X_k, mu_k)] for X_k, mu_k in zip(classes, mu)]
    return Parameters(p, [gaussian(mu_k, var_k) for mu_k, var_k in zip(mu, var)])


def scores(theta: "Parameters | Shared", x: Vector) -> Vector:
    """aₖ(x) = ln p(x | Cₖ) p(Cₖ), or with shared variances wₖᵀx + w₀ₖ."""
    if isinstance(theta, Shared):
        return linear_scores(x, theta.weights, theta.intercepts)
    return [log_joint(log_density(x, G_k), p_k) for G_k, p_k in zip(theta.gaussians, theta.priors)]


def posterior(theta: "Parameters | Shared", x: Vector) -> Vector:
    """p(Cₖ | x) = exp(aₖ) / Σⱼ exp(aⱼ), which is Bayes' rule."""
    return softmax(scores(theta, x))


def predict(theta: "Parameters | Shared", x: Vector) -> int:
    """The class of the largest p(x | Cₖ) p(Cₖ)."""
    return argmax(scores(theta, x))


@formula("variance", TALWALKAR, HOW_EASY)
def variances(X_k: Matrix, mu_k: Vector) -> Vector:
    """σₖ² = Σₙ (xₙ − μₖ)² / Nₖ, over the samples of class k, for each feature.

    >>> variances([[1.0], [5.0]], [3.0])
    [4.0]
    """
    return [total_d / len(X_k) for total_d in sum_of_squares(deviations(X_k, mu_k))]


def gaussian(mu: Vector, var: Vector) -> Gaussian:
    """A Gaussian for each feature, with the part of the density that is free of x: Σ ln 2πσ²."""
    return Gaussian(mu, var, len(mu) * log_two_pi(mu[0]) + log_product(var))


def log_density(x: Vector, gaussian_k: Gaussian) -> Real:
    """ln p(x | Cₖ) = Σ_d {−(x_d − μ_d)² / (2σ_d²) − ½ ln 2πσ_d²}: the densities multiply."""
    mu, var, log_normalizer = gaussian_k
    distances = minus(x, mu)
    return -dot(distances, over(distances, var)) / 2 - log_normalizer / 2


class Shared(NamedTuple):
    priors: Vector
    means: Matrix
    variances: Vector
    weights: Matrix
    intercepts: Vector


def fit_shared(X: Matrix, y: Sequence[int], epsilon: Real = 0) -> Shared:
    """Estimate pₖ and μₖ for each class, and one σ² for each feature."""
    classes = by_class(X, y)
    p = class_priors([count(X_k) for X_k in classes])
    mu = [mean(X_k) for X_k in classes]
    return shared(p, mu, [v + epsilon for v in pooled_variances(classes, mu)])


def shared(p: Vector, mu: Matrix, var: Vector) -> Shared:
    """LDA's linear scores, where Σ⁻¹ μₖ is now μₖ / σ² for each feature."""
    W = [over(mu_k, var) for mu_k in mu]
    return Shared(p, mu, var, W, [intercept(mu_k, w_k, p_k) for mu_k, w_k, p_k in zip(mu, W, p)])


@formula("pooled-variance", TALWALKAR, "Mini-summary", added=True)
def pooled_variances(classes: Sequence[Matrix], mu: Matrix) -> Vector:
    """σ² = Σₖ Σₙ (xₙ − μₖ)² / N for each feature: the diagonal of the pooled covariance.

    >>> pooled_variances([[[0.0], [2.0]], [[10.0], [13.0], [16.0]]], [[1.0], [13.0]])
    [4.0]
    """
    squares = [sum_of_squares(deviations(X_k, mu_k)) for X_k, mu_k in zip(classes, mu)]
    N = sum(len(X_k) for X_k in classes)
    return [total_d / N for total_d in sum_of_rows(squares)]
