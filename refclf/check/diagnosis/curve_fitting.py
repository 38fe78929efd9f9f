"""Solves for the numeric values of options, from the residuals against the candidate's answers."""

import math
from collections.abc import Callable, Sequence
from decimal import Context

from ...errors import Error
from ...lists import apply, minus, scaled
from ...matrix import solve
from ...numeric import Vector, dot, norm
from ..comparison.results import CaseResult
from ..reference import Reference

MAX_SECANT_ITERATIONS = 30
MAX_GAUSS_NEWTON_ITERATIONS = 90
MAX_LOG_ODDS = 15  # beyond this, a probability near 1 has lost the digits of its log-odds
MAX_QUERIES = 8  # for each case; enough to solve for an option


def get_readable_scores(result: CaseResult) -> dict[int, Vector]:
    """Return the candidate's scores by query index, where they determine the log-odds."""
    rows = [] if result.expected.votes else result.scores() or []
    return {
        index: scores
        for index, scores in enumerate(rows)
        if all(map(math.isfinite, scores)) and max(scores) - min(scores) < MAX_LOG_ODDS
    }


def has_residuals(result: CaseResult) -> bool:
    """Return whether `result` has real-valued measurements: scores or boundary points."""
    return len(result.boundary_points) > 2 or len(get_readable_scores(result)) > 1


def compute_residuals(reference: Reference, results: Sequence[CaseResult]) -> Vector:
    """Return the signed differences from `reference`, or [inf] if it has no estimate."""
    residuals: Vector = []
    try:
        for result in results:
            compute = _compute_margins if result.boundary_points else _compute_score_residuals
            residuals = [*residuals, *compute(reference, result)]
    except Error:
        return [math.inf]
    return residuals


def _compute_margins(reference: Reference, result: CaseResult) -> Vector:
    """Return the reference's margin at each of the candidate's boundary points.

    The unit is the margin at typical queries, so an option cannot win by shrinking all scores.
    """
    points = result.boundary_points
    queries = [x for x, _, _ in points] + result.case.X_test[:MAX_QUERIES]
    rows = reference.fit(result.case).log_odds(queries)
    if reference.continuous:
        margins = [scores[j] - scores[k] for scores, (_, j, k) in zip(rows, points)]
        typical = [scores[1] - scores[0] for scores in rows]
    else:
        margins = [min(scores, key=abs) for scores in rows[: len(points)]]
        typical = [scores[0] for scores in rows]
    return scaled(1 / (norm(typical) or math.nan), margins)


def _compute_score_residuals(reference: Reference, result: CaseResult) -> Vector:
    actual = dict(list(get_readable_scores(result).items())[:MAX_QUERIES])
    method = "discriminants" if "discriminants" in result.outputs else "predict_log_proba"
    expected = reference.fit(result.case).call_method(
        method, [result.case.X_test[n] for n in actual]
    )
    differences = map(minus, actual.values(), expected or [])
    return [difference - row[0] for row in differences for difference in row[1:]]


def measure_residuals(residuals: Vector) -> float:
    """Return the norm of `residuals`, or infinity if they are empty, NaN or huge."""
    is_usable = residuals and all(abs(residual) < 1e100 for residual in residuals)
    return norm(residuals) if is_usable else math.inf


def solve_by_secant(f: Callable[[float], Vector], start: float) -> tuple[float, float]:
    """Return the least norm of the residuals f(v) for v ≥ 0, and that v."""
    (previous, previous_residuals), (value, residuals) = (0.0, f(0.0)), (start, f(start))
    best = min((measure_residuals(previous_residuals), 0.0), (measure_residuals(residuals), value))
    for _ in range(MAX_SECANT_ITERATIONS):
        change = minus(residuals, previous_residuals)
        if (
            len(previous_residuals) != len(residuals)
            or not 0 < measure_residuals(change) < math.inf
        ):
            break
        step = -dot(residuals, change) / dot(change, change) * (value - previous)
        size, previous_size = measure_residuals(residuals), measure_residuals(previous_residuals)
        is_stalled = abs(step) < value / 100 and size > 0.9 * previous_size > 0
        if is_stalled or abs(step) < value * 1e-13 or (value + step <= 0 and not best[1]):
            break
        if size < previous_size:
            previous, previous_residuals = value, residuals
        value = min(value + step, value * 1e4) if value + step > 0 else value / 1e4
        residuals = f(value)
        best = min(best, (measure_residuals(residuals), value))
    return best


def solve_by_gauss_newton(f: Callable[[Vector], Vector], start: Vector) -> tuple[Vector, float]:
    """Return the v that minimises the residuals f(v), and their norm. Entries of v are near 1."""
    v, residuals = start, f(start)
    for _ in range(MAX_GAUSS_NEWTON_ITERATIONS):
        perturbed = [[v_j + 1e-6 * (i == j) for j, v_j in enumerate(v)] for i in range(len(v))]
        jacobian = [scaled(1e6, minus(f(u), residuals)) for u in perturbed]
        try:
            step = solve([apply(jacobian, row) for row in jacobian], apply(jacobian, residuals))
        except (Error, ArithmeticError):
            break
        size = measure_residuals(residuals)
        trials = (minus(v, scaled(2.0**-halvings, step)) for halvings in range(20))
        improved = next((u for u in trials if measure_residuals(f(u)) < size), None)
        if improved is None:
            break
        v, residuals = improved, f(improved)
    return v, measure_residuals(residuals)


def list_roundings(value: float, max_digits: int = 13) -> list[float]:
    """Return `value` rounded to 1 … `max_digits` significant digits, without repeats.

    >>> list_roundings(0.36999, 4), list_roundings(1999.7, 4)
    ([0.4, 0.37], [2000])
    """
    rounded = [Context(n).create_decimal_from_float(value) for n in range(1, max_digits + 1)]
    return [int(x) if x.is_integer() else x for x in dict.fromkeys(map(float, rounded))]
