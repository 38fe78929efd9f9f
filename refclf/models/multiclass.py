"""Many classes from binary classifiers: one versus the rest, and one versus one.

Talwalkar, "Logistic regression for predicting multiple classes? Easy" and the slides after it.
`fit` is any binary model's, and `score(theta, x)` its log-odds of class 1, as in logistic.py.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Any

from refclf.formula import TALWALKAR, formula
from refclf.numeric import Real, Vector, argmax, like, log_sigmoid, softmax, total

ONE_VS_REST = "Logistic regression for predicting multiple classes? Easy"
ONE_VS_ONE = "Yet, another easy approach"

Fit = Callable[[Any, Sequence[int]], Any]
Score = Callable[[Any, Vector], Real]
Duels = Mapping[tuple[int, int], Real]  # (k′, k) → the log-odds of Cₖ against Cₖ′, for k′ < k


def fit_one_vs_rest(fit: Fit, X: Sequence[Any], y: Sequence[int]) -> list[Any]:
    """K classifiers: one for each class, against all the others."""
    return [fit(X, versus_rest(y, k)) for k in range(max(y) + 1)]


def posterior_one_vs_rest(score: Score, thetas: Sequence[Any], x: Vector) -> Vector:
    """The K sigmoids, scaled to sum to 1."""
    return softmax(log_sigmoids([score(theta_k, x) for theta_k in thetas]))


def predict_one_vs_rest(score: Score, thetas: Sequence[Any], x: Vector) -> int:
    """The most confident classifier wins, also if none says POSITIVE or several do."""
    return argmax([score(theta_k, x) for theta_k in thetas])


def fit_one_vs_one(fit: Fit, X: Sequence[Any], y: Sequence[int]) -> dict[tuple[int, int], Any]:
    """K(K − 1)/2 classifiers: one for each pair of classes."""
    pairs = combinations(range(max(y) + 1), 2)
    return {(rival, k): fit(*versus_one(X, y, rival, k)) for rival, k in pairs}


def predict_one_vs_one(score: Score, thetas: Mapping[tuple[int, int], Any], x: Vector) -> int:
    """The class with the most votes wins. If several have them, the largest margin does."""
    duels = {pair: score(theta, x) for pair, theta in thetas.items()}
    return argmax(runoff(duels, votes(duels)))


@formula("ovr-relabel", TALWALKAR, ONE_VS_REST)
def versus_rest(y: Sequence[int], k: int) -> list[int]:
    """(xₙ, Cₖ) → (xₙ, 1) and (xₙ, Cⱼ) → (xₙ, 0), for every other class j.

    >>> versus_rest([0, 2, 1], 1)
    [0, 0, 1]
    """
    return [int(y_n == k) for y_n in y]


@formula("ovr-combination", TALWALKAR, ONE_VS_REST, added=True)
def log_sigmoids(a: Vector) -> Vector:
    """p(Cₖ | x) = σ(aₖ) / Σₖ′ σ(aₖ′), which is the softmax of these ln σ(aₖ).

    >>> log_sigmoids([-1000.0, -2000.0])
    [-1000.0, -2000.0]
    """
    return [log_sigmoid(a_k) for a_k in a]


@formula("ovo-relabel", TALWALKAR, ONE_VS_ONE)
def versus_one(X: Sequence[Any], y: Sequence[int], rival: int, k: int) -> tuple[Any, list[int]]:
    """(xₙ, Cₖ) → (xₙ, 1) and (xₙ, Cₖ′) → (xₙ, 0) for its rival k′. Other data is disregarded.

    >>> versus_one([[5.0], [6.0], [7.0]], [0, 2, 1], 0, 1)
    ([[5.0], [7.0]], [0, 1])
    """
    kept = [n for n, y_n in enumerate(y) if y_n in (rival, k)]
    return [X[n] for n in kept], [int(y[n] == k) for n in kept]


@formula("ovo-votes", TALWALKAR, ONE_VS_ONE)
def votes(duels: Duels) -> list[int]:
    """Each of the K(K − 1)/2 classifiers votes for one of its classes: the first, at a draw.

    >>> votes({(0, 1): 2.0, (0, 2): -1.0, (1, 2): 0.5})
    [1, 1, 1]
    """
    counts = [0] * (max(duels)[1] + 1)
    for (rival, k), a in duels.items():
        counts[k if a > 0 else rival] += 1
    return counts


@formula("ovo-margin", TALWALKAR, ONE_VS_ONE, added=True)
def runoff(duels: Duels, counts: Sequence[int]) -> Vector:
    """A class with the most votes scores the sum of its log-odds against its rivals, others −∞.

    >>> runoff({(0, 1): 2.0, (0, 2): -1.0, (1, 2): 0.5}, [1, 1, 1])
    [-1.0, 1.5, -0.5]
    """
    K, most, out = len(counts), max(counts), like(duels[0, 1], "-inf")

    def margin(k: int) -> Real:
        return total([duels[j, k] if j < k else -duels[k, j] for j in range(K) if j != k])

    return [margin(k) if counts[k] == most else out for k in range(K)]
