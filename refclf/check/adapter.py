"""Writes an adapter: a function `run(X, y, X_test)` that calls a program in its likeliest way."""

import ast
import os
from copy import deepcopy
from textwrap import indent

from .execution.plans import (
    CAPTURE,
    CAPTURED,
    INPUTS,
    KEEP_MODEL,
    CallPlan,
    Container,
    InputKind,
    LabelShape,
    Layout,
    QueryMode,
)
from .invocation.description import list_inputs
from .source.names import find_free_names
from .source.outline import Outline, Routine
from .source.program import Program

MAX_SIGNATURES = 30
HEADER = '''"""An adapter for refclf. Check it with: refclf check {model} --impl adapter.py:run"""
'''
FUNCTION = '''

def run(X, y, X_test):
    """X and X_test have a row for each example, and y has labels 0 … K − 1.

    Return, for each row of X_test, its label or its K probabilities.
    """
'''
BLANK_BODY = ["model = ...  # fit the classifier to X and y", "return ...  # predict X_test"]
SIZES = {
    InputKind.ROW_COUNT: "len(y)",
    InputKind.FEATURE_COUNT: "len(X[0])",
    InputKind.CLASS_COUNT: "max(y) + 1",
    InputKind.CLASSES: "sorted(set(y))",
    InputKind.VOCABULARY: '[f"word{j}" for j in range(len(X[0]))]',
    InputKind.FEATURE_COLUMNS: "list(range(len(X[0])))",
    InputKind.QUERY_LABELS: "[0] * len(X_test)",
}


def write_adapter(model: str, program: Program | None, plan: CallPlan | None) -> str:
    """Return the adapter's source. Without a plan, its body is left to fill in."""
    lines, body = [], BLANK_BODY
    outline = Outline(program) if program else None
    uses_arrays = (
        plan.layout.container in (Container.ARRAYS, Container.FRAMES)
        if plan
        else bool(program and "numpy" in program.text)
    )
    lines += ["import numpy as np"] * uses_arrays
    lines += ["import pandas as pd"] * bool(plan and plan.layout.container == Container.FRAMES)
    if program and outline:
        lines += [
            "from refclf.testing import load_definitions",
            "",
            "# The file's imports, functions, classes and constants; nothing else of it runs.",
        ]
        lines += [
            f"program = load_definitions({os.path.abspath(program.filename)!r})",
            *_list_signatures(outline),
        ]
        body = (
            _write_body(plan, outline)
            if plan
            else ["X, y, X_test = np.array(X), np.array(y), np.array(X_test)"] * uses_arrays + body
        )
    return (
        HEADER.format(model=model)
        + "\n"
        + "\n".join(lines)
        + "\n"
        + FUNCTION
        + indent("\n".join(body), "    ")
        + "\n"
    )


def _list_signatures(outline: Outline) -> list[str]:
    def format_signature(routine: Routine) -> str:
        defaults = {
            name: f"{name}={ast.unparse(value)}" for name, value in routine.defaults.items()
        }
        return (
            f"{routine.name}({', '.join(defaults.get(name, name) for name in routine.parameters)})"
        )

    lines = []
    for name, node in outline.definitions.items():
        routine = outline.get_routine(name)
        if routine and (name in outline.imports or not outline.is_in_sibling(node)):
            methods = [
                method for method in outline.get_methods(name).values() if method.name != "__init__"
            ]
            lines += [
                f"program.{format_signature(routine)}",
                *(f"    .{format_signature(each)}" for each in methods),
            ]
    return [f"#   {' '.join(line.splitlines())}" for line in lines[:MAX_SIGNATURES]]


def _write_body(plan: CallPlan, outline: Outline) -> list[str]:
    is_estimator = plan.is_named and plan.fit_steps  # its last two methods: predict, the fallback
    layout, output = plan.layout, plan.outputs[-2 if is_estimator else 0]
    renamer = _Renamer(plan, outline)
    fit_lines, query_lines = (
        [renamer.format(step.node) for step in steps]
        for steps in (plan.fit_steps, plan.query_steps)
    )
    result = renamer.format(output.expression.node) + (
        "" if output.part is None else f"[{output.part!r}]"
    )
    lines = [*_write_inputs(plan), *fit_lines]
    lines += ["captured = []"] * (CAPTURED in output.expression.dump)
    if layout.query_mode == QueryMode.ALL:
        lines += query_lines
        result = f"np.transpose({result})" if output.is_transposed else result
    else:
        rows = "X_test.T" if layout.is_transposed else "X_test"
        rows = (
            "[row for _, row in X_test.iterrows()]"
            if layout.container == Container.FRAMES and not layout.unwraps_queries
            else rows
        )
        shape = {
            QueryMode.EACH_MATRIX: "x[:, None]" if layout.is_transposed else "x[None]",
            QueryMode.EACH_COLUMN: "x[:, None]",
        }.get(layout.query_mode)
        loop = [*([f"x = {shape}"] if shape else []), *query_lines, f"predictions.append({result})"]
        lines += ["predictions = []", f"for x in {rows}:", indent("\n".join(loop), "    ")]
        result = "predictions"
    if layout.labels or layout.first_label:
        result = f"[labels.index(label) for label in {result}]"
    return [*lines, f"return {result}"]


def _write_inputs(plan: CallPlan) -> list[str]:
    """Return the statements that turn the adapter's arguments into the plan's inputs."""
    layout, inputs = plan.layout, [INPUTS[name] for name in list_inputs(plan)]
    lines = []
    for kind, ones in inputs:
        if ones and kind in (InputKind.ROWS, InputKind.QUERIES):
            lines.append(
                f"{kind} = [{'[1.0, *x]' if ones == 'first' else '[*x, 1.0]'} for x in {kind}]"
            )
    kinds = {each.kind for each in inputs}
    lines += [f"{kind} = {value}" for kind, value in SIZES.items() if kind in kinds]
    if InputKind.INITIAL_WEIGHTS in kinds:
        sizes = {"D": "len(X[0])", "K": "max(y) + 1", "1": "1"}
        shape = ", ".join(" + ".join(sizes[term] for term in axis) for axis in layout.weight_shape)
        lines.append(
            f"start = np.zeros(({shape}))"
            if layout.container != Container.LISTS
            else f"start = [0.0] * ({shape})"
        )
    if layout.labels or layout.first_label:
        lines.append(f"labels = {list(layout.labels) or 'list(range(1, max(y) + 2))'}")
        lines.append("y = [labels[k] for k in y]")
    return lines + _write_containers(layout)


def _write_containers(layout: Layout) -> list[str]:
    lines = {
        LabelShape.ONE_HOT: ["y = [[float(j == k) for j in range(max(y) + 1)] for k in y]"],
        LabelShape.COLUMN: ["y = [[label] for label in y]"],
        LabelShape.ROW: ["y = [y]"],
    }.get(layout.label_shape, [])
    if layout.container in (Container.TEXTS, Container.TOKENS):
        words = '[f"word{j}" for j, count in enumerate(x) for _ in range(count)]'
        document = f'" ".join({words})' if layout.container == Container.TEXTS else words
        lines.append(f"X, X_test = ([{document} for x in rows] for rows in (X, X_test))")
    if layout.container == Container.FRAMES:
        columns = list(layout.feature_columns) or None
        lines.append(f"X, X_test = (pd.DataFrame(rows, columns={columns}) for rows in (X, X_test))")
        lines.append(
            "y = pd.Series(y)" if layout.label_index is None else f"X[{layout.label_column!r}] = y"
        )
        return lines + [f"X_test[{layout.label_column!r}] = y[0]"] * layout.labels_queries
    has_arrays = layout.container == Container.ARRAYS
    if layout.label_index is not None:
        is_document = layout.container in (Container.TEXTS, Container.TOKENS)
        features = "x" if layout.is_paired or is_document else "*x"
        features = "np.array(x)" if layout.is_paired and has_arrays else features
        row = f"[{features}, {{}}]" if layout.label_index else f"[{{}}, {features}]"
        lines.append(f"X = [{row.format('label')} for x, label in zip(X, y)]")
        lines += [f"X_test = [{row.format('y[0]')} for x in X_test]"] * layout.labels_queries
    if has_arrays and not layout.is_paired:
        suffix = ".T" * layout.is_transposed
        y_suffix = suffix * (layout.label_shape == LabelShape.ONE_HOT)
        lines.append(
            f"X, y, X_test = np.array(X){suffix}, np.array(y){y_suffix}, np.array(X_test){suffix}"
        )
    return lines


class _Renamer(ast.NodeTransformer):
    """Puts `program.` before the file's own globals, and names the inputs plainly."""

    def __init__(self, plan: CallPlan, outline: Outline) -> None:
        self.plan = plan
        read_by_functions = {
            name for node in outline.definitions.values() for name in find_free_names(node)
        }
        top_level = {
            getattr(node, "id", "")
            for site in outline.main_sites
            for target in getattr(site.node, "targets", [])
            for node in ast.walk(target)
        }
        self._globals = (
            outline.definitions.keys() | outline.imports.keys() | (read_by_functions & top_level)
        )
        self._globals -= {"np"}

    def format(self, node: ast.AST) -> str:
        return ast.unparse(self.visit(deepcopy(node)))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if ast.unparse(node.func) == CAPTURE.lstrip("$"):
            return ast.parse(
                f"captured.append(value := {ast.unparse(node.args[0])}) or value", mode="eval"
            ).body
        return node.args[0] if ast.unparse(node.func) == KEEP_MODEL.lstrip("$") else node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self.plan.parameters:
            return ast.Name(repr(self.plan.parameters[node.id]))
        if node.id in INPUTS:
            kind = INPUTS[node.id].kind
            is_single = kind == InputKind.QUERIES and self.plan.layout.query_mode != QueryMode.ALL
            return ast.Name(
                "x"
                if is_single
                else repr(self.plan.layout.label_column)
                if kind == InputKind.LABEL_COLUMN
                else str(kind)
            )
        return ast.Name(f"program.{node.id}" if node.id in self._globals else node.id.lstrip("$"))
