"""Reads one cell: as a number in either decimal convention, as missing, or as a word."""

import math
import re
from collections.abc import Iterable
from unicodedata import normalize

MISSING = {"", "na", "n/a", "nan", "null", "?", "#n/a", "<na>"}
MISSING_NUMBER = MISSING | {".", "-", "--", "–", "—", "none", "missing"}  # these can be categories

_FORM = (
    r"[-+−]?(?:\d+(?:M\d*)?|M\d+|[1-9]\d{0,2}(?:[G '’\xa0\u202f]\d{3})+(?:M\d*)?)(?:[eE][-+−]?\d+)?"
)
_NUMBER = {
    mark: re.compile(_FORM.replace("G", group).replace("M", f"[{mark}]"), re.ASCII)
    for mark, group in (".,", ",.")
}
_MEASURE = re.compile(r"[-+(']?([$€£¥]?) ?[\d.,]*\d ?([%$€£)]?|(?!st|nd|rd|th)[^\d\s]{1,5})")
_HEIGHT_OR_DATE = re.compile(r"\d+['’] ?\d*[\"”]?|\d+[-/.]\d+[-/.]\d+.*|\d+:\d\d.*")


def number(cell: str, mark: str) -> float | None:
    """The value of a cell whose decimal mark is `mark`, if it has one.

    >>> number(".28", "."), number("1.234,5", ","), number('5.7"', ".")
    (0.28, 1234.5, None)
    """
    if not _NUMBER[mark].fullmatch(cell):
        return None
    value = float(re.sub(rf"[^-+\deE{mark}]", "", cell.replace("−", "-")).replace(",", "."))
    return value if math.isfinite(value) else None


def is_number(cell: str) -> bool:
    return bool(_NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell))


def plain_numbers(cells: Iterable[str]) -> list[float] | None:
    """The quick way through a column that is written as Python would write it."""
    cells = list(cells)
    try:
        values = list(map(float, cells))
    except ValueError:
        return None
    return values if math.isfinite(sum(values)) and "_" not in "".join(cells) else None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most cells vouch for. 1,234 and 1.234 can be read both ways, so do not vote."""
    votes = sum(
        bool(_NUMBER["."].fullmatch(cell)) - bool(_NUMBER[","].fullmatch(cell)) for cell in cells
    )
    return "." if votes > 0 else "," if votes < 0 else None


def are_measurements(words: Iterable[str]) -> bool:
    """True for numbers that a unit, or the form of a date or height, makes into text.

    >>> are_measurements(["5 cm", "7.5 cm"]), are_measurements(["1st", "2nd"])
    (True, False)
    """
    words = list(words)
    units = {match and match.groups() for match in map(_MEASURE.fullmatch, words)}
    heights_or_dates = [word for word in words if _HEIGHT_OR_DATE.fullmatch(word)]
    return (len(units) == 1 and None not in units) or len(heights_or_dates) * 2 > len(words)


def folded(cell: str) -> str:
    """A word without its letter case, padding and full stop."""
    return " ".join(normalize("NFKC", cell).replace("\u200b", "").casefold().split()).rstrip(".")
