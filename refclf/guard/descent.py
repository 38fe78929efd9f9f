"""Draws iterates from the model's gradient descent: with a fixed step, an adaptive one, or by rows.

Steps that adapt expect the unit-sized features of coordinates.py.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from random import Random

from ..lists import minus
from ..models import solvers
from ..numeric import Real, Vector, dot, epsilon, like, sqrt
from .objective import Objective
from .precision import TooCoarse
from .simulation import shuffled

Iterates = Iterator[tuple[int, Vector]]  # each with the number of updates so far

STRIDE = 120  # updates between looks at a descent with no history; most short cycles divide it


def batch_descent(E: Objective, v: Vector, eta: Real | None) -> Iterates:
    return enumerate(solvers.gradient_descent(v, E.gradient, eta) if eta else _adaptive(E, v))


def long_descent(E: Objective, v: Vector, eta: Real, steps: int) -> Iterates:
    """Every STRIDE-th iterate, and the last. Rounding often brings a descent to rest or into a
    short cycle, and the strides that would only repeat it are left out."""
    iterates, t = solvers.gradient_descent(v, E.gradient, eta), 0
    yield t, next(iterates)
    while t < steps:
        stride, before = min(STRIDE, steps - t), v
        t, v = t + stride, next(islice(iterates, stride - 1, None))
        if v == before:
            t += (steps - t) // STRIDE * STRIDE
        yield t, v


def updated(v: Vector, gradient: Callable[[Vector], Vector], eta: Real) -> Vector:
    """One update of gradient descent."""
    return next(islice(solvers.gradient_descent(v, gradient, eta), 1, None))


def _adaptive(E: Objective, v: Vector) -> Iterator[Vector]:
    """η is the inverse of the curvature met on the last step (the rule of Barzilai and Borwein).

    A step is halved until the error does not rise by more than rounding.
    """
    eta = 1 / (1 + E.error(v))
    while True:
        yield v
        g, error, rounding = E.gradient(v), E.error(v), 1000 * epsilon(eta)
        w = updated(v, E.gradient, eta)
        while not E.error(w) <= error * (1 + rounding):
            if not max(map(abs, minus(w, v))) > rounding * max(map(abs, w)):
                raise TooCoarse("the error rises however short the step")
            w = [(old + new) / 2 for old, new in zip(v, w)]
        turned = minus(E.gradient(w), g)
        along, square = dot(minus(w, v), turned), dot(turned, turned)
        v, eta = w, along / square if along > 0 and square > 0 else eta


def stochastic_descent(
    E: Objective, v: Vector, eta: Real | None, seed: int, steps: int
) -> Iterates:
    """One row's gradient for each update, in a new seeded order on each pass.

    Without a given η, it falls as 1 / √t. Recording an iterate takes a pass over the data, so
    one is shown after each pass and at the end.
    """
    random, N, updates = Random(seed), len(E.y), count(1)
    yield 0, v
    while True:
        for n, t in zip(shuffled(range(N), random), updates):
            rate = eta or 1 / sqrt(like(v[0], len(v) + t - 1))
            v = updated(v, partial(E.row_gradient, n=n), rate)
            if t % N == 0 or t == steps:
                yield t, v
