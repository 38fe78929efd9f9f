"""The options by which libraries depart from the maximum-likelihood covariance."""

from collections.abc import Sequence
from typing import Any

from .. import options
from ..formula import NEITHER, formula
from ..guard import singular
from ..guard.training import Data
from ..lists import by_class, diagonal, matrix_sum, plus_identity, scaled_rows
from ..models import gaussian_nb, generative
from ..numeric import Matrix, Real, Vector, total


@formula("variance-smoothing", NEITHER, "")
def variance_smoothing(X: Matrix, share: Real) -> Real:
    """ε = share × the largest variance of a feature over all rows, to add to each σ².

    The lecture's estimate has share = 0, and does not exist when a variance is 0.

    >>> variance_smoothing([[0.0, 0.0], [2.0, 20.0]], 0.01)
    1.0
    """
    return share * max(gaussian_nb.variances(X, generative.mean(X)))


class OwnCovariance(options.Configurable):
    """Each class has a covariance to itself."""

    divisor = options.choice("mle", "unbiased")
    var_smoothing = options.amount(0)
    epsilon = options.amount(0)

    def pools(self, data: Data) -> Sequence[singular.Pool]:
        return [[k] for k in range(data.K)]

    def is_lectures_estimate(self) -> bool:
        """Whether the model's own `fit`, with its ε, does all that the options ask."""
        return bool(self.divisor == "mle")

    def added(self, data: Data, rank: int, shrunk: bool = False) -> Real:
        """What is added to each variance. With none, a covariance of this rank needs its rows."""
        share = data.real(self.var_smoothing)
        epsilon = variance_smoothing(data.summed, share) if share else share
        epsilon += data.real(self.epsilon)
        regular = bool(epsilon or self.epsilon or shrunk)
        for pool in self.pools(data):
            N = data.N if len(pool) > 1 else data.class_sizes[pool[0]]
            if not regular or (self.divisor == "unbiased" and N == len(pool)):
                singular.require_rows(data, pool, N, rank)
        data.known.regular |= regular
        return epsilon

    def shares(self, data: Data) -> Vector:
        """The factor on each class's maximum-likelihood covariance."""
        if self.divisor == "mle":
            return [data.real(1)] * data.K
        for k, N_k in enumerate(data.class_sizes):
            singular.require_rows(data, [k], N_k, 1)
        return [data.real(N_k) / (N_k - 1) for N_k in data.class_sizes]


class PooledCovariance(OwnCovariance):
    """The classes share one, which is a weighted sum of their own."""

    divisor = options.choice("mle", "unbiased", "n-1")
    pooling = options.choice("weighted", "equal", "prior")

    def pools(self, data: Data) -> Sequence[singular.Pool]:
        return [range(data.K)]

    def is_lectures_estimate(self) -> bool:
        return bool(self.divisor == "mle" and self.pooling != "equal")

    def shares(self, data: Data) -> Vector:
        if self.pooling == "weighted":
            N = data.N - {"mle": 0, "unbiased": data.K, "n-1": 1}[self.divisor]
            return [data.real(N_k) / N for N_k in data.class_sizes]
        if self.pooling == "equal":
            return [own / data.K for own in super().shares(data)]
        return [own * N_k / data.N for own, N_k in zip(super().shares(data), data.class_sizes)]

    def pooled(self, data: Data, matrices: Sequence[Matrix]) -> Matrix:
        return matrix_sum(map(scaled_rows, self.shares(data), matrices))


def class_estimates(data: Data, spread: Any) -> tuple[Vector, Matrix, list[Any]]:
    """The priors, the means, and the formula `spread` of each class: the start of a model's fit."""
    classes = by_class(data.summed, data.y)
    mu = list(map(generative.mean, classes))
    p = generative.class_priors(list(map(data.real, data.class_sizes)))
    return p, mu, list(map(spread, classes, mu))


def shrunk(data: Data, Sigma: Matrix, share: Any, towards: Real) -> Matrix:
    """(1 − share) Σ + share × towards × I."""
    top, bottom = share.as_integer_ratio()  # so that 1 − share does not cancel
    rest = data.real(bottom - top) / bottom if share > 0.5 else 1 - data.real(share)
    return plus_identity(scaled_rows(rest, Sigma), data.real(share) * towards)


def mean_variance(Sigma: Matrix) -> Real:
    return total(diagonal(Sigma)) / len(Sigma)


def varies(data: Data) -> bool:
    """Whether any class has two rows that differ."""
    return len(set(zip(map(tuple, data.rows), data.y))) > data.K
