"""Finds the columns that the user names, and chooses the label and features when they do not."""

import re
from collections.abc import Sequence

from ..errors import InputError, listing, unknown
from .cells import folded
from .columns import Column

Choice = str | int  # a column's name in any letter case, or its position from 1


def find(columns: list[Column], choice: Choice) -> Column:
    text = str(choice).strip()
    named = [c for c in columns if c.name == text and not isinstance(choice, int)]
    named = named or [c for c in columns if folded(c.name) == folded(text) and not text.isdecimal()]
    if len(named) > 1:
        positions = listing((column.d + 1 for column in named), "or")
        raise InputError(f"Several columns are named {text!r}. Give the position: {positions}.")
    if named:
        return named[0]
    if text.isdecimal() and 1 <= int(text[:9]) <= len(columns):
        return columns[int(text[:9]) - 1]
    raise unknown("column", text, (column.name for column in columns))


def find_all(columns: list[Column], choices: Sequence[Choice]) -> list[Column]:
    """A choice may be a range of positions, such as 2-10, if no column has that name."""
    found = []
    for choice in [choices] if isinstance(choices, str) else choices:
        ends = re.fullmatch(r" *(\d{1,9})-(\d{1,9}) *", str(choice))
        if ends and not any(column.name == ends[0].strip() for column in columns):
            first, last = sorted(find(columns, int(end)).d for end in ends.groups())
            found += columns[first : last + 1]
        else:
            found.append(find(columns, choice))
    return found


def label_column(spare: list[Column], columns: list[Column], choice: Choice | None) -> Column:
    target = spare[-1] if choice is None else find(columns, choice)
    if reason := target.unlike_classes(chosen=choice is not None):
        likely = [c for c in spare if len(c.present) > 1 and not c.unlike_classes(chosen=False)]
        likely.sort(key=lambda column: (column.is_numeric, len(column.present)))
        raise InputError(
            f"The label, {target.title} of {target.table.source}, {reason}. Name the column of "
            "classes with --label"
            + (f": perhaps {listing((c.name for c in likely), 'or', most=5)}." if likely else ".")
        )
    return target


def without_ids(columns: list[Column], notes: list[str]) -> list[Column]:
    kept = [column for column in columns if not column.why_skipped()] or columns[-1:]
    for column in columns:
        if column not in kept:
            notes.append(f"{column.why_skipped()}, and is skipped")
        elif column.may_be_id():
            notes.append(f"{column.title} looks like an id; --ignore {column.d + 1} leaves it out")
    return kept
