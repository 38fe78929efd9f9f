"""Finds a covariance that loses its digits when the features have a large offset.

The answers cannot show this for a linear discriminant, since the lecture's own form of the score
loses digits there too.
"""

import ast
from collections import defaultdict
from math import isclose

from ...lists import by_class, deviations, matrix_sum, sum_of_outer_products
from ...models.generative import mean
from ..cases.case import Case
from ..comparison.runner import CaseRunner
from ..evidence import Observation, observe
from ..execution.recorder import list_nodes
from ..reference import Reference
from .dataflow import get_entries
from .location import format_numbers, quote_code
from .quantities import EXACT_TOLERANCE, QuantityTable
from .sample import build_generic_case, list_shapes

OFFSET = 1e9  # its square leaves no digit of a variance near 256
MAX_CHANGE = 1e-3  # relative; a two-pass or an incremental covariance changes by under 1e-6


def find_unstable_covariance(runner: CaseRunner, reference: Reference) -> list[Observation]:
    """Return one observation if the pooled covariance is seen, and changes under OFFSET."""
    shapes = list_shapes(reference)
    if not (runner.program and shapes and reference.family.pooled) or reference.combines:
        return []
    case = build_generic_case(reference.family, *shapes[-1])
    table, original = _build_table(case), _record_values(runner, case)
    matches = {
        key: match
        for key, numbers in original.items()
        if (match := table.find(filter(None, numbers), EXACT_TOLERANCE))
    }
    pooled = [key for key, match in matches.items() if match.quantity.id == "pooled-covariance"]
    if not pooled:
        return []
    shifted = _record_values(runner, case.map_rows(lambda x: [x_d + OFFSET for x_d in x]))
    changed = [
        key
        for key in matches
        if not all(
            isclose(x, y, rel_tol=MAX_CHANGE) for x, y in zip(original[key], shifted.get(key, ()))
        )
    ]
    if not shifted.keys() & pooled or not shifted.keys() & pooled <= set(changed):
        return []
    site, _ = key = changed[0]
    node = list_nodes(ast.parse(runner.program.text))[site]
    return [
        observe(
            "unstable-covariance",
            reference.family.formulas.slopes,
            getattr(node, "lineno", None),
            code=quote_code(node),
            offset=OFFSET,
            expected=format_numbers(original[key]),
            actual=format_numbers(shifted[key]),
        )
    ]


def _build_table(case: Case) -> QuantityTable:
    """Return a table of the covariances, pooled and per class, with each usual divisor."""
    table, classes, N = QuantityTable(), by_class(case.X, case.y), len(case.y)
    scatters = [sum_of_outer_products(list(deviations(X_k, mean(X_k)))) for X_k in classes]
    factors = (1, 1 / N, 1 / (N - 1), 1 / (N - case.K))
    table.add_step(matrix_sum(scatters), "pooled-covariance", factors=factors)
    for scatter, X_k in zip(scatters, classes):
        table.add_step(scatter, factors=(1, 1 / len(X_k), 1 / (len(X_k) - 1)))
    return table


def _record_values(runner: CaseRunner, case: Case) -> dict[tuple[int, int], list[float]]:
    """Return the numbers of each evaluation in order, keyed by its site and its repetition."""
    (response,) = runner.send_requests([case], trace=True, seed=0)
    values, repetitions = {}, defaultdict[int, int](int)
    for _, site, numbers in get_entries(response):
        repetitions[site] += 1
        values[site, repetitions[site]] = numbers
    return values
