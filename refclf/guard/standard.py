"""A training set whose features are z-scores, for the option `standardize`."""

from functools import cached_property
from typing import NamedTuple

from ..lists import deviations, from_columns, sum_of_squares, transpose
from ..models.generative import mean
from ..numeric import Matrix, Real, Vector, like, over, sqrt
from .precision import Precision, require_range
from .rules import origin_near
from .training import Data


class Scaling(NamedTuple):
    """z = (x − origin − rest) / deviation. The mean is in two parts, so no digit of it is lost."""

    origin: Vector
    rest: Vector
    deviations: Vector


class Standardized(Data):
    """The divisor is N. A constant column is only centred, as in scikit-learn's StandardScaler."""

    def __init__(self, data: Data) -> None:
        vars(self).update(vars(data.at(data.precision)))
        self.source = data

    def at(self, precision: Precision) -> Data:
        return Standardized(self.source.at(precision))

    @cached_property
    def scaling(self) -> Scaling:
        X, constant = self.source.X, [min(c) == max(c) for c in transpose(self.rows)]
        origin = origin_near(mean(X))
        moved = deviations(X, origin)
        rest = [u if fixed else r for u, r, fixed in zip(moved[0], mean(moved), constant)]
        squares = zip(sum_of_squares(deviations(moved, rest)), constant)
        variances = [like(square, 1) if fixed else square / self.N for square, fixed in squares]
        require_range(*variances)
        return Scaling(origin, rest, list(map(sqrt, variances)))

    @cached_property
    def X(self) -> Matrix:
        columns = zip(transpose(self.source.X), *self.scaling)
        return from_columns([[(x - o - r) / s for x in column] for column, o, r, s in columns])

    @property
    def summed(self) -> Matrix:
        return self.X

    @cached_property
    def sizes(self) -> Matrix:
        return [over(x, self.scaling.deviations) for x in self.source.X]

    def blur(self, offset: Real) -> Real:
        """The z-scores are rounded even where x is not."""
        origin, _, s = self.scaling
        return offset + self.source.blur(max(map(abs, over(origin, s)))) * (1 + offset)
