"""Reads rows of counts, given as sequences or as mappings from word to count."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

from ..errors import InputError, within
from ..guard.precision import Precision
from ..guard.rows import column_name, number, row_name, sequence
from .base import Classifier
from .inputs import Reader, with_names

MOST_WORDS = 2_000_000


class CountReader(Reader):
    """Either way, a row becomes a mapping from column number to a count above 0."""

    _index: dict[Any, int] | None = None

    def training(self, X: Any) -> list[Any]:
        X = _listed(X)
        if not _are_mappings(X):
            return self._sparse(super().training(X))
        words = dict.fromkeys(word for row in X for word in row)
        within(len(words), MOST_WORDS, "distinct words", "Drop the rarest.")
        if not words:
            raise InputError("The rows of X hold no words.")
        try:
            self.names = sorted(words)
        except TypeError:
            self.names = list(words)
        self.D = len(words)
        return self.queries(X)

    def queries(self, X: Any) -> list[Any]:
        """A word that training never saw is left out."""
        X = _listed(X)
        if not _are_mappings(X):
            return self._sparse(super().queries(X))
        if self._index is None:
            words = range(self.D) if self.names is None else self.names
            self._index = {word: i for i, word in enumerate(words)}
        index, rows = self._index, []
        for n, row in enumerate(X):
            if self.names is None and not all(isinstance(word, int) for word in row):
                raise InputError(
                    "The model was fitted on columns without names, so it knows no words."
                )
            counts = {word: _count(count, n, word) for word, count in row.items()}
            rows.append({index[word]: z for word, z in counts.items() if z and word in index})
        return rows

    def kept(self, rows: list[Any]) -> list[Any]:
        return rows  # they are its own

    def converted(self, rows: list[Any], precision: Precision) -> Sequence[Any]:
        real = precision.real if precision.working else float
        return [dict(zip(z, map(real, z.values()))) for z in rows]

    def _sparse(self, rows: list[Any]) -> list[Any]:
        for n, row in enumerate(rows):
            if min(row) < 0:
                raise _negative(n, column_name(self.names, row.index(min(row))))
        return [dict(compress(enumerate(row), row)) for row in rows]


def takes_counts(model: Any) -> bool:
    return isinstance(model, Classifier) and isinstance(model.reader(), CountReader)


def _listed(X: Any) -> Any:
    """A list of rows, unless that would lose the names of the columns."""
    X, names = with_names(X)
    return X if names else sequence(X, "X")


def _are_mappings(X: Any) -> bool:
    return type(X) is list and bool(X) and all(isinstance(row, Mapping) for row in X)


def _count(value: Any, n: int, word: Any) -> Any:
    count = value if type(value) is int else number(value, f"{row_name(n)}, word {word!r}")
    if count < 0:
        raise _negative(n, f"word {word!r}")
    return count


def _negative(n: int, where: str) -> InputError:
    return InputError(
        f"The count in {row_name(n)}, {where} is negative. For measurements, use gnb instead."
    )
