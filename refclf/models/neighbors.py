"""The nearest-neighbour classifier: the k training rows nearest to x vote.

Talwalkar names it in "Setup", among the methods that take any number of classes.
"""

from collections.abc import Sequence
from typing import NamedTuple

from refclf.formula import TALWALKAR, formula
from refclf.lists import minus
from refclf.numeric import Matrix, Real, Vector, dot


class Parameters(NamedTuple):
    X: Matrix
    y: Sequence[int]
    k: int


def fit(X: Matrix, y: Sequence[int], k: int = 1) -> Parameters:
    """There is nothing to estimate: the model is its training data."""
    return Parameters(X, y, k)


def predict(theta: Parameters, x: Vector) -> int:
    """The class with the most votes. If several have them, that of the nearest row wins."""
    classes = nearest(theta, x)
    counts = votes(classes, max(classes) + 1)
    return max(classes, key=lambda c: counts[c])


def nearest(theta: Parameters, x: Vector) -> list[int]:
    """The classes of the k rows nearest to x, in order. Of equals, the earlier comes first."""
    X, y, k = theta
    order = sorted(range(len(X)), key=lambda n: squared_distance(X[n], x))
    return [y[n] for n in order[:k]]


@formula("squared-distance", TALWALKAR, "Setup", added=True)
def squared_distance(x_n: Vector, x: Vector) -> Real:
    """‖xₙ − x‖² = Σᵢ (xₙᵢ − xᵢ)², over the features i.

    >>> squared_distance([0.0, 0.0], [3.0, 4.0])
    25.0
    """
    difference = minus(x_n, x)
    return dot(difference, difference)


@formula("neighbor-votes", TALWALKAR, "Setup", added=True)
def votes(classes: Sequence[int], K: int) -> list[int]:
    """How many of the nearest rows belong to each of C₁, …, C_K.

    >>> votes([1, 0, 1], 3)
    [1, 2, 0]
    """
    return [classes.count(c) for c in range(K)]
