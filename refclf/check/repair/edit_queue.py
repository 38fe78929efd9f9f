"""Runs edits through the prefilter in order of cost, over all the statements of a program."""

import ast
import math
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from ..tracing import Trace
from .edits import Edit, generate_edits
from .prefilter import MISFIT_TOLERANCE, Prefilter
from .syntax import ParsedSource
from .targets import EditTarget, find_targets

# These add to the cost of an edit, whose scale mutation_operators.py defines.
COST_PER_RANK, MAX_RANK_COST = 0.5, 1.5  # by the rank of its line in `Trace.suspects`
TOP_LEVEL_COST = 3.0  # for a top-level statement that is no suspect: most of those never run
COST_PER_NO_EFFECT, MAX_NO_EFFECT_COST = 0.15, 4.0  # while no edit of the statement has an effect
MAX_MISFIT_RATIO = 0.7  # to the original's misfit, for an edit outside MISFIT_TOLERANCE to pass


class Trial(NamedTuple):
    cost: float
    edit: Edit | None = None  # None unless it passed
    misfit: float = math.inf


def screen_edits(prefilter: Prefilter, trace: Trace) -> Iterator[Trial]:
    """Yield one trial for each request. Lines whose values the trace confirms are not edited."""
    source = ParsedSource(prefilter.text)
    queue: list[tuple[float, int, Iterator[Trial]]] = []
    for index, target in enumerate(find_targets(source, prefilter.reference.iterative)):
        lines = range(target.node.lineno, (target.node.end_lineno or 0) + 1)
        ranks = [rank for rank, line in enumerate(trace.suspects) if line in lines]
        cost = min([MAX_RANK_COST, *(COST_PER_RANK * rank for rank in ranks)])
        if isinstance(source.parent[target.statement], ast.Module) and not ranks:
            cost = TOP_LEVEL_COST
        if not all(line in trace.correct_lines for line in lines):
            heappush(queue, (cost, index, _screen_target(source, target, prefilter, cost)))
    while queue:
        cost, index, trials = heappop(queue)
        if trial := next(trials, None):
            heappush(queue, (trial.cost, index, trials))
            yield trial._replace(cost=cost)


def _screen_target(
    source: ParsedSource, target: EditTarget, prefilter: Prefilter, base_cost: float
) -> Iterator[Trial]:
    """Yield the trial of each edit of `target`, with the cost of the edit that follows it."""
    original = prefilter.original.outputs, prefilter.original.problem
    crash = Edit(0, *source.get_span(target.node), "[][0]")
    result = prefilter.run_program(crash.apply_to(source.text))
    is_executed = (result.outputs, result.problem) != original
    trial, no_effect_cost, has_effect = Trial(0), 0.0, False
    for edit in generate_edits(source, target) if is_executed else ():
        yield trial._replace(cost=base_cost + edit.cost + (0 if has_effect else no_effect_cost))
        trial, result = Trial(0), prefilter.run_program(edit.apply_to(source.text))
        if (result.outputs, result.problem) == original:
            no_effect_cost = min(no_effect_cost + COST_PER_NO_EFFECT, MAX_NO_EFFECT_COST)
        elif result.outputs:
            has_effect, misfit = True, prefilter.measure_misfit(result)
            if misfit <= MISFIT_TOLERANCE or misfit < MAX_MISFIT_RATIO * prefilter.original_misfit:
                trial = Trial(0, edit, misfit)
    yield trial._replace(cost=math.inf)
