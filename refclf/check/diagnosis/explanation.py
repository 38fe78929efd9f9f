"""Runs each search for options in turn, and compares the responses again under what it finds."""

import math
from array import array
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from ..cases.building import adapt_cases
from ..comparison.boundary import probe_boundaries
from ..comparison.oracle import count_digits
from ..comparison.results import CaseResult
from ..comparison.runner import CaseRunner
from ..comparison.summary import select_ordinary
from .descent_recovery import propose_descents
from .option_search import Options, find_options
from .output_hypotheses import propose_rounding
from .verification import select_answered, sort_by_size, verify_first

LARGE_UNITS = 1e6  # a constant that guards a variance is negligible beside their square
MAX_GUARD_ERROR = 0.02  # the median error that such a constant causes in ordinary units
MIN_DIGITS = 4  # no bug in a formula leaves so many correct digits in every case
HELD_OUT_CASE_COUNT = 4


class Explanation(NamedTuple):
    options: Options  # verified
    results: list[CaseResult]  # under `options`
    approximate_options: Options = {}  # noqa: RUF012 (never mutated)

    @property
    def is_complete(self) -> bool:
        """Whether every ordinary case passes."""
        return not any(result.failed for result in select_ordinary(self.results))


def explain_failures(runner: CaseRunner, results: list[CaseResult]) -> Explanation:
    """Return the changes to `runner.reference` that explain the failures in `results`."""
    reference, unexplained = runner.reference, Explanation({}, results)
    if options := next(propose_descents(runner, results), None):
        explanation = _apply_options(runner, options, results)
        if explanation.is_complete:
            return explanation
    if not any(result.differs for result in select_ordinary(results)):
        return unexplained
    is_double = reference.check_options.precision == "double"
    if is_double and _is_single_precision(select_ordinary(results)):
        single = _apply_options(runner, {"precision": "single"}, results)
        single_runner = runner.with_reference(reference.changed(single.options))
        explanation = explain_failures(single_runner, single.results)
        if explanation.is_complete or explanation.options:
            return explanation._replace(options=single.options | explanation.options)
    verified, approximate = find_options(reference, results, runner.invocation.literal_options)
    if verified:
        return _apply_options(runner, verified, results)
    closest = select_answered(_apply_options(runner, approximate, results).results)
    if is_double and closest and not verify_first(propose_rounding(), closest):
        found = _explain_by_units(runner, results, closest)
        if found := found or _explain_by_precision(runner, results, closest, approximate):
            return found
    return unexplained._replace(approximate_options=approximate)


def _apply_options(runner: CaseRunner, options: Options, results: list[CaseResult]) -> Explanation:
    if options:
        results = runner.recompare_all(runner.reference.changed(options), results)
    return Explanation(options, results)


def _is_single_precision(results: Sequence[CaseResult]) -> bool:
    """Return whether the outputs have a float32 type, or are all exact in float32."""
    maxima = {max(row) for each in results for rows in each.matrices.values() for row in rows}
    finite = [value for value in maxima if abs(value) < 1e38]
    are_exact = len(finite) > 50 and list(array("f", finite)) == finite
    return are_exact or any(result.response.is_single_precision for result in results)


def _explain_by_units(
    runner: CaseRunner, results: list[CaseResult], closest: list[CaseResult]
) -> Explanation | None:
    """Try large units: a Gaussian model is invariant to them, and a guard constant is not."""
    reference = runner.reference
    is_applicable = "epsilon" in reference.params and reference.check_options.units == 1
    is_slight = 1e-7 < median(result.central_error for result in closest) < MAX_GUARD_ERROR
    if not (is_applicable and is_slight and runner.candidate.is_live):
        return None
    large = reference.changed({"units": LARGE_UNITS})
    runner = runner.with_reference(large)
    cases = adapt_cases([result.original_case for result in select_ordinary(results)], large)
    found = explain_failures(runner, probe_boundaries(runner, large, runner.run_cases(cases)))
    if not found.is_complete or "precision" in found.options:
        return None
    hard = _apply_options(runner, found.options, [each for each in results if each.case.hard])
    return Explanation({"units": LARGE_UNITS} | found.options, found.results + hard.results)


def _explain_by_precision(
    runner: CaseRunner, results: list[CaseResult], closest: list[CaseResult], approximate: Options
) -> Explanation | None:
    """Try the number of digits that `closest` keeps, and verify it on new cases if possible."""
    reference = runner.reference
    if not reference.continuous:
        precisions = [6, MIN_DIGITS]
    elif reference.iterative:
        return None
    else:
        kept = math.floor(count_digits(max(result.error for result in closest)))
        precisions = [digits for digits in (kept, kept - 1) if digits >= MIN_DIGITS]
    smallest = [each.original_case for each in sort_by_size(closest)[1 : 1 + HELD_OUT_CASE_COUNT]]
    held_out = [case.select_rows([*range(len(case.y)), 0]) for case in smallest]
    for digits in precisions:
        explanation = _apply_options(runner, approximate | {"precision": digits}, results)
        if explanation.is_complete:
            changed = reference.changed(explanation.options)
            checked = runner.run_cases(held_out, changed) if runner.candidate.is_live else []
            if not any(result.failed for result in checked):
                return explanation
    return None
