"""Calls a program that passes in other ways: with other labels, another k, or a second fit."""

import ast
import re
from collections.abc import Iterator, Sequence

from ..evidence import Observation, observe
from ..execution.outputs import flatten
from ..execution.plans import KEEP_MODEL, CallPlan, LabelShape, Meaning
from ..source.program import Program
from .results import CaseResult
from .runner import CaseRunner

OTHER_LABELS = (2, 4, 7)
KEEPS_LABELS = r"self\.\w+(, [\w.]+)* = .*\b(unique|set)\((self\.)?(y|Y|label|target)"
LITERAL_LABELS = r"(?im)^\s*(y|labels?|targets?)\w* = [\w.(]*(\[[^][]+\])"


def find_variant_faults(runner: CaseRunner, results: Sequence[CaseResult]) -> list[Observation]:
    """Return what the variants show, on one ordinary case that the program passes."""
    passed = [each for each in results if each.is_comparable and each.outputs and not each.failed]
    suitable = [
        each
        for each in passed
        if each.case.name in ("three-classes", "two-classes", "unequal-spreads")
    ]
    plan = runner.invocation.plan
    if not (suitable and plan and runner.program):
        return []
    result = max(suitable, key=lambda each: each.case.K)
    result = runner.run_cases([result.original_case])[0] if result.boundary_points else result
    if not result.outputs:
        return []
    return [
        *_try_other_labels(runner, plan, result, runner.program),
        *_try_second_fit(runner, plan, result),
        *_try_other_k(runner, plan, result),
    ]


def _try_other_labels(
    runner: CaseRunner, plan: CallPlan, result: CaseResult, program: Program
) -> Iterator[Observation]:
    """A program takes any labels if it stores the distinct ones, or its own are not 0 … K − 1."""
    takes_any = _has_other_labels(program) or (
        not plan.is_named and re.search(KEEPS_LABELS, program.text)
    )
    outputs = [
        each for each in plan.outputs if each.meaning in (Meaning.LABELS, Meaning.LABELS_OR_PROBA)
    ]
    layout = plan.layout
    if (
        takes_any
        and outputs
        and not (layout.labels or layout.first_label or layout.label_shape == LabelShape.ONE_HOT)
    ):
        raw_output = outputs[0]._replace(meaning=Meaning.UNKNOWN)
        variant = plan._replace(outputs=(raw_output,), layout=layout._replace(labels=OTHER_LABELS))
        (response,) = runner.with_plan(variant).send_requests([result.case])
        if flatten(dict(response.parts).get(raw_output.part)) == result.labels():
            yield observe("class-index", labels=list(OTHER_LABELS[: result.case.K]))


def _has_other_labels(program: Program) -> bool:
    for match in re.finditer(LITERAL_LABELS, program.text):
        try:
            labels = set(ast.literal_eval(match[2]))
        except (ValueError, SyntaxError, TypeError):
            continue
        if len(labels) > 1 and labels != set(range(len(labels))):
            return True
    return False


def _try_second_fit(
    runner: CaseRunner, plan: CallPlan, result: CaseResult
) -> Iterator[Observation]:
    if not plan.refits and any(KEEP_MODEL in step.dump for step in plan.fit_steps):
        (second,) = runner.with_plan(plan._replace(refits=True)).run_cases(
            [result.case._replace(refit=True)]
        )
        if second.differs:
            yield observe("twin-second-fit/object")


def _try_other_k(runner: CaseRunner, plan: CallPlan, result: CaseResult) -> Iterator[Observation]:
    k = plan.parameters.get("$k")
    if isinstance(k, int):
        other_k = 1 if k > 1 else 7
        variant = runner.with_plan(plan._replace(parameters={**plan.parameters, "$k": other_k}))
        (other,) = variant.run_cases([result.case], runner.reference.changed({"k": other_k}))
        if other.differs and other.labels() == result.labels():
            yield observe("ignored-option/k", "neighbor-votes", k=k, other_k=other_k)
