"""Linear algebra by other methods than refclf's: elimination and Gram-Schmidt."""

import math


def dot(u, v):
    return sum(a * b for a, b in zip(u, v))


def eliminate(A, B):
    """Solves A X = B by Gauss-Jordan with row pivoting. Also gives the pivots."""
    M, pivots = [[*a, *b] for a, b in zip(A, B)], []
    for i in range(len(A)):
        best = max(range(i, len(A)), key=lambda r: abs(M[r][i]))
        M[i], M[best] = M[best], M[i]
        pivots.append(M[i][i])
        M[i] = [v / pivots[-1] for v in M[i]]
        M = [
            row if r == i else [v - row[i] * p for v, p in zip(row, M[i])]
            for r, row in enumerate(M)
        ]
    return [row[len(A) :] for row in M], pivots


def invert(A):
    return eliminate(A, [[int(i == j) for j in range(len(A))] for i in range(len(A))])


def orthogonalize(columns):
    """Q and R by modified Gram-Schmidt."""
    Q, R = [], [[0.0] * len(columns) for _ in columns]
    for j, v in enumerate(columns):
        for i, q in enumerate(Q):
            R[i][j] = dot(q, v)
            v = [a - R[i][j] * b for a, b in zip(v, q)]
        R[j][j] = math.hypot(*v)
        Q.append([a / R[j][j] for a in v])
    return Q, R


def normalize(a):
    top = max(a)
    rest = math.log(sum(math.exp(v - top) for v in a))
    return [v - top - rest for v in a]
