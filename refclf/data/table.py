"""Splits text into a table: finds the separator, and fits each row to the columns."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from ..errors import InputError, counted, listing
from .cells import decimal_mark, folded
from .header import SAMPLE, Known, Row, find_header

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "whitespace"}


class Table(NamedTuple):
    source: str
    names: list[str] | None  # None without a header
    columns: Sequence[Sequence[str]]
    lines: Sequence[int]  # the line on which each row starts
    separator: str
    mark: str | None  # the decimal mark, where its cells show one
    layout: str  # in words

    def title(self, d: int) -> str:
        """How messages name a column."""
        return f"column {self.names[d]!r}" if self.names and self.names[d] else f"column {d + 1}"


def parse(text: str, source: str, header: bool | None, known: Known) -> Table:
    lines = io.StringIO(text.rstrip("\x1a"), newline=None).readlines()
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a cell may be a whole document
    try:
        separator = _separator(lines, known.names)
        rows = list(_rows(lines, separator))
        _require_closed_quotes(rows, lines, separator)
    except csv.Error as trouble:
        raise InputError(f"{source} is not a table: {trouble}. Is a quote left open?") from None
    if not rows:
        raise InputError(f"{source} is empty.")
    width = _usual_width(rows[:SAMPLE])[0]
    titles, names = find_header(rows, width, source, header, known)
    body = rows[titles + (names is not None) :]
    if not body:
        raise InputError(f"{source} has a header and no rows.")
    if names is not None and len(names) == width - 1 and _starts_with_row_names(body, lines):
        names.insert(0, "")
    elif names is not None and (len(names) < width or any(names[width:])):
        width = len(names)
    cells = [_fitted(row, width, separator, source) for row in body]
    columns: list[Sequence[str]] = list(zip(*cells))
    if names is not None:
        names = names[:width]
    layout = [f"{SEPARATORS[separator]}-separated"]
    layout.append("no header" if names is None else f"header on line {rows[titles][0]}")
    if titles:
        shown = (repr(separator.join(filter(None, row))[:40]) for _, row in rows[:titles])
        layout.append(f"{counted(titles, 'title line')} skipped ({listing(shown, most=3)})")
    if long := [line for line, row in body if "\n" in "".join(row)]:
        layout.append(f"a quoted cell runs on from line {listing(long, most=3)}")
    mark = decimal_mark(islice(chain.from_iterable(cells), 10 * SAMPLE))
    mark = mark or (known.mark[1] if known.mark[0] == separator else None)
    starts = [line for line, _ in body]
    return Table(source, names, columns, starts, separator, mark, ", ".join(layout))


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    """The rows that are not blank, their cells without padding."""
    # Tab-separated messages often hold quotation marks that quote nothing.
    quoting = separator != "\t" or _quotes_pair_up(lines, separator)
    if separator == " ":
        lines = [" ".join(line.split()) + "\n" for line in lines]
    reader = csv.reader(
        _in_double_quotes(lines, separator) if quoting else lines,
        delimiter=separator,
        skipinitialspace=separator != " ",
        quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
    )
    line = 1
    for row in reader:
        if any(cells := list(map(str.strip, row))):
            yield line, cells
        line = reader.line_num + 1


def _in_double_quotes(lines: list[str], separator: str) -> Iterable[str]:
    """Single quotes round a whole cell become double ones. Any other apostrophe is text."""
    if "'" not in (text := "".join(lines)):
        return lines
    edge = f"[^\\n{separator}]"
    double, single = r'"[^"]*(?:""[^"]*)*"', r"'((?:[^'\\\n]|\\.|'')*)'"

    def requoted(cell: re.Match[str]) -> str:
        if cell[1] is None:
            return cell[0]
        return '"' + re.sub(r"['\\]'", "'", cell[1]).replace('"', '""') + '"'

    padding = " *" * (separator != " ")
    cell = f"(?<!{edge}){padding}(?:{double}|{single}{padding}(?!{edge}))"
    return io.StringIO(re.sub(cell, requoted, text))


def _quotes_pair_up(lines: list[str], separator: str) -> bool:
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return separator != "\t" or not any("\t" in c and "\n" in c for row in rows for c in row)


def _usual_width(rows: list[Row]) -> tuple[int, int]:
    """The commonest number of cells, the later row's on a tie, and how many rows have it."""
    return Counter(len(cells) for _, cells in reversed(rows)).most_common(1)[0]


def _separator(lines: list[str], known: Collection[str]) -> str:
    """The one that splits the most rows alike. Of equals, the least likely to be part of a cell."""
    sample, quotes = list[str](), 0
    for line in filter(str.strip, lines):
        sample.append(line)
        quotes += line.count('"')
        if len(sample) >= SAMPLE and quotes % 2 == 0:  # not in the middle of a long cell
            break
    if len(known) == 1 and sample and folded(sample[0]).strip('"') in known:
        return ","

    def merit(separator: str) -> float:
        rows = list(_rows(sample, separator))
        width, alike = _usual_width(rows) if rows else (0, 0)
        if width < 2:
            return 0
        if separator == "," and any(re.fullmatch(r"\d+ +[-+]?\d+", c) for c in rows[-1][1][1:]):
            return 0.5  # decimal commas, between numbers that spaces separate
        return alike / len(rows) * (0.8 if separator == " " else 1)

    best = max(SEPARATORS, key=merit)
    return best if merit(best) else ","


def _starts_with_row_names(body: list[Row], lines: list[str]) -> bool:
    """R's write.table gives their column no name. They are quoted, or they count the rows."""
    quoted = all(lines[line - 1].startswith('"') for line, _ in body)
    start = int(body[0][1][0] != "0")
    return quoted or all(cells[0] == str(n) for n, (_, cells) in enumerate(body, start))


def _require_closed_quotes(rows: list[Row], lines: list[str], separator: str) -> None:
    """A stray quote would swallow the rows after it, as one cell of several lines."""
    for (start, cells), (stop, _) in pairwise([*rows, (len(lines) + 1, [])]):
        if stop > start + 1 and "\n" in "".join(cells):
            record = [line for line in lines[start - 1 : stop - 1] if line.strip()]
            spare = [line.count(separator) + 1 - len(cells) for line in record]
            like_rows = min(spare) >= 0 and not any(spare[1:-1])
            if not _quotes_pair_up(record, separator) or (like_rows and len(cells) > 2):
                raise csv.Error(f"a cell on line {start} runs on to line {stop - 1}")


def _fitted(row: Row, width: int, separator: str, source: str) -> list[str]:
    line, cells = row
    if len(cells) == width:
        return cells
    if len(cells) > width and not any(cells[width:]):
        return cells[:width]
    if separator == "\t" and sum(map(bool, cells)) == width:  # tabs doubled to line columns up
        return list(filter(None, cells))
    raise InputError(
        f"Line {line} of {source} has {counted(len(cells), 'cell')} where the table has {width} "
        f"({SEPARATORS[separator]}-separated): {separator.join(cells)[:60]!r}. Mend or remove it."
    )
