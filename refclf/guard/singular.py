"""Refuses a covariance or design that is singular to within the rounding of the input."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..errors import SingularError, counted, listing
from ..lists import by_class
from ..numeric import Matrix
from .precision import FLOAT_DIGITS, Precision
from .rank import ROUNDING, Dependencies, dependent_columns
from .sums import Summed, columns_as_given, exactly_summed
from .training import Data

Pool = Sequence[int]  # the classes that share a covariance

SAMPLED = 3  # rows for each column, in a first look for dependent ones
SMOOTH = "var_smoothing=1e-9"


def require_rows(data: Data, pool: Pool, N: int, rank: int) -> None:
    """A covariance of this rank takes that many rows, and one more for each mean."""
    if N < rank + len(pool):
        raise SingularError(
            f"{_covariance(data, pool)} is singular: it comes from {counted(N, 'row')} and needs "
            f"at least {rank + len(pool)}.",
            SMOOTH,
            "Add rows, use fewer features, or set {base}" + SMOOTH + " with the default divisor.",
        )


@contextmanager
def examined(data: Data, pools: Sequence[Pool], correlated: bool) -> Iterator[None]:
    """If the fit inside breaks down in Decimal, see whether a singular covariance is the cause.

    Floats cannot judge that. Where there is any doubt, their fit is too coarse and runs again.
    """
    try:
        yield
    except ArithmeticError:
        if data.precision.working and data.precision.guarded and not data.known.regular:
            classes = by_class(data.summed, data.y)
            for pool in pools:
                groups = [classes[k] for k in pool]
                _refuse(data, pool, _constant_columns(data, groups))
                _refuse(data, pool, dependent_columns(groups, groups, True) if correlated else {})
            data.known.regular = True
        raise


def _constant_columns(data: Data, groups: Sequence[Matrix]) -> Dependencies:
    def is_constant(column: Sequence[float]) -> bool:
        low, high = data.real(min(column)), data.real(max(column))
        return high - low <= data.real(ROUNDING) * (abs(low) + abs(high))

    columns = enumerate(zip(*map(columns_as_given, groups)))
    return {d: {} for d, parts in columns if all(map(is_constant, parts))}


def _refuse(data: Data, pool: Pool, found: Dependencies) -> None:
    if found:
        where = "within each class" if len(pool) > 1 else "in that class"
        raise SingularError(
            f"{_covariance(data, pool)} is singular: {where}, {_causes(data, found, 'constant')}. "
            "The likelihood then has no maximum.",
            SMOOTH,
            "Drop such columns, or set {base}" + SMOOTH + ".",
        ) from None


def require_regular_design(data: Data, intercept: bool) -> None:
    """Without a penalty, the weights of dependent columns are not determined. This asks once."""
    if data.known.regular or not data.precision.guarded:
        return
    if data.N < data.D + intercept:
        cause = f"{counted(data.N, 'row')} cannot fix {counted(data.D + intercept, 'weight')}"
    else:
        data = data.at(Precision.for_digits(FLOAT_DIGITS))
        with data.precision.active():
            found = _among_suspects(data, intercept) or dependent_columns(
                [data.summed], [data.sizes], intercept
            )
        cause = _causes(data, found, "constant" if intercept else "all zeros")
    if cause:
        raise SingularError(
            f"The design is singular: {cause}. Many weights then fit equally well.",
            "l2=1",
            "Drop such columns, or set {base}l2=1.",
        ) from None
    data.known.regular = True


def _among_suspects(data: Data, intercept: bool) -> Dependencies:
    """Columns that are dependent in all rows are so in a few. Testing only those is quicker."""
    stride = data.N // (SAMPLED * data.D)
    if stride < 2 or not isinstance(data.summed, Summed):
        return {}

    def tested(rows: list[Any]) -> Dependencies:
        X = exactly_summed(rows) or ()
        return dependent_columns([X], [X], intercept)

    suspects = sorted(
        {d for j, others in tested(data.rows[::stride]).items() for d in (j, *others)}
    )
    found = tested([[x[d] for d in suspects] for x in data.rows]) if suspects else {}
    return {suspects[j]: {suspects[i]: b for i, b in beta.items()} for j, beta in found.items()}


def _covariance(data: Data, pool: Pool) -> str:
    if len(pool) == 1:
        return f"The covariance of {data.class_names[pool[0]]}"
    return f"The covariance shared by {listing(data.class_names, most=4)}"


def _causes(data: Data, found: Dependencies, flat: str) -> str:
    causes = [
        f"{data.column(j)} is "
        + (f"a linear function of {listing(map(data.column, others))}" if others else flat)
        for j, others in found.items()
    ]
    if len(causes) > 4:
        causes[3:] = [f"and the like for {len(causes) - 3} more columns"]
    return "; ".join(causes)
