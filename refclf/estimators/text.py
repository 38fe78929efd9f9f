"""Numbers, matrices and tables as text, and results as JSON."""

import json
import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

MOST_SHOWN = 14  # entries of a vector or rows of a matrix; JSON has them all


def show(value: Any, digits: int = 6) -> str:
    """A value on one line.

    >>> show([1 / 3, 2.0, [1e-20, "a"]])
    '[0.333333, 2, [1e-20, a]]'
    """
    if isinstance(value, float | Decimal):
        return f"{value or 0:.{digits}g}"
    if isinstance(value, dict):
        pairs = [f"{key}: {show(item, digits)}" for key, item in value.items()]
        return "{" + ", ".join(abridged(pairs, "…")) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(show(item, digits) for item in abridged(value, "…")) + "]"
    return str(value)


def abridged(items: Sequence[Any], gap: Any, most: int = MOST_SHOWN) -> list[Any]:
    return list(items) if len(items) <= most else [*items[: most - 3], gap, *items[-2:]]


def table(rows: Iterable[Sequence[Any]], digits: int = 6, left: int = 1) -> str:
    """Aligned columns: the first `left` to the left, and the others to the right.

    >>> print(table([["class", "N"], ["a", 10]]))
    class   N
    a      10
    """
    cells = [[show(value, digits) for value in row] for row in rows]
    widths = [
        max(len(row[i]) for row in cells if i < len(row)) for i in range(max(map(len, cells)))
    ]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if i < left else cell.rjust(width)
            for i, (cell, width) in enumerate(zip(row, widths))
        ).rstrip()
        for row in cells
    )


def grid(
    title: str, rows: Iterable[Any], columns: Sequence[Any], values: Any, digits: int = 6
) -> str:
    """A matrix under a title, with names for its rows and, if any are given, its columns."""
    lines = [[name, *abridged(row, "…")] for name, row in zip(rows, values)]
    heading = [["", *abridged(columns, "…")]] if columns else []
    return f"{title}\n{indented(table(heading + abridged(lines, ['…'], 60), digits))}"


def column(title: str, rows: Iterable[Any], values: Iterable[Any], digits: int = 6) -> str:
    """A vector under a title, with a name for each entry."""
    return grid(title, rows, [], [[value] for value in values], digits)


def indented(text: str, spaces: int = 2) -> str:
    return "\n".join(" " * spaces + line if line else "" for line in text.split("\n"))


def paragraph(text: str, first: str = "", rest: str = "") -> str:
    from textwrap import fill

    return fill(
        text,
        96,
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
        break_long_words=False,
    )


def to_json(value: Any) -> str:
    """Strict JSON: Decimals keep their digits as strings, and so travel "inf", "-inf" and "nan"."""

    def plain(item: Any) -> Any:
        if hasattr(item, "tolist"):
            item = item.tolist()
        if isinstance(item, dict):
            return {str(key): plain(part) for key, part in item.items()}
        if isinstance(item, list | tuple):
            return [plain(part) for part in item]
        if isinstance(item, Decimal):
            return str(item if item.is_finite() else float(item))
        return str(item) if isinstance(item, float) and not math.isfinite(item) else item

    return json.dumps(plain(value), default=repr)
