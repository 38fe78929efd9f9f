"""A model's parameters, together with an estimate of the rounding error at any query.

Errors are those of the difference between two scores. They are first-order estimates that err on
the high side, and tests/test_queries.py holds them to an exact truth. None depends on units.
"""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import repeat
from math import dist, inf
from operator import sub
from typing import Any

from ..lists import Counts, apply, minus, plus, scaled, transpose, zeros
from ..models import quadratic
from ..numeric import Matrix, Real, Vector, dot, epsilon, is_finite, like, norm, total
from .precision import TooCoarse, in_floats

ROUNDINGS = 4  # a term of a score is rounded as a weight, a deviation and a sum; two scores differ
FOLDED = 100  # up to this size, wᵀ origin joins the intercept, which spares shifting each query


class Rule:
    """`theta` is for the model's functions, and takes queries less `origin`, if there is one."""

    theta: Any = None
    origin: Vector | None = None
    slope: Real = 0  # the error grows by this share of how far a score is behind the best
    by_scores = False  # most rows need an error of their own, which is dear without their scores

    def moved(self, x: Vector) -> Vector:
        return x if self.origin is None else minus(x, self.origin)

    @property
    def shifts(self) -> bool:
        """Whether rounding a query to floats could cost more than the estimate allows for."""
        return self.origin is not None

    def error(self, x: Any, k: int | None) -> Real:
        """At x, for scores near that of class k, or with None for all of them."""
        raise NotImplementedError

    def error_of(self, x: Any, k: int | None, a: Vector) -> Real:
        """The same, where the scores a are at hand."""
        return self.error(x, k)

    def worst_error(self, X: Sequence[Any]) -> float:
        """A quick bound for a whole batch of floats."""
        return inf

    def box_error(self, low: Vector, high: Vector, every: bool) -> float:
        """A slower bound that mixed units do not spoil, for floats between these in each column.

        It is for `every` score, or else for those near the best.
        """
        return inf

    def in_floats(self) -> "Rule":
        """A rule that was fitted in Decimal, rounded for quick queries."""
        raise TooCoarse("these parameters stay in Decimal")


def origin_near(center: Vector) -> Vector:
    """A point that floats hold exactly, so that it does not move when a rule is rounded."""
    return [c if type(c) is float or not is_finite(float(c)) else like(c, float(c)) for c in center]


def reach(X: Sequence[Vector], center: Vector) -> float:
    return max(map(dist, X, repeat(center)))


def farthest(low: Vector, high: Vector, center: Vector) -> Vector:
    return list(map(max, map(sub, high, center), map(sub, center, low)))


class Linear(Rule):
    """Scores wᵀ(x − center) + w₀. `sizes` and `errors` are of w₀ and then of each weight."""

    def __init__(
        self, theta: Any, origin: Vector | None, center: Vector, sizes: Vector, errors: Vector
    ) -> None:
        self.theta, self.origin, self.center = theta, origin, tuple(center)
        self.sizes, self.errors = sizes, errors
        rounding = ROUNDINGS * epsilon(sizes[0])
        self.base, *self.rates = plus(errors, scaled(rounding, sizes))
        if isinstance(rounding, Decimal):  # the query itself is rounded
            self.base += rounding * dot(sizes[1:], map(abs, center))
        self.steepest = norm(self.rates)

    def error(self, x: Any, k: int | None) -> Real:
        return self.base + dot(self.rates, map(abs, map(sub, x, self.center)))

    def worst_error(self, X: Sequence[Any]) -> float:
        return self.base + self.steepest * reach(X, self.center)

    def box_error(self, low: Vector, high: Vector, every: bool) -> float:
        return self.base + dot(self.rates, farthest(low, high, self.center))

    @cached_property
    def opposite(self) -> Any:
        """The parameters of a two-class model with its classes exchanged."""
        return self.theta._make(map(_negated, self.theta))

    def in_floats(self) -> Rule:
        theta, origin, center = in_floats([self.theta, self.origin, self.center])
        sizes, errors = ([float(v) for v in vector] for vector in (self.sizes, self.errors))
        return type(self)(theta, origin, center, sizes, errors)


def _negated(value: Any) -> Any:
    return list(map(_negated, value)) if isinstance(value, Sequence) else -value


def sizes_of(W: Matrix, w_0: Vector) -> list[Real]:
    return [max(map(abs, column)) for column in (w_0, *transpose(W))]


def linear_rule(
    parameters: Callable[[Vector], Any], W: Matrix, w_0: Vector, center: Vector, errors: Vector
) -> Linear:
    """For scores wₖᵀ(x − center) + w₀ₖ. `parameters` makes the model's theta from intercepts."""
    sizes = sizes_of(W, w_0)
    offset = dot(sizes[1:], map(abs, center))
    if offset > FOLDED:
        return Linear(parameters(w_0), center, center, sizes, errors)
    sizes[0] += offset
    return Linear(parameters(minus(w_0, apply(W, center))), None, center, sizes, errors)


class Lifted(Linear):
    """Scores that are linear in φ(x − origin), the features and their products."""

    def error(self, x: Any, k: int | None) -> Real:
        z = self.moved(x)
        if isinstance(self.base, Decimal):  # the query itself is rounded
            z = plus(list(map(abs, z)), list(map(abs, x)))
        return super().error(quadratic.features(z), k)

    def worst_error(self, X: Sequence[Any]) -> float:
        r = reach(X, self.origin or zeros(X[0]))
        return self.base + self.steepest * (r + r * r + norm(self.center))

    def box_error(self, low: Vector, high: Vector, every: bool) -> float:
        sizes = quadratic.features(farthest(low, high, self.origin or zeros(low)))
        return self.base + dot(self.rates, plus(sizes, list(map(abs, self.center))))


class Counted(Rule):
    """Scores that add up a weight for each word of a document."""

    ROUNDINGS = 6  # of a word's probability, and so in its logarithm, for two classes

    def __init__(self, theta: Any) -> None:
        self.theta = theta
        finite = (w for w_k in theta.weights for w in w_k.values() if is_finite(w))
        self.largest: Real = max(map(abs, finite))
        self.base: Real = ROUNDINGS * (1 + max(map(abs, theta.intercepts)))
        self.rounding = epsilon(self.base)
        self.slope = ROUNDINGS * self.rounding

    def error(self, x: Counts, k: int | None) -> Real:
        size = length = total(x.values())
        if k is None or not is_finite(size := self._size(x, self.theta.weights[k])):
            size = length * self.largest
        return self.rounding * (self.base + self.ROUNDINGS * length + ROUNDINGS * size)

    def _size(self, x: Counts, w_k: Counts) -> Real:
        return -dot(x.values(), [w_k.get(i, 0) for i in x])

    def worst_error(self, X: Sequence[Any]) -> float:
        longest = max(map(sum, map(dict.values, X)))
        return self.error({0: longest}, None)


class Exact(Rule):
    """Counts of votes."""

    def error(self, x: Any, k: int | None) -> Real:
        return 0

    def worst_error(self, X: Sequence[Any]) -> float:
        return 0


class Combined(Rule):
    """The log-odds of several binary models."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = rules

    @property
    def shifts(self) -> bool:
        return any(rule.shifts for rule in self.rules)

    def error(self, x: Any, k: int | None) -> Real:
        return 2 * max(rule.error(x, None) for rule in self.rules)

    def worst_error(self, X: Sequence[Any]) -> float:
        return 2 * max(rule.worst_error(X) for rule in self.rules)

    def box_error(self, low: Vector, high: Vector, every: bool) -> float:
        return 2 * max(rule.box_error(low, high, True) for rule in self.rules)


class Compared(Rule):
    """For a model that has no estimate of its own: how far a coarser fit's scores differ."""

    def __init__(self, scores: Callable[[Any, Any], Vector], fit: Any, coarser: Any) -> None:
        self.scores, self.fit, self.coarser = scores, fit, coarser

    def error(self, x: Any, k: int | None) -> Real:
        fine = self.scores(self.fit, x)
        with self.coarser.precision.active():
            return 2 * max(
                abs(a - b) + abs(a) * epsilon(a) if is_finite(a) else like(a, a != b)
                for a, b in zip(self.scores(self.coarser, x), fine)
            )
