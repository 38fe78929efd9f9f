"""Recognises a program that standardises its features, so that it is judged on those features."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator
from math import dist, isfinite, sqrt

from ...lists import flat, transpose
from ...models.generative import mean
from ...numeric import Matrix
from ..cases.case import Case, Rows
from .dataflow import Entry

TOLERANCE = 1e-4  # relative; it accepts an ε that is added to a standard deviation


def find_standardized_case(case: Case, entries: list[Entry]) -> tuple[Case, int | None]:
    """Return `case` with the standardised rows that the program computed, or else unchanged.

    The second result is the site that standardises the queries by their own statistics, if any.
    """
    by_site: dict[int, set[float]] = defaultdict(set)
    for _, site, numbers in entries:
        by_site[site].update(filter(isfinite, numbers))
    recorded = {site: sorted(numbers) for site, numbers in by_site.items()}
    for standardize, standardize_by_queries in zip(*map(_list_scalers, (case.X, case.X_test))):
        _, X = _find_rows(recorded, standardize(case.X))
        _, queries = _find_rows(recorded, standardize(case.X_test))
        if X and queries:
            return case._replace(X=X, X_test=queries), None
        faulty_site, queries = _find_rows(recorded, standardize_by_queries(case.X_test))
        if X and queries:
            return case._replace(X=X, X_test=queries), faulty_site
    return case, None


def _list_scalers(X: Matrix) -> Iterator[Callable[[Matrix], Matrix]]:
    """Yield functions that subtract the mean of X, and divide by one measure of its spread."""
    mu, columns = mean(X), transpose(X)
    lengths = [dist(column, [mu_d] * len(X)) for column, mu_d in zip(columns, mu)]
    deviations = [[length / sqrt(len(X) - ddof) for length in lengths] for ddof in (0, 1)]
    for spreads in (*deviations, [max(column) - min(column) for column in columns]):
        yield lambda rows, spreads=spreads: [  # type: ignore[misc]
            [(x_d - mu_d) / spread for x_d, mu_d, spread in zip(x, mu, spreads)] for x in rows
        ]


def _find_rows(recorded: dict[int, list[float]], expected: Matrix) -> tuple[int | None, Rows]:
    """Return the first site that has all `expected` numbers, and the rows as it recorded them."""
    targets = flat(expected)
    for site, numbers in recorded.items():
        if len(numbers) >= len(targets) and all(_find_number(numbers, x) for x in targets):
            return site, [[_find_number(numbers, x) for x in row] for row in expected]
    return None, []


def _find_number(numbers: list[float], x: float) -> float:
    """Return the member of the sorted `numbers` that equals x within TOLERANCE, or else 0."""
    index = bisect(numbers, x)
    nearest = min(numbers[max(index - 1, 0) : index + 1], key=lambda other: abs(other - x))
    return nearest if abs(nearest - x) <= TOLERANCE * abs(x) else 0.0
