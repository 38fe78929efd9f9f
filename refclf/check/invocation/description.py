"""Shows a plan as Python source, and lists the details of its layout."""

import ast
from copy import deepcopy
from itertools import groupby

from ..evidence import Observation, observe
from ..execution.plans import (
    CANDIDATE,
    CAPTURE,
    INPUTS,
    KEEP_MODEL,
    CallPlan,
    Code,
    InputKind,
    LabelShape,
    QueryMode,
)
from ..source.names import find_free_names

MAX_QUOTED_STATEMENTS = 4  # of the program's own in a row; more are cited by their lines


class _PlainNames(ast.NodeTransformer):
    """Replaces the checker's `$` variables by what a person would write."""

    def __init__(self, plan: CallPlan, candidate_name: str) -> None:
        self.plan, self.candidate_name = plan, candidate_name

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_wrapper = getattr(node.func, "id", "") in (KEEP_MODEL, CAPTURE)
        return self.visit(node.args[0]) if is_wrapper else self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self.plan.parameters:
            return ast.Name(repr(self.plan.parameters[node.id]))
        name = INPUTS[node.id].kind if node.id in INPUTS else node.id.lstrip("$")
        is_single = (
            name == InputKind.QUERIES
            and node.id in INPUTS
            and self.plan.layout.query_mode != QueryMode.ALL
        )
        return ast.Name(
            self.candidate_name if node.id == CANDIDATE else "x" if is_single else str(name)
        )


def format_code(plan: CallPlan, code: Code, candidate_name: str = "candidate") -> str:
    return ast.unparse(_PlainNames(plan, candidate_name).visit(deepcopy(code.node)))


def format_outputs(plan: CallPlan, candidate_name: str = "candidate") -> list[str]:
    texts = [
        format_code(plan, output.expression, candidate_name)
        + ("" if output.part is None else f"[{output.part!r}]")
        for output in plan.outputs
    ]
    return list(dict.fromkeys(texts))


def list_inputs(plan: CallPlan) -> list[str]:
    codes = (*plan.fit_steps, *plan.query_steps, *(output.expression for output in plan.outputs))
    return sorted({name for code in codes for name in find_free_names(code.node)} & INPUTS.keys())


def describe_call(plan: CallPlan, candidate_name: str) -> Observation:
    details = _describe_layout(plan)
    if plan.is_named and plan.fit_steps:
        return observe("called/estimator", details=details)
    parts: list[object] = []
    for is_own, group in groupby(
        (*plan.fit_steps, *plan.query_steps),
        key=lambda step: step.node.__dict__.get("lineno", 0) > 0,
    ):
        steps = list(group)
        if is_own and (
            len(steps) > MAX_QUOTED_STATEMENTS or any(hasattr(step.node, "body") for step in steps)
        ):
            parts.append(
                observe("called/lines", first=steps[0].node.lineno, last=steps[-1].node.end_lineno)
            )
        else:
            texts = [format_code(plan, step, candidate_name) for step in steps]
            parts += [
                text for text in texts if len(set(text.split(" = "))) > 1 or " = " not in text
            ]
    return observe("called", steps=[*parts, *format_outputs(plan, candidate_name)], details=details)


def _describe_layout(plan: CallPlan) -> list[object]:
    layout, inputs = plan.layout, [INPUTS[name] for name in list_inputs(plan)]
    ones = {each.kind: each.ones for each in inputs if each.ones}
    uses_start = any(each.kind == InputKind.INITIAL_WEIGHTS for each in inputs)
    details = [
        (layout.is_transposed, observe("called/transposed")),
        (InputKind.ROWS in ones, observe("called/ones", position=ones.get(InputKind.ROWS))),
        (
            set(ones) == {InputKind.QUERIES},
            observe("called/ones-in-queries", position=ones.get(InputKind.QUERIES)),
        ),
        (layout.first_label, observe("called/labels-from-one")),
        (layout.labels, observe("called/labels", labels=list(map(repr, layout.labels)))),
        (
            layout.label_shape != LabelShape.FLAT,
            observe("called/label-shape", shape=layout.label_shape),
        ),
        (
            layout.label_index is not None and not layout.is_paired,
            observe("called/table", position="last" if layout.label_index else "first"),
        ),
        (layout.is_paired, observe("called/pairs")),
        (layout.query_mode != QueryMode.ALL, observe("called/each-query")),
        (
            uses_start,
            observe("called/start", shape=", ".join(map(" + ".join, layout.weight_shape))),
        ),
    ]
    return [layout.container, *(detail for applies, detail in details if applies)]
