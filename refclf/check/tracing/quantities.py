"""A table of the quantities that a program may compute, and the search for a value among them.

A value matches if all its numbers are in one quantity, times one factor. So order, shape and
transposition do not matter, nor whether the value covers one class or all.
"""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cached_property
from math import exp, isfinite
from typing import Any, NamedTuple

from ...numeric import Matrix, Vector, log_softmax, log_sum_exp, softmax
from ..execution.recorder import extract_numbers
from .dataflow import Value

TOLERANCE = 3e-5  # relative; it accepts an added ε, and single precision
EXACT_TOLERANCE = 1e-10  # a match within this is no coincidence
MAX_EXPONENT = 700

# A NAMED quantity is in the lecture, a STEP leads to one, and a BUG is a known incorrect variant.
Kind = Enum("Kind", "NAMED STEP BUG")
# The scale of a score's term, or the type of a bug.
Form = Enum("Form", "LOGARITHM PROBABILITY SQUARED_FACTOR WRONG_ROWS WRONG_SPREAD")


class Quantity(NamedTuple):
    kind: Kind
    id: str = ""  # selects the template "quantity/ID", or for a bug "look-alike/ID"
    formula: str | None = None
    factors: Vector = (1, -1, -0.5, 0.5, 2, -2)  # with which it may appear
    coefficient: float | None = None  # its factor in a score, if it is a term of one
    misnomer: str = ""  # a pattern for variable names that suggest another quantity
    form: Form | None = None
    required_as: tuple[str, ...] = ()  # every program computes a quantity with one of these ids
    term: str = ""  # for a bug in one term of a score, the id of that term


class Match(NamedTuple):
    quantity: Quantity
    factor: float = 1


class QuantityTable:
    def __init__(self) -> None:
        self.quantities: list[tuple[Quantity, list[float]]] = []
        self.scores: Matrix = []  # the expected ones, for each query and class
        self.neighbor_count = 0  # k, for nearest neighbours
        # Identifies a value that has no new numbers, by which rows it selects or by their order.
        self.identify_selection: Callable[[Value], Quantity | None] = lambda value: None
        self._candidates: dict[float, list[tuple[int, float, float]]] = {}

    def add_named(self, id: str, formula: str, values: object, **fields: Any) -> None:
        self._add(Quantity(Kind.NAMED, id, formula, **fields), values)

    def add_step(self, values: object, id: str = "", **fields: Any) -> None:
        self._add(Quantity(Kind.STEP, id, **fields), values)

    def add_steps(self, *steps: object) -> None:
        for values in steps:
            self.add_step(values)

    def add_bug(self, id: str, formula: str, values: object, **fields: Any) -> None:
        self._add(Quantity(Kind.BUG, id, formula, (1,), **fields), values)

    def _add(self, quantity: Quantity, values: object) -> None:
        self.quantities.append((quantity, extract_numbers(values)))

    def add_scores(self, scores: Matrix, formula: str) -> None:
        """Add scores that give the correct answer, and the steps from them to the posterior."""
        self.scores = scores
        self.add_named("scores", formula, scores, required_as=("scores",))
        self.add_named("scores", formula, list(map(exponentiate, scores)), misnomer="log")
        self.add_named("posteriors", "softmax", list(map(softmax, scores)))
        self.add_named("log-posteriors", "log-softmax", list(map(log_softmax, scores)))
        self.add_softmax_steps(scores)
        if len(scores[0]) == 2:
            log_odds = [a_1 - a_0 for a_0, a_1 in scores]
            self.add_step(log_odds, "scores")
            odds = exponentiate(sign * a for a in log_odds for sign in (1, -1))
            self.add_steps(odds, [1 + e for e in odds])

    def add_softmax_steps(self, scores: Matrix) -> None:
        """Add the steps of a softmax: unshifted, less each row's maximum, and less the largest."""
        maxima = list(map(max, scores))
        for shifts in ([0.0] * len(scores), maxima, [max(maxima)] * len(scores)):
            shifted = [[a_k - shift for a_k in a] for a, shift in zip(scores, shifts)]
            log_totals = list(map(log_sum_exp, shifted))
            self.add_steps(shifted, log_totals)
            exponentials = list(map(exponentiate, shifted))
            self.add_step(exponentials, "exponentials", misnomer="softm", factors=(1,))
            self.add_step(exponentiate(log_totals), factors=(1,))

    def find(self, numbers: Iterable[float], tolerance: float) -> Match | None:
        """Return the best match for all `numbers`: a correct quantity before a bug."""
        common: set[tuple[int, float]] | None = None
        for x in numbers:
            if x not in self._candidates:
                self._candidates[x] = list(self._search_number(x))
            close = {(n, factor) for n, factor, error in self._candidates[x] if error <= tolerance}
            common = close if common is None else common & close
            if not common:
                return None
        matches = [Match(self.quantities[n][0], factor) for n, factor in sorted(common or ())]
        return min(matches, key=_rank_match, default=None)

    def _search_number(self, x: float) -> Iterator[tuple[int, float, float]]:
        """Yield the index, factor and relative error of each quantity that has a number near x."""
        numbers, indices, factors = self._index
        for factor in factors if isfinite(x) else ():
            target = x / factor
            margin = abs(target) * TOLERANCE
            position = bisect(numbers, target - margin)
            while position < len(numbers) and numbers[position] < target + margin:
                if factor in self.quantities[indices[position]][0].factors:
                    yield indices[position], factor, abs(numbers[position] / target - 1)
                position += 1

    @cached_property
    def _index(self) -> tuple[list[float], list[int], set[float]]:
        """All finite numbers in ascending order, the index of each one's quantity, all factors."""
        pairs = {(x, n) for n, (_, numbers) in enumerate(self.quantities) for x in numbers}
        ordered = sorted(pair for pair in pairs if isfinite(pair[0]))
        factors = {factor for quantity, _ in self.quantities for factor in quantity.factors}
        return [x for x, _ in ordered], [n for _, n in ordered], factors


def _rank_match(match: Match) -> tuple[bool, bool, bool, bool]:
    quantity, factor = match
    return quantity.kind is Kind.BUG, not quantity.id, factor != 1, quantity.kind is not Kind.NAMED


def exponentiate(a: Iterable[float]) -> list[float]:
    return [exp(min(a_k, MAX_EXPONENT)) for a_k in a]


def map_nested(function: Callable[..., object], *arrays: Any) -> Any:
    """Apply `function` to the corresponding numbers of nested lists.

    >>> map_nested(max, [[1, 5]], [[2, 3]])
    [[2, 5]]
    """
    if isinstance(arrays[0], int | float):
        return function(*arrays)
    return [map_nested(function, *items) for items in zip(*arrays)]
