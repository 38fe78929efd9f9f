"""Compares `partial_fit` with `fit`, and `sample_weight` with repeated rows.

Both sides are the candidate's. The reference only measures how far a fit is from the optimum, and
so how much two correct fits may differ.
"""

import math

from ...estimators.neighbors import NearestNeighbors
from ...lists import flat
from ...numeric import Matrix, argmax
from ..evidence import Observation, observe
from ..execution.secondary import repeat_indices, split_batches
from .secondary_outputs import (
    MIN_PROBABILITY,
    NOISE_FACTOR,
    SecondaryResponse,
    find_worst_row,
    format_vector,
    measure_difference,
)

EARLY_STOP_FRACTION = 0.1  # of the sample weights' effect, which a solver may leave unconverged
# These options leave open whether they count rows or weights.
AMBIGUOUS_OPTIONS = ("steps", "class_weight", "standardize")


def check_partial_fit(response: SecondaryResponse) -> Observation | None:
    """Return how `partial_fit` contradicts `fit`. A solver's is one pass, and is not checked."""
    reference = response.reference
    if reference.iterative or "batches" not in response.values:
        return None
    modes = ("fit", "one_batch", "batches")
    fit, one_batch, batches = (response.get_rows(mode, response.fitted) for mode in modes)
    tolerance = response.tolerance + NOISE_FACTOR * _measure_noise(response)
    if not one_batch or tolerance >= 1:
        return None
    if measure_difference(one_batch, fit) > tolerance:
        if reference.family.absolute:  # least squares may be fitted by a descent
            return None
        return observe("side-partial-fit/one-batch", **_select_example(response, one_batch, fit))
    sizes = ", ".join(str(len(batch)) for batch in split_batches(response.case.y))
    if error := response.get_result("batches", "error"):
        return observe("side-partial-fit/error", sizes=sizes, error=error)
    if measure_difference(batches, fit) > tolerance:
        example = _select_example(response, batches, fit)
        return observe("side-partial-fit/batches", sizes=sizes, **example)
    return None


def check_sample_weight(response: SecondaryResponse) -> Observation | None:
    """Return how integer weights differ from repeated rows. In knn, they may differ."""
    reference, case = response.reference, response.case
    if isinstance(reference.core, NearestNeighbors) or "repeated" not in response.values:
        return None
    optimum = reference.fit(case.select_rows(repeat_indices(case.y)))
    modes = ("fit", "weighted", "repeated")
    unweighted, weighted, repeated = (response.get_rows(mode, optimum) for mode in modes)
    if not (weighted and repeated):
        return None
    noise = max(_measure_noise(response), response.measure_deviation(repeated, optimum))
    effect = measure_difference(unweighted, repeated)
    tolerance = response.tolerance + NOISE_FACTOR * noise
    if reference.iterative or noise > response.tolerance:
        # A solver that is not near the optimum without weights may even diverge with them.
        is_near = response.kind != "labels" and NOISE_FACTOR * noise < EARLY_STOP_FRACTION * effect
        tolerance += EARLY_STOP_FRACTION * effect if is_near else math.inf
    example = _select_example(response, weighted, repeated)
    is_unsaturated = any(MIN_PROBABILITY < abs(v) < 1 - MIN_PROBABILITY for v in flat(unweighted))
    if is_unsaturated and weighted == unweighted and effect > NOISE_FACTOR * response.tolerance:
        return observe("side-sample-weight/ignored", **example)
    is_ambiguous = any(getattr(reference.core, name, None) for name in AMBIGUOUS_OPTIONS)
    if measure_difference(weighted, repeated) > tolerance and not is_ambiguous:
        return observe("side-sample-weight/differs", **example)
    return None


def _measure_noise(response: SecondaryResponse) -> float:
    """Return the deviation of the plain fit from the reference's, or that `var_smoothing` allows.

    A correct program may compute that term from one batch, or from unweighted rows.
    """
    reference, fits = response.reference, [response.fitted]
    if var_smoothing := getattr(reference.core, "var_smoothing", None):
        doubled = reference.changed({reference.key("var_smoothing"): 2 * var_smoothing})
        fits.append(doubled.fit(response.case))
    rows = response.get_rows("fit", response.fitted)
    return max(response.measure_deviation(rows, fitted) for fitted in fits)


def _select_example(response: SecondaryResponse, A: Matrix, B: Matrix) -> dict[str, object]:
    """Return the template fields of the query at which two fits differ most."""
    n = find_worst_row(A, B)
    first, second = (
        argmax(row or [0]) if response.kind == "labels" else format_vector(row)
        for row in (A[n], B[n])
    )
    x, output = format_vector(response.queries[n]), observe(f"output/{response.kind}")
    return {"x": x, "output": output, "first": first, "second": second}
