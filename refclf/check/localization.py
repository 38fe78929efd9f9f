"""Fault localization: the lines that a report gives for a failing program, and its patch."""

import warnings
from collections.abc import Sequence
from functools import partial

from .assessment import Outcome, assess_candidate
from .cases.case import Case
from .comparison.runner import CaseRunner
from .comparison.summary import select_ordinary
from .evidence import CallEvidence, Observation, observe
from .repair.budget import DEFAULT_LIMITS, FIX_LIMITS
from .repair.conventions import AllowedOptions
from .repair.convergence import fails_control_case
from .repair.diff import Change, find_change, format_diff
from .repair.edit_search import EditSearch
from .verdict import Verdict

MIN_FAILING_SHARE = 1 / 6  # of the ordinary cases; the traced case probably misses a rarer fault
UNVERIFIED_LINE_CODE = "suspect-line"
# These findings add nothing to a verified line.
GENERIC_CODES = (
    UNVERIFIED_LINE_CODE,
    "differs",
    "pattern",
    "undecided",
    "long-step",
    "some-constant",
)
FAILING_VERDICTS = (Verdict.WRONG, Verdict.INCONCLUSIVE)
# An edit must keep these options as the original has them, or drop them.
SHAPE_OPTIONS = ("classes", "features", "min_features", "integers")


def localize_fault(
    runner: CaseRunner, outcome: Outcome, cases: Sequence[Case], fix: bool
) -> tuple[Outcome, str | None]:
    """Return the outcome with the likeliest line first, and the patch if `fix` is set."""
    if outcome.verdict not in FAILING_VERDICTS:
        return outcome, None
    program, trace = runner.program, outcome.trace
    is_call_known = runner.invocation.evidence != CallEvidence.GUESSED or trace.confirms_call
    if program is None or not is_call_known:
        reason = observe("no-patch/guessed-call" if program else "no-patch/no-source")
        return outcome._replace(findings=[*outcome.findings, reason]) if fix else outcome, None

    traced = _select_traced_findings(outcome)
    is_line_verified = trace.shows_fault and any(map(_has_explained_line, traced))
    text = _search_for_edit(runner, outcome, cases, fix) if fix or not is_line_verified else None
    findings, patch = [*traced, *outcome.findings], None
    if text:
        change = find_change(program.text, text)
        patch = format_diff(program, change) if fix else None
        traced = [finding for finding in traced if finding.line in (None, change.line)]
        if not (patch and any(map(_has_explained_line, traced))):
            traced.append(_observe_edit(change))  # otherwise the diff shows it
        findings = [*traced, *outcome.findings]
        outcome = outcome._replace(evidence=outcome.evidence._replace(patch_verified=True))
    if text or is_line_verified:
        findings = [finding for finding in findings if finding.code not in GENERIC_CODES]
    elif outcome.verdict == Verdict.WRONG:
        findings = _ensure_line(findings, outcome)
    if fix and not patch:
        findings.append(observe("no-patch/file-differs" if text else "no-patch/not-found"))
    return outcome._replace(findings=sorted(findings, key=lambda f: f.line is None)), patch


def _has_explained_line(finding: Observation) -> bool:
    return finding.line is not None and finding.code != UNVERIFIED_LINE_CODE


def _select_traced_findings(outcome: Outcome) -> list[Observation]:
    ordinary = select_ordinary(outcome.results)
    is_common = sum(result.failed for result in ordinary) > MIN_FAILING_SHARE * len(ordinary)
    is_relevant = is_common or outcome.trace.shows_fault
    return list(outcome.trace.findings) if is_relevant and outcome.verdict == Verdict.WRONG else []


def _ensure_line(findings: list[Observation], outcome: Outcome) -> list[Observation]:
    """Return the findings with the line of an exception, or with `no-line` if none has a line."""
    failed = [result for result in select_ordinary(outcome.results) if result.failed]
    failures = [result.response.failure for result in failed]
    crash = next((failure for failure in failures if failure and failure.line), None)
    if crash and not any(finding.line == crash.line for finding in findings):
        is_only_fault = all(failures)  # otherwise wrong answers have a line of their own
        observation = observe("crash-line", None, crash.line, message=crash.message)
        return [observation, *findings] if is_only_fault else [*findings, observation]
    has_line = any(finding.line for finding in findings)
    return findings if has_line else [*findings, observe("no-line")]


def _search_for_edit(
    runner: CaseRunner, outcome: Outcome, cases: Sequence[Case], fix: bool
) -> str | None:
    """Return the program's text after a verified edit. No search runs without evidence of a bug."""
    if not (runner.program and runner.reference.native):
        return None
    if outcome.evidence.has_comparisons:
        is_iterative = runner.reference.iterative
        has_bug = outcome.verdict == Verdict.WRONG or (is_iterative and fails_control_case(runner))
    else:  # it answers no case
        has_bug = fix and any(result.failed for result in outcome.results)
    if not has_bug:
        return None
    with warnings.catch_warnings(action="ignore"):  # the parser warns of the program's escapes
        search = EditSearch(runner, runner.program.text, FIX_LIMITS if fix else DEFAULT_LIMITS)
        return search.find_patch(outcome.trace, partial(_verify_edit, outcome, cases))


def _verify_edit(
    original: Outcome, cases: Sequence[Case], runner: CaseRunner, allowed: AllowedOptions
) -> bool:
    """Return whether the edited program of `runner` passes under the author's options."""
    requested = runner.requested_reference
    pinned = {key: values[0] for key, values in allowed.items() if len(values) == 1}
    reference = requested.changed({k: v for k, v in pinned.items() if v != requested.params[k]})
    ordinary_cases = [case for case in cases if not case.hard]
    edited = assess_candidate(runner.with_reference(reference), ordinary_cases, diagnose=False)
    params = reference.changed(edited.options).params
    step_keys = [key for key in map(reference.key, ("step", "steps")) if key in original.options]
    return (
        edited.verdict not in FAILING_VERDICTS
        and all(params[key] in values for key, values in allowed.items())
        and all(params[key] == original.options[key] for key in step_keys)
        and all(
            edited.options.get(key) in (None, original.options.get(key)) for key in SHAPE_OPTIONS
        )
    )


def _observe_edit(change: Change) -> Observation:
    line, removed, added = change
    old, new = ("; ".join(text.strip() for text in lines) for lines in (removed, added))
    variant = "replace" if added else "delete"
    if old == new:
        variant = "indent" if len(added[0]) > len(removed[0]) else "dedent"
    return observe(f"edit-passes/{variant}", None, line, old=old, new=new)
