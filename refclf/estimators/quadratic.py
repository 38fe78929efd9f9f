"""The estimator for logistic regression with a quadratic boundary."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ..guard.objective import Binary
from ..guard.rows import require_size
from ..guard.rules import Lifted, origin_near, sizes_of
from ..guard.standard import Standardized
from ..guard.training import Data, Fit
from ..lists import Frozen, apply, minus, scaled
from ..models import quadratic
from ..numeric import Matrix, Real, Vector, dot, norm
from .discriminative import TwoClass, errors_of


class QuadraticLogisticRegression(TwoClass):
    """Logistic regression for two classes, with a quadratic boundary."""

    model = quadratic

    a_: Matrix  # the log-odds of classes_[1] are xᵀ a_ x + b_ᵀx + c_
    b_: Vector
    c_: Real

    def estimate(self, data: Data) -> Fit:
        require_size(data.D * (data.D + 3) // 2, "the Hessian", "Select fewer features.")
        # Far from 0, x² and x are nearly collinear. So x is measured from its median, unless
        # an option ties the answer to the user's own origin.
        free = self.intercept and not self.l2 and self.start is None and self.step is None
        free = free and not self.standardize
        medians = [sorted(column)[data.N // 2] if free else 0 for column in zip(*data.rows)]
        origin = origin_near(list(map(data.real, medians)))
        data = Standardized(data) if self.standardize else data
        solution = self.solution(LiftedData(data, origin), Binary, 1)
        if isinstance(data, Standardized):
            origin, rest, deviations = data.scaling
            solution = solution.in_units(quadratic.features(deviations))
        (w,), (w_0,) = solution.W, solution.w_0
        theta = quadratic.parameters(w, w_0 - dot(w, solution.center), data.D)
        theta = _unshifted(theta, rest) if self.standardize else theta
        sizes = sizes_of(solution.W, [abs(w_0) + dot(map(abs, w), map(abs, solution.center))])
        fit = self.fit_of(
            solution, Lifted(theta, origin, solution.center, sizes, errors_of(solution))
        )
        fit.a_, fit.b_, fit.c_ = _unshifted(theta, origin)
        fit.weights_, fit.intercept_, fit.origin = [*fit.b_, *w[data.D :]], fit.c_, origin
        if free:
            fit.history_ = [_unshifted_entry(entry, data, origin) for entry in fit.history_]
        return fit


def _unshifted(theta: quadratic.Parameters, m: Vector) -> quadratic.Parameters:
    """The parameters for x, from those for x − m."""
    A, b, c = theta
    Am = apply(A, m)
    return quadratic.Parameters(A, minus(b, scaled(2, Am)), c - dot(b, m) + dot(m, Am))


def _unshifted_entry(entry: dict[str, Any], data: Data, m: Vector) -> dict[str, Any]:
    """An entry of the history for φ(x − m), as one for φ(x)."""
    (w_0, *w), (g_0, *g) = (map(data.real, entry[key]) for key in ("weights", "gradient"))
    _, b, c = _unshifted(quadratic.parameters(w, w_0, data.D), m)
    linear = [g_i + m_i * g_0 for g_i, m_i in zip(g, m)]
    by_pair = zip(quadratic.pairs(data.D), g[data.D :])
    gradient = [g_0, *linear, *(g_ij + m[i] * linear[j] + m[j] * g[i] for (i, j), g_ij in by_pair)]
    weights = [c, *b, *w[data.D :]]
    return entry | {"weights": weights, "gradient": gradient, "gradient_norm": norm(gradient)}


class LiftedData(Data):
    """A training set with φ(x − origin) in place of x."""

    def __init__(self, data: Data, origin: Vector) -> None:
        vars(self).update(vars(data.at(data.precision)))
        self.source, self.origin, self.D = data, origin, data.D * (data.D + 3) // 2

    @cached_property
    def X(self) -> Matrix:
        return Frozen(quadratic.features(z) for _, z in self._shifted())

    @property
    def summed(self) -> Matrix:
        return self.X

    @cached_property
    def sizes(self) -> Matrix:
        """Rounding x moves zᵢzⱼ in proportion to |zᵢxⱼ| + |xᵢzⱼ|."""
        products = quadratic.pairs(len(self.origin))
        return Frozen(
            [*x, *(abs(z[i] * x[j]) + abs(x[i] * z[j]) for i, j in products)]
            for x, z in self._shifted()
        )

    def blur(self, offset: Real) -> Real:
        """The products are rounded even where x is not."""
        return offset + self.source.at(self.precision).blur(offset)

    def _shifted(self) -> Iterator[tuple[Vector, Vector]]:
        """For each row, the sizes of the input, and x − origin."""
        origin, source = list(map(self.real, self.origin)), self.source.at(self.precision)
        sizes = source.sizes if isinstance(source, Standardized) else source.X
        return zip(sizes, (minus(x, origin) for x in source.X))

    def column(self, d: int) -> str:
        name, D = super().column, len(self.origin)
        if d < D:
            return name(d)
        i, j = quadratic.pairs(D)[d - D]
        return f"the square of {name(i)}" if i == j else f"{name(i)} times {name(j)}"
