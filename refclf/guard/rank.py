"""Finds the columns that others explain to within the rounding of the input. It takes Decimals."""

from collections.abc import Sequence
from typing import Any

from ..lists import (
    deviations,
    diagonal,
    matrix_sum,
    sum_of_outer_products,
    sum_of_rows,
    sum_of_squares,
)
from ..matrix import back_substitute, forward_substitute
from ..numeric import Matrix, Real, Vector, dot, epsilon, like, sqrt, times, total
from .sums import columns_as_given

ROUNDING = 2.0**-51  # how far rounding may have moved an input value, relative to its size
HUGE = 1000  # times a column's usual size, a value's rounding could pass for others' variation
NEARLY_SINGULAR = 10**24  # the square of how far rounding is magnified; singular is about 1e30

Dependencies = dict[int, dict[int, Real]]  # a column → its coefficient on each earlier one
Weights = Sequence[Vector | None]  # for each group, of each row


def is_doubtful(inflation: Real, offset: Real) -> bool:
    """Whether columns so collinear, and so far from 0, may be dependent to within rounding."""
    return not inflation * (1 + offset * offset) < NEARLY_SINGULAR


def usual_size(values: Any) -> Any:
    """The lower quartile of the distinct sizes above 0, so that a fill value counts only once."""
    sizes = sorted(set(map(abs, values)) - {0})
    return sizes[(len(sizes) - 1) // 4] if sizes else 0


def dependent_columns(
    groups: Sequence[Matrix], sizes: Sequence[Matrix], free: bool
) -> Dependencies:
    """With `free`, each group may add a constant. `sizes` are what rounding is relative to.

    One row's rounding must not explain the other rows' variation. So what seems dependent is
    tested again with the huge rows scaled down, if there are any.
    """
    found = _weighted(groups, sizes, free, [None] * len(groups))
    if found and (weights := _damping(sizes)):
        return {
            j: beta for j, beta in _weighted(groups, sizes, free, weights).items() if j in found
        }
    return found


def _damping(sizes: Sequence[Matrix]) -> Weights | None:
    """Squared factors that bring each row down to the usual size of its columns."""
    squares, N = sum_of_rows(list(map(sum_of_squares, sizes))), sum(map(len, sizes))
    columns = zip(*map(columns_as_given, sizes))
    usual = [like(squares[0], usual_size(x for part in parts for x in part)) for parts in columns]
    if all(square <= N * (HUGE * size) ** 2 for square, size in zip(squares, usual)):
        return None
    return [
        [1 / (1 + max(abs(x / size) for x, size in zip(row, usual) if size)) ** 2 for row in X]
        for X in sizes
    ]


def _weighted(
    groups: Sequence[Matrix], sizes: Sequence[Matrix], free: bool, weights: Weights
) -> Dependencies:
    scatters, squares = [], []
    for X, S, w in zip(groups, sizes, weights):
        X, S = (list(X), list(S)) if w else (X, S)
        if free:
            X = deviations(X, [t / (total(w) if w else len(X)) for t in sum_of_rows(X, w)])
        scatters.append(sum_of_outer_products(X, w))
        squares.append(sum_of_rows([times(s, s) for s in S], w) if w else sum_of_squares(S))
    rounding = [like(square, ROUNDING) * sqrt(square) for square in sum_of_rows(squares)]
    return _dependencies(matrix_sum(scatters), rounding)


def _dependencies(G: Matrix, rounding: Vector) -> Dependencies:
    """From G = XᵀX, and the length of the change that rounding may have made to each column.

    This is Cholesky's method, passing over any column whose unexplained part is no longer than
    its combination's rounding. Both lengths scale with the column, so units play no part.

    >>> _dependencies([[1.0, 2.0], [2.0, 4.0]], [1e-16, 1e-16])
    {1: {0: 2.0}}
    """
    lengths = list(map(sqrt, diagonal(G)))
    arithmetic = [10 * sqrt(epsilon(length)) * length for length in lengths]
    blur = list(map(max, rounding, arithmetic))
    kept: list[int] = []
    L: list[Vector] = []
    found = {}
    for j, row in enumerate(G):
        z = forward_substitute(L, [row[i] for i in kept])
        beta = dict(zip(kept, back_substitute(L, z)))
        unexplained = sqrt(abs(row[j] - dot(z, z)))
        noise = blur[j] + total(abs(b) * blur[i] for i, b in beta.items())
        if unexplained > noise:
            kept.append(j)
            L.append([*z, unexplained])
        else:  # a coefficient that only fits the rounding errors is no part of the dependency
            small = min(noise, 100 * (unexplained + arithmetic[j]))
            found[j] = {i: b for i, b in beta.items() if abs(b) * lengths[i] > small}
    return found
