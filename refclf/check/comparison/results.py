"""Compares one response with the expected values, allowing for the limits of floats."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...errors import InputError
from ...lists import flat
from ...numeric import argmax, log, log_softmax
from ..cases.case import Case, Rows
from ..execution.messages import FailureKind, Response
from ..execution.protocol import read_outputs
from .oracle import Expected, measure_error

TAIL_LOG_PROBABILITY = -12.0  # a query with a lower one for some class is in a tail
MIN_ALTERNATIVE_GAIN = 30  # if both fail, the alternative is shown where it is this much closer

BoundaryPoint = tuple[list[float], int, int]  # on the candidate's boundary, and the two classes


class FloatLimits(NamedTuple):
    rounding: float  # 1 − p cannot distinguish this from 0
    underflow: float  # the log of the smallest normal number


DOUBLE_LIMITS, SINGLE_LIMITS = FloatLimits(2.0**-51, -708.0), FloatLimits(2.0**-22, -87.0)


class CaseResult(NamedTuple):
    case: Case
    expected: Expected
    response: Response
    outputs: dict[str, Any]  # validated; empty if there is a problem
    problem: str = ""  # why there is nothing to compare
    error: float = 0.0
    output: str = ""  # the key of the output to show as the error's example
    query: int = 0  # the index of that example
    central_error: float = 0.0  # the largest error outside the tails
    boundary_points: Sequence[BoundaryPoint] = ()  # found by `probe_boundaries`

    @property
    def is_comparable(self) -> bool:
        """The case has expected values. One that has none cannot fail."""
        return self.expected.refusal is None

    @property
    def failed(self) -> bool:
        return self.is_comparable and bool(self.problem or self.error > self.expected.tolerance)

    @property
    def differs(self) -> bool:
        """It has outputs, and their error exceeds the tolerance."""
        return self.failed and not self.problem

    @property
    def original_case(self) -> Case:
        """The case without the queries that were added on the candidate's boundary."""
        return self.case._replace(X_test=self.case.X_test[: -2 * len(self.boundary_points) or None])

    @property
    def labels_only(self) -> bool:
        """It has outputs, but only their labels can be compared."""
        keys = ("discriminants", "proba", "log_proba")[: 3 if self.expected.log_proba else 1]
        has_scores = any(key in self.outputs for key in keys) and not self.expected.votes
        return bool(self.outputs) and not has_scores

    @property
    def matrices(self) -> dict[str, Rows]:
        """The outputs that have K numbers for each query: all but the labels."""
        return {key: rows for key, rows in self.outputs.items() if key != "labels"}

    @property
    def has_nan(self) -> bool:
        return any(math.isnan(value) for rows in self.matrices.values() for value in flat(rows))

    def labels(self) -> list[int]:
        """Return the candidate's labels, or those that its scores imply."""
        labels: list[int] | None = self.outputs.get("labels")
        return labels or [_select_label(row) for row in next(iter(self.outputs.values()))]

    def find_other_tie_breaks(self) -> list[tuple[int, list[int]]]:
        """Return (the candidate's label, the tied classes) for each tie that it broke otherwise."""
        expected = self.expected
        if not (expected.votes and self.outputs):
            return []
        rows = zip(self.labels(), expected.labels or [], expected.discriminants or [])
        return [
            (k, [j for j, a_j in enumerate(a) if a_j == a[k]])
            for k, best, a in rows
            if k != best and a[k] == a[best]
        ]

    def scores(self) -> list[list[float]] | None:
        """Return the candidate's discriminants, up to a constant in each row, or None."""
        if "discriminants" in self.outputs:
            return list(self.outputs["discriminants"])
        if self.expected.labels is not None and not self.expected.log_proba:
            return None  # the model has no probabilities
        if "log_proba" in self.outputs:
            return list(self.outputs["log_proba"])
        return [list(map(_log_probability, row)) for row in self.outputs.get("proba", [])] or None


def parse_response(case: Case, response: Response) -> CaseResult:
    """Return a result with the validated outputs or the problem, and no expected values."""
    result = CaseResult(case, Expected(), response, {})
    if response.failure:
        prefix = "refused" if response.failure.kind == FailureKind.REFUSED else "failed"
        return result._replace(problem=f"{prefix}: {response.failure.message}")
    try:
        return result._replace(outputs=read_outputs(response.outputs, len(case.X_test), case.K))
    except InputError as error:
        return result._replace(problem=f"failed: {error}")


def compare_response(case: Case, expected: Expected, response: Response) -> CaseResult:
    result = parse_response(case, response)._replace(expected=expected)
    if expected.refusal or result.problem:
        return result
    errors = [
        (_measure_output_error(key, actual, expected, n), key, n)
        for key, rows in result.outputs.items()
        for n, actual in enumerate(rows)
    ]
    max_error = max(error for error, _, _ in errors)
    if max_error > expected.tolerance and expected.alternative:
        alternative = expected.alternative()._replace(
            tolerance=expected.tolerance, alternative=None, is_alternative=True
        )
        other = compare_response(case, alternative, response)
        if not other.failed or other.error < max_error / MIN_ALTERNATIVE_GAIN:
            return other
    log_proba = expected.log_proba
    central = [e for e, _, n in errors if not log_proba or min(log_proba[n]) > TAIL_LOG_PROBABILITY]
    # A number says more than a label does, so it is the example where both are wrong.
    failing_numbers = [e for e in errors if e[0] > expected.tolerance and e[1] != "labels"]
    _, key, n = max(failing_numbers or errors, key=lambda entry: entry[0])
    return result._replace(
        error=max_error, output=key, query=n, central_error=max(central, default=0.0)
    )


def _measure_output_error(key: str, actual: Any, expected: Expected, query: int) -> float:
    """Return the error of `actual`, the output `key` for one query: a label, or K numbers."""
    regret: list[float] = (expected.regret or [])[query]
    if key == "labels":
        return regret[int(actual)]
    if any(map(math.isnan, actual)):
        return math.inf
    if key == "discriminants" and expected.discriminants:
        error = _measure_score_error(actual, expected.discriminants[query], expected.absolute)
        return min(error, expected.vote_margins[query]) if expected.vote_margins else error
    if key == "discriminants" or not expected.log_proba:
        return regret[_select_label(actual)]
    logs = map(_log_probability, actual) if key == "proba" else actual
    limits = SINGLE_LIMITS if expected.single else DOUBLE_LIMITS
    return max(_measure_log_error(*pair, limits) for pair in zip(logs, expected.log_proba[query]))


def _measure_log_error(actual: float, expected: float, limits: FloatLimits) -> float:
    """Return the error of a log-probability, whose p may have underflowed or been 1 − q."""
    error, (rounding, underflow) = measure_error(actual, expected), limits
    # 1 − q is either 0, or at least rounding / 8.
    if not (actual <= underflow or math.log(rounding / 8) <= actual <= 1):
        return error
    excess = abs(math.exp(actual) - math.exp(expected)) - rounding
    return min(error, max(excess / max(math.exp(min(actual, expected)), 1e-300), rounding))


def _measure_score_error(actual: list[float], expected: list[float], absolute: bool) -> float:
    """Return the error of a row of scores; unless `absolute`, up to a constant and its rounding."""
    if absolute:
        return max(map(measure_error, actual, expected))
    if not math.isfinite(max(actual)):
        return math.inf
    rounding = 8 * math.ulp(max(abs(a) for a in (*actual, *expected) if math.isfinite(a)))
    return max(
        min(measure_error(a, e), max(0.0, abs(a - e) - rounding)) if a != e else 0.0
        for a, e in zip(log_softmax(actual), log_softmax(expected))
    )


def _log_probability(p: float) -> float:
    """Return ln p. A negative `p` counts as 0 if rounding explains it, and otherwise gives NaN."""
    return log(max(p, 0.0)) if p >= -DOUBLE_LIMITS.rounding else math.nan


def _select_label(scores: list[float]) -> int:
    is_valid = math.isfinite(max(scores)) and not any(map(math.isnan, scores))
    return argmax(scores) if is_valid else 0
