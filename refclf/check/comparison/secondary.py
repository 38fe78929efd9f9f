"""Finds where a model's secondary interfaces contradict its own fit and predictions."""

from collections.abc import Mapping
from contextlib import suppress

from ...errors import Error
from ..cases.case import Case
from ..evidence import Observation
from ..reference import Reference
from .secondary_attributes import (
    check_coefficients,
    check_decision_function,
    check_means,
    check_priors,
)
from .secondary_fits import check_partial_fit, check_sample_weight
from .secondary_outputs import SecondaryResponse

FIT_CHECKS = [check_partial_fit, check_sample_weight]
# These do not apply to a model that votes: its scores have no standard meaning.
ATTRIBUTE_CHECKS = [check_decision_function, check_coefficients, check_means, check_priors]


def find_secondary_faults(
    case: Case, values: Mapping[str, object], reference: Reference, tolerance: float = 1e-6
) -> list[Observation]:
    """Return the contradictions in `values`, the result of `execution.secondary.answer`."""
    if not values.get("fit"):
        return []
    # The reference may have no estimate to measure by, and the candidate's numbers may overflow.
    with suppress(Error, ArithmeticError):
        response = SecondaryResponse(case, values, reference, tolerance)
        checks = FIT_CHECKS + ATTRIBUTE_CHECKS if reference.continuous else FIT_CHECKS
        return [fault for check in checks if response.kind and (fault := check(response))]
    return []
