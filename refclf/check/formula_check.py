"""Holds a reader's own version of one formula to the oracle, on ordinary and extreme arguments."""

import math
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any, NamedTuple

from ..errors import InputError, unknown
from ..estimators.text import show
from ..guard.precision import Precision, rounded
from .cases.formula_inputs import BATCH_CASES, FORMULA_CHECKS, FormulaCase, FormulaCheck
from .comparison.oracle import (
    DOUBLE,
    HARD_DIGITS,
    MARGIN,
    MAX_REQUIRED_DIGITS,
    TRUE_DIGITS,
    count_digits,
    measure_error,
)
from .diagnosis.recovery import fit_factor
from .evidence import CallEvidence, Evidence, Observation, observe
from .execution.candidates import TIMEOUT, Candidate, open_candidate
from .execution.messages import Plain
from .execution.outputs import flatten
from .execution.plans import CallPlan
from .findings import format_finding, format_sentence
from .invocation.description import describe_call
from .invocation.formulas import call_formula, find_formula_plan
from .report import Report
from .reporting import build_empty_report
from .verdict import decide_verdict

FACTOR_TOLERANCE = 1e-9


class FormulaResult(NamedTuple):
    case: FormulaCase
    expected: Plain
    actual: Plain
    error: str | Observation  # why there is nothing to compare, or ""
    digits: float
    required_digits: float

    @property
    def failed(self) -> bool:
        return bool(self.error) or self.digits < self.required_digits


def check_formula(
    id: str,
    implementation: object,
    with_options: Mapping[str, object] | None = None,
    timeout: float = TIMEOUT,
) -> Report:
    """`implementation` is a function or "MODULE:FUNCTION"; see formula_inputs.py."""
    if id not in FORMULA_CHECKS:
        raise unknown("formula to check alone, named", id, FORMULA_CHECKS)
    formula = FORMULA_CHECKS[id]
    with closing(open_candidate(implementation, with_options or {}, timeout)) as candidate:
        if candidate.info.is_file and not candidate.info.name:
            raise InputError(
                f"--formula takes --impl FILE:FUNCTION, and this is {implementation!r}."
            )
        if failure := candidate.info.load_failure:
            problems = candidate.program.problems if candidate.program else ()
            return build_empty_report(
                id, problems or [observe("not-loaded", error=failure.message)]
            )
        examples = [
            (formula.name_arguments(case), formula.function(*case.arguments))
            for case in formula.generate_cases()
            if not case.hard
        ]
        plan = find_formula_plan(candidate, formula.list_calls(), examples)
        cases = [
            *formula.generate_cases(),
            *(BATCH_CASES if "$rows" in plan.outputs[0].expression.dump else ()),
        ]
        results = [_run_case(formula, candidate, plan, case) for case in cases]
    name = candidate.info.name.rpartition(".")[2]
    called = format_sentence(describe_call(plan, name if name.isidentifier() else "candidate"))
    return _build_report(id, results)._replace(called=called)


def _run_case(
    formula: FormulaCheck, candidate: Candidate, plan: CallPlan, case: FormulaCase
) -> FormulaResult:
    expected = _evaluate(formula, case, Precision.for_digits(TRUE_DIGITS))
    reachable_digits = _count_digits(
        _evaluate(formula, case, DOUBLE), expected, formula.is_relative
    )
    required_digits = min(
        HARD_DIGITS if case.hard else MAX_REQUIRED_DIGITS, reachable_digits - MARGIN
    )
    response, actual = call_formula(candidate, plan, formula.name_arguments(case))
    error: str | Observation = response.failure.message if response.failure else ""
    count = len(flatten(expected))
    if not error and list(map(type, flatten(actual))) != [float] * count:
        error = observe("formula-case/shape", value=show(actual), count=count)
    digits = 0.0 if error else _count_digits(actual, expected, formula.is_relative)
    return FormulaResult(case, expected, actual, error, digits, required_digits)


def _build_report(id: str, results: list[FormulaResult]) -> Report:
    parameters = FORMULA_CHECKS[id].parameters
    ordinary = [result for result in results if not result.case.hard]
    digits = min((result.digits for result in ordinary if not result.error), default=None)
    ordinary_failures = [result for result in ordinary if result.failed]
    failures = ordinary_failures or [result for result in results if result.failed]
    evidence = Evidence(
        CallEvidence.DOCUMENTED,
        digits is not None,
        ordinary_case_fails=bool(ordinary_failures),
        hard_case_fails=bool(failures),
    )
    observations = [observe("formula-call", parameters=parameters)] * (digits is None)
    observations += _observe_factors(ordinary_failures)
    first_failures = {result.case.description: result for result in reversed(failures)}
    observations += map(_observe_failure, reversed(first_failures.values()))
    findings = [format_finding(each._replace(formula=id)) for each in observations] or [
        format_finding(observe("agrees"))
    ]
    report = Report(
        decide_verdict(evidence).value,
        id,
        len(results),
        digits,
        findings,
        {},
        call_evidence=CallEvidence.DOCUMENTED.value,
    )
    if not failures:
        return report
    first = failures[0]
    actual = format_sentence(first.error) if isinstance(first.error, Observation) else first.error
    answers = {"true": show(first.expected, 12), "yours": actual or show(first.actual, 12)}
    return report._replace(
        counterexample=dict(zip(parameters.split(", "), first.case.arguments)), answers=answers
    )


def _observe_failure(result: FormulaResult) -> Observation:
    description = result.case.description
    if result.error:
        return observe("formula-case", description=description, error=result.error)
    key = "formula-case/differs" if result.digits < 1 else "formula-case/digits"
    return observe(
        key, description=description, digits=result.digits, required_digits=result.required_digits
    )


def _evaluate(formula: FormulaCheck, case: FormulaCase, precision: Precision) -> Any:
    def convert(value: object) -> Any:
        if isinstance(value, list):
            return list(map(convert, value))
        return precision.real(value) if isinstance(value, float) else value

    with precision.active():
        arguments = convert(case.arguments)
        value = (
            list(map(formula.function, *arguments))
            if case.is_batch
            else formula.function(*arguments)
        )
        return rounded(value, None)


def _get_numbers(value: Plain) -> list[float]:
    return [x for x in flatten(value) if isinstance(x, int | float)]


def _count_digits(actual: Plain, expected: Plain, is_relative: bool) -> float:
    """A relative error is that of the whole result, against its largest entry."""
    size = max(map(abs, _get_numbers(expected))) if is_relative else 1.0
    size = size if size > 1e-300 and math.isfinite(size) else 1.0
    pairs = zip(_get_numbers(actual), _get_numbers(expected))
    return count_digits(max(measure_error(a / size, e / size) for a, e in pairs))


def _observe_factors(failures: list[FormulaResult]) -> Iterator[Observation]:
    """Yield what shows a result that is right but for one factor: a sign, a half, or a count."""
    factors = [
        None
        if each.error
        else fit_factor(_get_numbers(each.actual), _get_numbers(each.expected), FACTOR_TOLERANCE)
        for each in failures
    ]
    known = [each for each in factors if each is not None]
    if len(known) < max(2, len(factors)):
        return
    are_reciprocals = all(
        abs(1 / each - round(1 / each)) < FACTOR_TOLERANCE for each in known if each
    )
    if max(known) - min(known) < FACTOR_TOLERANCE:
        yield observe("formula-factor", factor=known[0])
    elif are_reciprocals or all(len(flatten(each.expected)) > 1 for each in failures[1:]):
        yield observe("formula-factor/varying", factors=show(known, 4))
