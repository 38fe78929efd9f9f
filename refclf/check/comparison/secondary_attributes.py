"""Compares `decision_function` and the fitted attributes with the model's own predictions."""

import math
from collections.abc import Iterator
from statistics import fmean, pstdev, stdev

from ...lists import flat, minus, scaled, transpose
from ...models.linear import linear_scores, one_of_k
from ...numeric import Matrix, Vector, argmax, log, log_sigmoid, over, softmax
from ..evidence import Observation, observe
from .secondary_outputs import (
    MIN_PROBABILITY,
    NOISE_FACTOR,
    SecondaryResponse,
    find_worst_row,
    format_vector,
    measure_difference,
    parse_matrix,
    parse_orientations,
    rescale,
    subtract_row_maxima,
)


def check_decision_function(response: SecondaryResponse) -> Observation | None:
    scores = response.outputs.scores
    mismatch = _find_mismatch(response, [scores], None) if scores else None
    return mismatch and observe("side-decision-function", mismatch=mismatch)


def check_coefficients(response: SecondaryResponse) -> Observation | None:
    variants = _compute_linear_scores(response)
    mismatch = _find_mismatch(response, variants, response.outputs.scores) if variants else None
    return mismatch and observe("side-coef", mismatch=mismatch)


def check_means(response: SecondaryResponse) -> Observation | None:
    expected = getattr(response.fitted.model, "means_", None)
    variants = parse_orientations(response.values.get("means_"), response.case.K, response.case.D)
    if not (expected and variants and _matches_reference(response)):
        return None
    for means in _scale_rows(expected, response):
        if any(measure_difference(variant, means) <= response.tolerance for variant in variants):
            return None
    k = find_worst_row(variants[0], expected)
    actual = format_vector(variants[0][k])
    return observe("side-means", "mean", k=k, actual=actual, expected=format_vector(expected[k]))


def check_priors(response: SecondaryResponse) -> Observation | None:
    expected = getattr(response.fitted.model, "priors_", None)
    priors = flat(parse_matrix(response.values.get("priors_"), 1, response.case.K) or [])
    are_weights = sum(priors) > 0 and min(priors) >= 0  # they may be counts; logs are not checked
    if not (expected and are_weights and response.kind == "proba" and _matches_reference(response)):
        return None
    normalized = [p / sum(priors) for p in priors]
    if measure_difference([normalized], [expected]) <= NOISE_FACTOR * response.tolerance:
        return None
    actual = format_vector(priors)
    return observe("side-priors", "class-priors", actual=actual, expected=format_vector(expected))


def _matches_reference(response: SecondaryResponse) -> bool:
    """Return whether the predictions are the reference's, and so come from its estimates."""
    rows = response.get_rows("fit", response.fitted)
    return response.measure_deviation(rows, response.fitted) <= response.tolerance


def _find_mismatch(
    response: SecondaryResponse, variants: list[Matrix], scores: Matrix | None
) -> Observation | None:
    """Return an example if none of these matrices of scores gives the model's own outputs.

    Those are its probabilities, or else `scores`, or else its labels. `variants[0]` is the default.
    """
    (proba, _, labels), default = response.outputs, variants[0]
    if proba:
        method, outputs, implied = "predict_proba", proba, _fit_softmax(default, proba)
        interpretations = (P for A in variants for P in _interpret_scores(A, proba))
        differences = [measure_difference(P, proba) for P in interpretations]
    elif scores:
        method, outputs, implied = "decision_function", scores, default
        relative = subtract_row_maxima(scores)
        rescaled = (rescale(subtract_row_maxima(A), relative) for A in variants)
        differences = [measure_difference(A, relative) for A in rescaled]
    elif labels and min(flat(default)) < 0:  # otherwise the threshold may not be 0
        method, outputs = "predict", labels
        implied = [one_of_k(argmax(a), response.case.K) for a in default]
        differences = [_measure_label_regret(A, labels) for A in variants]
    else:
        return None
    if min(differences) <= response.tolerance:
        return None
    n = find_worst_row(implied, outputs)
    return observe(
        "mismatch/labels" if outputs is labels else "mismatch/scores",
        method=method,
        x=format_vector(response.queries[n]),
        scores=format_vector(default[n]),
        output=argmax(outputs[n]) if outputs is labels else format_vector(outputs[n]),
    )


def _fit_softmax(scores: Matrix, proba: Matrix) -> Matrix:
    """Return the softmax of `scores`, at the positive scale that fits `proba` best."""
    logs = subtract_row_maxima([[log(max(p_k, 0.0)) for p_k in p] for p in proba])
    return list(map(softmax, rescale(subtract_row_maxima(scores), logs, math.log(MIN_PROBABILITY))))


def _interpret_scores(scores: Matrix, proba: Matrix) -> Iterator[Matrix]:
    """Yield the probabilities that `scores` may stand for."""
    yield list(map(softmax, scores))
    yield _fit_softmax(scores, proba)
    yield [softmax(list(map(log_sigmoid, a))) for a in scores]  # each class against the rest
    if min(flat(scores)) >= 0:  # likelihoods, which may underflow; or probabilities
        yield [scaled(1 / sum(a), a) if sum(a) else p for a, p in zip(scores, proba)]
        yield [[1 - a[-1], *a[1:]] for a in scores]


def _measure_label_regret(scores: Matrix, labels: Matrix) -> float:
    """Return the largest difference between the best score and that of the predicted class."""
    predicted = [a[argmax(z)] for a, z in zip(scores, labels)]
    return measure_difference([predicted], [list(map(max, scores))])


def _compute_linear_scores(response: SecondaryResponse) -> list[Matrix]:
    """Return the scores that `coef_` and `intercept_` give, in each of their possible meanings."""
    family, K = response.reference.family, response.case.K
    # For counts, scikit-learn's one row of coef_ was that of class 1, and not a difference.
    for count in (K, 1) if K == 2 and not family.counts else (K,):
        intercepts = parse_matrix(response.values.get("intercept_"), 1, count)
        if intercepts and family.degree == 1:
            return [
                [[*[0.0] * (K - count), *linear_scores(x, W, intercepts[0])] for x in queries]
                for W in parse_orientations(response.values.get("coef_"), count, response.case.D)
                for queries in _scale_rows(response.queries, response)
            ]
    return []


def _scale_rows(rows: Matrix, response: SecondaryResponse) -> Iterator[Matrix]:
    """Yield `rows` unchanged, centred, standardized and min-max scaled by the training rows."""
    yield rows
    columns = transpose(response.queries[len(response.case.X_test) :])
    means, minima = list(map(fmean, columns)), list(map(min, columns))
    scalings: list[tuple[Vector, Vector]] = [
        (means, [1] * len(means)),
        (means, list(map(pstdev, columns))),
        (means, list(map(stdev, columns))),
        (minima, minus(list(map(max, columns)), minima)),
    ]
    for origin, units in scalings:
        yield [over(minus(x, origin), [unit or 1 for unit in units]) for x in rows]
