"""Solve, inverse and determinant of a symmetric positive definite matrix, by Cholesky's method."""

from typing import Any

from .errors import NotPositiveDefinite
from .formula import BAYER, TALWALKAR, formula
from .lists import diagonal, symmetric, zeros
from .numeric import Matrix, Real, Vector, dot, log_product, product, sqrt


@formula("cholesky", BAYER, "Class conditionals", added=True)
def cholesky(A: Matrix) -> Matrix:
    """The lower triangular L with A = L Lᵀ.

    >>> cholesky([[4.0, 2.0], [2.0, 10.0]])
    [[2.0, 0.0], [1.0, 3.0]]
    """
    L: list[Vector] = []
    for i, row in enumerate(A):
        z = forward_substitute(L, row)
        if not (pivot := row[i] - dot(z, z)) > 0:
            raise NotPositiveDefinite("The matrix is not positive definite.")
        L.append([*z, sqrt(pivot), *zeros(row)[i + 1 :]])
    return L


def forward_substitute(L: Matrix, b: Vector) -> list[Real]:
    """z with L z = b, for a lower triangular L."""
    z: list[Real] = []
    for i, row in enumerate(L):
        z.append((b[i] - dot(row[:i], z)) / row[i])
    return z


def back_substitute(L: Matrix, z: Vector) -> Vector:
    """x with Lᵀ x = z, for a lower triangular L."""
    x: list[Real] = []
    for i in reversed(range(len(L))):
        x.insert(0, (z[i] - dot([row[i] for row in L[i + 1 :]], x)) / L[i][i])
    return x


def inverse_columns(L: Matrix) -> Matrix:
    """The columns of L⁻¹, each from its diagonal entry down. Above that they are 0."""
    unit = [1, *zeros(L[0])]
    return [forward_substitute([row[j:] for row in L[j:]], unit) for j in range(len(L))]


@formula("solve", TALWALKAR, "Update Rules", added=True)
def solve(A: Matrix, b: Vector) -> Vector:
    """x = A⁻¹ b: first L z = b, then Lᵀ x = z.

    >>> solve([[4.0, 2.0], [2.0, 10.0]], [8.0, 22.0])
    [1.0, 2.0]
    """
    L = cholesky(A)
    return back_substitute(L, forward_substitute(L, b))


@formula("inverse", BAYER, "Class conditionals", added=True)
def inverse(A: Matrix) -> Matrix:
    """A⁻¹ = L⁻ᵀ L⁻¹.

    >>> inverse([[1.0, 1.0], [1.0, 2.0]])
    [[2.0, -1.0], [-1.0, 1.0]]
    """
    C = inverse_columns(cholesky(A))
    return symmetric([[dot(C[i], C[j][i - j :]) for j in range(i + 1)] for i in range(len(A))])


@formula("log-determinant", BAYER, "Class conditionals", added=True)
def log_determinant(A: Matrix) -> Real:
    """ln |A| = 2 ln Πᵢ Lᵢᵢ. It stays in range where |A| itself overflows or underflows.

    >>> round(log_determinant([[1e200, 0.0], [0.0, 1e200]]), 3)
    921.034
    """
    return 2 * log_product(diagonal(cholesky(A)))


@formula("determinant", BAYER, "Class conditionals", added=True)
def determinant(A: Matrix) -> Real:
    """|A| = Πᵢ Lᵢᵢ².

    >>> determinant([[4.0, 2.0], [2.0, 10.0]])
    36.0
    """
    root = product(diagonal(cholesky(A)))
    return root * root


@formula("pseudo-inverse", BAYER, "Least squares for classification")
def pseudo_inverse(A: Any) -> Matrix:
    """A⁺ = (AᵀA)⁺ Aᵀ: A⁺ b is the shortest x among those that minimise ‖A x − b‖.

    Any matrix has one. It depends on the rank, which the guard judges in Decimal.

    >>> pseudo_inverse([[1.0, 1.0], [1.0, 1.0]])
    [[0.25, 0.25], [0.25, 0.25]]
    """
    from .guard.least_norm import guarded_pseudo_inverse

    return guarded_pseudo_inverse(A)
