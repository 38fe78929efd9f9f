"""Validates the options that decide whether a check passes. An unknown name is an InputError."""

from collections.abc import Sequence

from ..errors import InputError, unknown
from .cases.building import get_designed_cases, get_live_cases
from .cases.case import Case
from .reference import Reference
from .verdict import Verdict

VERDICTS = tuple(map(str, Verdict))
DEFAULT_PASSING_VERDICTS = (str(Verdict.AGREES),)
MAX_FLOAT_DIGITS = 16


def split_names(value: str | Sequence[str]) -> list[str]:
    """Return the names in a comma-separated string, or in a list of such strings.

    >>> split_names("a, b"), split_names(["a,b", "c"])
    (['a', 'b'], ['a', 'b', 'c'])
    """
    text = value if isinstance(value, str) else ",".join(value)
    return [name.strip() for name in text.split(",") if name.strip()]


def parse_passing_verdicts(accept: str | Sequence[str]) -> list[str]:
    """Return the verdicts that pass: that of agreement, and those in `accept`."""
    for verdict in split_names(accept):
        if verdict not in VERDICTS:
            raise unknown("verdict", verdict, VERDICTS)
    return [*DEFAULT_PASSING_VERDICTS, *split_names(accept)]


def validate_selection(
    reference: Reference, cases: Sequence[Case] | None, skip: Sequence[str], require: float | None
) -> None:
    """Raise InputError if `require` is out of range, or `skip` is unknown or leaves no case.

    `cases` is None for the designed cases.
    """
    if require is not None and not 0 < require <= MAX_FLOAT_DIGITS:
        raise InputError(f"Require a number of digits above 0, and at most {MAX_FLOAT_DIGITS}.")
    if cases is not None and not cases:
        raise InputError("No case is given, so nothing would be checked.")
    if not skip:
        return
    live_cases = [] if cases else get_live_cases(reference)
    cases = cases or get_designed_cases(reference)
    for name in skip:
        known = [case.id if "/" in name else case.name for case in (*cases, *live_cases)]
        if name not in known:
            raise unknown("case", name, known, "--json lists the ids under `results`.")
    if all(case.id in skip or case.name in skip for case in cases):
        raise InputError("Every case is skipped, so nothing would be checked.")
