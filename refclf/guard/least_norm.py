"""Of the many weights that fit dependent columns equally well, the shortest: the pseudo-inverse's.

With X = X₁ C, where X₁ has the independent columns, X⁺ = Cᵀ (C Cᵀ)⁻¹ X₁⁺.
"""

from decimal import Decimal, getcontext
from typing import Any

from ..errors import InputError
from ..lists import apply, diagonal, sum_of_outer_products, transpose, zeros
from ..matrix import inverse
from ..numeric import Matrix, Real, dot, epsilon, like
from .precision import FLOAT_DIGITS, Precision, rounded, run
from .rank import Dependencies, dependent_columns
from .rows import converted, read_rows, require_size
from .sums import picked


def shared_out(W: Matrix, dependent: Dependencies) -> tuple[Matrix, Real]:
    """Weights of the independent columns as weights of all, and how far that magnifies errors."""
    zero, one, D = like(W[0][0], 0), like(W[0][0], 1), len(W[0]) + len(dependent)
    kept = [i for i in range(D) if i not in dependent]
    C_T = [[dependent.get(j, {j: one}).get(i, zero) for i in kept] for j in range(D)]
    CC_T = sum_of_outer_products(C_T)
    spread = inverse(CC_T)
    return [apply(C_T, apply(spread, w)) for w in W], D * max(diagonal(CC_T))


def guarded_pseudo_inverse(A: Any) -> Matrix:
    """Forming AᵀA doubles the digits lost, so this works in Decimal. Floats give floats back."""
    rows = read_rows(A)
    if not rows:
        raise InputError("The matrix is empty.")
    require_size(len(rows[0]), "AᵀA", "For a wide A, take the pseudo-inverse of its transpose.")
    digits = getcontext().prec if isinstance(rows[0][0], Decimal) else None

    def compute(precision: Precision) -> Matrix:
        X = converted(rows, precision)
        dependent = dependent_columns([X], [X], free=False)
        if len(dependent) == len(X[0]):
            return transpose(list(map(zeros, X)))
        X_1 = picked(X, [d for d in range(len(X[0])) if d not in dependent])
        G = sum_of_outer_products(X_1)
        G_inverse = inverse(G)
        columns: Matrix = [apply(G_inverse, x) for x in X_1]
        columns, growth = shared_out(columns, dependent) if dependent else (columns, 1)
        precision.require(10 * epsilon(G[0][0]) * growth * dot(diagonal(G), diagonal(G_inverse)))
        return transpose(columns)

    result: Matrix = rounded(run(compute, Precision.for_digits(digits or FLOAT_DIGITS)), digits)
    return result
