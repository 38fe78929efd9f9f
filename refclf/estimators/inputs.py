"""Reads a model's rows, and matches the columns of queries to those of training."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..errors import InputError, listing
from ..guard.precision import Precision
from ..guard.rows import Names, converted, read_rows, sequence

MOST_PARAMETERS = 20_000_000


class Named(list[Any]):
    """Rows with names for their columns, as a DataFrame has."""

    def __init__(self, rows: Iterable[Any], columns: Sequence[Any]) -> None:
        super().__init__(rows)
        self.columns = columns


def with_names(X: Any) -> tuple[Any, Names]:
    """X, which can now be read twice, and the names of its columns if it or its rows have any."""
    if type(X) is not list:
        if hasattr(X, "columns"):
            return X, list(getattr(X, "column_names", X.columns))
        if names := getattr(getattr(X, "dtype", None), "names", None):  # a record array
            return X, list(names)
        if not isinstance(X, Iterator | Sequence) or isinstance(X, str | bytes):
            return X, None
        X = list(X)
    if not X or set(map(type, X)) <= {list, tuple}:
        return X, None
    each = list(map(_names_in_row, X))
    if each.count(each[0]) < len(X):
        raise InputError("The rows of X name their columns differently. Pass one DataFrame.")
    return X, each[0] or None


def _names_in_row(row: Any) -> list[Any]:
    """Those of a pandas Series, a named tuple or a NumPy record."""
    if hasattr(row, "iloc"):
        return list(row.keys())
    return list(
        getattr(row, "_fields", None) or getattr(getattr(row, "dtype", 0), "names", ()) or ()
    )


class Reader:
    """Reads a model's rows, and remembers the training columns so that queries match them."""

    D = 0
    names: Names = None

    def training(self, X: Any) -> list[Any]:
        X, self.names = with_names(X)
        rows = read_rows(X, self.names)
        self.D = len(rows[0]) if rows else 0
        return rows

    def queries(self, X: Any) -> list[Any]:
        """Where both the queries and the training rows name their columns, the names decide."""
        if (names := self.names) is not None:
            X, given = with_names(X)
            if given is not None and given != names:
                X = _reordered(X, given, names)
        return read_rows(X, names, self.D)

    def kept(self, rows: list[Any]) -> list[Any]:
        """Checked rows that the caller can no longer change."""
        return type(rows)(map(tuple, rows))

    def converted(self, rows: list[Any], precision: Precision) -> Sequence[Any]:
        return converted(rows, precision)


def _reordered(X: Any, given: Sequence[Any], names: Sequence[Any]) -> list[Any]:
    have, need = Counter(given), Counter(names)
    if unclear := [name for name in names if have[name] * need[name] != 1]:
        raise InputError(
            "X must have each column that the model was fitted on, once, and it does not "
            f"for {listing(map(repr, unclear))}. It has {listing(map(repr, given))}."
        )
    places = {name: d for d, name in enumerate(given)}
    order = [places[name] for name in names]
    rows = (sequence(row, "A row of X") for row in sequence(X, "X"))
    return [[row[d] for d in order] for row in rows]
