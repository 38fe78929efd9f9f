"""Runs the cases, diagnoses the failures, and gathers the evidence for the verdict."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..guard import progress
from .cases.building import get_designed_cases, get_live_cases
from .cases.case import Case
from .comparison.boundary import probe_boundaries
from .comparison.results import CaseResult
from .comparison.runner import CaseRunner
from .comparison.summary import observe_hard_failures, observe_missing_answers, select_ordinary
from .diagnosis.causes import FAULT, UNDECIDED, UNEXPLAINED, Behavior, diagnose_failures
from .diagnosis.explanation import Explanation, explain_failures
from .diagnosis.hyperparameters import (
    build_cases_for_large_k,
    get_declared_options,
    observe_contradiction,
)
from .diagnosis.invariances import find_rescaling, observe_randomness, propose_class_order
from .diagnosis.limits import find_limits
from .diagnosis.option_search import Options
from .diagnosis.verification import select_answered
from .evidence import Evidence, Observation, observe
from .tracing import Trace, trace_program
from .verdict import Verdict, decide_verdict

MIN_ORDINARY_CASES = 5  # with fewer, the designed cases are added before a failure is diagnosed


class Outcome(NamedTuple):
    evidence: Evidence
    results: list[CaseResult]  # under `options`
    findings: list[Observation]  # about what `options` do not explain
    options: Options = {}  # noqa: RUF012 (never mutated)
    limit_observations: Mapping[str, Observation] = {}  # the symptom of each option that is a limit
    trace: Trace = Trace()

    @property
    def verdict(self) -> Verdict:
        return decide_verdict(self.evidence)


def assess_candidate(runner: CaseRunner, cases: Sequence[Case], diagnose: bool = True) -> Outcome:
    """Return the outcome of `cases`. Unless `diagnose`, a closed form gets no fault search."""
    declared, params = get_declared_options(runner), runner.reference.params
    assumed = {key: value for key, value in declared.items() if value != params[key]}
    runner = runner.with_reference(runner.reference.changed(assumed))
    results = runner.run_cases(runner.select_cases(cases))
    comparable, refusal = [r for r in results if r.is_comparable], results[0].expected.refusal
    if refusal and refusal.cause == "input" and not (comparable or assumed):
        raise refusal  # the requested options suit no case
    if any(result.outputs for result in results):
        results += _run_extra_cases(runner, results)
    limits: Options = {}
    limit_observations: dict[str, Observation] = {}
    for _ in range(2):  # the cases of a fixed shape may show a further limit
        found, symptoms = find_limits(runner, results)
        if found.keys() <= limits.keys():
            break
        limits, limit_observations = found | limits, symptoms | limit_observations
        runner = runner.with_reference(runner.reference.changed(limits))
        results = _rerun_within_limits(runner, results)
    if not any(result.is_comparable and result.outputs for result in results):
        findings = list(observe_missing_answers(comparable))
        return Outcome(Evidence(), results, findings or [observe("no-estimate", reason=refusal)])

    reference = runner.reference
    lacks_boundary_queries = reference.family.counts or reference.options
    if lacks_boundary_queries or any(result.failed for result in results):
        results = probe_boundaries(runner, reference, results)
    outcome = _assess_results(runner, results, declared, diagnose)
    outcome = _add_live_results(runner, outcome, cases)
    options = limits | assumed | outcome.options
    evidence = outcome.evidence._replace(
        call=runner.invocation.evidence,
        has_comparisons=True,
        needs_options=bool(options),
        hard_case_fails=any(result.failed and result.case.hard for result in outcome.results),
    )
    return outcome._replace(
        evidence=evidence, options=options, limit_observations=limit_observations
    )


def _add_live_results(runner: CaseRunner, outcome: Outcome, cases: Sequence[Case]) -> Outcome:
    """Return `outcome` with the results of the live cases that only its options call for."""
    runner = runner.with_reference(runner.reference.changed(outcome.options))
    missing_ids = {case.id for case in get_live_cases(runner.reference)}
    missing_ids -= {result.case.id for result in outcome.results}
    if not (missing_ids and outcome.options):
        return outcome
    added = runner.run_cases([c for c in runner.select_cases(cases) if c.id in missing_ids])
    failures = [] if outcome.evidence.ordinary_case_fails else observe_hard_failures(added)
    return outcome._replace(
        results=outcome.results + added, findings=[*outcome.findings, *failures]
    )


def _run_extra_cases(runner: CaseRunner, results: list[CaseResult]) -> list[CaseResult]:
    """Return results on further cases, where the given ones are too few or too small."""
    reference, ordinary = runner.reference, select_ordinary(results)
    if not runner.candidate.is_live:
        return []
    extra = build_cases_for_large_k(runner, results)
    if len(ordinary) < MIN_ORDINARY_CASES and any(result.failed for result in ordinary):
        given = {result.case.id for result in results}
        designed = runner.select_cases(get_designed_cases(reference))
        extra += [case for case in designed if not case.hard and case.id not in given]
    return [result for result in runner.run_cases(extra) if result.outputs] if extra else []


def _rerun_within_limits(runner: CaseRunner, results: list[CaseResult]) -> list[CaseResult]:
    """Return results on the cases adapted to the reference's limits. Unchanged ones are reused."""
    known = {result.case.id: result for result in results}
    cases = runner.select_cases([result.case for result in results])
    changed = [case for case in cases if case.id not in known or known[case.id].case != case]
    if changed:
        known |= {result.case.id: result for result in runner.run_cases(changed)}
    return [known[case.id] for case in cases]


def _assess_results(
    runner: CaseRunner, results: list[CaseResult], declared: Options, diagnose: bool
) -> Outcome:
    """Return the outcome, with the evidence fields that concern the ordinary cases."""
    if not any(result.failed for result in results):
        return Outcome(Evidence(), results, [])
    progress.begin("looking for the cause")
    if proposal := propose_class_order(results):
        observation, reordered = proposal
        explanation = explain_failures(runner, reordered)
        if explanation.is_complete:
            return _report_fault(runner, results, observation, explanation.options, diagnose)
    explanation = explain_failures(runner, results)
    if contradiction := observe_contradiction(declared, explanation.options):
        others = {key: value for key, value in explanation.options.items() if key not in declared}
        as_declared = Explanation(
            others, runner.recompare_all(runner.reference.changed(others), results)
        )
        if explanation.is_complete and not as_declared.is_complete:
            return _report_fault(runner, results, contradiction, others, diagnose)
        explanation = as_declared if as_declared.is_complete else Explanation({}, results)
    if outcome := _assess_missing_intercept(runner, results, explanation.options):
        return outcome
    if explanation.is_complete:
        findings = [
            *observe_hard_failures(explanation.results),
            *observe_randomness(runner, results),
        ]
        return Outcome(Evidence(), explanation.results, findings, explanation.options)
    if not (diagnose or runner.reference.iterative):
        return Outcome(UNEXPLAINED, explanation.results, [])
    if rescaling := find_rescaling(runner, results):
        observation, options = rescaling
        if not observe_contradiction(declared, options):
            results = runner.recompare_all(runner.reference.changed(options), results)
            return Outcome(UNDECIDED, results, [observation], options)
    return _assess_failures(runner, explanation)


def _report_fault(
    runner: CaseRunner,
    results: list[CaseResult],
    fault: Observation,
    options: Options,
    diagnose: bool,
) -> Outcome:
    """Return the outcome of a verified `fault`, with the results and the trace under `options`."""
    reference = runner.reference.changed(options)
    trace = trace_program(runner, reference) if diagnose else Trace()
    return Outcome(FAULT, runner.recompare_all(reference, results), [fault], options, trace=trace)


def _assess_missing_intercept(
    runner: CaseRunner, results: list[CaseResult], options: Options
) -> Outcome | None:
    """Return a fault if `options` have intercept=false and the trace shows that a bug causes it."""
    key = runner.reference.key("intercept")
    if not (runner.reference.iterative and options.get(key) is False):
        return None
    others = {name: value for name, value in options.items() if name != key}
    reference = runner.reference.changed(others)
    trace = trace_program(runner, reference)
    if not trace.shows_fault:
        return None
    return Outcome(FAULT, runner.recompare_all(reference, results), [], others, trace=trace)


def _assess_failures(runner: CaseRunner, explanation: Explanation) -> Outcome:
    """Return the outcome where ordinary cases fail under all the options that were found."""
    options, results, approximate = explanation
    runner = runner.with_reference(runner.reference.changed(options))
    randomness = observe_randomness(runner, select_answered(results))
    progress.begin("tracing the candidate")
    trace = trace_program(runner, runner.reference)
    behavior = Behavior(bool(randomness), trace.shows_fault, trace.follows_gradient)
    diagnosis = diagnose_failures(runner, select_ordinary(results), approximate, behavior)
    if diagnosis.options:
        results = runner.recompare_all(runner.reference.changed(diagnosis.options), results)
    evidence = FAULT if trace.shows_fault else diagnosis.evidence
    findings = diagnosis.observations + randomness
    return Outcome(evidence, results, findings, options | diagnosis.options, trace=trace)
