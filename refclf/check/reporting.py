"""Assembles a `Report` from the outcome of a check."""

from collections.abc import Sequence
from math import exp

from ..estimators.text import show
from .adapter import write_adapter
from .assessment import Outcome
from .cases.case import Case
from .comparison.oracle import count_digits
from .comparison.results import CaseResult
from .comparison.runner import CaseRunner
from .comparison.summary import (
    count_ordinary_digits,
    count_shown_digits,
    is_compared_by_labels,
    observe_agreement,
    observe_notes,
    select_ordinary,
)
from .diagnosis.shrinking import shrink_counterexample
from .diagnosis.wording import observe_options
from .evidence import CallEvidence, Evidence, Observation, observe
from .findings import format_finding, format_sentence
from .reference import format_flags
from .report import Report, Result
from .verdict import Verdict, decide_verdict

# These findings state what a program answered, and so are true even of a call that is wrong.
NEUTRAL_CODES = ("no-answer", "differs", "no-patch", "no-estimate")


def build_empty_report(subject: str, observations: Sequence[Observation]) -> Report:
    """Return the report of a check that could not start."""
    return Report(
        decide_verdict(Evidence()).value,
        subject,
        0,
        None,
        list(map(format_finding, observations)),
        {},
    )


def build_report(runner: CaseRunner, outcome: Outcome, cases: Sequence[Case]) -> Report:
    invocation, program, verdict = runner.invocation, runner.program, outcome.verdict
    requested_ids = {case.id for case in (*cases, *runner.select_cases(cases))}
    results = [result for result in outcome.results if result.case.id in requested_ids]
    is_call_doubtful = verdict == Verdict.INCONCLUSIVE and outcome.evidence.call in (
        None,
        CallEvidence.GUESSED,
    )
    problems = list(program.problems) if program else []
    # An adapter cannot call code that does not compile.
    is_unloadable = invocation.plan is None and any(p.fields.get("defines") for p in problems)
    needs_adapter = (
        runner.candidate.is_python and verdict == Verdict.INCONCLUSIVE and not is_unloadable
    )
    if is_call_doubtful:
        observations = [each for each in outcome.findings if each.code in NEUTRAL_CODES]
        observations = [
            observe("not-called/guessed")
        ] * outcome.evidence.has_comparisons + observations
    else:
        observations = _order_observations(runner, outcome, cases)
    observations = [*problems, *observations] if is_call_doubtful else [*observations, *problems]
    observations = (observations or [observe("agrees")] * (verdict == Verdict.AGREES)) + list(
        invocation.notes
    )
    observations += [observe("not-called/adapter")] * (needs_adapter and is_call_doubtful) + list(
        observe_notes(outcome.results)
    )
    call_evidence = outcome.evidence.call or invocation.evidence
    report = Report(
        verdict.value,
        runner.reference.name,
        len(results),
        count_ordinary_digits(results),
        [format_finding(observation, program) for observation in observations],
        runner.reference.options if outcome.options and not is_call_doubtful else {},
        called=invocation.description and format_sentence(invocation.description, program),
        results=list(map(_summarize_result, results)),
        labels_only=is_compared_by_labels(results),
        call_evidence=call_evidence and call_evidence.value,
        adapter=write_adapter(runner.reference.name, program, invocation.plan)
        if needs_adapter
        else None,
    )
    failing = [each for each in select_ordinary(results) if each.failed] or [
        each for each in results if each.failed
    ]
    if verdict == Verdict.CONVENTION or is_call_doubtful or not failing:
        return report
    return _add_counterexample(report, shrink_counterexample(runner, failing))


def _order_observations(
    runner: CaseRunner, outcome: Outcome, cases: Sequence[Case]
) -> list[Observation]:
    """The options come first where they explain the answers, and otherwise after the faults."""
    reference, options = runner.reference, outcome.options
    meanings = observe_options(reference, options, outcome.limit_observations)
    if pinned := {
        key: value for key, value in runner.requested_reference.options.items() if key in options
    }:
        meanings.append(observe("pinned", flags=format_flags(pinned)))
    if outcome.verdict == Verdict.CONVENTION:
        ordinary_count = sum(not case.hard for case in runner.select_cases(cases))
        return [
            *meanings,
            observe_agreement(reference.options, outcome.results, ordinary_count),
            *outcome.findings,
        ]
    meanings += [observe("options/expected", flags=format_flags(reference.options))] * bool(options)
    return [*outcome.findings, *meanings]


def _summarize_result(result: CaseResult) -> Result:
    is_measured = (
        result.is_comparable and result.outputs and (result.failed or not result.labels_only)
    )
    digits = count_digits(result.error) if is_measured else None
    required_digits = count_digits(result.expected.tolerance) if result.is_comparable else None
    return Result(result.case.id, result.case.hard, not result.failed, digits, required_digits)


def _add_counterexample(report: Report, result: CaseResult) -> Report:
    case, expected = result.case, result.expected
    key = result.output or ("log_proba" if expected.log_proba else "labels")
    if key == "proba" and expected.log_proba:
        expected_value = [exp(value) for value in expected.log_proba[result.query]]
    else:
        key = key if getattr(expected, key, None) else "labels"
        expected_value = getattr(expected, key)[result.query]
    digits = max(6, count_shown_digits(result))
    name = f"{key} of X_test[{result.query}]" if len(case.X_test) > 1 else key
    actual = result.problem or show(
        (result.outputs.get(key) or result.labels())[result.query], digits
    )
    answers = {f"true {name}": show(expected_value, digits), f"your {name}": actual}
    if case.refit:
        answers["before this"] = format_sentence(observe("example/refit"))
    return report._replace(
        counterexample={"X": case.X, "y": case.y, "X_test": case.X_test}, answers=answers
    )
