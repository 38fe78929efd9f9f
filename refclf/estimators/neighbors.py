"""The nearest-neighbour estimator: the model, on the few rows that could be among the nearest."""

import math
from collections.abc import Sequence
from typing import Any

from .. import options
from ..errors import InputError
from ..guard.ladder import MOST_TIE_DIGITS, TIE_DIGITS
from ..guard.precision import FLOAT_ERROR, FLOATS, Precision
from ..guard.questions import first_best
from ..guard.rules import Exact
from ..guard.search import Search, manhattan
from ..guard.training import Data, Fit
from ..lists import flat
from ..models import linear, neighbors
from ..numeric import Vector, argmax, sqrt, total
from .base import Classifier
from .inputs import Reader


class AsGiven(Reader):
    """Leaves numbers as they came, since rounding them could reorder their distances."""

    def converted(self, rows: list[Any], precision: Precision) -> Sequence[Any]:
        return rows


class NearestNeighbors(Classifier):
    """The k nearest training rows vote."""

    model = neighbors
    k = options.whole(1, 1)
    weights = options.choice("uniform", "distance")
    metric = options.choice("euclidean", "manhattan")
    standardize = options.flag(False)

    def __init__(self, k: int = 1, **options: Any) -> None:
        super().__init__(k=k, **options)

    def reader(self) -> AsGiven:
        return AsGiven()

    def estimate(self, data: Data) -> Fit:
        if self.k > data.N:
            raise InputError(f"The option k is {self.k}, and there are only {data.N} rows.")
        rows, z_scores = data.rows, None
        if self.standardize:
            from .z_scores import ZScores  # it imports fractions and statistics, which load slowly

            z_scores = ZScores(rows)
            rows = list(map(z_scores.transform, rows))
        search = Search(rows, manhattan if self.metric == "manhattan" else math.dist)
        return Fit(rule=Exact(), search=search, z_scores=z_scores, y=data.y, k=self.k, K=data.K)

    def _fit_shortlist(self, fit: Fit, x: Vector) -> tuple[neighbors.Parameters, Vector]:
        """Return the model of the rows that could be nearest to `x`, and the query to give it.

        For another metric, each row becomes a point on a line, in the order of its distance.
        """
        indices, rows, query = fit.search.shortlist(_transform_query(fit, x), fit.k)
        if self.metric == "manhattan":
            rows, query = [[manhattan(row, query)] for row in rows], [0]
        elif fit.z_scores and not isinstance(query[0], float):  # floats cannot order these rows
            rows, query = [[fit.z_scores.compute_squared_distance(r, query)] for r in rows], [0]
        return neighbors.fit(rows, [fit.y[n] for n in indices], fit.k), query

    def _compute_squared_weights(self, fit: Fit, x: Vector) -> list[tuple[Any, int]]:
        """Return (least distance / its distance)² exactly, and its class, for each nearest row."""
        from fractions import Fraction

        exact: Any = Fraction
        x = _transform_query(fit, x)
        query, squares = list(map(exact, x)), []
        for n in fit.search.shortlist(x, fit.k)[0]:
            row = list(map(exact, fit.search.rows[n]))
            if self.metric == "manhattan":
                squares.append((manhattan(row, query) ** 2, n))
            elif fit.z_scores:
                squares.append((fit.z_scores.compute_squared_distance(row, query), n))
            else:
                squares.append((neighbors.squared_distance(row, query), n))
        nearest = sorted(squares)[: fit.k]
        return [(nearest[0][0] / d if d else 1, fit.y[n]) for d, n in nearest]

    def scores(self, fit: Fit, x: Vector) -> Vector:
        if self.weights == "distance":
            return _compute_shares(self._compute_squared_weights(fit, x), fit.K, fit.precision)
        votes = neighbors.votes(neighbors.nearest(*self._fit_shortlist(fit, x)), fit.K)
        return list(map(fit.precision.real, votes))

    def contrasts(self, fit: Fit, x: Vector) -> Vector:
        """1 for the winner."""
        if self.weights == "distance":
            winner = _find_weighted_winner(self._compute_squared_weights(fit, x), fit.K)
        else:
            winner = neighbors.predict(*self._fit_shortlist(fit, x))
        return list(map(fit.precision.real, linear.one_of_k(winner, fit.K)))


def _transform_query(fit: Fit, x: Vector) -> Vector:
    return fit.z_scores.transform(x) if fit.z_scores else x


def _compute_shares(squared_weights: list[tuple[Any, int]], K: int, precision: Precision) -> Vector:
    """Each class's share of votes that count 1 / distance. Rows at distance 0 take them all."""
    votes = [[precision.real(0)] for _ in range(K)]
    for square, k in squared_weights:
        votes[k].append(sqrt(precision.real(square)))
    vote_total = total(flat(votes))
    return [total(class_votes) / vote_total for class_votes in votes]


def _find_weighted_winner(squared_weights: list[tuple[Any, int]], K: int) -> int:
    """Shares tie if they agree far beyond the distances' own digits. The first class then wins."""
    shares = _compute_shares(squared_weights, K, FLOATS)
    if max(shares) - sorted(shares)[-2] > FLOAT_ERROR:
        return argmax(shares)
    bits = max(square.denominator.bit_length() for square, _ in squared_weights)
    precision = Precision.for_digits(TIE_DIGITS + min(bits, MOST_TIE_DIGITS))
    with precision.active():
        return first_best(_compute_shares(squared_weights, K, precision), precision.tolerance)
