"""Parses the outputs of a candidate's secondary interfaces, and measures their differences."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from ...lists import flat, scaled, transpose
from ...models.linear import one_of_k
from ...numeric import Matrix, Vector, dot, exps
from ..cases.case import Case
from ..reference import Fitted, Reference

MIN_PROBABILITY = 1e-4  # a smaller one may have been clipped, or lost its digits in 1 − p
MIN_LEAD = 0.01  # in scores; nearer to a boundary, two labels may differ by rounding
NOISE_FACTOR = 10  # a difference must be this many times what noise or an early stop explains


class Outputs(NamedTuple):
    """A row of K numbers for each query, or None. Labels are 1-of-K."""

    proba: Matrix | None
    scores: Matrix | None
    labels: Matrix | None


class SecondaryResponse:
    """The result of `execution.secondary.answer` for one case, beside the fitted reference."""

    def __init__(
        self, case: Case, values: Mapping[str, object], reference: Reference, tolerance: float
    ) -> None:
        self.case, self.values, self.reference, self.tolerance = case, values, reference, tolerance
        self.queries = [list(map(float, x)) for x in [*case.X_test, *case.X]]
        self.fitted, self.outputs = reference.fit(case), self.parse_outputs("fit")
        if not all(abs(sum(p) - 1) < 1e-3 for p in self.outputs.proba or []):
            self.outputs = self.outputs._replace(proba=None)  # they are not probabilities
        kinds = Outputs._fields if reference.continuous else ("labels",)
        # The most informative field of `Outputs` that the candidate gives, or "".
        self.kind = next((kind for kind in kinds if getattr(self.outputs, kind)), "")

    def get_result(self, mode: str, key: str) -> object:
        """Return what the method `key` gave in a fitting mode, or its "error"; or None."""
        results = self.values.get(mode)
        return results.get(key) if isinstance(results, Mapping) else None

    def parse_outputs(self, mode: str) -> Outputs:
        def parse(method: str, column_count: int) -> Matrix | None:
            return parse_matrix(self.get_result(mode, method), len(self.queries), column_count)

        K = self.case.K
        proba, scores = parse("predict_proba", K), parse("decision_function", K)
        if K == 2 and (column := parse("predict_proba", 1)):
            proba = [[1 - p, p] for (p,) in column]
        if K == 2 and (column := parse("decision_function", 1)):
            scores = [[0.0, a] for (a,) in column]
        labels = [[float(k == label) for k in range(K)] for (label,) in parse("predict", 1) or []]
        return Outputs(proba, scores, labels if labels and all(map(any, labels)) else None)

    def get_rows(self, mode: str, fitted: Fitted) -> Matrix:
        """Return the normalized output of `self.kind` in a fitting mode; empty if there is none."""
        return self._normalize(getattr(self.parse_outputs(mode), self.kind) or [], fitted)

    def _normalize(self, rows: Matrix, fitted: Fitted) -> Matrix:
        """Return scores relative to the best, and no labels near the boundary of `fitted`."""
        if self.kind != "labels":
            return subtract_row_maxima(rows) if self.kind == "scores" else rows
        return [
            a if fitted.measure_margin(x) > MIN_LEAD else [] for a, x in zip(rows, self.queries)
        ]

    def measure_deviation(self, rows: Matrix, fitted: Fitted) -> float:
        """Return the largest difference of normalized `rows` from the outputs of `fitted`."""
        if self.kind == "labels":
            labels = [one_of_k(k, self.case.K) for k in fitted.labels(self.queries)]
            expected = self._normalize(labels, fitted)
        elif self.kind == "proba" and self.reference.probabilistic:
            expected = list(map(exps, fitted.call_method("predict_log_proba", self.queries)))
        else:
            expected = rescale(subtract_row_maxima(fitted.log_odds(self.queries)), rows)
        return measure_difference(rows, expected)


def parse_matrix(value: object, row_count: int, column_count: int) -> Matrix | None:
    """Return `value` if it has this shape. One row or column may be flat, and one number bare."""
    rows: list[Any] = value if isinstance(value, list) else [value]
    if all(isinstance(v, float) for v in rows):
        rows = [rows] if row_count == 1 else [[v] for v in rows]
    has_shape = len(rows) == row_count and all(
        isinstance(row, list) and len(row) == column_count and {*map(type, row)} == {float}
        for row in rows
    )
    return rows if has_shape else None


def parse_orientations(value: object, row_count: int, column_count: int) -> list[Matrix]:
    """Return the matrices that `value` may mean: a square one may also be transposed."""
    rows = parse_matrix(value, row_count, column_count)
    if rows is None:
        return []
    return [rows, transpose(rows)] if row_count == column_count else [rows]


def measure_difference(A: Matrix, B: Matrix) -> float:
    """Return the largest difference: absolute up to 1, relative above, and infinite for NaN."""
    differences = [abs(a - b) / max(1, abs(b)) for a, b in zip(flat(A), flat(B)) if a != b]
    return max(differences, default=0.0) if math.isfinite(sum(differences)) else math.inf


def find_worst_row(A: Matrix, B: Matrix) -> int:
    """Return the index of the row in which `A` and `B` differ most."""
    return max(range(len(A)), key=lambda n: measure_difference([A[n]], [B[n]]))


def subtract_row_maxima(A: Matrix) -> Matrix:
    return [[a_k - max(a) for a_k in a] for a in A]


def rescale(A: Matrix, B: Matrix, floor: float = -math.inf) -> Matrix:
    """Return `A` times the positive factor that fits it best to the entries of `B` over `floor`."""
    pairs = [(a, b) for a, b in zip(flat(A), flat(B)) if b > floor and math.isfinite(a)]
    a, b = ([pair[side] for pair in pairs] for side in (0, 1))
    factor = dot(a, b) / dot(a, a) if 0 < dot(a, a) < math.inf else 0
    return [scaled(factor, row) for row in A] if factor > 0 else A


def format_vector(v: Vector) -> str:
    return "[" + ", ".join(f"{value:.7g}" for value in v) + "]"
