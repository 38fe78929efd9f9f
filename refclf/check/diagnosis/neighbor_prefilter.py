"""Rejects most options of knn in floats, so that the exact reference is fitted for few of them."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from statistics import pstdev

from ...guard.search import manhattan
from ..comparison.results import CaseResult
from ..reference import Reference

QUERY_COUNT = 12  # the first queries of a case, which are not placed near a boundary
MAX_MISMATCHES = 3  # rounding and ties in distance may cause a few


def build_neighbor_prefilter(results: Sequence[CaseResult]) -> Callable[[Reference], bool]:
    """Return a test of whether a knn reference could give the labels in `results`."""

    @cache
    def sort_neighbors(index: int, metric: str, standardize: bool) -> list[list[tuple[float, int]]]:
        """Return, for each query of `results[index]`, each row's distance and label, in order."""
        case, measure = results[index].case, manhattan if metric == "manhattan" else math.dist
        scales = [(pstdev(column) or 1) if standardize else 1 for column in zip(*case.X)]
        case = case.map_rows(lambda x: [value / scale for value, scale in zip(x, scales)])
        queries = case.X_test[:QUERY_COUNT]
        return [sorted(zip([measure(row, x) for row in case.X], case.y)) for x in queries]

    def find_mismatches(reference: Reference) -> Iterator[int]:
        model = reference.core
        for index, result in enumerate(results):
            rankings = sort_neighbors(index, model.metric, model.standardize)
            for neighbors, actual in zip(rankings, result.labels()):
                votes = [0.0] * result.case.K
                for distance, label in neighbors[: model.k]:
                    votes[label] += 1 / (distance or 1e-300) if model.weights == "distance" else 1
                if votes[actual] < max(votes) and len(neighbors) >= model.k:
                    yield index

    return lambda reference: (
        not list(islice(find_mismatches(reference), MAX_MISMATCHES, MAX_MISMATCHES + 1))
    )
