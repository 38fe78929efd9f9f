"""The coordinates in which the solvers work: each feature centred and scaled.

Nothing that a solver does then depends on the units. Weights are converted on the way in and
out, and the function that is minimised is the same.
"""

from functools import cached_property

from ..lists import centered, flat, from_columns, in_rows, sum_of_squares, transpose, zeros
from ..models.generative import mean
from ..numeric import Matrix, Real, Vector, dot, like, over, sqrt, times
from .precision import require_range
from .rank import usual_size
from .rules import origin_near
from .training import Data

SAMPLE = 200  # rows from which a column's usual spread is taken
DISTINCT = 10**6  # values closer than 1 / DISTINCT of their size may only be rounded apart
SWAMPED = 300  # a deviation this many times the usual one is that of a few huge values


class Coordinates:
    """A row of X is (1, z₁, …, z_D) and a row of weights (b, w₁, …, w_D), if there is a b."""

    def __init__(
        self, data: Data, intercept: bool, l2: Real, standard: bool = True, free: bool = True
    ) -> None:
        """Only an intercept that is `free` of the penalty can absorb a shift of the features."""
        one, self.intercept, self.free = data.real(1), intercept, intercept and free
        center = origin_near(mean(data.X)) if standard and self.free else zeros(data.X[0])
        self.center, self.scale, columns = list(center), [one] * data.D, centered(data.X, center)
        self.reach = [one] * (intercept + data.D)  # the largest |z| of a column that has huge ones
        self.outlying: set[int] = set()  # the rows that have them
        if standard:
            columns = [self._scaled(d, c, data, l2) for d, c in enumerate(columns)]
        self.X = from_columns([[one] * data.N] * intercept + list(columns))
        self.lambdas = [one - one if free else l2] * intercept + [l2 / s / s for s in self.scale]
        self.offset = max(map(abs, over(self.center, self.scale)))
        self.data = data

    @cached_property
    def input_offset(self) -> Real:
        """How large the input's values are against their column's spread, at most."""
        sizes = [sqrt(square / self.data.N) for square in sum_of_squares(self.data.sizes)]
        return max(over(sizes, times(self.scale, self.reach[self.intercept :])))

    def _scaled(self, d: int, column: Vector, data: Data, l2: Real) -> Vector:
        square = dot(column, column) / data.N
        given = transpose(data.X)[d]
        sample = sorted(given[:: 1 + data.N // SAMPLE])
        (median,) = origin_near([sample[len(sample) // 2]] if self.free else [square * 0])
        usual = usual_size([x - median for x in sample])
        swamped = usual * DISTINCT > abs(median) and not square < (SWAMPED * usual) ** 2
        if swamped:
            self.center[d], square = median, 9 * usual * usual
            column = [x - median for x in given]
        # With l2 in the scale, the Hessian at w = 0 has the same diagonal entry for every feature.
        square += 4 * l2 / data.N
        if any(column):
            require_range(square)
        scale = self.scale[d] = sqrt(square) or like(square, 1)
        column = [x / scale for x in column]
        if swamped:
            self.reach[self.intercept + d] += max(map(abs, column))
            self.outlying.update(n for n, z in enumerate(column) if abs(z) > SWAMPED)
        return column

    def unscaled(self, V: Matrix) -> tuple[Matrix, Vector]:
        """The weights and intercepts for x − center."""
        W = [over(v[self.intercept :], self.scale) for v in V]
        return W, [v[0] if self.intercept else like(v[0], 0) for v in V]

    def to_user(self, V: Matrix) -> Matrix:
        """Rows of weights for the user's features."""
        rows = zip(*self.unscaled(V))
        return [[b - dot(w, self.center)] * self.intercept + list(w) for w, b in rows]

    def from_user(self, W: Matrix) -> Matrix:
        return [
            [row[0] + dot(w, self.center)] * self.intercept + list(times(w, self.scale))
            for row, w in ((row, row[self.intercept :]) for row in W)
        ]


def slopes_to_user(g: Vector, center: Vector, scale: Vector) -> Vector:
    """Derivatives by one row of weights, as derivatives by the user's."""
    intercept = len(g) - len(center)
    by_feature = zip(g[intercept:], scale, center)
    return [*g[:intercept], *(g_d * s + g[0] * c for g_d, s, c in by_feature)]


def hessian_to_user(H: Matrix, center: Vector, scale: Vector, intercept: bool) -> Matrix:
    for _ in "rows", "columns":
        by_class = (in_rows(row, intercept + len(center)) for row in H)
        H = transpose([flat([slopes_to_user(g, center, scale) for g in G]) for G in by_class])
    return H
