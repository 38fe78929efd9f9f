"""Tells a table's title lines, its header and its first row of data apart."""

from collections.abc import Collection
from itertools import chain, islice
from typing import NamedTuple

from ..errors import InputError
from .cells import MISSING_NUMBER, folded, is_number

SAMPLE = 200  # rows that a table's layout is judged by

Row = tuple[int, list[str]]  # a line number and its cells


class Known(NamedTuple):
    """What a training table says about its test table. Words are folded."""

    names: Collection[str] = ()
    values: Collection[str] = ()  # its labels and categories
    mark: tuple[str, str | None] = ("", None)  # its separator and decimal mark


def find_header(
    rows: list[Row], width: int, source: str, header: bool | None, known: Known
) -> tuple[int, list[str] | None]:
    """The number of title rows, and the header if there is one. `header` overrides the guess."""
    body = [cells for _, cells in rows[len(rows) // 2 :][:SAMPLE] if len(cells) == width]
    numeric = [sum(map(is_number, column)) * 2 > len(column) for column in zip(*body)]
    used = sum(sum(map(bool, column)) * 2 > len(column) for column in zip(*body)) or width

    def recurs(d: int, cell: str) -> bool:
        word = folded(cell)
        same = (cells for _, cells in rows if d < len(cells) and folded(cells[d]) == word)
        return word not in MISSING_NUMBER and (
            word in known.values or len(list(islice(same, 2))) == 2
        )

    def is_data(i: int) -> bool:
        """It has a number where others have, or else a word that its column repeats."""
        cells = rows[i][1]
        if any(folded(cell) in known.names and not is_number(cell) for cell in cells):
            return False
        measured = [cell for cell, is_numeric in zip(cells, numeric) if is_numeric]
        if any(map(is_number, measured)):
            return True
        named = len({folded(cell) for cell in measured} - MISSING_NUMBER) > 1
        return not named and any(
            recurs(d, cell) for d, cell in enumerate(cells) if not is_number(cell)
        )

    def filled(i: int) -> int:
        """Cells in use, a blank over row names among them. A row of the wrong width has none."""
        cells = rows[i][1]
        fits = min(used, width - 1) <= len(cells) and not any(cells[width:])
        return fits * (1 + sum(folded(cell) not in MISSING_NUMBER for cell in cells[1:]))

    data = filter(is_data, range(min(SAMPLE, len(rows))))
    earliest = next(data, 1)
    whole = (i for i in chain([earliest], data) if i >= len(rows) or filled(i) * 2 > used)
    first = max(
        (i for i in range(next(whole, earliest)) if not is_data(i)), key=filled, default=None
    )
    if first is not None and filled(first) >= max(min(2, width), 0 if header else used / 2):
        has_header = header is not False
    else:  # without a header, a short row with a number in it is no title, but a fault
        first = min(earliest, len(rows) - 1)
        has_header = _has_numbers_for_names(rows[first:], source) if header is None else header
    return first, [cell.removeprefix("# ") for cell in rows[first][1]] if has_header else None


def _has_numbers_for_names(rows: list[Row], source: str) -> bool:
    """pandas heads unnamed columns 0, 1, 2. Where a row could be either, the user must say."""
    line, first = rows[0]
    rest = [cells for _, cells in rows[1 : 10 * SAMPLE] if len(cells) == len(first)]
    if len(rest) < 10:
        return False
    numbers, columns = list(filter(is_number, first)), list(zip(*rest))
    counting = len(numbers) > 1 and numbers[:-1] == list(map(str, range(len(numbers) - 1)))
    counting = counting and numbers[-1] in ("0", str(len(numbers) - 1))
    odd = [cell for cell, column in zip(first, columns) if _stands_out(cell, column, rows)]
    if counting and len(odd) > 1:
        return True
    if (counting and (odd or numbers[2:] > ["0"])) or not all(map(is_number, odd)):
        raise InputError(
            f"Line {line} of {source} could be a header or a row of data: {', '.join(first)[:60]}. "
            "Say which with --header or --no-header."
        )
    return False


def _stands_out(cell: str, column: tuple[str, ...], rows: list[Row]) -> bool:
    """A whole number above fractions, or a value that a column of few values never repeats."""
    if cell.isdecimal() and sum(map(str.isdecimal, column)) * 10 < len(column):
        return True
    values = set(map(folded, column)) | MISSING_NUMBER
    few = len(set(column)) * 4 <= len(column)
    return few and folded(cell) not in values and not any(cell in cells for _, cells in rows[1:])
