"""Working precision: floats while they give 12 digits, and longer Decimals when they do not.

A fit estimates its own error and passes that to `Precision.require`. If it is too large, or the
arithmetic breaks down, `run` starts the same code again on Decimals.
"""

import decimal
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from decimal import Decimal
from itertools import compress
from typing import Any, NamedTuple, TypeVar, cast

from ..errors import ConvergenceError
from ..lists import Squared
from ..numeric import Real
from . import progress

Result = TypeVar("Result")

FLOAT_DIGITS = 16  # wanted of a Decimal fit whose results are rounded to floats
FLOAT_ERROR = 9e-13  # what an estimate of error may reach: 12 digits, with room for the last steps
SPARE_DIGITS = 34  # a covariance that is not singular to within rounding costs up to 32
MOST_WORKING_DIGITS = 5000
FLOAT_RANGE = 1e290  # products of floats beyond this, or below its inverse, lose digits


class TooCoarse(ArithmeticError):
    """The arithmetic in use cannot deliver the digits that are wanted."""


def context(digits: int) -> decimal.Context:
    """A decimal context that owes nothing to the caller's."""
    return decimal.Context(
        prec=digits,
        rounding=decimal.ROUND_HALF_EVEN,
        Emin=decimal.MIN_EMIN,
        Emax=decimal.MAX_EMAX,
        capitals=1,
        clamp=0,
        flags=[],
        traps=[decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow],
    )


class Precision(NamedTuple):
    working: int | None = None  # digits in each Decimal; None stands for floats
    wanted: int = FLOAT_DIGITS  # correct digits in the results
    guarded: bool = True  # False takes whatever comes out, as a textbook program does

    @classmethod
    def for_digits(cls, wanted: int) -> "Precision":
        return cls(wanted + SPARE_DIGITS, wanted)

    def active(self) -> AbstractContextManager[Any]:
        """The block in which numbers of this precision are made and used."""
        return decimal.localcontext(context(self.working)) if self.working else nullcontext()

    def real(self, value: Any) -> Real:
        """A float, int, Decimal or Fraction as a number of this precision."""
        if not self.working:
            return float(value)
        if isinstance(value, float | int | Decimal):
            return cast(Real, +Decimal(value))
        return cast(Real, Decimal(value.numerator) / value.denominator)

    @property
    def tolerance(self) -> Real:
        """The error that results may have."""
        return cast(Real, Decimal(1).scaleb(-self.wanted)) if self.working else 10.0**-self.wanted

    def require(self, error: Real) -> None:
        """Go on only if a fit's error at a typical query leaves the wanted digits."""
        if self.guarded and not error <= (self.tolerance if self.working else FLOAT_ERROR):
            raise TooCoarse(f"rounding errors reach {error:.0e}")

    def finer(self) -> "Precision":
        if not self.working:
            return self.for_digits(self.wanted)
        return self._replace(working=2 * self.working)


FLOATS = Precision()


def run[Result](compute: Callable[[Precision], Result], precision: Precision) -> Result:
    """The result of `compute` at the first precision, from this one up, that is fine enough."""
    while (precision.working or 0) <= MOST_WORKING_DIGITS:
        try:
            with precision.active():
                return compute(precision)
        except ArithmeticError:  # floats also overflow and underflow
            precision = precision.finer()
            progress.note(f"working with {precision.working} digits")
    raise ConvergenceError(
        f"The result does not settle at any precision up to {MOST_WORKING_DIGITS:,} digits. "
        "Bring the data and the options into a moderate range; if you set a step, shorten it."
    )


def rounded(value: Any, digits: int | None) -> Any:
    """A copy of a result, each Decimal in it rounded to a float or to `digits` correct digits."""
    shorten = context(digits + 2).plus if digits else float

    def copy(item: Any) -> Any:
        if isinstance(item, list | tuple):
            return [part if type(part) is float else copy(part) for part in item]
        if isinstance(item, dict):
            return {key: copy(part) for key, part in item.items()}
        return shorten(item) if isinstance(item, Decimal) else item

    return copy(value)


def in_floats(value: Any) -> Any:
    """Parameters with each Decimal rounded to a float, if all of them are well within range."""
    if isinstance(value, Decimal):
        return in_floats([value])[0]
    if not isinstance(value, list | tuple):
        return value
    if isinstance(value, Squared):
        return Squared(map(in_floats, value))
    if set(map(type, value)) != {Decimal}:
        return getattr(value, "_make", list)(map(in_floats, value))
    floats = [float(x) if x else 0.0 for x in value]
    if sizes := list(map(abs, compress(floats, value))):
        require_range(min(sizes), max(sizes))
    return getattr(value, "_make", list)(floats)


def require_range(*sizes: Real) -> None:
    """Sums of squares and the like have neither overflowed nor underflowed."""
    for size in sizes:
        if type(size) is float and not 1 / FLOAT_RANGE < size < FLOAT_RANGE:
            raise TooCoarse("the data is beyond the range of floats")
