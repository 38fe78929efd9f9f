"""For the logistic family: the gradient at the candidate's weights, and the loss it minimises."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress, product
from math import copysign
from statistics import median
from typing import NamedTuple

from ...lists import apply, flat, minus, plus, scaled, sum_of_rows
from ...models.softmax import cross_entropy, gradient, log_posteriors, zero_sum
from ...numeric import Matrix, Vector, dot, norm, times
from ..comparison.results import CaseResult
from ..evidence import observe
from ..reference import Reference
from .recovery import Coefficients, expand_basis
from .verification import Hypothesis, Support

MAX_RELATIVE_GRADIENT = 5e-3  # of another loss at its optimum, beside that of the cross-entropy
# Near w = 0 the gradient is that of every early stop, and of labels that are smoothed completely.
MIN_RELATIVE_WEIGHT = 0.1  # beside the optimum


class Optimality(NamedTuple):
    """The cross-entropy at the candidate's weights. Rows of W are (intercept, weights)."""

    result: CaseResult
    X: Matrix
    W: Matrix
    gradient: Vector  # flattened, without the reference's penalty
    gradient_norm: float  # with it
    loss_gap: float  # the penalised loss less its minimum
    is_near_zero: bool


def measure_optimality(reference: Reference, recovered: list[Coefficients]) -> list[Optimality]:
    """Return a measurement for each case whose coefficients are weights of the plain loss."""
    core = reference.core
    if not reference.iterative or reference.steps or core.class_weight or core.standardize:
        return []
    return [
        _measure_case(reference, each)
        for each in recovered
        if each.has_model_form and not (each.is_rescaled or each.result.expected.is_alternative)
        if each.result.case.K == 2 or not reference.combines
    ]


def _measure_case(reference: Reference, coefficients: Coefficients) -> Optimality:
    case, core, all_vectors = coefficients.result.case, reference.core, reference.family.all_vectors
    X = expand_basis(reference, case.X)
    l2 = float(core.l2) * (len(X) if core.loss == "mean" else 1)
    penalized = [float(core.penalize_intercept), *[1.0] * (len(X[0]) - 1)]

    def evaluate(log_odds: Matrix) -> tuple[Matrix, Matrix, float]:
        """Return the model's weights, the unpenalised gradient and the penalised loss."""
        W: Matrix = [[0.0] * len(X[0]), *log_odds]
        log_Y, free_rows = log_posteriors(W, X), slice(0 if all_vectors else 1, None)
        W = (zero_sum(W) if all_vectors else W)[free_rows]
        penalty = l2 * sum(dot(times(penalized, w), w) for w in W) / 2
        return W, gradient(log_Y, X, case.y)[free_rows], cross_entropy(log_Y, case.y) + penalty

    W, G, loss = evaluate(coefficients.actual)
    total = [plus(g, scaled(l2, times(penalized, w)))[not core.intercept :] for g, w in zip(G, W)]
    loss_gap = max(0.0, loss - evaluate(coefficients.expected)[2])
    actual_norm, expected_norm = map(norm, coefficients.get_terms(0))
    is_near_zero = actual_norm < MIN_RELATIVE_WEIGHT * expected_norm
    return Optimality(coefficients.result, X, W, flat(G), norm(flat(total)), loss_gap, is_near_zero)


def _differentiate_smoothing(point: Optimality) -> Vector:
    """Return Σₙ (zₙₖ − 1/K) xₙ. Smoothing the labels by ε adds ε times this to the gradient."""
    case = point.result.case
    classes = range(case.K)[-len(point.W) :]
    return flat([sum_of_rows(point.X, [(y == k) - 1 / case.K for y in case.y]) for k in classes])


def _differentiate_penalty(
    derivative: Callable[[float], float], first_index: int, point: Optimality
) -> Vector:
    return [derivative(w) * (d >= first_index) for row in point.W for d, w in enumerate(row)]


def _differentiate_squared_error(point: Optimality) -> Vector:
    """Return what the gradient of the squared error adds to that of the cross-entropy."""
    errors = minus(apply(point.X, point.W[-1]), list(map(float, point.result.case.y)))
    return minus(list(sum_of_rows(point.X, errors)) * len(point.W), point.gradient)


# The name of a term F that a loss may add, the gradient of F, and the sign of its coefficient.
ADDED_TERMS: list[tuple[str, Callable[[Optimality], Vector], int]] = [
    ("smoothing", _differentiate_smoothing, 1),
    *(("negative-l2", partial(_differentiate_penalty, float, first), -1) for first in (0, 1)),
    *(("l1", partial(_differentiate_penalty, partial(copysign, 1), first), 1) for first in (0, 1)),
]


def propose_objectives(points: list[Optimality]) -> Iterator[Hypothesis]:
    """Propose losses E + c·F with one c for all cases: at their optimum, −∇E = c·∇F."""
    by_id = {point.result.case.id: point for point in points}

    def test(
        c: float, differentiate: Callable[[Optimality], Vector], result: CaseResult
    ) -> Support:
        point = by_id.get(result.case.id)
        if point is None or point.is_near_zero:
            return Support.NONE
        g, f = _select_free_entries(point, differentiate(point))
        remainder = norm(plus(g, scaled(c, f)))
        if norm(g) < MAX_RELATIVE_GRADIENT * remainder:  # the true optimum was reached
            return Support.REFUTES
        is_optimum = len(g) > 2 and remainder < MAX_RELATIVE_GRADIENT * norm(g)
        return Support.WEAK if is_optimum else Support.NONE  # a fit may be unfinished

    for (name, differentiate, sign), per_row in product(ADDED_TERMS, (False, True)):
        term = partial(_multiply_by_row_count, differentiate) if per_row else differentiate
        gradients = [_select_free_entries(point, term(point)) for point in points]
        estimates = [-dot(g, f) / dot(f, f) for g, f in gradients if dot(f, f)]
        if estimates and (c := median(estimates)) * sign > 0:
            unit = " × N" if per_row else ""
            observation = observe(f"other-objective/{name}", "cross-entropy", value=c, unit=unit)
            yield Hypothesis(observation, partial(test, c, term))
    observation = observe("other-objective/least-squares", "cross-entropy-gradient")
    yield Hypothesis(observation, partial(test, 1, _differentiate_squared_error))


def _multiply_by_row_count(
    differentiate: Callable[[Optimality], Vector], point: Optimality
) -> Vector:
    return scaled(len(point.X), differentiate(point))


def _select_free_entries(point: Optimality, added: Vector) -> tuple[Vector, Vector]:
    """Return both gradients without the weights at 0, where an L1 penalty has no derivative."""
    is_free = [abs(w) > 1e-7 for w in flat(point.W)]
    return list(compress(point.gradient, is_free)), list(compress(added, is_free))
