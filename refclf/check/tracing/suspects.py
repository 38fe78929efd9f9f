"""Goes from the divergent values to the locations that may hold the bug, likeliest first."""

import ast
import re
from collections.abc import Iterator
from math import isfinite

from ..evidence import observe
from . import descent_faults, heuristics
from .dataflow import Value, find_ancestors, get_called_name, get_lines
from .location import Location, format_numbers, locate_value, observe_bug, observe_quantity
from .matching import Matching

MAX_MESSAGE_LENGTH = 150
DECISIVE_IDS = {  # the quantities that determine the answer
    "scores",
    "posteriors",
    "log-posteriors",
    "distances",
    "squared-distances",
    "training-scores",
    "query-scores",
    "query-probabilities",
}


def find_locations(matching: Matching, is_answer_correct: bool | None) -> Iterator[Location]:
    """Yield the suspects. `is_answer_correct` is None if the answer could not be compared."""
    descent, divergences = matching.descent, matching.find_divergences()
    lacks_weights = not matching.table.quantities  # a descent whose weights were not found
    if lacks_weights:
        divergences = [value for value in divergences if not all(map(isfinite, value.numbers))]
    if descent:
        yield from descent_faults.find_wrong_hessian(matching, descent)
        yield from descent_faults.find_wrong_bias_gradient(descent)
    if lacks_weights or (divergences and descent):
        yield from descent_faults.find_replaced_weights(matching)
    if divergences or not is_answer_correct:
        yield from heuristics.find_duplicated_variables(matching)
    for value in divergences:
        yield from heuristics.find_earlier_causes(matching, value)
        yield _locate_divergence(matching, value)
    if matching.flow.crash:
        yield from _locate_crash(matching, *matching.flow.crash)
    elif not divergences:
        if descent:
            yield from descent_faults.find_update_faults(matching, descent)
        yield from _locate_decision(matching, is_answer_correct)


def _locate_divergence(matching: Matching, value: Value) -> Location:
    """Describe `value` as a known bug if its statement leads to one, or else by its numbers."""
    for other in filter(matching.is_bug, matching.matches):
        if other.statement is value.statement and value in find_ancestors([other]):
            bug = observe_bug(other, matching.get_quantity(other))
            descent = matching.descent
            if descent and descent.follows_gradient is not False and not value.uses_query:
                # It may be a legitimate step of another method.
                return locate_value(value, "suspect-line/look-alike", bug=bug)
            return locate_value(value, bug.key, bug.formula, **bug.fields)
    actual = format_numbers(value.numbers)
    if not all(map(isfinite, value.numbers)):
        return locate_value(value, "not-finite", actual=actual)
    matched_ids = set(map(matching.get_id, matching.matches))
    for quantity, numbers in matching.table.quantities:
        if quantity.required_as and matched_ids.isdisjoint(quantity.required_as):
            return locate_value(
                value,
                "suspect-line/missing-quantity",
                quantity.formula,
                actual=actual,
                quantity=observe_quantity(quantity.id),
                expected=format_numbers(numbers),
            )
    return locate_value(value, "suspect-line/unmatched", actual=actual)


def _locate_crash(matching: Matching, line: int, message: str) -> Iterator[Location]:
    latest = {v.node: v for v in matching.values if line in get_lines(v.statement)}
    for value in latest.values():
        yield from heuristics.find_earlier_causes(matching, value)
    yield from heuristics.find_short_loops(matching, matching.values)
    message = " ".join(message.split())[:MAX_MESSAGE_LENGTH].rstrip(".")
    for node in matching.flow.nodes:
        if isinstance(node, ast.stmt) and line in get_lines(node):
            yield Location(node, observe("crash/traced", None, line, message=message))


def _locate_decision(matching: Matching, is_answer_correct: bool | None) -> Iterator[Location]:
    """No number diverges. So a term is missing, or the choice of a class is wrong."""
    predictions = [value for value in matching.values if value.uses_query]
    matched = [value for value in predictions if value in matching.matches]
    decisive = next((value for value in matched if matching.get_id(value) in DECISIVE_IDS), None)
    if not matched or (decisive and is_answer_correct):
        return
    last = [value for value in matched if value.produced][-1:]
    readers = [value for value in predictions if last and last[0] in value.inputs]
    for value in (*last, *readers[-1:]):
        yield from heuristics.find_earlier_causes(matching, value)
    yield from heuristics.find_short_loops(matching, matching.values)
    if not decisive:
        yield from (locate_value(value, "suspect-line/incomplete-score") for value in last)
        return
    if vote_faults := list(heuristics.find_vote_faults(matching)):
        yield vote_faults[0]
        return
    quantity, factor = matching.matches[decisive]
    is_complete = matching.is_complete(quantity.id)
    key = "suspect-line/decision" if is_complete and factor == 1 else "suspect-line/no-divergence"
    is_partial = not (is_complete or any(value.is_late for value in matching.flow.values))
    later = [v for v in predictions if v not in matching.explained and v.time > decisive.time]
    arithmetic = {value.node for value in matched if value.produced}
    later = [value for value in later if value.node not in arithmetic]
    selections = sorted(filter(_score_suspicion, later), key=_score_suspicion, reverse=True)
    fallback = readers[-1:] if readers and is_complete and factor == 1 else last
    for value in (*(last if is_partial else ()), *selections, *fallback):
        yield locate_value(value, key, "decision-rule", quantity=observe_quantity(quantity.id))


def _score_suspicion(value: Value) -> int:
    """Return how often this kind of selection is wrong, from 0 to 3. A plain `max` seldom is."""
    node, name = value.node, get_called_name(value.node)
    is_inequality = isinstance(node, ast.Compare) and re.search("[<>]", ast.unparse(node))
    if "min" in name:
        return 3
    if is_inequality or re.search("sort|round|where|partition|largest|smallest", name):
        return 2
    is_arithmetic = isinstance(node, ast.BinOp | ast.AugAssign)
    return int(is_arithmetic or bool(re.search("max|common|mode|count", name)))
