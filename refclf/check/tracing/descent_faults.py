"""Locates faults in how a descent computes and applies its updates."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, pairwise
from math import isfinite
from typing import NamedTuple

from ...lists import apply, flat, in_rows, sum_of_outer_products, zeros
from ...numeric import Matrix, Vector, sigmoid, sigmoid_derivative, times
from ..execution.recorder import is_variable
from .dataflow import Value, get_variable_name, list_ancestors_since
from .descent import Descent, Step, fit_multiple, is_bounded
from .heuristics import find_earlier_causes
from .location import Location, locate_value
from .matching import Matching
from .weight_layouts import find_series

HESSIAN_TOLERANCE = 1e-6
MIN_BIAS_STEP_COUNT = 3  # over fewer steps, a wrong scalar may be proportional by chance


class Parameter(NamedTuple):
    """The weights, or a bias that is stored separately, in the second step of a descent."""

    update: Value
    rate: float | None  # its learning rate, if it moves along its gradient
    inputs: list[Value]  # all that the update was computed from in that step


def find_wrong_hessian(matching: Matching, descent: Descent) -> Iterator[Location]:
    """Yield the location of XᵀRX with known incorrect weights R, in a step with no true Hessian.

    Only the entries off the diagonal are compared, up to a factor. So damping, a ridge term and a
    mean for a sum all count as the true Hessian, and a quasi-Newton matrix matches nothing.
    """
    if descent.layout.shape[0] > 1 or len(descent.steps) < 2 or descent.is_correct:
        return
    step = descent.steps[1]  # at zero weights, any R is constant
    inputs, size = list_ancestors_since(step.updates, step.start_time), len(step.indices)
    matrices = [v for v in inputs if len(v.numbers) == size**2 and is_bounded([v.numbers])]
    X = [[x[d] for _, d in step.indices] for x in descent.X]

    def find_matrices(row_weights: Vector) -> list[Value]:
        expected = _sort_off_diagonal(sum_of_outer_products(X, row_weights))
        return [
            value
            for value in matrices
            if _is_proportional(_sort_off_diagonal(in_rows(value.numbers, size)), expected)
        ]

    a = apply(X, step.before)
    correct = (list(map(sigmoid_derivative, a)), [1.0] * len(a))  # a constant R is a known bound
    if size < 3 or not matrices or any(map(find_matrices, correct)):
        return
    for row_weights in _list_wrong_row_weights(a, descent.y):
        for matrix in find_matrices(row_weights)[:1]:
            sources = list_ancestors_since([matrix], step.start_time)
            unexplained = (v for v in sources if v.produced and v not in matching.explained)
            yield locate_value(next(unexplained, matrix), "wrong-hessian", "cross-entropy-hessian")


def _list_wrong_row_weights(a: Vector, y: list[int]) -> list[Vector]:
    """Return the products that may be written in place of p (1 − p), where p = σ(a)."""
    p, derivatives = list(map(sigmoid, a)), list(map(sigmoid_derivative, a))
    factors = [[1.0] * len(a), [1 + p_n for p_n in p], derivatives]
    factors += [factor for v in (p, a, y) for factor in (list(v), [1 - v_n for v_n in v])]
    products = [times(u, v) for u, v in combinations_with_replacement(factors, 2)]
    return [*products, list(map(sigmoid_derivative, p))]


def _sort_off_diagonal(A: Matrix) -> Vector:
    return sorted(abs(A[i][j]) for i, j in combinations(range(len(A)), 2))


def _is_proportional(
    actual: Vector, expected: Vector, tolerance: float = HESSIAN_TOLERANCE
) -> bool:
    is_comparable = len(actual) == len(expected) and is_bounded([actual, expected])
    return is_comparable and fit_multiple(actual, expected, zeros(expected), tolerance) != 0


def find_wrong_bias_gradient(descent: Descent) -> Iterator[Location]:
    """Yield a location if the slopes' update reads their gradient, and the bias's does not.

    What an update then does with its gradient is irrelevant, so this holds under momentum too.
    """
    steps = descent.steps
    if len(descent.layout.series) < 2 or len(steps) < MIN_BIAS_STEP_COUNT or descent.rates:
        return
    slope_inputs, bias_inputs = (
        [_list_update_inputs(step, series.updates) for step in steps]
        for series in descent.layout.series
    )
    if any(max(Counter(v.node for v in inputs).values()) > 1 for inputs in bias_inputs):
        return  # a loop may compute the gradient in pieces
    if _reads_gradient(steps, slope_inputs, False) and not _reads_gradient(
        steps, bias_inputs, True
    ):
        shared = set[Value]().union(*slope_inputs)
        exclusive = [value for inputs in bias_inputs for value in inputs if value not in shared]
        readers = (value for value in exclusive if not shared.isdisjoint(value.inputs))
        reader = next(readers, bias_inputs[-1][-1])
        # A variable that only selects residuals links straight to them, so look up its store.
        name, earlier = get_variable_name(reader.node), descent.flow.values[: reader.time]
        stores = [v for v in earlier if name and v.name == name and v not in shared]
        is_selection = stores and is_variable(stores[-1].node)
        yield locate_value(stores[-1] if is_selection else reader, "bias-gradient", "gradient-step")


def _list_update_inputs(step: Step, updates: list[Value]) -> list[Value]:
    return list_ancestors_since(set(step.updates) & set(updates) or step.updates, step.start_time)


def _reads_gradient(steps: list[Step], inputs: list[list[Value]], is_bias: bool) -> bool:
    """Return whether one node of `inputs` is the same multiple of the gradient at every step."""
    expected = [
        g
        for step in steps
        for g, (_, d) in zip(next(iter(step.gradients.values())), step.indices)
        if (d == 0) == is_bias
    ]
    by_node = [{value.node: value.numbers for value in values} for values in inputs]
    tolerance = 1e-2 if is_bias else 1e-5  # each errs towards reporting nothing
    return any(
        _is_proportional(flat([numbers.get(node, []) for numbers in by_node]), expected, tolerance)
        for node in by_node[-1]
    )


def find_replaced_weights(matching: Matching) -> Iterator[Location]:
    """`w = η g` for `w -= η g`: predictions read what a loop stores, and it is no update."""
    flow = matching.flow
    nodes = {flow.producers[x].node for x in flow.prediction_inputs & flow.producers.keys()}
    nodes -= {value.node for value in flow.values if value.uses_query}
    nodes -= {series.updates[0].node for series in find_series(flow)}
    stored = [value for value in matching.values if value.node in nodes]
    for value, repeat in pairwise(sorted(stored, key=lambda value: value.statement.lineno)):
        is_recomputed = value.node is repeat.node and repeat.produced
        if is_recomputed and value.name and all(map(isfinite, repeat.numbers)):
            yield locate_value(value, "suspect-line/replaced", "gradient-step", name=value.name)


def find_update_faults(matching: Matching, descent: Descent) -> Iterator[Location]:
    """Yield the suspects among the updates, given that no gradient diverges."""
    if len(descent.steps) < 2 or descent.is_correct:
        return
    step, parameters = descent.steps[1], []
    for series, indices in zip(descent.layout.series, descent.layout.indices):
        update = next((value for value in step.updates if value in series.updates), step.updates[0])
        inputs = list_ancestors_since([update], step.start_time)
        parameters.append(Parameter(update, descent.fit_constant_rate(indices), inputs))
    if all(rate and rate < 0 for _, rate, _ in parameters):
        # One wrong operator would not reverse two statements, so they share a wrong gradient.
        has_two_statements = len({update.statement for update in step.updates}) > 1
        inputs = list_ancestors_since([u for each in descent.steps for u in each.updates], 0)
        yield from _locate_ascent(matching, step.updates[0], inputs, has_two_statements)
    elif descent.follows_gradient is False:
        yield from find_earlier_causes(matching, step.updates[0])
        yield from _locate_divergent_update(matching, parameters)


def _locate_divergent_update(matching: Matching, parameters: list[Parameter]) -> Iterator[Location]:
    ranked = sorted(parameters, key=lambda parameter: _rank_parameter(matching, parameter))
    (update, rate, inputs), *others = ranked
    exclusive = [value for value in inputs if not any(value in other.inputs for other in others)]
    if rate and rate < 0:
        signs = {_has_gradient_sign(matching, parameter.inputs) for parameter in parameters}
        yield from _locate_ascent(matching, update, exclusive if len(signs) > 1 else [], True)
    all_descend = others and all(other.rate and other.rate > 0 for other in parameters)
    key = "suspect-line/unequal-rates" if all_descend else "suspect-line/update"
    stored = [
        value
        for value in exclusive
        if value.name and value.produced and value in matching.update_arithmetic - {update}
    ]
    unmatched = [value for value in stored if value not in matching.matches]
    for value in (*unmatched, *(stored if rate else ()), update):
        yield locate_value(value, key, "gradient-step")


def _rank_parameter(matching: Matching, parameter: Parameter) -> tuple[int, float]:
    """First a parameter that does not descend; then one with an unmatched input or larger rate."""
    _, rate, inputs = parameter
    has_unmatched_input = any(
        value.name and value not in matching.matches and value in matching.update_arithmetic
        for value in inputs[:-1]
    )
    return (0, 0) if not rate or rate < 0 else (1 if has_unmatched_input else 2, -rate)


def _select_gradients(matching: Matching, values: list[Value]) -> list[Value]:
    return [value for value in values if matching.get_id(value) in ("residuals", "gradient")]


def _has_gradient_sign(matching: Matching, inputs: list[Value]) -> bool:
    """Return whether the last residual or gradient that was stored has the sign of ∇E."""
    stored = [value for value in _select_gradients(matching, inputs) if value.name]
    return not stored or matching.matches[stored[-1]].factor > 0


def _locate_ascent(
    matching: Matching, update: Value, inputs: list[Value], suspects_gradient: bool
) -> Iterator[Location]:
    """Either the gradient or the update has the wrong sign, and most programs subtract ∇E."""
    gradients = _select_gradients(matching, inputs)
    negated = [value for value in gradients if matching.matches[value].factor < 0]
    if suspects_gradient or (negated and update.has_operator(ast.Sub)):
        key = "uphill/negated-gradient" if negated else "uphill/gradient"
        yield from (locate_value(v, key, "gradient-step") for v in (negated or gradients)[:1])
    yield locate_value(update, "uphill/update", "gradient-step")
