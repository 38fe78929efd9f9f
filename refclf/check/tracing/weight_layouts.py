"""Finds the weights of a descent in a recording, whatever their names and layout.

An update is an operator that always reads the numbers that it produced one step earlier.
A running sum does so too, but only until it is reset to 0.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, permutations, product
from typing import NamedTuple

from ...lists import flat, scaled
from ...numeric import Matrix, Vector
from .dataflow import DataFlow, Value

type WeightIndex = tuple[int, int]  # a class and a feature; the bias is feature 0


class Series(NamedTuple):
    """The results of one operator that carries the same count of numbers from step to step."""

    updates: list[Value]
    initial: Vector
    final: Vector


class Write(NamedTuple):
    update: Value
    step_index: int
    weights: dict[WeightIndex, float]


class Layout(NamedTuple):
    """A hypothesis about which weight each number of some series is."""

    series: tuple[Series, ...]
    indices: list[list[WeightIndex]]  # for each number of each series
    shape: tuple[int, int]
    sign: int = 1  # some programs store −w, and compute 1 / (1 + eᵃ)

    @property
    def has_bias(self) -> bool:
        return any(d == 0 for _, d in chain(*self.indices))

    def build_matrix(self, numbers: Matrix) -> Matrix:
        """Return the weight matrix, given the numbers of each series."""
        W = [[0.0] * self.shape[1] for _ in range(self.shape[0])]
        for (k, d), w in zip(chain(*self.indices), flat(numbers)):
            W[k][d] = self.sign * w
        return W

    def list_writes(self) -> list[Write]:
        """Return what each update wrote, in order of evaluation."""
        writes = []
        for series, indices in zip(self.series, self.indices):
            written_count = 0
            for update in series.updates:
                step_index, offset = divmod(written_count, len(indices))
                weights = dict(zip(indices[offset:], scaled(self.sign, update.numbers)))
                writes.append(Write(update, step_index, weights))
                written_count += len(update.numbers)
        return sorted(writes, key=lambda write: write.update.time)


def find_series(flow: DataFlow) -> list[Series]:
    """Return all that the program carries from step to step: weights, and perhaps a momentum."""
    by_node: dict[ast.AST, list[Value]] = defaultdict(list)
    pause_time = next((value.time for value in flow.values if value.is_late), len(flow.values))
    for value in flow.values:
        by_node[value.node].append(value)
    found: list[Series] = []
    for node, results in by_node.items():
        updates = [value for value in results if value.time < pause_time]
        is_operator = isinstance(node, ast.BinOp | ast.AugAssign)
        if not (is_operator and any(value.uses_data for value in updates)):
            continue
        after = flat([value.numbers for value in updates])
        sizes = range(1, min(len(after) // 2, len(flow.row_indices)) + 1)
        for operand in list(ast.walk(node))[1:]:
            before = flat([value.numbers for value in by_node.get(operand, ())[: len(updates)]])
            shifts = (n for n in sizes if before[n : n + 1] == after[:1])  # a cheap first test
            size = next((n for n in shifts if before[n:] == after[:-n]), 0)
            if size and len(set(after)) > size and any(map(flow.is_distinctive, after)):
                final = flat([value.numbers for value in results])[-size:]
                found.append(Series(updates, before[:size], final))
                break
    return found


def list_layouts(flow: DataFlow) -> Iterator[Layout]:
    """Yield each way in which one or two series may be the weights that the predictions read."""
    all_series, slopes = find_series(flow), list(range(1, len(flow.case.X[0]) + 1))
    required = [
        series
        for series in all_series
        if any(flow.is_distinctive(x) and x in flow.prediction_inputs for x in series.final)
    ]
    vector_counts = (1, 2) if flow.case.K == 2 else (flow.case.K,)
    arrangements = ([slopes, [0]], [[0, *slopes]], [[*slopes, 0]], [slopes])
    for K, features in product(vector_counts, arrangements):
        class_major = [list(product(range(K), group)) for group in features]
        feature_major = [[(k, d) for d in group for k in range(K)] for group in features]
        orders = (class_major, feature_major)[:K]
        for indices, chosen in product(orders, permutations(all_series, len(features))):
            sizes_match = [len(series.initial) for series in chosen] == list(map(len, indices))
            if sizes_match and all(series in chosen for series in required):
                yield Layout(chosen, indices, (K, len(slopes) + 1))
