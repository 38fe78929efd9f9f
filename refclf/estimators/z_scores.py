"""Z-scores as fractions, for `knn`, whose labels must not depend on rounding."""

from collections.abc import Sequence
from fractions import Fraction
from math import isqrt
from statistics import mean, pvariance

from ..numeric import Matrix, Vector

ROOT_BITS = 1024  # the relative precision of an irrational 1 / σ: about 300 digits


class ZScores:
    """z = (x − mean) / σ. The divisor is N, and a constant column is only centred."""

    def __init__(self, X: Matrix) -> None:
        columns = [list(map(Fraction, column)) for column in zip(*X)]
        self.means = list(map(mean, columns))
        variances = [pvariance(column) or Fraction(1) for column in columns]
        self.scales = _invert_square_roots(variances)
        # Each is 1 if its scale is exact. They make a squared distance exact in any case.
        self.corrections = [1 / (s * s * v) for s, v in zip(self.scales, variances)]

    def transform(self, x: Vector) -> list[Fraction]:
        return [(Fraction(x_d) - m) * s for x_d, m, s in zip(x, self.means, self.scales)]

    def compute_squared_distance(self, u: Sequence[Fraction], v: Sequence[Fraction]) -> Fraction:
        """Return the exact squared Euclidean distance between two results of `transform`."""
        terms = ((u_d - v_d) ** 2 * c for u_d, v_d, c in zip(u, v, self.corrections))
        return sum(terms, Fraction(0))


def _invert_square_roots(variances: Sequence[Fraction]) -> list[Fraction]:
    """Return 1 / √v for each variance. Any two whose ratio is rational have exactly that ratio.

    Other square roots are linearly independent, so equal Manhattan distances remain equal.
    """
    bases = {Fraction(1): Fraction(1)}  # variance: scale, of which no two have a rational ratio
    scales = []
    for variance in variances:
        for base, base_scale in bases.items():
            ratio = _approximate_square_root(base / variance)
            if ratio * ratio == base / variance:
                scales.append(base_scale * ratio)
                break
        else:
            bases[variance] = _approximate_square_root(1 / variance)
            scales.append(bases[variance])
    return scales


def _approximate_square_root(value: Fraction) -> Fraction:
    """Return √value: exactly if it is rational, and otherwise to `ROOT_BITS` bits."""
    numerator, denominator = value.as_integer_ratio()
    return Fraction(isqrt(numerator * denominator << 2 * ROOT_BITS), denominator << ROOT_BITS)
