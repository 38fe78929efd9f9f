"""Two ways to minimise an error E(w). Each yields w⁽⁰⁾, w⁽¹⁾, …, and its caller says when to stop.

Talwalkar, "Numerical optimization" and "Update Rules".
"""

from collections.abc import Callable, Iterator
from itertools import islice, pairwise

from refclf.formula import TALWALKAR, formula
from refclf.lists import minus, scaled
from refclf.matrix import solve
from refclf.numeric import Matrix, Real, Vector, norm


@formula("gradient-step", TALWALKAR, "Numerical optimization")
def gradient_descent(
    w: Vector, gradient: Callable[[Vector], Vector], eta: Real
) -> Iterator[Vector]:
    """w⁽ᵗ⁺¹⁾ ← w⁽ᵗ⁾ − η ∇E(w⁽ᵗ⁾).

    >>> list(islice(gradient_descent([8.0], lambda w: [2 * w[0]], 0.25), 3))  # E = w²
    [[8.0], [4.0], [2.0]]
    """
    while True:
        yield w
        w = minus(w, scaled(eta, gradient(w)))


@formula("newton-step", TALWALKAR, "Update Rules")
def newton(
    w: Vector,
    gradient: Callable[[Vector], Vector],
    hessian: Callable[[Vector], Matrix],
    error: Callable[[Vector], Real] | None = None,
) -> Iterator[Vector]:
    """w⁽ᵗ⁺¹⁾ ← w⁽ᵗ⁾ − H⁽ᵗ⁾⁻¹ ∇E(w⁽ᵗ⁾).

    The slide's step can overshoot. Given the error, it is halved until the error does not rise.

    >>> list(islice(newton([8.0], lambda w: [4 * w[0]], lambda w: [[4.0]]), 2))  # E = 2w²
    [[8.0], [0.0]]
    """
    while True:
        yield w
        step = solve(hessian(w), gradient(w))
        if error:
            E = error(w)
            while error(minus(w, step)) > E + E / 10**12:  # a smaller rise is only rounding
                step = [s / 2 for s in step]
        w = minus(w, step)


def settled(iterates: Iterator[Vector], most: int = 25) -> Vector:
    """The first iterate that hardly moves. On separable classes none does, so there is a limit."""
    for before, w in pairwise(islice(iterates, most + 1)):
        if norm(minus(w, before)) <= norm(w) / 10**10:
            break
    return w
