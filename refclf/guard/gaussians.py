"""The rounding errors of the Gaussian models and of least squares, which all invert a scatter.

Rounding moves entry (i, j) of Σ by about sᵢsⱼ roundings, where s are the deviations, and a mean by
one of its own size. Σ⁻¹ passes both on.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import mul, truediv
from typing import Any, NamedTuple

from ..lists import Squared, apply, minus, quadratic_form, scaled, transpose, zeros
from ..matrix import cholesky, inverse_columns
from ..models.generative import mean
from ..numeric import Matrix, Real, Vector, dot, epsilon, like, log, norm, over, sqrt, times
from .precision import TooCoarse, in_floats, require_range
from .rank import is_doubtful
from .rules import Linear, Rule, farthest, linear_rule, origin_near, reach, sizes_of
from .training import Data

SHARED = 100  # a smaller ln |2πΣ| costs no digit that matters
SHIFTED = 30  # deviations from 0, beyond which a rounded rule measures from its own origin


class Spread(NamedTuple):
    """What the errors depend on, of one covariance."""

    deviations: Vector
    pulls: Vector  # how far wᵢ moves when each entry of Σw moves by its deviation
    inflation: Real  # at least the largest eigenvalue of the inverse of the correlations
    stretch: Real  # at least the largest of the correlations themselves
    steepest: Real  # at least the largest of Σ⁻¹

    def offset(self, mu: Vector) -> Real:
        """How many deviations a column lies from 0, at most."""
        return max(map(abs, over(mu, self.deviations)))


def full_spread(Sigma_diagonal: Vector, inverse: Matrix, Sigma: Matrix = ()) -> Spread:
    require_range(*Sigma_diagonal)
    s, sizes = list(map(sqrt, Sigma_diagonal)), [list(map(abs, row)) for row in inverse]
    stretch = max(over([sum(map(abs, map(truediv, row, s))) for row in Sigma], s), default=len(s))
    pulls = [norm(times(row, s)) for row in inverse]
    return Spread(s, pulls, max(map(mul, s, apply(sizes, s))), stretch, max(map(sum, sizes)))


def diagonal_spread(variances: Vector) -> Spread:
    require_range(min(variances), max(variances))
    s, one = list(map(sqrt, variances)), like(variances[0], 1)
    return Spread(s, [1 / s_d for s_d in s], one, one, 1 / min(variances))


def require_clearly_regular(data: Data, spread: Spread, offset: Real) -> None:
    """A fit that may be singular is handed on, to be examined in Decimal."""
    if data.precision.guarded and not data.known.regular and is_doubtful(spread.inflation, offset):
        raise TooCoarse("the columns may be dependent")


def weight_errors(spread: Spread, W: Matrix, right_side: Real, blur: Real) -> Vector:
    """Of weights that solve Σw = b, where b is `right_side` deviations long."""
    longest = max(norm(times(w, spread.deviations)) for w in W)
    return scaled(3 * epsilon(longest) * (blur * longest + right_side), spread.pulls)


def discriminant_errors(
    data: Data, spread: Spread, theta: Any, offset: Real, rounded_means: Matrix
) -> Vector:
    """Of LDA's w₀ₖ and each weight. `rounded_means` are the μₖ at the time of their rounding."""
    s = spread.deviations
    if spread.inflation > 1:
        length = max(norm(over(mu, s)) for mu in rounded_means)
        errors = weight_errors(spread, theta.weights, length, data.blur(offset))
    else:  # each feature stands alone
        sizes = [max(map(abs, column)) for column in transpose(rounded_means)]
        errors = scaled(3 * epsilon(offset) * data.blur(offset), over(over(sizes, s), s))
    return [max(norm(times(errors, mu)) for mu in theta.means), *errors]


class Level(NamedTuple):
    """An error of rate × M + root × √M + constant, where M is (x − μ)ᵀ Σ⁻¹ (x − μ)."""

    rate: Real
    root: Real
    constant: Real

    def at(self, M: Real) -> Real:
        return self.rate * M + self.root * sqrt(abs(M)) + self.constant


def fit_level(data: Data, spreads: Sequence[Spread], means: Matrix, offset: Real) -> Level:
    """What the estimates themselves are off by. Finer arithmetic in the fit removes it."""
    inflation, D = max(spread.inflation for spread in spreads), len(means[0])
    rounding, blurred = epsilon(offset), inflation * data.blur(offset) - 1
    return Level(
        2 * rounding * blurred,
        4 * rounding * offset * sqrt(inflation),
        2 * rounding * blurred * sqrt(like(offset, D)),
    )


class Quadric(Rule):
    """The log joints of `qda` or `gaussian_nb`, whose Gaussians have these spreads."""

    twin: "Quadric | None" = None  # a rule that differs only in its ln |2πΣₖ|

    def __init__(
        self,
        theta: Any,
        spreads: Sequence[Spread],
        fitted: Level,
        offset: Real,
        origin: Vector | None = None,
    ) -> None:
        """`offset` is how many deviations a mean lies from the origin, at most."""
        self.theta, self.spreads, self.fitted = theta, spreads, fitted
        self.offset, self.origin = offset, origin
        gaussians = theta.gaussians
        heights = [2 * log(p) - G.log_normalizer for p, G in zip(theta.priors, gaussians)]
        self.highest = max(heights)
        self.drops = [self.highest - height for height in heights]
        rounding, inflation = epsilon(heights[0]), max(s.inflation for s in spreads)
        self.by_scores = halved = isinstance(getattr(gaussians[0], "inverse", None), Squared)
        rate = max(sqrt(s.inflation * s.stretch) for s in spreads) if halved else inflation
        self.level = Level(
            fitted.rate + rounding * (4 + rate),
            fitted.root + 2 * rounding * offset * sqrt(inflation),
            fitted.constant + 4 * rounding * (max(map(abs, heights)) + 2 * len(gaussians[0].mean)),
        )
        self.slope = 2 * self.level.rate + self.level.root
        self.steepest, self.widest = max(s.steepest for s in spreads), max(self.drops)
        self.center = tuple(gaussians[0].mean)
        self.apart = max(norm(minus(G.mean, self.center)) for G in gaussians)

    def error(self, x: Any, k: int | None) -> Real:
        z, classes = self.moved(x), range(len(self.drops)) if k is None else [k]
        return self.level.at(max(self._distance(z, j) + self.drops[j] for j in classes))

    def error_of(self, x: Any, k: int | None, a: Vector) -> Real:
        return self.level.at(self.highest - 2 * (min(a) if k is None else a[k]))

    def _distance(self, x: Vector, k: int) -> Real:
        G = self.theta.gaussians[k]
        d = minus(x, G.mean)
        return (
            quadratic_form(G.inverse, d) if hasattr(G, "inverse") else dot(d, over(d, G.variances))
        )

    def worst_error(self, X: Sequence[Any]) -> float:
        center = self.center if self.origin is None else minus(self.origin, scaled(-1, self.center))
        r = reach(X, center) + self.apart
        return self.level.at(self.steepest * r * r + self.widest)

    def box_error(self, low: Vector, high: Vector, every: bool) -> float:
        low, high, levels = self.moved(low), self.moved(high), []
        for G, spread, drop in zip(self.theta.gaussians, self.spreads, self.drops):
            z = over(farthest(low, high, G.mean), spread.deviations)
            levels.append(spread.inflation * dot(z, z) + drop)
        return self.level.at(max(levels) if every else min(levels))

    def with_normalizers(self, logs: Vector) -> "Quadric":
        gaussians = [G._replace(log_normalizer=c) for G, c in zip(self.theta.gaussians, logs)]
        theta = self.theta._replace(gaussians=gaussians)
        rule = Quadric(theta, self.spreads, self.fitted, self.offset, self.origin)
        rule.twin = self
        return rule

    def in_floats(self) -> "Quadric":
        if not self.twin:
            return self._in_floats
        logs = in_floats([G.log_normalizer for G in self.theta.gaussians])
        return self.twin.in_floats().with_normalizers(logs)

    @cached_property
    def _in_floats(self) -> "Quadric":
        """A mean is kept as an origin and a remainder."""
        gaussians, origin = self.theta.gaussians, None
        if self.offset > SHIFTED:
            narrowest = zip(*(zip(s.deviations, G.mean) for s, G in zip(self.spreads, gaussians)))
            origin = origin_near([min(feature)[1] for feature in narrowest])
            gaussians = [G._replace(mean=minus(G.mean, origin)) for G in gaussians]
        if hasattr(gaussians[0], "covariance"):  # which a query does not need
            gaussians = [with_root(G)._replace(covariance=()) for G in gaussians]
        theta = in_floats(self.theta._replace(gaussians=gaussians))
        spreads = [in_floats(spread._replace(pulls=())) for spread in self.spreads]
        offset = max(spread.offset(G.mean) for spread, G in zip(spreads, theta.gaussians))
        return Quadric(theta, spreads, Level(*map(float, self.fitted)), offset, in_floats(origin))


def with_root(gaussian: Any) -> Any:
    """A Gaussian whose Σ⁻¹ is kept as L⁻¹, so that rounding it costs half as many digits."""
    C = inverse_columns(cholesky(gaussian.covariance))
    rows = ([C[j][i - j] for j in range(i + 1)] for i in range(len(C)))
    return gaussian._replace(inverse=Squared(rows))


def quadric_rules(
    data: Data, theta: Any, spreads: Sequence[Spread], in_units: Callable[[Any], Real]
) -> tuple[Rule, Rule]:
    """The rule for the posterior, and that for the log joints themselves.

    Much of ln |2πΣₖ| may only reflect the units, and cancel. So for the posterior it gives way to
    `in_units`, which is ln |Σₖ| with each feature in units of the first class's deviation.
    """
    gaussians = theta.gaussians
    offsets = [spread.offset(G.mean) for spread, G in zip(spreads, gaussians)]
    for spread, offset in zip(spreads, offsets):
        require_clearly_regular(data, spread, offset)
    fitted = fit_level(data, spreads, [G.mean for G in gaussians], max(offsets))
    data.precision.require(fitted.at(data.real(2 * data.D + 10)))
    plain, shared = Quadric(theta, spreads, fitted, max(offsets)), gaussians[0].log_normalizer
    if abs(shared) < SHARED or not data.precision.guarded:
        return plain, plain
    exact = data.precision.working
    relative = [G.log_normalizer - shared if exact else in_units(G) for G in gaussians]
    return plain.with_normalizers(relative), plain


def linear_rules(
    data: Data, theta: Any, spread: Spread, with_means: Callable[[Matrix], Any]
) -> tuple[Rule, Rule]:
    """The rule for LDA's posterior, and that for its scores themselves.

    wₖᵀx and w₀ₖ grow with the square of the data's offset, and then cancel in the softmax. So
    the posterior has the same formulas on means that are measured from their centre.
    """
    offset = max(map(spread.offset, theta.means))
    require_clearly_regular(data, spread, offset)
    center = origin_near(mean(theta.means))
    centered = with_means([minus(mu, center) for mu in theta.means])
    errors = discriminant_errors(data, spread, centered, offset, theta.means)
    data.precision.require(2 * errors[0] + dot(errors[1:], spread.deviations))
    W, w_0 = centered.weights, centered.intercepts
    rule = linear_rule(lambda b: _for_queries(theta, W, b), W, w_0, center, errors)
    W, w_0 = theta.weights, theta.intercepts
    errors = discriminant_errors(data, spread, theta, offset, theta.means)
    return rule, Linear(_for_queries(theta, W, w_0), None, zeros(center), sizes_of(W, w_0), errors)


def _for_queries(theta: Any, W: Matrix, w_0: Vector) -> Any:
    """Parameters end with the weights and intercepts. The rest would only be slow to round."""
    return theta._make([*[()] * (len(theta) - 2), W, w_0])
