"""Vectors as lists and matrices as lists of rows: sums, products and shapes.

A sum over the N data rows runs down columns, so that it is one long call of `dot`. The functions
marked `singledispatch` are all that a closed form asks of its rows. guard/sums.py gives them
a second form, for rows that are summed exactly.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce, singledispatch
from itertools import compress, repeat, zip_longest
from operator import add, getitem, iconcat, sub
from typing import Any

from .numeric import Matrix, Real, Vector, dot, like, times, totals

BLOCK = 1000  # rows that stay in the processor's cache together

Counts = Mapping[Any, Real]  # from a word, or a column's number, to how often it occurs


class Frozen(list[Vector]):
    """A matrix that will not change, so it is transposed only once."""

    transposed: Matrix | None = None


class Design(Frozen):
    """Rows whose last product with a vector is kept. The error and its derivatives all take it."""

    last: tuple[Vector, Vector] = (), ()


class Columns(Sequence[Vector]):
    """A matrix of N rows that is kept by its columns."""

    def __init__(self, columns: Matrix, N: int) -> None:
        self.transposed, self.N = columns, N

    def __len__(self) -> int:
        return self.N

    def __getitem__(self, n: Any) -> Any:
        return [column[n] for column in self.transposed]

    def __iter__(self) -> Iterator[Vector]:
        return zip(*self.transposed)


class Squared(list[Vector]):
    """A matrix RᵀR, kept as its triangular R. A quadratic form then loses half as many digits.

    Each row ends at the diagonal.
    """

    def __init__(self, R: Iterable[Vector]) -> None:
        super().__init__(R)
        self.heads = [slice(len(row)) for row in self]


# Vectors


def plus(u: Vector, v: Vector) -> Vector:
    return list(map(add, u, v))


def minus(u: Vector, v: Vector) -> Vector:
    return list(map(sub, u, v))


def scaled(c: Real, v: Vector) -> Vector:
    return [c * v_i for v_i in v]


def zeros(v: Vector) -> Vector:
    """As many zeros as v has entries, of the same kind of number."""
    return [like(v[0], 0)] * len(v)


def nonzero(row: Vector | Counts) -> Counts:
    """A row of counts as a mapping that has only those above 0."""
    if type(row) is dict or isinstance(row, Mapping):
        return row if all(row.values()) else {i: z for i, z in row.items() if z}
    return dict(compress(enumerate(row), row))


def restricted(z: Counts, words: Counts) -> Counts:
    """The counts of the words that are among the keys of `words`."""
    return z if z.keys() <= words.keys() else {i: z[i] for i in z if i in words}


# Matrices


def transpose(A: Matrix) -> Matrix:
    known: Matrix | None = getattr(A, "transposed", None)
    if known is not None:
        return known
    entries, width = flat(A), len(A[0])  # on many rows, quicker than zip
    columns = [entries[d::width] for d in range(width)]
    if isinstance(A, Frozen):
        A.transposed = columns
    return columns


def from_columns(columns: Matrix) -> Matrix:
    A = Design(zip(*columns))
    A.transposed = columns
    return A


def flat(A: Matrix) -> Vector:
    """The rows end to end."""
    return reduce(iconcat, A, [])


def in_rows(v: Vector, width: int) -> Matrix:
    """The opposite of `flat`."""
    return [v[i : i + width] for i in range(0, len(v), width)]


def blocks(grid: Iterable[Iterable[Matrix]]) -> Matrix:
    """One matrix from a grid of them."""
    return [[a for row in rows for a in row] for band in grid for rows in zip(*band)]


def scaled_rows(c: Real, A: Matrix) -> Matrix:
    return [[c * a for a in row] for row in A]


def divided(A: Matrix, c: Real) -> Matrix:
    return [[a / c for a in row] for row in A]


def over_both(A: Matrix, s: Vector) -> Matrix:
    """Aᵢⱼ / (sᵢ sⱼ)."""
    return [[a / s_i / s_j for a, s_j in zip(row, s)] for row, s_i in zip(A, s)]


def negated(A: Matrix) -> Matrix:
    return [[-a for a in row] for row in A]


def matrix_sum(matrices: Iterable[Matrix]) -> Matrix:
    return [totals(zip(*rows)) for rows in zip(*matrices)]


def apply(A: Matrix, v: Vector) -> Vector:
    """A v."""
    if type(A) is not Design:
        return list(map(dot, A, repeat(v)))
    if A.last[0] != (key := tuple(v)):
        A.last = key, list(map(dot, A, repeat(v)))
    return A.last[1]


def quadratic_form(A: Matrix, v: Vector) -> Real:
    """vᵀ A v."""
    if type(A) is Squared:
        z = list(map(dot, A, map(getitem, repeat(v), A.heads)))
        return dot(z, z)
    return dot(v, list(map(dot, A, repeat(v))))


def diagonal(A: Matrix) -> Vector:
    return [row[i] for i, row in enumerate(A)]


def diagonal_matrix(v: Vector) -> Matrix:
    empty = zeros(v)
    return [[*empty[:i], v_i, *empty[i + 1 :]] for i, v_i in enumerate(v)]


def plus_diagonal(A: Matrix, v: Vector) -> Matrix:
    """A + diag(v)."""
    return [[*row[:i], row[i] + v[i], *row[i + 1 :]] for i, row in enumerate(A)]


def plus_identity(A: Matrix, c: Real) -> Matrix:
    """A + c I."""
    return plus_diagonal(A, [c] * len(A))


def symmetric(lower: Matrix) -> Matrix:
    """The symmetric matrix whose row i begins with the i + 1 entries of lower[i]."""
    columns = zip_longest(*lower)
    return [[*row, *column[len(row) :]] for row, column in zip(lower, columns)]


def centered(X: Matrix, mu: Vector) -> Matrix:
    """The columns of X, each less its entry of μ."""
    return [[x - mu_d for x in column] for column, mu_d in zip(transpose(X), mu)]


def gram(columns: Matrix, weights: Vector | None = None) -> Matrix:
    """Σₙ wₙ xₙ xₙᵀ, from the columns of X. The weights default to 1."""
    if (N := len(columns[0])) > 2 * BLOCK:
        parts = (slice(n, n + BLOCK) for n in range(0, N, BLOCK))
        return matrix_sum(
            gram([c[part] for c in columns], weights and weights[part]) for part in parts
        )
    return symmetric(
        [
            apply(columns[: i + 1], column if weights is None else times(weights, column))
            for i, column in enumerate(columns)
        ]
    )


# The data rows xₙ


def count(X: Matrix) -> Real:
    """The number of rows, as the same kind of number as their entries."""
    return like(X[0][0], len(X))


@singledispatch
def by_class(X: Sequence[Any], y: Sequence[int]) -> Sequence[Any]:
    """The rows of class 0, those of class 1, and so on."""
    classes = [Frozen() for _ in range(max(y) + 1)]
    for x, k in zip(X, y):
        classes[k].append(x)
    return classes


@singledispatch
def with_constant(X: Matrix) -> Matrix:
    """The rows (1, xₙ)."""
    columns = transpose(X)
    return Columns([[like(columns[0][0], 1)] * len(X), *columns], len(X))


@singledispatch
def deviations(X: Matrix, mu: Vector) -> Matrix:
    """The rows xₙ − μ."""
    return Columns(centered(X, mu), len(X))


@singledispatch
def sum_of_rows(X: Matrix, weights: Vector | None = None) -> Vector:
    """Σₙ xₙ, or Σₙ wₙ xₙ."""
    return totals(transpose(X)) if weights is None else apply(transpose(X), weights)


@singledispatch
def sum_of_squares(X: Matrix) -> Vector:
    """Σₙ xₙ², for each feature."""
    return [dot(column, column) for column in transpose(X)]


@singledispatch
def sum_of_outer_products(X: Matrix, weights: Vector | None = None) -> Matrix:
    """Σₙ xₙ xₙᵀ, which is XᵀX, or Σₙ wₙ xₙ xₙᵀ."""
    return gram(transpose(X), weights)
