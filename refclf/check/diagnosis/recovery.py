"""Recovers the coefficients of the candidate's log-odds from its answers.

The log-odds are affine or quadratic in x, so a regression on the queries gives them. From labels
alone, the plane or quadric through the boundary points gives them up to a positive factor.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...errors import Error
from ...lists import apply, minus, scaled, sum_of_outer_products, sum_of_rows
from ...matrix import solve
from ...models.quadratic import features
from ...numeric import Matrix, Vector, dot, norm
from ..comparison.results import CaseResult
from ..evidence import Observation
from ..reference import Reference
from .curve_fitting import get_readable_scores
from .verification import Hypothesis, Support, select_answered, sort_by_size

RESOLUTION = 1e-5  # a regression in floats shows no smaller difference
MAX_TERMS = 12
MIN_REDUNDANT_POINTS = 3  # beyond those that determine the coefficients, to test their form


class Coefficients(NamedTuple):
    """Rows of (constant, slopes, products): the log-odds of each later class against class 0."""

    result: CaseResult
    actual: Matrix
    expected: Matrix
    has_model_form: bool  # the regression leaves no residual
    is_rescaled: bool = False  # to the norm of the expected slopes, since labels show no scale

    def get_terms(self, start: int, stop: int | None = None) -> tuple[Vector, Vector]:
        """Return the actual and the expected coefficients in these columns, flattened."""
        return (
            [value for row in self.actual for value in row[start:stop]],
            [value for row in self.expected for value in row[start:stop]],
        )


def recover_coefficients(reference: Reference, results: Sequence[CaseResult]) -> list[Coefficients]:
    """Return the coefficients on each case whose answers determine them, smallest case first."""
    ordered = sort_by_size(select_answered(results))
    return [found for result in ordered if (found := _recover_case(reference, result))]


def build_hypothesis(
    observation: Observation,
    recovered: Sequence[Coefficients],
    test: Callable[[Coefficients], Support],
) -> Hypothesis:
    """Return a hypothesis about coefficients. A case that is not in `recovered` says nothing."""
    by_id = {each.result.case.id: each for each in recovered}
    return Hypothesis(
        observation,
        lambda result: test(by_id[result.case.id]) if result.case.id in by_id else Support.NONE,
    )


def expand_basis(reference: Reference, X: Matrix) -> Matrix:
    """Return the rows of X as (1, features), with their products if the model is quadratic."""
    return [[1.0, *(features(x) if reference.family.degree == 2 else x)] for x in X]


def fit_factor(actual: Vector, expected: Vector, tolerance: float = RESOLUTION) -> float | None:
    """Return c with actual = c · expected to this relative tolerance, or None."""
    if norm(expected) < tolerance:
        return None
    c = dot(actual, expected) / dot(expected, expected)
    return c if norm(minus(actual, scaled(c, expected))) <= tolerance * norm(expected) else None


def _recover_case(reference: Reference, result: CaseResult) -> Coefficients | None:
    case, scores = result.case, result.expected.discriminants
    if reference.combines and "discriminants" not in result.outputs:
        scores = result.expected.log_proba if case.K == 2 else None
    basis = expand_basis(reference, case.X_test)
    if not (scores and reference.continuous and len(basis[0]) <= MAX_TERMS):
        return None
    try:
        if result.boundary_points and case.K == 2:
            return _fit_boundary(reference, result, _fit_log_odds(basis, scores)[0][0])
        if readable := get_readable_scores(result):
            actual, residual = _fit_log_odds([basis[n] for n in readable], [*readable.values()])
            expected, _ = _fit_log_odds(basis, scores)
            return Coefficients(result, actual, expected, residual < 10 * RESOLUTION)
    except (Error, ArithmeticError):
        pass  # the queries do not determine the coefficients
    return None


def _fit_least_squares(basis: Matrix, targets: Vector) -> tuple[Vector, float]:
    """Return the coefficients that fit best, and the largest residual."""
    distinct_points = {f"{row[1]:.3g} {row[-1]:.3g}" for row in basis}
    if len(distinct_points) < len(basis[0]) + MIN_REDUNDANT_POINTS:
        raise ArithmeticError("too few distinct points")
    w = solve(sum_of_outer_products(basis), sum_of_rows(basis, targets))
    return w, max(map(abs, minus(apply(basis, w), targets)))


def _fit_log_odds(basis: Matrix, scores: Matrix) -> tuple[Matrix, float]:
    """Return the coefficients of each class against class 0, and the largest residual."""
    classes = range(1, len(scores[0]))
    fits = [_fit_least_squares(basis, [row[k] - row[0] for row in scores]) for k in classes]
    return [w for w, _ in fits], max(residual for _, residual in fits)


def _fit_boundary(reference: Reference, result: CaseResult, expected: Vector) -> Coefficients:
    """Fit two classes' boundary, with the coefficient that should be largest held at 1."""
    basis = expand_basis(reference, [x for x, _, _ in result.boundary_points])
    pivot = max(range(1, len(expected)), key=lambda index: abs(expected[index]))
    w: Vector
    if len(expected) == 2:  # on a line, the boundary is a point
        w, residual = [-basis[0][1]], max(abs(row[1] - basis[0][1]) for row in basis)
    else:
        others = [[*row[:pivot], *row[pivot + 1 :]] for row in basis]
        w, residual = _fit_least_squares(others, [-row[pivot] for row in basis])
    w = [*w[:pivot], 1.0, *w[pivot:]]
    labelled = zip(apply(expand_basis(reference, result.case.X_test), w), result.labels())
    sign = 1 if sum(score if label else -score for score, label in labelled) > 0 else -1
    actual = scaled(sign * norm(expected[1:]) / norm(w[1:]), w)
    return Coefficients(result, [actual], [expected], residual < RESOLUTION, is_rescaled=True)
