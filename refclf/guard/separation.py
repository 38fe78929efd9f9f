"""Refuses separable classes, on the evidence of a direction that separates them.

Along such a direction the error falls for ever, and so has no minimum.
"""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NoReturn

from ..errors import SeparableError, listing
from ..lists import apply, minus, transpose, with_constant
from ..models import solvers
from ..numeric import Matrix, Vector, argmax, like, log
from . import progress
from .objective import Multinomial, Objective
from .precision import Precision
from .rank import ROUNDING
from .simplex import Margin, separating_direction
from .singular import require_regular_design
from .training import Data

MOST_GROUP_STEPS = 25  # in which groups that a plane splits show it, unless rows lie on the plane


class Watch:
    """Looks at Newton's iterates for signs of separation, and tests them in Decimal."""

    def __init__(self, data: Data, E: Objective, enabled: bool) -> None:
        self.data, self.E, self.intercept = data, E, E.coordinates.intercept
        self.enabled = enabled and data.precision.guarded and not data.known.overlap
        self.tried: list[list[int]] = []

    def see(self, v: Vector, steps: int) -> None:
        """An error below ln 2 puts every row on its own side. And on classes that overlap by a
        share ρ of their spread, Newton takes about −ln ρ steps, so mere rounding cannot converge
        any sooner. Huge values add steps of their own."""
        if not self.enabled or steps == 1:
            return
        E, offset = self.E, self.E.coordinates.input_offset
        if isinstance(E, Multinomial) and (found := self._split(E, v, list(range(self.data.K)))):
            _require_no_split(self.data, self.intercept, *found)
        most = -log(like(offset, ROUNDING) * (1 + offset)) * 2 / 3 + log(max(E.coordinates.reach))
        if E.error(v) * 2 < 1 or steps > most:
            self._test(v)

    def see_failure(self, v: Vector) -> None:
        """Decimals that break down after a crawl may have been chasing a separation."""
        if self.enabled and self.data.precision.working and max(self.E.coordinates.reach) > 1:
            self._test(v)

    def _test(self, v: Vector) -> None:
        _require_overlap(self.data, self.intercept, self.E.coordinates.to_user(self.E.rows(v)))
        self.enabled = False

    def _split(
        self, E: Multinomial, v: Vector, merged: list[int]
    ) -> tuple[Matrix, list[int]] | None:
        """Weights that put every row in its own group of classes, and the group of each class.

        Classes that no row confuses may be separable. A fit of just those groups is quick.
        """
        groups = _unconfused(E.log_posteriors(v), E.y, E.vectors)
        merged = [groups[k] for k in merged]
        if max(groups) + 1 == E.vectors:
            return E.coordinates.to_user(E.rows(v)), merged
        if not any(groups) or merged in self.tried:
            return None
        self.tried.append(merged)
        coarse = Multinomial(E.coordinates, [groups[k] for k in E.y], pinned=True)
        iterates = solvers.newton(coarse.zeros(), coarse.gradient, coarse.hessian, coarse.error)
        error = None
        for w in islice(iterates, 1, MOST_GROUP_STEPS):
            if error is not None and coarse.error(w) * 1001 > error * 1000:
                return None
            error = coarse.error(w)
            if found := self._split(coarse, w, merged):
                return found
        return None


def _unconfused(log_Y: Matrix, y: Sequence[int], K: int) -> list[int]:
    """The group of each class, where a misclassified row joins two classes' groups."""
    groups = list(range(K))
    for own, guess in set(zip(y, map(argmax, log_Y))):
        low, high = sorted((groups[own], groups[guess]))
        groups = [low if group == high else group for group in groups] if low < high else groups
    numbers = {group: n for n, group in enumerate(sorted(set(groups)))}
    return [numbers[group] for group in groups]


def _require_no_split(data: Data, intercept: bool, W: Matrix, groups: list[int]) -> None:
    data = data.at(Precision(50))
    with data.precision.active():
        X = list(with_constant(data.X)) if intercept else data.X
        scores = zip(*(apply(X, list(map(data.real, w))) for w in W))
        if any(a[groups[k]] <= sorted(a)[-2] for a, k in zip(scores, data.y)):
            return
    require_regular_design(data, intercept)
    if max(groups) == 1 and data.K > 2 and (alone := [g for g in (0, 1) if groups.count(g) == 1]):
        _refuse(_from_the_rest(data, groups.index(alone[0])))
    K = range(data.K)
    _refuse(_splits(data, [(j, k) for j in K for k in K[j + 1 :] if groups[j] != groups[k]]))


def _require_overlap(data: Data, intercept: bool, W: Matrix) -> None:
    """The whole test, by linear programming. W is where Newton's method has got to."""
    require_regular_design(data, intercept)
    progress.note("testing whether the classes are separable")
    precision = Precision(100 + 2 * _orders_of_magnitude(data.rows))
    with precision.active():
        data = data.at(precision)
        W = [[data.real(w) for w in row] for row in ([[0] * len(W[0]), *W] if len(W) == 1 else W)]
        if proof := _proof(data, intercept, W):
            _refuse(proof)
    data.known.overlap = True


def _refuse(proof: str) -> NoReturn:
    raise SeparableError(
        f"The classes are separable: {proof}. The error keeps falling as the weights grow, so no "
        "best weights exist.",
        "l2=1",
        "Set {base}l2=1 to penalise large weights, or {base}steps=10 to stop early.",
    ) from None


def _orders_of_magnitude(rows: list[Any]) -> int:
    """How widely the sizes within one column range."""
    precision = Precision(10)
    with precision.active():
        sizes = [list(map(abs, filter(None, column))) for column in zip(*rows)]
        spans = [precision.real(max(column)) / precision.real(min(column)) for column in sizes]
        return int(log(max(spans)) / 2)


def _proof(data: Data, intercept: bool, W: Matrix) -> str | None:
    """Words for a separation of the data, or else of the data moved by its rounding."""
    one = [data.real(1)] * intercept
    units = one + [max(map(abs, column)) for column in transpose(data.X)]
    X = [[x / unit for x, unit in zip([*one, *row], units)] for row in data.X]
    W = [[w * unit for w, unit in zip(row, units)] for row in W]
    exact = [Margin(x, y, k) for x, y in zip(X, data.y) for k in range(data.K) if k != y]
    if min(margin.along(W) for margin in exact) > 0:
        return _words(data, exact, W)
    for k in range(data.K if data.K > 2 else 0):  # most often, one class stands apart
        if separating_direction(
            [Margin(x, int(y == k), int(y != k)) for x, y in zip(X, data.y)], 2
        ):
            return _from_the_rest(data, k)
    if d := separating_direction(exact, data.K):
        return _words(data, exact, d)
    rounding, moved = data.real(ROUNDING), []
    for x, sizes, y in zip(X, data.sizes, data.y):
        slack = [0] * intercept + [rounding * abs(s) / u for s, u in zip(sizes, units[intercept:])]
        for k in set(range(data.K)) - {y}:  # each value moves the way that helps W's margin
            helped = [v + e if w > 0 else v - e for v, e, w in zip(x, slack, minus(W[y], W[k]))]
            moved.append(Margin(helped, y, k))
    d = separating_direction(moved, data.K)
    return _words(data, moved, d) + ", to within rounding" if d else None


def _words(data: Data, margins: Sequence[Margin], d: Matrix) -> str:
    values = [margin.along(d) for margin in margins]
    clear = max(values) / 10**30
    pairs = sorted({(min(m[1:]), max(m[1:])) for m, v in zip(margins, values) if v > clear})
    return _splits(data, pairs)


def _from_the_rest(data: Data, k: int) -> str:
    return f"a plane splits {data.class_names[k]} from the rest, with no row on the wrong side"


def _splits(data: Data, pairs: Sequence[tuple[int, int]]) -> str:
    splits = [f"{data.class_names[j]} from {data.class_names[k]}" for j, k in pairs]
    planes = "a plane splits" if len(pairs) == 1 else "planes split"
    return f"{planes} {listing(splits, most=4)}, with no row on the wrong side"
