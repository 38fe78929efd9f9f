"""Tests for an iterative fit, which may miss the optimum without any bug.

Many edits change only the step size, the stopping rule, the penalty or the optimiser. These tests
keep such an edit from counting as a fix.
"""

from collections.abc import Sequence
from random import Random

from ..cases.case import Case
from ..comparison.results import parse_response
from ..comparison.runner import CaseRunner
from .prefilter import (
    MAX_ORIGINAL_EVENTS,
    MISFIT_TOLERANCE,
    Prefilter,
    compute_event_budget,
    measure_distance,
    select_cases,
    shorten_descent,
)

FEATURE_SCALES = (0.3, 1, 10)  # at one of them, a step size is neither too long nor too short
ITERATION_FACTOR = 10
# Positions along the diagonal: separable, balanced and centred, but not symmetric, so that the
# intercept has a gradient. The classes alternate, for the sake of a stochastic descent.
CONTROL_POSITIONS = (-0.9, 0.2, -0.1, 0.5, -0.5, 0.3, -0.15, 0.4, -0.3, 0.35, -0.2, 0.4)


def fails_control_case(runner: CaseRunner) -> bool:
    """Return whether the program misclassifies a class mean that every correct descent gets right.

    From small weights, any step size, count, penalty and optimiser labels the control case's
    means correctly. The error must also mirror an exchange of the labels, which a fit that stays
    at its initial weights does not, and survive a reversal of the rows, which noise does not.
    """
    (example, *_), _ = select_cases(runner.reference)
    random, features = Random(0), example.X[0]
    X = [[t + random.uniform(-0.05, 0.05) for _ in features] for t in CONTROL_POSITIONS]
    y = [int(t > 0) for t in CONTROL_POSITIONS]
    means = [[t] * len(features) for t in (-0.35, 0.35)]

    def predict_labels(X: list[list[float]], y: list[int]) -> list[int]:
        case = Case(f"{runner.reference.name}/control", "separable classes", X, y, means)
        result = parse_response(case, *runner.send_requests([case]))
        return result.labels() if result.outputs else []

    labels = predict_labels(X, y)
    return (
        labels not in ([], [0, 1])
        and predict_labels(X, [1 - k for k in y]) == [1 - k for k in labels]
        and predict_labels(X[::-1], y[::-1]) == labels
    )


def is_nearer_optimum(prefilters: Sequence[Prefilter], text: str) -> bool:
    """Return whether `text` ends nearer the optimum than the original, at the author's count."""
    before = after = 0.0
    for prefilter in prefilters:
        original = prefilter.budget.run_program(prefilter.text, prefilter.case, MAX_ORIGINAL_EVENTS)
        edited = prefilter.budget.run_program(text, prefilter.case, compute_event_budget(original))
        before += measure_distance(original, prefilter.optima)
        after += measure_distance(edited, prefilter.optima)
    return after < before


def is_stalled(prefilter: Prefilter, text: str) -> bool:
    """Return whether more iterations leave the fit unchanged, short of the optimum, at all scales.

    An edit that ends a descent after one step hides any bug that would show in the second.
    """
    return all(_is_stalled_at(prefilter, shorten_descent(text), scale) for scale in FEATURE_SCALES)


def _is_stalled_at(prefilter: Prefilter, text: str, scale: float) -> bool:
    case = prefilter.case.map_rows(lambda x: [scale * value for value in x])
    usual = prefilter.budget.run_program(text, case, MAX_ORIGINAL_EVENTS, 1)
    if not usual.outputs:
        return scale != 1  # an overflow at another scale is no evidence of progress
    if measure_distance(usual, prefilter.optima) <= 4 * MISFIT_TOLERANCE:
        return False
    event_budget = 2 * compute_event_budget(usual)
    longer = prefilter.budget.run_program(text, case, event_budget, ITERATION_FACTOR)
    return longer.response.was_prolonged and usual.outputs == longer.outputs
