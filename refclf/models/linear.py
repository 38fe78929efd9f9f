"""What the linear models share: one score for each class, and 1-of-K targets."""

from refclf.formula import BAYER, formula
from refclf.numeric import Matrix, Vector, dot


@formula("linear-scores", BAYER, "K > 2 classes")
def linear_scores(x: Vector, W: Matrix, w_0: Vector) -> Vector:
    """aₖ(x) = wₖᵀx + w₀ₖ, for each class k.

    Each class has a bias of its own: erratum E3.

    >>> linear_scores([2.0], [[1.0], [-1.0]], [0.0, 5.0])
    [2.0, 3.0]
    """
    return [dot(w_k, x) + w_0k for w_k, w_0k in zip(W, w_0)]


@formula("one-of-k", BAYER, "1-of-K encoding")
def one_of_k(k: int, K: int) -> list[int]:
    """Cₖ ≡ (0, …, 0, 1, 0, …, 0): K numbers, of which number k is the 1.

    >>> one_of_k(1, 4)
    [0, 1, 0, 0]
    """
    return [0] * k + [1] + [0] * (K - k - 1)
