"""Selects a case's queries, and adds those that lie on either side of the true boundary."""

from collections.abc import Sequence
from functools import cache
from itertools import cycle, pairwise
from random import Random

from ...estimators.multiclass import Election, OneVsOne
from ...guard.questions import first_best
from ..reference import Fitted, Reference
from .case import Case, Rows
from .designs import Design

LineSegment = tuple[list[float], list[float]]

TIE_TOLERANCE = 1e-9  # format 1's queries depend on scores this close counting as equal
SCORE_ERROR = 2e-12  # a bound on the rounding error of a difference of scores, in floats
BOUNDARY_OFFSETS = (-1e-2, 1e-2, -1e-5, 1e-5, -1e-8, 1e-8)  # as fractions of a line segment
BISECTION_STEPS = 32
QUERY_FACTORS = {"tails": (2, 3, 4), "far": (6, 15, 40, 300, 5000, 10**6)}


class PortableFit(Fitted):
    """A fitted reference whose labels are the same on every platform."""

    def __init__(self, reference: Reference, case: Case) -> None:
        super().__init__(reference.fit(case).model)
        self.reference = reference
        self.get_decimal_fit = cache(lambda: reference.fit(case, 16))

    def labels(self, X: Rows) -> list[int]:
        if not (self.reference.native and self.reference.family.degree):
            return super().labels(X)
        scores = self.log_odds(X)
        labels = self._select_labels(scores, TIE_TOLERANCE - SCORE_ERROR)
        if labels == self._select_labels(scores, TIE_TOLERANCE + SCORE_ERROR):
            return labels
        return self._select_labels(self.get_decimal_fit().log_odds(X), TIE_TOLERANCE)

    def _select_labels(self, scores: Rows, tolerance: float) -> list[int]:
        if isinstance(self.model, OneVsOne):
            election = Election(self.model.contrasts, len(self.model.classes_), winner=True)
            return [election.outcome(a, tolerance) for a in scores]
        return [first_best(a, tolerance) for a in scores]


def select_queries(design: Design, case: Case, fitted: PortableFit, random: Random) -> Rows:
    """Return the design's queries from `case.X_test`; none if ordinary ones all have one label."""
    queries = case.X_test
    if factors := QUERY_FACTORS.get(design.transform):
        queries = [[round(x_d * f, 3) for x_d in x] for x, f in zip(queries, cycle(factors))]
    if design.transform == "far" and fitted.reference.continuous:
        # Near a boundary, a far query would magnify an acceptable error.
        queries = [x for x in queries if fitted.measure_margin(x) * 20 > max(map(abs, x))]
    if design.hard:
        return queries[: design.query_count]
    queries = fitted.select_ordinary(queries)[: design.query_count]
    crossings = find_crossings(queries, fitted.labels(queries))
    if not crossings:
        return []
    if fitted.reference.family.counts:  # integers cannot be bisected: take the closest of many
        documents = [[int(20 * random.random()) for _ in range(case.D)] for _ in range(200)]
        return queries + sorted(fitted.select_ordinary(documents), key=fitted.measure_margin)[:16]
    for a, b in crossings[:2]:
        t = _bisect_boundary(a, b, fitted)
        queries += [interpolate(a, b, t + offset) for offset in BOUNDARY_OFFSETS]
    return queries


def find_crossings(queries: Rows, labels: list[int]) -> list[LineSegment]:
    """Return the pairs of consecutive queries whose labels differ."""
    return [(a, b) for (a, j), (b, k) in pairwise(zip(queries, labels)) if j != k]


def _bisect_boundary(a: list[float], b: list[float], fitted: Fitted) -> float:
    """Return the fraction of the way from `a` to `b` at which the true label changes."""
    low, high, label = 0.0, 1.0, fitted.labels([a])
    for _ in range(BISECTION_STEPS):
        t = (low + high) / 2
        low, high = (t, high) if fitted.labels([interpolate(a, b, t)]) == label else (low, t)
    return low


def interpolate(a: Sequence[float], b: Sequence[float], t: float) -> list[float]:
    """Return a + t (b − a)."""
    return [a_d + t * (b_d - a_d) for a_d, b_d in zip(a, b)]
