"""Summarizes case results: their digits, and observations of their failures."""

import math
from collections.abc import Iterator, Mapping, Sequence

from ...numeric import log_softmax
from ..evidence import Observation, observe
from ..reference import format_flags
from .oracle import count_digits, measure_error
from .results import CaseResult

# For a hard case, the formula that most often causes its failure.
SUSPECT_FORMULAS = {"far-queries": "log-softmax", "zero-counts": "naive-bayes-score"}
LABEL_RESOLUTION = 1e-8  # the distance of the nearest queries from the boundary
MAX_EXPONENT = 700  # exp overflows or underflows beyond about this
PROBLEM_PREFIX_LENGTH = 32  # problems that share this many characters are reported together


def select_ordinary(results: Sequence[CaseResult]) -> list[CaseResult]:
    return [result for result in results if not result.case.hard]


def count_ordinary_digits(results: Sequence[CaseResult]) -> float | None:
    """Return the fewest correct digits over the ordinary cases; None if only votes are compared."""
    compared = [
        result
        for result in select_ordinary(results)
        if result.is_comparable and result.outputs and not result.expected.votes
    ]
    resolution = LABEL_RESOLUTION if is_compared_by_labels(compared) else 0.0
    return count_digits(max(resolution, *(r.error for r in compared))) if compared else None


def is_compared_by_labels(results: Sequence[CaseResult]) -> bool:
    """Return whether most cases gave only labels. Probabilities of 0 and 1 count as labels."""
    flags = [result.labels_only for result in results if result.is_comparable and result.outputs]
    return sum(flags) * 2 > len(flags)


def count_shown_digits(result: CaseResult) -> int:
    """Return the number of significant digits to print so that the error is visible."""
    return round(count_digits(result.error)) + 3 if result.error else 6


def observe_failure(result: CaseResult) -> Observation:
    """Return the clause that names a failing case, and its problem or its largest error."""
    case = result.case
    return observe(
        "failure",
        case=case.name,
        description=case.description.removeprefix(case.name.replace("-", " ") + ", "),
        detail=result.problem.rstrip(".") or _observe_difference(result),
    )


def observe_difference(result: CaseResult) -> Observation:
    """Return `observe_failure` as the end of a sentence."""
    return observe("failure/sentence", failure=observe_failure(result))


def _observe_difference(result: CaseResult) -> Observation:
    expected, output, query = result.expected, result.output, result.query
    row, expected_rows = result.outputs[output][query], expected.log_proba or expected.discriminants
    if output == "labels" or not expected_rows or expected.votes:
        expected_label = (expected.labels or [])[query]
        return observe("failure/label", actual=result.labels()[query], expected=expected_label)
    if any(map(math.isnan, row)):
        return observe("failure/nan", output=output)
    quantity = "log-probability"
    if output == "proba":
        row = [math.log(p) if p > 0 else -math.inf for p in row]
    elif output == "discriminants" and expected.log_proba and math.isfinite(max(row)):
        row = log_softmax(row)
    elif output == "discriminants":
        quantity = "score"
    actual, true = max(zip(row, expected_rows[query]), key=lambda pair: measure_error(*pair))
    if quantity != "score" and true > -MAX_EXPONENT and actual < MAX_EXPONENT:
        quantity, actual, true = "probability", math.exp(actual), math.exp(true)
    digits = count_shown_digits(result)
    return observe("failure/value", quantity=quantity, actual=actual, expected=true, digits=digits)


def observe_missing_answers(results: Sequence[CaseResult]) -> Iterator[Observation]:
    """Yield one observation for each group of cases that have the same problem."""
    groups: dict[str, list[CaseResult]] = {}
    for result in results:
        groups.setdefault(result.problem[:PROBLEM_PREFIX_LENGTH], []).append(result)
    for first, *others in groups.values():
        key = "no-answer/several" if others else "no-answer"
        yield observe(key, failure=observe_failure(first), others=_list_names(others))


def observe_worst_case(differing: Sequence[CaseResult], formula: str | None) -> Observation:
    """Return the count of `differing` results, with the smallest that has a clear error."""
    example = min(differing, key=lambda result: (result.central_error < 1e-3, len(result.case.X)))
    failure = observe_failure(example)
    return observe("differs/unexplained", formula, count=len(differing), failure=failure)


def observe_hard_failures(results: Sequence[CaseResult]) -> Iterator[Observation]:
    failing = [result for result in results if result.failed and result.case.hard]
    yield from observe_missing_answers([result for result in failing if result.problem])
    for result in filter(lambda result: result.differs, failing):
        formula = SUSPECT_FORMULAS.get(result.case.name)
        yield observe("hard-case", formula, failure=observe_failure(result))


def observe_agreement(
    options: Mapping[str, object], results: Sequence[CaseResult], ordinary_count: int
) -> Observation:
    """Return which cases agree under `options`. `ordinary_count` cases could have been compared."""
    count = sum(result.is_comparable for result in select_ordinary(results))
    if count < ordinary_count:
        cases = observe("cases/compared", count=count)
    else:
        cases = observe("cases/ordinary" if any(r.failed for r in results) else "cases/all")
    digits = None if is_compared_by_labels(results) else count_ordinary_digits(results)
    key = "options/agreement-digits" if digits else "options/agreement"
    return observe(key, flags=format_flags(options), cases=cases, digits=digits)


def observe_notes(results: Sequence[CaseResult]) -> Iterator[Observation]:
    """Yield the facts about `results` that do not affect the verdict."""
    refused = [result for result in results if not result.is_comparable]
    without_estimate = [result for result in refused if result.expected.cause != "input"]
    if answered := [each for each in without_estimate if each.outputs and not each.has_nan]:
        yield observe("note-no-estimate", cases=_list_names(answered))
    if timed_out := [result for result in without_estimate if result.response.timed_out]:
        yield observe("note-no-estimate/timeout", cases=_list_names(timed_out))
    if skipped := [result for result in refused if result.expected.cause == "input"]:
        reason = str(skipped[0].expected.refusal)
        yield observe("note-not-compared", cases=_list_names(skipped), reason=reason)
    if any(result.expected.is_alternative for result in results):
        yield observe("note-binary")
    if any(result.find_other_tie_breaks() for result in results if not result.failed):
        yield observe("note-ties")
    if any(result.response.mutated_queries for result in results):
        yield observe("note-mutates")


def _list_names(results: Sequence[CaseResult]) -> list[str]:
    return [result.case.name for result in results]
