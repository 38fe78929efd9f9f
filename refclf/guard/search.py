"""Narrows a search for the nearest rows to those that could be among them, in exact numbers if
the call is close. models/neighbors.py then decides."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from heapq import nsmallest
from itertools import pairwise, repeat
from operator import sub
from typing import Any

from .rows import Floats

SQUARABLE = 1e140  # distances beyond this, or below its inverse, have squares out of range


def manhattan(u: Sequence[Any], v: Sequence[Any]) -> Any:
    return sum(map(abs, map(sub, u, v)))


class Search:
    def __init__(self, X: Sequence[Any], distance: Callable[[Any, Any], float] = math.dist) -> None:
        self.distance = distance
        self.rows = list(map(tuple, X))
        self.floats = self.rows if isinstance(X, Floats) else list(map(_floats, self.rows))
        self.all_floats = self.floats == self.rows

    def shortlist(self, x: Sequence[Any], k: int) -> tuple[list[int], list[Any], Sequence[Any]]:
        """At least k row numbers in their order; those rows; and x in the same kind of number."""
        query = _floats(x)
        d = list(map(self.distance, self.floats, repeat(query)))
        kth = min(d) if k == 1 else nsmallest(k, d)[-1]
        lost = 0 if self.all_floats and query == tuple(x) else self.distance(query, [0] * len(x))
        blur = (kth + lost) * 1e-15 * (len(x) + 4) + 1 / SQUARABLE  # more than rounding can do
        reach = kth + blur if kth + lost < 1e299 else math.inf
        numbers = [n for n, d_n in enumerate(d) if d_n <= reach]
        gaps = (far - near for near, far in pairwise(sorted(d[n] for n in numbers)))
        if reach < SQUARABLE and all(gap > blur for gap in gaps):
            return numbers, [self.floats[n] for n in numbers], query
        from fractions import Fraction

        @cache
        def exact(value: Any) -> Any:
            fraction = Fraction(value)
            return fraction.numerator if fraction.denominator == 1 else fraction  # ints are quicker

        numbers = _without_repeats(numbers, self.rows, k)
        return numbers, [list(map(exact, self.rows[n])) for n in numbers], list(map(exact, x))


def _without_repeats(numbers: list[int], rows: Sequence[Any], k: int) -> list[int]:
    """Of identical rows, only the first k can count."""
    copies: dict[Any, list[int]] = {}
    for n in numbers:
        copies.setdefault(rows[n], []).append(n)
    return sorted(n for same in copies.values() for n in same[:k])


def _floats(row: Sequence[Any]) -> tuple[float, ...]:
    try:
        if math.isfinite(sum(floats := tuple(map(float, row)))):
            return floats
    except OverflowError:  # an int or a Fraction beyond floats
        pass
    return tuple(float(max(-1e300, min(x, 1e300))) for x in row)
