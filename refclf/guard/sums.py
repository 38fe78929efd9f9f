"""Rows of floats whose sums and sums of products are taken exactly, once, as whole numbers.

A closed form run on them has Decimal's digits at any precision, for a few times the cost of
floats: only its D × D part is worked in Decimal.
"""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import chain, compress, repeat
from math import frexp
from operator import add, eq, mul
from typing import Any

from .. import lists
from ..lists import symmetric, transpose
from ..numeric import Matrix, Vector, dot
from .rows import Floats


class Tally:
    """The rows as whole numbers. Column 0 is a constant feature, and column d is x_d × scale_d."""

    def __init__(self, rows: Sequence[Any]) -> None:
        self.rows, self.N = rows, len(rows)
        self.classes: list[Tally] = []

    @cached_property
    def given(self) -> Matrix:
        return [[1] * self.N, *transpose(self.rows)]

    @cached_property
    def whole(self) -> tuple[Any, Any]:
        """The columns, and their scales."""
        columns, scales = zip(*map(_whole, self.given))
        return columns, scales

    @cached_property
    def totals(self) -> list[int]:
        return list(map(sum, self.whole[0]))

    @cached_property
    def squares(self) -> list[Any]:
        return [dot(column, column) for column in self.whole[0]]

    @cached_property
    def products(self) -> Any:
        """Each row is packed into one long int, so one multiplication makes D products."""
        columns = self.whole[0]
        width = (max(self.squares).bit_length() + 9) // 8  # bytes for any sum, with its sign
        half = 1 << 8 * width - 1

        def fields(column: Sequence[int]) -> Iterator[bytes]:
            order: Any = repeat("little")
            return map(int.to_bytes, map(add, column, repeat(half)), repeat(width), order)

        def packed(row: Iterable[bytes]) -> int:
            return int.from_bytes(b"".join(row), "little")

        def unpacked(sums: bytes) -> list[int]:
            places = range(0, len(sums), width)
            return [int.from_bytes(sums[i : i + width], "little") - half for i in places]

        bias, rows = (
            packed(fields([0] * len(columns))),
            list(map(packed, zip(*map(fields, columns)))),
        )
        sums = (
            sum(map(mul, filter(None, c), compress(rows, c))) + (1 - total) * bias
            for c, total in zip(columns, self.totals)
        )
        return [unpacked(s.to_bytes(width * len(columns), "little")) for s in sums]


def _whole(column: Sequence[Any]) -> tuple[list[int], int]:
    """The values times a power of two that makes all of them whole, and that power."""
    if all(map(eq, column, map(int, column))):
        return list(map(int, column)), 1
    scale = 1 << 53 - frexp(min(map(abs, filter(None, column))))[1]
    try:
        return list(map(int, map(mul, column, repeat(scale)))), scale
    except OverflowError:  # the column spans 300 orders of magnitude
        return [n * scale // d for n, d in (x.as_integer_ratio() for x in column)], scale


class Summed(Sequence[Vector]):
    """Some columns of a tally, each less a shift. Its numbers come out as Decimals."""

    def __init__(self, tally: Tally, shifts: Sequence[tuple[int, Any]]) -> None:
        self.tally, self.shifts = tally, shifts

    def __len__(self) -> int:
        return self.tally.N

    def __getitem__(self, n: Any) -> Any:
        row = [1, *self.tally.rows[n]]
        return [Decimal(row[d]) - shift for d, shift in self.shifts]

    def product(self, total: int, i: int, j: int, means: Sequence[Any]) -> Any:
        """Σ column i × column j, from that of their whole numbers, with no cancelling."""
        (c, _), (d, _), N = self.shifts[i], self.shifts[j], len(self)
        totals, scales = self.tally.totals, self.tally.whole[1]
        scatter = Decimal(N * total - totals[c] * totals[d]) / (N * scales[c] * scales[d])
        return scatter + N * means[i] * means[j]

    def means(self) -> list[Any]:
        totals, scales = self.tally.totals, self.tally.whole[1]
        return [Decimal(totals[d]) / scales[d] / len(self) - shift for d, shift in self.shifts]


def exactly_summed(rows: list[Any]) -> Summed | None:
    """None unless the rows hold floats and ints alone."""
    if isinstance(rows, Floats) or set(map(type, chain.from_iterable(rows))) <= {float, int}:
        return Summed(Tally(rows), [(d + 1, 0) for d in range(len(rows[0]))])
    return None


def columns_as_given(X: Matrix) -> Matrix:
    """The columns in whatever kind of number is at hand, for comparisons within one column."""
    return [X.tally.given[d] for d, _ in X.shifts] if isinstance(X, Summed) else transpose(X)


def picked(X: Matrix, kept: Sequence[int]) -> Matrix:
    """These columns of X."""
    if isinstance(X, Summed):
        return Summed(X.tally, [X.shifts[d] for d in kept])
    columns = transpose(X)
    return lists.Columns([columns[d] for d in kept], len(X))


@lists.by_class.register(Summed)
def _by_class(X: Summed, y: Sequence[int]) -> Sequence[Any]:
    tally = X.tally  # its rows belong to one training set, so y is always the same
    tally.classes = tally.classes or list(map(Tally, lists.by_class(tally.rows, y)))
    return [Summed(part, X.shifts) for part in tally.classes]


@lists.with_constant.register(Summed)
def _with_constant(X: Summed) -> Matrix:
    return Summed(X.tally, [(0, 0), *X.shifts])


@lists.deviations.register(Summed)
def _deviations(X: Summed, mu: Vector) -> Matrix:
    return Summed(X.tally, [(d, shift + mu_d) for (d, shift), mu_d in zip(X.shifts, mu)])


@lists.sum_of_rows.register(Summed)
def _sum_of_rows(X: Summed, weights: Any = None) -> Any:
    """The weights are whole numbers."""
    columns, scales = X.tally.whole
    totals = X.tally.totals if weights is None else [dot(c, weights) for c in columns]
    return [Decimal(totals[d]) / scales[d] - Decimal(totals[0]) * shift for d, shift in X.shifts]


@lists.sum_of_squares.register(Summed)
def _sum_of_squares(X: Summed) -> Vector:
    means, squares = X.means(), X.tally.squares
    return [X.product(squares[d], i, i, means) for i, (d, _) in enumerate(X.shifts)]


@lists.sum_of_outer_products.register(Summed)
def _sum_of_outer_products(X: Summed, weights: Vector | None = None) -> Matrix:
    if weights is not None:
        return lists.gram(transpose(list(X)), weights)
    means, products, kept = X.means(), X.tally.products, [d for d, _ in X.shifts]
    return symmetric(
        [
            [X.product(products[c][d], i, j, means) for j, d in enumerate(kept[: i + 1])]
            for i, c in enumerate(kept)
        ]
    )
