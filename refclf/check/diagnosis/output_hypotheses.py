"""Hypotheses that are read directly from the candidate's outputs."""

import math
from collections.abc import Iterator

from ..comparison.oracle import measure_error
from ..comparison.results import CaseResult
from ..comparison.runner import CaseRunner
from ..evidence import observe
from .verification import Hypothesis, Support, refute_unless

MAX_ROUNDING_ERROR = 0.006  # two decimals
CLEAR_REGRET = 0.3  # a label that is this far behind the best is not near the boundary


def propose_constant_answers() -> Iterator[Hypothesis]:
    """Propose that the scores do not depend on the query."""

    def test(result: CaseResult) -> Support:
        is_constant = all(row == rows[0] for rows in result.outputs.values() for row in rows)
        is_informative = len(result.case.X_test) > 9 and set(result.outputs) != {"labels"}
        return refute_unless(is_constant, Support.WEAK if is_informative else Support.NONE)

    yield Hypothesis(observe("constant-answer"), test)


def propose_rounding() -> Iterator[Hypothesis]:
    """Propose that the probabilities are the right ones, rounded to short decimals."""

    def test(result: CaseResult) -> Support:
        pairs = [
            (actual, expected if key == "log_proba" else math.exp(expected))
            for key in ("proba", "log_proba")
            for rows in zip(result.outputs.get(key, []), result.expected.log_proba or [])
            for actual, expected in zip(*rows)
        ]
        short_count = sum(float(f"{actual:.10g}") == actual for actual, _ in pairs)
        is_close = all(measure_error(*pair) < MAX_ROUNDING_ERROR for pair in pairs)
        return refute_unless(is_close and short_count * 3 > len(pairs))  # 1 − p need not be short

    yield Hypothesis(observe("rounded"), test)


def propose_clipped_tails() -> Iterator[Hypothesis]:
    """Propose that only the queries with a tiny probability fail."""
    yield Hypothesis(
        observe("tails", "log-softmax"),
        lambda result: refute_unless(
            result.central_error <= result.expected.tolerance, Support.STRONG
        ),
    )


def propose_opposite_labels(results: list[CaseResult]) -> Iterator[Hypothesis]:
    """Propose that two classes are swapped, which no fit on its way to the optimum does."""

    def list_mistakes(result: CaseResult) -> list[bool]:
        rows = zip(result.expected.regret or [], result.labels()) if result.case.K == 2 else ()
        return [regret[label] > 0 for regret, label in rows if max(regret) > CLEAR_REGRET]

    def test(result: CaseResult) -> Support:
        mistakes = list_mistakes(result)
        return refute_unless(any(mistakes)) if len(mistakes) > 9 else Support.NONE

    mistakes = [mistake for result in results for mistake in list_mistakes(result)]
    if len(mistakes) > 50 and (share := sum(mistakes) / len(mistakes)) > 0.8:
        yield Hypothesis(observe("opposite", "decision-rule", share=share), test)


def propose_zero_distance(runner: CaseRunner) -> Iterator[Hypothesis]:
    """Propose that a neighbour model fails only on the queries that equal a training row."""

    def test(result: CaseResult) -> Support:
        if not result.failed:
            return Support.NONE
        case = result.case
        others = [x for x in case.X_test if x not in case.X]
        if len(others) == len(case.X_test):
            return Support.REFUTES
        rechecked = runner.run_cases([case._replace(X_test=others)]) if others else []
        return refute_unless(not any(each.failed for each in rechecked), Support.STRONG)

    if runner.candidate.is_live and not runner.reference.family.degree:
        yield Hypothesis(observe("zero-distance", "neighbor-votes"), test)
