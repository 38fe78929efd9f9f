"""Finds a direction that separates classes, or shows that there is none.

A row x of class y has the margin (d_y − d_k)ᵀx = mᵀd over each other class k. A separating d makes
no margin negative, and one positive. By Stiemke's theorem there is no such d exactly when some
combination Σ λ m is 0 with every λ > 0. The simplex method finds one or the other.
"""

from collections.abc import Sequence
from heapq import nsmallest
from random import Random
from typing import NamedTuple

from ..lists import apply, diagonal_matrix, minus, scaled, transpose
from ..numeric import Matrix, Real, Vector, dot, epsilon, like, total


class Margin(NamedTuple):
    x: Vector
    own: int
    other: int

    def along(self, d: Matrix) -> Real:
        return dot(d[self.own], self.x) - dot(d[self.other], self.x)


def separating_direction(margins: Sequence[Margin], K: int) -> Matrix | None:
    """A separating direction, or None: phase one of the simplex method on Σ μ m = −Σ λ m, μ ≥ 0.

    Only differences between classes matter, so d₀ = 0. The λ are random, so that no pivot ties.
    """
    P, zero = len(margins[0].x), like(margins[0].x[0], 0)

    def by_class(v: Vector) -> Matrix:
        return [[zero] * P, *(v[i : i + P] for i in range(0, len(v), P))]

    random = Random(0)
    lambdas = [like(zero, 1 + random.random()) for _ in margins]
    columns = transpose([margin.x for margin in margins])
    values: list[Real] = []
    for k in range(1, K):
        signs = [(margin.other == k) - (margin.own == k) for margin in margins]
        values += apply(columns, [sign * weight for sign, weight in zip(signs, lambdas)])
    inverse = list(diagonal_matrix([zero + (1 if value > 0 else -1) for value in values]))
    values, artificial = list(map(abs, values)), set(range(len(values)))
    tiny = epsilon(zero) * 10**30
    shortlist: Sequence[Margin] = margins[:1]
    while artificial:
        # `inverse` is that of the basis, and its prices are the best direction so far.
        prices = [-total(column) for column in zip(*(inverse[i] for i in sorted(artificial)))]
        d = by_class(prices)
        violated = -tiny * max(map(abs, prices))
        entering = min(shortlist, key=lambda margin: margin.along(d))
        if entering.along(d) >= violated:  # only now is it worth looking at every row
            shortlist = nsmallest(2 * len(values), margins, key=lambda margin: margin.along(d))
            entering = shortlist[0]
            if entering.along(d) >= violated:
                return d
        u = [entering.along(by_class(row)) for row in inverse]
        floor = tiny * max(u)  # the ratio test: the first value that the entering row drives to 0
        leaving = min((i for i, u_i in enumerate(u) if u_i > floor), key=lambda i: values[i] / u[i])
        pivot_row, pivot_value = (
            scaled(1 / u[leaving], inverse[leaving]),
            values[leaving] / u[leaving],
        )
        inverse = [
            minus(row, scaled(u_i, pivot_row)) if u_i else row for row, u_i in zip(inverse, u)
        ]
        values = list(minus(values, scaled(pivot_value, u)))
        inverse[leaving], values[leaving] = pivot_row, pivot_value
        artificial.discard(leaving)
    return None
