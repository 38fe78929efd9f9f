"""Naive Bayes on word counts: each class draws its words independently, word i with chance θₖᵢ.

Talwalkar, "Multinomial logistic regression". A document z is a list of counts, or a mapping from
word to count.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from refclf.formula import TALWALKAR, formula
from refclf.lists import Counts, by_class, nonzero, restricted
from refclf.models.generative import class_priors
from refclf.numeric import Real, Vector, argmax, dot, like, log, softmax, total

SLIDE = "Multinomial logistic regression"


class Parameters(NamedTuple):
    priors: Vector
    probabilities: Sequence[Counts]
    weights: Sequence[Counts]
    intercepts: Vector


def fit(
    X: Sequence[Vector | Counts], y: Sequence[int], alpha: Real = 0, words: Sequence[Any] = ()
) -> Parameters:
    """Estimate πₖ and θₖᵢ for the words, by default those in X. α is not in the lectures."""
    classes = by_class([nonzero(z) for z in X], y)
    counts = [word_counts(Z_k) for Z_k in classes]
    words = words or list({i: 0 for N_k in counts for i in N_k})
    theta = [word_probabilities(N_k, words, alpha) for N_k in counts]
    pi = class_priors([like(theta[0][words[0]], len(Z_k)) for Z_k in classes])
    return parameters(pi, theta)


def scores(theta: Parameters, x: Vector | Counts) -> Vector:
    """aₖ = log p(x | Cₖ) p(Cₖ). A word that training never saw is left out."""
    z = restricted(nonzero(x), theta.weights[0])
    return [score(z, w_0k, w_k) for w_0k, w_k in zip(theta.intercepts, theta.weights)]


def posterior(theta: Parameters, x: Vector | Counts) -> Vector:
    """p(Cₖ | x) = exp(aₖ) / Σⱼ exp(aⱼ), which is Bayes' rule."""
    return softmax(scores(theta, x))


def predict(theta: Parameters, x: Vector | Counts) -> int:
    """y* = argmaxₖ aₖ."""
    return argmax(scores(theta, x))


@formula("word-counts", TALWALKAR, SLIDE, added=True)
def word_counts(Z_k: Sequence[Counts]) -> Counts:
    """Nₖᵢ = Σₙ zₙᵢ: how often word i occurs in the documents of class k.

    >>> word_counts([{"win": 2.0}, {"win": 1.0, "now": 4.0}])
    {'win': 3.0, 'now': 4.0}
    """
    occurrences: dict[Any, list[Real]] = defaultdict(list)
    for z in Z_k:
        for i, z_i in z.items():
            occurrences[i].append(z_i)
    return {i: total(z_i) for i, z_i in occurrences.items()}


@formula("word-probabilities", TALWALKAR, SLIDE, added=True)
def word_probabilities(N_k: Counts, words: Sequence[Any], alpha: Real) -> Counts:
    """θₖᵢ = (Nₖᵢ + α) / Σⱼ (Nₖⱼ + α). Maximum likelihood has α = 0.

    >>> word_probabilities({"win": 2.0}, ["win", "lunch"], 1.0)
    {'win': 0.75, 'lunch': 0.25}
    """
    length = total(N_k.values()) + alpha * len(words)
    return {i: (N_k.get(i, 0) + alpha) / length for i in words}


@formula("naive-bayes-weights", TALWALKAR, SLIDE)
def parameters(pi: Vector, theta: Sequence[Counts]) -> Parameters:
    """w₀ₖ = log πₖ and wₖᵢ = log θₖᵢ: on counts, naive Bayes is a linear classifier.

    >>> parameters([1.0], [{0: 1.0, 1: 0.0}]).weights
    [{0: 0.0, 1: -inf}]
    """
    W = [{i: log(theta_ki) for i, theta_ki in theta_k.items()} for theta_k in theta]
    return Parameters(pi, theta, W, [log(pi_k) for pi_k in pi])


@formula("naive-bayes-score", TALWALKAR, SLIDE)
def score(z: Counts, log_pi_k: Real, log_theta_k: Counts) -> Real:
    """aₖ = log πₖ + Σᵢ zᵢ log θₖᵢ.

    z holds only the words that occur, so that 0 log 0 counts as 0.

    >>> score({"win": 2.0}, -1.0, {"win": -0.5, "lunch": float("-inf")})
    -2.0
    """
    return log_pi_k + dot(z.values(), [log_theta_k[i] for i in z])
