"""A way to call a program, before any trial has shown that it runs."""

import ast
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..evidence import CallEvidence
from ..execution.plans import INPUTS, CallPlan, InputKind
from ..source.names import find_bound_names, find_free_names
from ..source.outline import Routine
from .hints import Hints, read_hints
from .naming import Promise, measure_affinity
from .parameters import Context
from .slicing import Slice

LIBRARY_CLASSIFIERS = (
    r"sklearn\.(linear_model|naive_bayes|neighbors|discriminant|svm|tree|ensemble|multiclass)"
)


class Proposal(NamedTuple):
    plan: CallPlan  # with outputs only if it is the documented call of a named object
    evidence: CallEvidence
    hints: Hints
    expressions: Sequence[ast.expr] = ()  # for the predictions: as computed, then as post-processed
    predictor: Routine | None = None  # None where the script itself computes the predictions
    promise: Promise = Promise.LABELS
    affinity: int = 0  # 1 if its names are those of the model asked for, −1 if of another
    definitions: frozenset[str] = frozenset()  # the functions and classes that it reaches

    @property
    def input_kinds(self) -> set[InputKind]:
        steps = (
            *self.plan.fit_steps,
            *self.plan.query_steps,
            *(each.expression for each in self.plan.outputs),
        )
        nodes = (*(step.node for step in steps), *self.expressions)
        return {
            INPUTS[name].kind for node in nodes for name in find_free_names(node) if name in INPUTS
        }


def build_proposal(
    context: Context,
    found: Slice,
    evidence: CallEvidence,
    predictor: Routine | None,
    promise: Promise,
) -> Proposal:
    outline, steps = context.outline, (*found.plan.fit_steps, *found.plan.query_steps)
    nodes = [*(step.node for step in steps), *found.expressions]
    reached = outline.find_reachable(nodes)
    own_statements = [step.node for step in steps if step.path and isinstance(step.node, ast.stmt)]
    outer_names = {
        name for node in nodes for name in find_free_names(node) | find_bound_names(node)
    }
    outer_names |= {
        part.attr for node in nodes for part in ast.walk(node) if isinstance(part, ast.Attribute)
    }
    used_names = outer_names | {name for node in reached.values() for name in find_free_names(node)}
    imports = [
        outline.imports[name] for name in used_names & outline.imports.keys() - reached.keys()
    ]
    uses_library = any(re.search(LIBRARY_CLASSIFIERS, ast.unparse(node)) for node in imports)
    # One loop may predict with two models; then only the name of its result separates them.
    result_names = [each.id for each in found.expressions if isinstance(each, ast.Name)]
    affinity = measure_affinity(context.model, result_names, []) or measure_affinity(
        context.model, sorted(outer_names), reached
    )
    if uses_library and not (reached and context.model in ("ovr", "ovo")):
        affinity = -2  # a library's classifier is not the program's own
    hints = read_hints(outline, [*reached.values(), *own_statements], found.label_sources)
    return Proposal(
        found.plan,
        evidence,
        hints,
        found.expressions,
        predictor,
        promise,
        affinity,
        frozenset(reached),
    )
