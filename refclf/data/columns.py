"""Turns one column of cells into numbers, 1-of-K features, word counts or labels."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

from ..errors import InputError, listing
from ..estimators.labels import MOST_CLASSES
from .cells import (
    MISSING,
    MISSING_NUMBER,
    are_measurements,
    decimal_mark,
    folded,
    is_number,
    number,
    plain_numbers,
)
from .header import SAMPLE
from .table import Table

MOST_LEVELS = 1000
FEW = 10  # so few rows, or so few values, say little about what a column is
ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|id[\W_].*)|.*[a-z]I[dD]"  # id, user_id, ID number, PassengerId
    r"|(?i:index|unnamed: 0.*|#|no\.)|No"  # what programs and people call a row number
    r"|(?i:(row|serial|case|record|sample|sample.code)[\W_]*(id|no\.?|number))"  # Serial No.
)


class Column:
    """Its readers give one value for each row, and None where the cell is missing."""

    def __init__(self, table: Table, d: int, notes: list[str], keep_case: bool) -> None:
        self.table, self.d, self.notes, self.keep_case = table, d, notes, keep_case
        self.cells, self.title = table.columns[d], table.title(d)
        self.name = table.names[d] if table.names and table.names[d] else str(d + 1)

    def refusal(self, cell: str, trouble: str, line: int | None = None) -> InputError:
        line = line or self.table.lines[self.cells.index(cell)]
        return InputError(
            f"Line {line} of {self.table.source}, {self.title}: {cell[:60]!r} {trouble}"
        )

    def key(self, cell: str) -> str:
        return " ".join(cell.split()) if self.keep_case else folded(cell)

    @cached_property
    def present(self) -> list[str]:
        """The distinct cells that are not missing."""
        return [cell for cell in dict.fromkeys(self.cells) if cell.casefold() not in MISSING]

    @cached_property
    def plain(self) -> list[float] | None:
        return plain_numbers(self.cells)

    @cached_property
    def is_numeric(self) -> bool:
        """Words among numbers are faults, unless they are levels: 2, 4, more, or 4, f, r."""
        if self.plain is not None:
            return True
        others = [cell for cell in self.present if not is_number(cell)]
        words = {cell for cell in others if cell.casefold() not in MISSING_NUMBER}
        numbers = len(self.present) - len(others)
        common = len(self.present) <= FEW <= sum(cell in words for cell in self.cells)
        mostly_words = sum(not re.search(r"\d", word) for word in words) > numbers
        return not (common or mostly_words) if numbers else not self.present

    def is_spill(self) -> bool:
        """It has no name, and most of its cells are empty."""
        return self.name == str(self.d + 1) and self.cells.count("") * 2 > len(self.cells)

    def why_skipped(self) -> str | None:
        """Why this column is no feature, if it only tells the rows apart."""
        names, N = self.table.names, len(self.cells)
        if self.d == 0 and names and names[0] in ("", "Unnamed: 0"):
            distinct = len(set(self.cells)) * 4 > N  # joined tables repeat an index
            if distinct and (all(map(str.isdecimal, self.cells)) or not self.is_numeric):
                return "column 1 only numbers or names the rows"
        if self.d == 0 and not names and self._counts_rows():
            return "column 1 only numbers the rows"
        if names and ID_NAME.fullmatch(names[self.d]) and self._has_distinct_whole_numbers():
            return f"{self.title} is an id"
        return None

    def may_be_id(self) -> bool:
        """It counts the rows, or has no name and distinct numbers that come first or are long."""
        if self.name != str(self.d + 1) or len(self.cells) < FEW:
            return self._counts_rows()
        placed = self.d == 0 or len(self.cells[0]) >= 5 or self._counts_rows()
        return placed and self._has_distinct_whole_numbers()

    def _counts_rows(self) -> bool:
        return len(self.cells) >= FEW and any(
            all(cell == str(n) for n, cell in enumerate(self.cells, start)) for start in (0, 1)
        )

    def _has_distinct_whole_numbers(self) -> bool:
        """Real ids repeat a little, as when a patient comes back."""
        distinct = len(self.present) >= 0.9 * len(self.cells)
        return distinct and all(cell.removesuffix(".0").isdecimal() for cell in self.present)

    def numbers(self) -> Sequence[float | None]:
        plain = self.plain
        if plain is not None and self.table.separator == ",":
            return plain
        mark = self._mark()
        if plain is not None and (mark == "." or decimal_mark(self.cells) == "."):
            return plain
        values = {cell: number(cell, mark) for cell in dict.fromkeys(self.cells)}
        for cell, value in values.items():
            if value is None and cell.casefold() not in MISSING_NUMBER:
                maybe_header = not self.table.names and cell == self.cells[0]
                way_out = (
                    "if it is a name, pass --header"
                    if maybe_header
                    else "leave it out with --ignore"
                )
                raise self.refusal(
                    cell, f"is not a number like the others there. Correct it, or {way_out}."
                )
        group = "," if mark == "." else "."
        grouped = [cell for cell in values if group in cell and values[cell] is not None]
        large = [cell for cell, value in values.items() if value and abs(value) >= 1000]
        if grouped and (len(grouped) == 1 or grouped != large) and mark not in grouped[0]:
            raise self._ambiguous(grouped[0])
        if mark == "," and "decimal commas" not in self.notes:
            self.notes.append("decimal commas")
        return [values[cell] for cell in self.cells]

    def _mark(self) -> str:
        """The column's own decimal mark, or else the table's."""
        if not any("," in cell for cell in self.cells) and not any("." in c for c in self.cells):
            return "."
        mark = decimal_mark(self.cells[:SAMPLE]) or decimal_mark(self.cells) or self.table.mark
        comma = next((cell for cell in self.cells if "," in cell and is_number(cell)), None)
        if not mark and comma and self.table.separator != ";":
            raise self._ambiguous(comma)
        return mark or ("," if comma else ".")

    def _ambiguous(self, cell: str) -> InputError:
        return self.refusal(
            cell, "may have a decimal mark or a thousands separator. Write it without the latter."
        )

    def words(self) -> list[str | None]:
        """Spellings that differ only in case or padding become the commonest of them."""
        if broken := [cell for cell in self.present if "\n" in cell]:
            raise self.refusal(broken[0], "runs over several lines. Is a quote left open?")
        counts, groups = Counter(self.cells), dict[str, list[str]]()
        for cell in sorted(self.present, key=counts.__getitem__, reverse=True):
            groups.setdefault(self.key(cell), []).append(cell)
        for key, (usual, *others) in groups.items():
            if others and len(key) <= 2 and counts[others[0]] * 2 > counts[usual] > 2:
                raise self.refusal(
                    others[0],
                    f"differs from {usual!r} only in case, and both are common. Spell them alike, "
                    "or keep them apart with --keep-case.",
                )
            if others:
                self.notes.append(f"{self.title}: {listing(map(repr, others))} read as {usual!r}")
        spelling = {cell: group[0] for group in groups.values() for cell in group}
        return [spelling.get(cell) for cell in self.cells]

    def categories(self) -> list[str | None]:
        """The words of a textual feature."""
        levels, N = len(self.present), len(self.cells)
        if levels > 2 and are_measurements(self.present):
            raise self.refusal(
                self.present[0],
                "is a measurement written as text, as is the whole column. Write plain numbers, "
                "or leave the column out with --ignore.",
            )
        if levels > MOST_LEVELS or (levels > N / 2 and N >= FEW):
            raise InputError(
                f"In {self.table.source}, {self.title} has {levels:,} different texts in {N:,} "
                "rows, so it looks like an id or free text. Leave it out with --ignore, or "
                "count its words with --text."
            )
        return self.words()

    def word_counts(self) -> list[dict[str, int]]:
        """A word is a run of letters and digits, in lower case."""
        return [dict(Counter(re.findall(r"[^\W_]+", folded(cell)))) for cell in self.cells]

    def labels(self) -> Sequence[Any]:
        """Numbers if all are numbers, so that 9 sorts before 10 and 1.0 is 1."""
        numbers = list(filter(is_number, self.present))
        words = [c for c in self.present if not is_number(c) and c.casefold() not in MISSING_NUMBER]
        if not numbers or sum(map(self.cells.count, words[:2])) > 1:  # a lone word is a stray
            return self.words()
        labels: dict[str, Any] = dict(zip(self.cells, self.numbers()))
        spellings: dict[Any, list[str]] = {}
        for cell in numbers:
            if labels[cell].is_integer():  # through Decimal, which keeps every digit
                exact = cell.lstrip("+-").isdecimal()
                labels[cell] = int(Decimal(cell) if exact else labels[cell])
            spellings.setdefault(labels[cell], []).append(cell)
        for label, cells in spellings.items():
            if len(cells) > 1:
                self.notes.append(f"{self.title}: {listing(map(repr, cells))} read as {label}")
        return [labels[cell] for cell in self.cells]

    def unlike_classes(self, chosen: bool) -> str | None:
        """Why this is no label column, if it is not. One that the user chose gets more trust."""
        K, N = len(self.present), len(self.cells)
        if K > MOST_CLASSES or (K > N / 2 and N >= FEW) or (K == N > 3 and not chosen):
            return f"has {K:,} different values in {N:,} rows, like an id or a measurement"
        if K == 1 and not chosen:
            return f"has only one class, {self.present[0]!r}"
        fractional = any(re.fullmatch(r"-?\d*[.,]\d*[1-9]0*", cell) for cell in self.present)
        # Many classes are numbered from 0 or 1, and have no tails of values that occur once.
        numbered = {"0", "1", "0.0", "1.0"} & {*self.present} and 1 not in Counter(
            self.cells
        ).values()
        most = 5 if fractional else 50 if numbered else FEW
        if not chosen and K > most and all(map(is_number, self.present)):
            return f"has {K} different numbers, like a measurement"
        return None
