"""Arithmetic that works on floats and on Decimals, and the functions that make probabilities.

Every formula in refclf is written once, with operators, integer literals and these functions.
Only this file needs to know which kind of number it was given.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from decimal import Context, Decimal, getcontext, localcontext
from functools import cache, lru_cache
from operator import indexOf, mul, truediv
from typing import Any

from .formula import BAYER, TALWALKAR, formula

Real = float  # or Decimal, which the type checker is not told
Vector = Sequence[Real]
Matrix = Sequence[Vector]  # its rows

_decimal: Callable[[Any], Any] = Decimal


def like(x: Real, value: Any) -> Real:
    """`value` as the same kind of number as x."""
    return float(value) if type(x) is float or not isinstance(x, Decimal) else _decimal(value)


def epsilon(x: Real) -> Real:
    """The relative size of one rounding error in the arithmetic that x belongs to."""
    return like(x, f"5e-{getcontext().prec}") if isinstance(x, Decimal) else 2.0**-53


def is_finite(x: Any) -> bool:
    if isinstance(x, Decimal):
        return x.is_finite()
    return not isinstance(x, float) or math.isfinite(x)


def exp(x: Real) -> Real:
    return math.exp(x) if type(x) is float or not isinstance(x, Decimal) else x.exp()


def exps(xs: Vector) -> Vector:
    return list(map(math.exp if type(xs[0]) is float else exp, xs))


def log(x: Real) -> Real:
    """ln x, where ln 0 = −∞."""
    if type(x) is float or not isinstance(x, Decimal):
        return math.log(x) if x else -math.inf
    return _ln(str(x), getcontext().prec)


@lru_cache(maxsize=4096)
def _ln(x: str, digits: int) -> Any:
    """Decimal's logarithm is slow, and priors and word frequencies recur."""
    return Decimal(x).ln()


def log_product(xs: Vector) -> Real:
    """ln Πᵢ xᵢ, for numbers whose product may overflow or underflow."""
    if isinstance(xs[0], Decimal):
        return log(product(xs))
    fractions, exponents = zip(*map(math.frexp, xs))
    return math.fsum(
        [*map(math.log if all(fractions) else log, fractions), sum(exponents) * math.log(2)]
    )


def log1p(x: Real) -> Real:
    """ln(1 + x), without losing a small x in the sum."""
    if type(x) is float or not isinstance(x, Decimal):
        return math.log1p(x)
    return _near_zero(x, lambda x: (1 + x).ln())


def expm1(x: Real) -> Real:
    """eˣ − 1, without losing a small x in the difference."""
    return _near_zero(x, lambda x: x.exp() - 1) if isinstance(x, Decimal) else math.expm1(x)


def _near_zero(x: Decimal, f: Callable[[Decimal], Decimal]) -> Any:
    """f(x), for an f close to x near 0, with the extra digits that adding 1 will cost."""
    with localcontext() as context:
        if -x.adjusted() > context.prec:
            return x
        context.prec += max(0, -x.adjusted()) + 2
        result = f(x)
    return +result


def sqrt(x: Real) -> Real:
    return math.sqrt(x) if type(x) is float or not isinstance(x, Decimal) else x.sqrt()


def log_two_pi(x: Real) -> Real:
    """ln 2π, as the same kind of number as x."""
    return _log_two_pi(getcontext().prec) if isinstance(x, Decimal) else _LOG_TWO_PI


_LOG_TWO_PI = math.log(2 * math.pi)


@cache
def _log_two_pi(digits: int) -> Any:
    """By Euler's series, π/2 = 1 + 1/3 + (1·2)/(3·5) + …, whose terms more than halve."""
    with localcontext(Context(digits + 10, traps=[])):
        half_pi = term = Decimal(1)
        for n in range(1, 4 * digits + 40):
            term = term * n / (2 * n + 1)
            half_pi += term
        return (4 * half_pi).ln()


def total(terms: Iterable[Real]) -> Real:
    """Σ terms. Floats are added exactly and rounded once, the same on every Python."""
    if type(terms) is not list:
        terms = list(terms)
    if terms and isinstance(terms[0], float):
        try:
            return math.fsum(terms)
        except (OverflowError, ValueError):  # let an infinite sum show as inf or nan
            pass
    return sum(terms)


def totals(columns: Iterable[Vector]) -> Vector:
    """The `total` of each column. They all hold the same kind of number."""
    columns = list(columns)
    if columns and isinstance(columns[0][0], float):
        try:
            return list(map(math.fsum, columns))
        except (OverflowError, ValueError):
            pass
    return list(map(total, columns))


product: Callable[[Iterable[Real]], Real] = math.prod

dot: Callable[[Iterable[Real], Iterable[Real]], Real] = math.sumprod


def times(u: Iterable[Real], v: Iterable[Real]) -> Vector:
    """The products uᵢ vᵢ."""
    return list(map(mul, u, v))


def over(u: Iterable[Real], v: Iterable[Real]) -> Vector:
    """The quotients uᵢ / vᵢ."""
    return list(map(truediv, u, v))


def norm(v: Vector) -> Real:
    square = dot(v, v)
    return math.sqrt(square) if type(square) is float else sqrt(square)


@formula("sigmoid", TALWALKAR, "Why the sigmoid function?")
def sigmoid(a: Real) -> Real:
    """σ(a) = 1 / (1 + e⁻ᵃ).

    For a < 0 both parts are multiplied by eᵃ, since e⁻ᵃ overflows. See errata E1 and E2.

    >>> sigmoid(0.0), sigmoid(-1000.0)
    (0.5, 0.0)
    """
    if a >= 0:
        return 1 / (1 + exp(-a))
    e = exp(a)
    return e / (1 + e)


@formula("sigmoid-derivative", TALWALKAR, "Why the sigmoid function?", added=True)
def sigmoid_derivative(a: Real) -> Real:
    """σ′(a) = σ(a) (1 − σ(a)).

    It is even, so it is taken at −|a|, where 1 − σ does not cancel.

    >>> sigmoid_derivative(0.0)
    0.25
    """
    s = sigmoid(-abs(a))
    return s * (1 - s)


@formula("log-sigmoid", TALWALKAR, "Maximum likelihood estimation")
def log_sigmoid(a: Real) -> Real:
    """ln σ(a) = −ln(1 + e⁻ᵃ).

    Computed without σ(a), which rounds to 1 above 37 and to 0 below −745.

    >>> log_sigmoid(-1000.0), f"{log_sigmoid(50.0):.4e}"
    (-1000.0, '-1.9287e-22')
    """
    return -log1p(exp(-a)) if a >= 0 else a - log1p(exp(a))


@formula("softmax", TALWALKAR, "Definition of multinomial logistic regression")
def softmax(a: Vector) -> Vector:
    """p(Cₖ | x) = exp(aₖ) / Σₖ′ exp(aₖ′), where aₖ = wₖᵀx.

    The largest score is subtracted first: it cancels in the ratio, and nothing overflows.

    >>> [f"{p:.4g}" for p in softmax([100.0, 50.0, -20.0])]
    ['1', '1.929e-22', '7.668e-53']
    """
    top = max(a)
    e = exps([a_k - top for a_k in a])
    normalizer = total(e)
    return [e_k / normalizer for e_k in e]


@formula("log-sum-exp", BAYER, "The learning problem")
def log_sum_exp(a: Vector) -> Real:
    """log Σₗ exp(aₗ), where aₗ = wₗᵀx.

    The largest term is taken out: nothing overflows, and the small terms are not lost beside it.

    >>> log_sum_exp([1000.0, 0.0]), f"{log_sum_exp([0.0, -50.0]):.4e}"
    (1000.0, '1.9287e-22')
    """
    *rest, top = sorted(a)
    return top + log1p(total(exps([a_l - top for a_l in rest]))) if rest else top


@formula("log-softmax", BAYER, "The learning problem")
def log_softmax(a: Vector) -> Vector:
    """log p(Cⱼ | x) = aⱼ − log Σₗ exp(aₗ), where aⱼ = wⱼᵀx.

    The largest score is subtracted first, so that the winner's tiny logarithm survives.

    >>> [f"{log_p:.5g}" for log_p in log_softmax([100.0, 50.0, -20.0])]
    ['-1.9287e-22', '-50', '-120']
    """
    top = max(a)
    shifted = [a_j - top for a_j in a]
    log_normalizer = log_sum_exp(shifted)
    return [a_j - log_normalizer for a_j in shifted]


@formula("decision-rule", TALWALKAR, "Definition of multinomial logistic regression")
def argmax(a: Vector) -> int:
    """argmaxₖ aₖ, where aₖ = wₖᵀx: the class of the largest score has the largest posterior.

    Of equal scores, the first wins.

    >>> argmax([1.0, 3.0, 3.0])
    1
    """
    return indexOf(a, max(a))
