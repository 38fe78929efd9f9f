"""Takes rows of finite real numbers from any container, with every value exactly as it came."""

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from functools import reduce
from numbers import Rational
from numbers import Real as RealNumber
from operator import iconcat
from reprlib import repr as brief
from typing import Any

from ..errors import InputError, counted, within
from ..numeric import is_finite
from .precision import Precision, context

MOST_FEATURES = 100_000
LARGEST_MATRIX = 1_000  # rows of a matrix to factorise

Names = Sequence[Any] | None  # of the columns, where the data came with any


class Floats(list[Any]):
    """Checked rows that hold floats alone, and so need no conversion."""


def require_size(order: int, what: str, way_out: str) -> None:
    within(order, LARGEST_MATRIX, f"rows in {what}, a matrix to factorise", way_out)


def row_name(n: int) -> str:
    return f"row {n + 1} (index {n})"


def column_name(names: Names, d: int) -> str:
    return f"column {d + 1} (index {d})" if names is None else f"column {names[d]!r}"


def sequence(items: Any, what: str) -> list[Any]:
    """The items of a list, tuple, array, data frame or other ordered collection."""
    if type(items) is list:
        return items
    if hasattr(items, "toarray"):
        raise InputError(f"{what} is a sparse matrix. Pass its .toarray().")
    items = _unwrapped(items)
    if isinstance(items, str | bytes | Mapping | Set) or not isinstance(items, Iterable):
        raise InputError(f"{what} must be a sequence, and it is {brief(items)}.")
    return list(items)


def _unwrapped(items: Any) -> Any:
    """A frame is taken by its columns: as one array, its whole numbers would become floats."""
    if hasattr(items, "itertuples"):  # pandas
        if len(set(items.dtypes)) > 1:
            return items.itertuples(index=False, name=None)
        items = items.to_numpy()
    elif hasattr(items, "iter_rows"):  # polars
        return items.iter_rows()
    elif hasattr(items, "column_names"):  # a pyarrow table
        return zip(*(column.to_pylist() for column in items.columns))
    for method in "to_pylist", "tolist", "to_list":
        if hasattr(items, method):
            return getattr(items, method)()
    return items.to_numpy().tolist() if hasattr(items, "to_numpy") else items


def number(value: Any, where: str) -> Any:
    """`value` as a finite float, int, Decimal or Fraction."""
    if hasattr(value, "tolist"):  # a NumPy scalar
        value = value.tolist()
    if not isinstance(value, RealNumber | Decimal):
        raise InputError(f"The value in {where} is {brief(value)}, which is not a real number.")
    if not isinstance(value, Rational | Decimal):
        value = _real(value)
    if not is_finite(value):
        raise InputError(
            f"The value in {where} is {value}. Drop or fill values that are not finite."
        )
    return value


def _real(value: Any) -> Any:
    """A long double has more digits than a float."""
    if value == value != float(value) and hasattr(value, "as_integer_ratio"):
        from fractions import Fraction

        return Fraction(*value.as_integer_ratio())
    return float(value)


def read_rows(X: Any, names: Names = None, width: int | None = None) -> list[Any]:
    """X as rows of equal length that hold finite real numbers."""
    rows = sequence(X, "X")
    if not rows:
        return rows
    if not set(map(type, rows)) <= {list, tuple}:
        rows = [
            sequence(row, f"X is a list of rows, so {row_name(n)}") for n, row in enumerate(rows)
        ]
    D = len(rows[0]) if width is None else width
    if D == 0:
        raise InputError("The rows of X are empty. Give at least one feature.")
    within(D, MOST_FEATURES, "features", "Select fewer.")
    if set(map(len, rows)) != {D}:
        n = next(n for n, row in enumerate(rows) if len(row) != D)
        expected = "the first row has" if width is None else "the model was fitted on"
        raise InputError(
            f"In X, {row_name(n)} has {counted(len(rows[n]), 'value')}; {expected} {D}."
        )
    entries: list[Any] = reduce(iconcat, rows, [])  # twice as quick as chaining them
    kinds = set(map(type, entries))
    if kinds <= {float, int} and _sum_is_finite(entries):
        return Floats(rows) if kinds == {float} else rows
    return [
        [
            x
            if type(x) is float and x - x == 0
            else number(x, f"{row_name(n)}, {column_name(names, d)}")
            for d, x in enumerate(row)
        ]
        for n, row in enumerate(rows)
    ]


def _sum_is_finite(entries: list[Any]) -> bool:
    try:
        return math.isfinite(sum(entries))
    except OverflowError:
        return False


def converted(rows: list[Any], precision: Precision) -> Sequence[Any]:
    """Checked rows, as numbers of the working precision."""
    real: Any = precision.real if precision.working else float
    if isinstance(rows, Floats):
        if not precision.working:
            return rows
        real = context(precision.working).create_decimal_from_float  # twice as quick
    return [list(map(real, row)) for row in rows]


def fit_in_floats(rows: list[Any]) -> bool:
    """Whether floats hold every value exactly."""
    return isinstance(rows, Floats) or all(list(map(float, row)) == list(row) for row in rows)
