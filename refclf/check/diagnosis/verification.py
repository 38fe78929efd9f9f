"""Hypotheses about a candidate, and the verifier that tests each on every comparable case."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple

from ..cases.case import Case
from ..comparison.results import CaseResult, parse_response
from ..comparison.runner import CaseRunner, recompare
from ..evidence import Observation
from ..reference import Reference

# An error within this factor of the tolerance can vanish under an unrelated change.
MIN_ERROR_RATIO = 10


class Support(IntEnum):
    """What one case says about a hypothesis. Support must add up to `STRONG`."""

    REFUTES = -1
    NONE = 0  # the case cannot discriminate between the hypothesis and its negation
    WEAK = 1  # a match that could be a coincidence
    STRONG = 3


class Hypothesis(NamedTuple):
    observation: Observation  # what is reported if the hypothesis survives
    test: Callable[[CaseResult], Support]


def verify_hypothesis(hypothesis: Hypothesis, results: Iterable[CaseResult]) -> Observation | None:
    """Return the observation if no comparable case refutes it and failing cases support it.

    The observation gains the field `case_count`: the number of cases that support it.
    """
    observation, count = hypothesis.observation, count_support(hypothesis.test, results)
    return (
        observation._replace(fields={**observation.fields, "case_count": count}) if count else None
    )


def count_support(test: Callable[[CaseResult], Support], results: Iterable[CaseResult]) -> int:
    """Return how many failing cases support `test`; 0 if it is refuted or weakly supported."""
    supports = []
    for result in sort_by_size(select_answered(results)):
        support = test(result)
        if support == Support.REFUTES:
            return 0
        if support and result.failed:
            supports.append(support)
    return len(supports) if sum(supports) >= Support.STRONG else 0


def verify_first(hypotheses: Iterable[Hypothesis], results: list[CaseResult]) -> Observation | None:
    """Return the observation of the first hypothesis that survives, or None."""
    return next(filter(None, (verify_hypothesis(each, results) for each in hypotheses)), None)


def refute_unless(condition: bool, support: Support = Support.WEAK) -> Support:
    """Return `support` if `condition` holds, and `REFUTES` if it does not."""
    return support if condition else Support.REFUTES


def compare_alternative(
    alternative: Reference, result: CaseResult, case: Case | None = None
) -> Support:
    """Return how well `alternative`, fitted on `case` if given, reproduces the answers."""
    if case and set(case.y) != set(result.case.y):
        return Support.NONE
    recompared = recompare(alternative, result, case)
    if recompared.failed:
        return Support.REFUTES
    is_marginal = result.error < MIN_ERROR_RATIO * result.expected.tolerance
    if not recompared.is_comparable:
        return Support.NONE
    is_coarse = result.labels_only and not result.boundary_points
    return Support.WEAK if is_coarse or is_marginal else Support.STRONG


def run_case(runner: CaseRunner, case: Case, **settings: object) -> CaseResult:
    """Return the candidate's answers to `case`, compared with nothing."""
    return parse_response(case, runner.send_requests([case], **settings)[0])


def has_same_outputs(runner: CaseRunner, case: Case, result: CaseResult) -> bool:
    """Return whether the candidate's outputs on `case` are exactly those in `result`."""
    return run_case(runner, case).outputs == result.outputs


def select_answered(results: Iterable[CaseResult]) -> list[CaseResult]:
    """Return the ordinary results that have both an expected and an actual answer."""
    return [each for each in results if each.is_comparable and each.outputs and not each.case.hard]


def sort_by_size(results: Iterable[CaseResult]) -> list[CaseResult]:
    """Return `results` with the cases that are cheapest to fit first."""
    return sorted(results, key=lambda result: len(result.case.X) * result.case.K)
