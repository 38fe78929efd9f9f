"""The error of logistic or softmax regression, with its penalty, as a solver takes it.

A solver has one flat vector v, in the coordinates of coordinates.py.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ..formula import NEITHER, formula
from ..lists import (
    apply,
    by_class,
    divided,
    flat,
    in_rows,
    matrix_sum,
    minus,
    plus,
    plus_diagonal,
    scaled_rows,
    transpose,
    zeros,
)
from ..models import logistic, softmax
from ..numeric import Matrix, Real, Vector, dot, epsilon, log, norm, times
from .coordinates import Coordinates, slopes_to_user


@formula("l2-penalty", NEITHER, "")
def l2_penalty(w: Vector, lambdas: Vector) -> Real:
    """½ Σ_d λ_d w_d², where λ_d is the option l2, or 0 for an intercept.

    With it, the error has exactly one minimum even for separable classes: erratum E7.

    >>> l2_penalty([9.0, 3.0, 4.0], [0.0, 2.0, 2.0])
    25.0
    """
    return dot(w, times(lambdas, w)) / 2


class Point:
    """What has been worked out at one v, so that nothing is worked out twice."""

    error: Real | None = None
    slopes: Matrix | None = None
    log_Y: Matrix = ()

    def __init__(self, v: Vector) -> None:
        self.v = v


class Rows(NamedTuple):
    """Training rows that all have the same weight in the error."""

    X: Matrix
    y: Sequence[int]
    numbers: Sequence[int] | None = None  # in the whole set, unless they are the whole set

    def of(self, each_row: Matrix) -> Matrix:
        return each_row if self.numbers is None else [each_row[n] for n in self.numbers]


class Objective:
    """W has a row of weights for each score. The last point that was asked about is remembered."""

    vectors = 1  # in W

    def __init__(self, coordinates: Coordinates, y: Sequence[int], pinned: bool = False) -> None:
        self.coordinates, self.X, self.y = coordinates, coordinates.X, y
        self.lambdas, self.point = coordinates.lambdas, Point(())
        self.is_penalized = any(self.lambdas)
        self.parts = [Rows(self.X, y)]
        self.class_weights: Vector = ()
        self.divisor = 1  # N for the mean error, which changes only the step and what is reported

    def weigh(self, class_weights: Vector) -> None:
        """The model's formulas have no weights, so they are then run on each class in turn."""
        classes = zip(by_class(self.X, self.y), by_class(range(len(self.y)), self.y))
        self.parts = [Rows(X_k, [k] * len(X_k), rows) for k, (X_k, rows) in enumerate(classes)]
        self.class_weights = class_weights

    def summed(self, term: Callable[[Rows], Matrix]) -> Matrix:
        """A sum over the training rows, each with the weight of its class."""
        if not self.class_weights:
            return term(self.parts[0])
        return matrix_sum(map(scaled_rows, self.class_weights, map(term, self.parts)))

    def rows(self, v: Vector) -> Matrix:
        return in_rows(v, len(self.lambdas))

    def vector(self, W: Matrix) -> Vector:
        return flat(W)

    def zeros(self) -> Vector:
        return self.vector([zeros(self.lambdas)] * self.vectors)

    def at(self, v: Vector) -> Point:
        if v != self.point.v:
            self.point = Point(v)
        return self.point

    def error(self, v: Vector) -> Real:
        point = self.at(v)
        if point.error is None:
            penalty = l2_penalty(flat(self.rows(v)), self.lambdas * self.vectors)
            point.error = self.cross_entropy(v) + penalty
        return point.error

    def slopes(self, v: Vector) -> Matrix:
        """The gradient by each row of W."""
        point = self.at(v)
        point.slopes = point.slopes or self._penalized(self.likelihood_slopes(v), v, 1)
        return point.slopes

    def gradient(self, v: Vector) -> Vector:
        return flat(self.slopes(v))

    def row_gradient(self, v: Vector, n: int) -> Vector:
        """The gradient of row n's error, with its share of the penalty."""
        G = self.row_slopes(v, [self.X[n]], [self.y[n]])
        G = scaled_rows(self.class_weights[self.y[n]], G) if self.class_weights else G
        return flat(self._penalized(G, v, len(self.y)))

    def _penalized(self, G: Matrix, v: Vector, shares: int) -> Matrix:
        if not self.is_penalized:
            return G
        pulls = ([p / shares for p in times(self.lambdas, w)] for w in self.rows(v))
        return list(map(plus, G, pulls))

    def record(self, t: int, v: Vector) -> dict[str, Any]:
        """An entry of `history_`, in the user's units."""
        G: Matrix = [
            slopes_to_user(g, self.coordinates.center, self.coordinates.scale)
            for g in self.slopes(v)
        ]
        G, W = divided(G, self.divisor), self.coordinates.to_user(self.rows(v))
        return {
            "step": t,
            "error": self.error(v) / self.divisor,
            "gradient": G if self.vectors > 1 else G[0],
            "gradient_norm": norm(flat(G)),
            "weights": W if self.vectors > 1 else W[0],
        }

    def distance(self, v: Vector, w: Vector) -> Real:
        """About how far any training row's scores differ between v and w, where that matters.

        It does not for a row so far on its own side that no arithmetic in use could see its pull.
        """
        moved = max(map(abs, minus(v, w)))
        if rows := self.coordinates.outlying:
            far = 3 * log(max(self.coordinates.reach)) - log(epsilon(moved))
            leads = zip(self.leads(v, rows), self.leads(w, rows))
            moved = max([moved, *(abs(a - b) for a, b in leads if min(a, b) < far)])
        return moved

    def leads(self, v: Vector, rows: Iterable[int]) -> Vector:
        """How far the score of each row's own class is ahead of each other's."""
        raise NotImplementedError

    def cross_entropy(self, v: Vector) -> Real:
        raise NotImplementedError

    def likelihood_slopes(self, v: Vector) -> Matrix:
        return self.summed(lambda rows: self.row_slopes(v, rows.X, rows.y))

    def row_slopes(self, v: Vector, X: Matrix, y: Sequence[int]) -> Matrix:
        raise NotImplementedError

    def hessian(self, v: Vector) -> Matrix:
        raise NotImplementedError


class Binary(Objective):
    """v is the one weight vector of models/logistic.py."""

    def cross_entropy(self, v: Vector) -> Real:
        return self.summed(lambda rows: [[logistic.cross_entropy(v, rows.X, rows.y)]])[0][0]

    def leads(self, v: Vector, rows: Iterable[int]) -> Vector:
        return [(2 * self.y[n] - 1) * dot(v, self.X[n]) for n in rows]

    def row_slopes(self, v: Vector, X: Matrix, y: Sequence[int]) -> Matrix:
        return [logistic.gradient(v, X, y)]

    def hessian(self, v: Vector) -> Matrix:
        return plus_diagonal(self.summed(lambda rows: logistic.hessian(v, rows.X)), self.lambdas)


class Multinomial(Objective):
    """v is the K vectors of models/softmax.py end to end, or if `pinned`, all but one that is 0.

    The class of the most outlying row is the one pinned. That row allows only tiny differences
    from its own class, and v then holds those directly.
    """

    def __init__(self, coordinates: Coordinates, y: Sequence[int], pinned: bool = False) -> None:
        super().__init__(coordinates, y)
        self.vectors, self.pinned = max(y) + 1, max(y) if pinned else None
        if pinned and max(coordinates.reach) > 1:
            column = transpose(self.X)[coordinates.reach.index(max(coordinates.reach))]
            self.pinned = max(zip(map(abs, column), y))[1]
        self.free = [k for k in range(self.vectors) if k != self.pinned]

    def differences(self, v: Vector) -> Matrix:
        W = list(super().rows(v))
        if self.pinned is not None:
            W.insert(self.pinned, zeros(self.lambdas))
        return W

    def rows(self, v: Vector) -> Matrix:
        return softmax.zero_sum(self.differences(v))

    def vector(self, W: Matrix) -> Vector:
        if self.pinned is None:
            return flat(softmax.zero_sum(W))
        return flat([minus(W[k], W[self.pinned]) for k in self.free])

    def log_posteriors(self, v: Vector) -> Matrix:
        point = self.at(v)
        point.log_Y = point.log_Y or softmax.log_posteriors(self.differences(v), self.X)
        return point.log_Y

    def cross_entropy(self, v: Vector) -> Real:
        log_Y = self.log_posteriors(v)
        return self.summed(lambda rows: [[softmax.cross_entropy(rows.of(log_Y), rows.y)]])[0][0]

    def leads(self, v: Vector, rows: Iterable[int]) -> Vector:
        W = self.differences(v)
        scores = ((apply(W, self.X[n]), self.y[n]) for n in rows)
        return [a[own] - a_k for a, own in scores for k, a_k in enumerate(a) if k != own]

    def likelihood_slopes(self, v: Vector) -> Matrix:
        log_Y = self.log_posteriors(v)
        return self.summed(lambda rows: softmax.gradient(rows.of(log_Y), rows.X, rows.y))

    def row_slopes(self, v: Vector, X: Matrix, y: Sequence[int]) -> Matrix:
        return softmax.gradient(softmax.log_posteriors(self.differences(v), X), X, y)

    def gradient(self, v: Vector) -> Vector:
        slopes = self.slopes(v)
        return flat([slopes[k] for k in self.free])

    def hessian(self, v: Vector) -> Matrix:
        """The penalty is on the weights less their mean, so it couples the classes."""
        log_Y, P, K = self.log_posteriors(v), len(self.lambdas), self.vectors
        H = self.summed(lambda rows: softmax.hessian(rows.of(log_Y), rows.X))
        kept = [k * P + d for k in self.free for d in range(P)]
        free = [[H[i][j] for j in kept] for i in kept]
        for i, row in enumerate(free):
            for j in range(i % P, len(row), P):
                row[j] += self.lambdas[i % P] * (K * (i == j) - 1) / K
        return free
