"""The whole check: reach the candidate, gather the evidence, and write the report."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import Any

from .. import registry
from ..errors import Error
from . import gate
from .adapter import write_adapter
from .assessment import Outcome, assess_candidate
from .cases.building import get_designed_cases
from .cases.case import Case
from .comparison.runner import CaseRunner
from .comparison.secondary import find_secondary_faults
from .comparison.summary import select_ordinary
from .comparison.variants import find_variant_faults
from .evidence import CallEvidence, Evidence, Observation, observe
from .execution.candidates import TIMEOUT, Candidate, open_candidate
from .execution.failures import build_failure
from .invocation.search import find_invocation
from .localization import localize_fault
from .reference import Reference
from .report import Report
from .reporting import build_empty_report, build_report
from .tracing import find_unstable_covariance

SECONDARY_CASES = ("unequal-spreads", "three-classes")
SECONDARY_TOLERANCE = 1e-6
MAX_FAILING_CASES = 5  # for a call that fails, since each may first run a whole descent
MIN_PASSING_CASES = 3  # that show a guessed call to be right, though others fail


def check(
    model: str,
    implementation: object,
    options: dict[str, Any] | None = None,
    *,
    with_options: Mapping[str, object] | None = None,
    cases: Sequence[Case] | None = None,
    timeout: float = TIMEOUT,
    skip: Sequence[str] = (),
    require: float | None = None,
    fix: bool = False,
) -> Report:
    """Hold an implementation to the registered `model` with these `options`.

    It is a class, factory, instance or function; a file; "MODULE:OBJECT"; or a command as a list.
    """
    reference = Reference(model, options or {})
    designed_cases = get_designed_cases(reference)
    gate.validate_selection(reference, cases, skip, require)
    cases = designed_cases if cases is None else cases
    with closing(open_candidate(implementation, with_options or {}, timeout)) as candidate:
        try:
            report = _check_candidate(
                create_runner(reference, candidate, require, skip), cases, fix
            )
        except Exception as error:
            if (
                isinstance(error, Error)
                or reference.name not in registry.built_in()
                or not reference.native
            ):
                raise  # a refusal of the options, or a plugin's crash
            failure = observe("checker-failed", error=build_failure(error).message)
            report = build_empty_report(model, [failure])
    return report._replace(impl=implementation if isinstance(implementation, str) else None)


def create_runner(
    reference: Reference,
    candidate: Candidate,
    require: float | None = None,
    skip: Sequence[str] = (),
) -> CaseRunner:
    """Work out how to call the candidate, and return the runner that calls it so."""
    return CaseRunner(reference, candidate, find_invocation(candidate, reference), require, skip)


def suggest_adapter(model: str, implementation: str | None) -> str:
    """Return an adapter for `model`, with the likeliest call of `implementation` filled in."""
    reference = Reference(model, {})
    if implementation is None:
        return write_adapter(model, None, None)
    with closing(open_candidate(implementation, {})) as candidate:
        return write_adapter(model, candidate.program, find_invocation(candidate, reference).plan)


def _check_candidate(runner: CaseRunner, cases: Sequence[Case], fix: bool) -> Report:
    if runner.invocation.plan is None:
        return build_report(runner, Outcome(Evidence(), [], []), cases)
    if runner.invocation.is_failing and runner.reference.iterative:
        cases = cases[:MAX_FAILING_CASES]
    outcome = assess_candidate(runner, cases)
    runner = runner.with_reference(runner.reference.changed(outcome.options))
    outcome = _add_secondary_faults(runner, _confirm_call(runner, outcome))
    patch = None
    if not runner.invocation.is_ambiguous:
        runner.invocation = runner.invocation._replace(
            evidence=outcome.evidence.call or runner.invocation.evidence
        )
        outcome, patch = localize_fault(runner, outcome, cases, fix)
    return build_report(runner, outcome, cases)._replace(patch=patch)


def _confirm_call(runner: CaseRunner, outcome: Outcome) -> Outcome:
    """A guessed call is confirmed if the program's values match the model's: inside, or on cases
    that it passes beside those that it fails."""
    evidence = outcome.evidence
    if (
        evidence.call != CallEvidence.GUESSED
        or runner.invocation.is_ambiguous
        or not evidence.ordinary_case_fails
    ):
        return outcome
    passed = [
        each for each in select_ordinary(outcome.results) if each.is_comparable and not each.failed
    ]
    if outcome.trace.confirms_call or len(passed) >= MIN_PASSING_CASES:
        return outcome._replace(evidence=evidence._replace(call=CallEvidence.TRACED))
    return outcome


def _add_secondary_faults(runner: CaseRunner, outcome: Outcome) -> Outcome:
    """Add what is wrong with all else that the program offers. Some of it shows only in a program
    that passes the ordinary cases."""
    faults = list(runner.invocation.faults)
    if (
        runner.candidate.is_python
        and outcome.evidence.has_comparisons
        and not outcome.evidence.ordinary_case_fails
    ):
        faults += _find_interface_faults(runner, outcome)
        faults += find_variant_faults(runner, outcome.results)
        faults += find_unstable_covariance(runner, runner.reference)
    problems = runner.program.problems if runner.program else ()
    omits_definitions = any(problem.fields.get("defines") for problem in problems)
    evidence = outcome.evidence._replace(
        secondary_interface_fails=bool(faults) or omits_definitions
    )
    findings = (
        [*outcome.findings, *faults]
        if evidence.ordinary_case_fails
        else [*faults, *outcome.findings]
    )
    return outcome._replace(evidence=evidence, findings=findings)


def _find_interface_faults(runner: CaseRunner, outcome: Outcome) -> list[Observation]:
    """Return the first fault of each kind in scikit-learn's other methods and attributes."""
    faults: dict[str, Observation] = {}
    for result in (
        outcome.results if runner.invocation.plan and runner.invocation.plan.constructor else ()
    ):
        if result.case.name in SECONDARY_CASES and result.is_comparable and result.outputs:
            (response,) = runner.send_requests([result.original_case], secondary=True)
            tolerance = max(SECONDARY_TOLERANCE, result.expected.tolerance)
            found = find_secondary_faults(
                result.original_case, dict(response.secondary), runner.reference, tolerance
            )
            faults = {fault.code: fault for fault in found} | faults
    return list(faults.values())
