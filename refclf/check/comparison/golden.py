"""Formats cases as lines of format 1, with or without their expected values."""

from typing import Any

from ...guard.precision import context
from ..cases.case import Case
from ..execution.protocol import FORMAT
from .oracle import TRUE_DIGITS, Expected


def format_request(case: Case) -> dict[str, Any]:
    return {"format": FORMAT, "id": case.id, "X": case.X, "y": case.y, "X_test": case.X_test}


def build_golden_vector(case: Case, expected: Expected) -> dict[str, Any]:
    """Return the request with its expected values and tolerance, for a test suite to keep."""
    values: dict[str, object] = {"refuse": expected.cause}
    if not expected.refusal:
        round_decimal = context(TRUE_DIGITS).create_decimal
        keys = [key for key in ("log_proba", "discriminants") if expected.exact[key]]
        values = {key: [list(map(round_decimal, a)) for a in expected.exact[key]] for key in keys}
        values["labels"] = expected.labels
    metadata = {"tolerance": expected.tolerance, "probes": case.description, "hard": case.hard}
    return format_request(case) | {"expect": values} | metadata
