"""One model fitted at rising precisions, each made when a query first needs it.

Every row is asked on the lowest rung. Those whose error is too large for their answer go up one.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from decimal import Decimal
from itertools import chain
from math import inf, isfinite
from typing import Any, Protocol

from ..errors import InputError
from ..lists import flat, transpose
from ..numeric import Matrix, Real, Vector, like
from .precision import FLOAT_DIGITS, FLOAT_ERROR, SPARE_DIGITS, Precision, rounded, run
from .questions import Question, Scores
from .rows import Floats, fit_in_floats, row_name
from .rules import Compared, Rule
from .training import Data, Fit

CONFIRMING_DIGITS = (
    10  # a model with no estimate of its error is compared with one this much coarser
)
BOXED = 10  # rows from which a bound on each column is quicker than one for each row
TIE_DIGITS = 60  # scores are equal if they agree to this many digits beyond the data's own range
MOST_TIE_DIGITS = 2000


class Model(Protocol):
    """An estimator with its options, not yet fitted."""

    def estimated(self, data: Data) -> Fit: ...

    def contrasts(self, fit: Fit, x: Any) -> Vector: ...

    def unanswerable(self, row: str) -> InputError: ...

    def get_params(self) -> dict[str, Any]: ...


class Ladder:
    """With `digits`, answers have that many after the point."""

    def __init__(self, model: Model, data: Data, digits: int | None) -> None:
        self.model, self.digits = model, digits
        self.data: Data | None = data
        self.fits: dict[Precision, Fit] = {}
        self.span: int | None = None
        self.first: Fit = self.at(data.precision)

    def __getstate__(self) -> dict[str, Any]:
        """The pickle of a default model holds no training rows."""
        return vars(self) | ({} if self.digits else {"data": None})

    def __deepcopy__(self, _: Any) -> "Ladder":
        """Copies share it, rows and all: it only ever gains rungs."""
        return self

    def at(self, precision: Precision) -> Fit:
        """The fit for queries at this precision, or at a higher one if it must be."""
        if precision not in self.fits:
            fit = self._fitted(precision)
            if self.digits and precision.guarded and (fit.unjudged or not fit.rule):
                coarser = self._fitted(Precision.for_digits(precision.wanted - CONFIRMING_DIGITS))
                fit.comparison = Compared(self.model.contrasts, fit, coarser)
            self.fits[fit.precision] = fit
            self.fits[precision] = fit if precision.working else _in_floats(fit)
        return self.fits[precision]

    def _fitted(self, precision: Precision) -> Fit:
        if (data := self.data) is None:
            raise _NoRows
        if not precision.guarded:
            with precision.active():
                return self.model.estimated(data.at(precision))
        return run(lambda precision: self.model.estimated(data.at(precision)), precision)

    def _rungs(self) -> Iterator[Fit]:
        fit = self.first
        while True:
            yield fit
            working = fit.precision.working
            if not working and (decimal := getattr(fit, "unrounded", None)):
                fit = decimal
            else:
                wanted = 2 * working - SPARE_DIGITS if working else FLOAT_DIGITS
                fit = self.at(Precision.for_digits(max(wanted, FLOAT_DIGITS)))

    def answers(self, rows: list[Any], question: Question) -> list[Any]:
        if not rows:
            return []
        results, doubtful = self._ask(self.first, rows, range(len(rows)), question)
        if not doubtful:
            return results
        rungs = self._rungs()
        next(rungs)
        while doubtful:
            try:
                fit = next(rungs)
            except _NoRows:
                raise InputError(
                    f"The answer for {row_name(doubtful[0])} needs more digits than this model "
                    "has, and its pickle does not hold the training rows.",
                    "digits=15",
                    "Fit it again in this process, or pickle one that was fitted with digits=15.",
                ) from None
            asked = doubtful
            finer, doubtful = self._ask(fit, type(rows)(rows[n] for n in asked), asked, question)
            for n, result in zip(asked, finer):
                results[n] = result
        return results

    def _ask(
        self, fit: Fit, rows: list[Any], numbers: Sequence[int], question: Question
    ) -> tuple[list[Any], list[int]]:
        """An answer for each row, and the numbers of the rows whose answer is in doubt."""
        if not fit.precision.working:
            return self._answers(fit, rows, numbers, question)
        with fit.precision.active():
            results, doubtful = self._answers(fit, rows, numbers, question)
        return rounded(results, self.digits), doubtful

    def _answers(
        self, fit: Fit, rows: list[Any], numbers: Sequence[int], question: Question
    ) -> tuple[list[Any], list[int]]:
        precision, question = fit.precision, question.at(fit, bool(self.digits))
        rule = (fit.comparison or question.rule(fit)) if precision.guarded else None
        try:
            X = fit.reader.converted(rows, precision)
            values = question.values
            A = [values(fit, x) for x in X]
        except OverflowError:
            if rule is None or precision.working:
                raise self.model.unanswerable("a row") from None
            return [None] * len(rows), list(numbers)
        doubtful, ties = self._judged(rule, rows, X, A, question) if rule else ([], {})
        if precision.working or not isfinite(sum(flat(A))):
            for n in set(range(len(A))).difference(doubtful):
                if not question.is_answer(A[n]):
                    raise self.model.unanswerable(row_name(numbers[n]))
        for n in doubtful:
            A[n] = [like(A[n][0], 0)] * len(A[n])
        return question.finish(A, ties), [numbers[n] for n in doubtful]

    def _judged(
        self, rule: Rule, rows: list[Any], X: Sequence[Any], A: Matrix, question: Question
    ) -> tuple[list[int], dict[int, Real]]:
        """The rows in doubt, and those whose scores are equal, with the error that they have."""
        in_floats = type(A[0][0]) is float
        if in_floats and type(rows) is not Floats and rule.shifts and not fit_in_floats(rows):
            return list(range(len(A))), {}
        share = 1 if question.exact else FLOAT_ERROR if in_floats else self._tolerance(A[0][0])
        share -= rule.slope
        worst = inf
        if in_floats:
            enough = share * question.least_margin(A) if question.exact else share
            worst = rule.worst_error(X)
            if not worst < enough and len(X) > BOXED and not isinstance(X[0], Mapping):
                columns = transpose(X)
                low, high = list(map(min, columns)), list(map(max, columns))
                worst = min(worst, rule.box_error(low, high, isinstance(question, Scores)))
            if worst < enough:
                return [], {}
        doubtful, ties = [], {}
        for n, (x, a) in enumerate(zip(X, A)):
            if not (in_floats and isfinite(sum(a))) and not question.is_answer(a):
                # Only where rounding is slight is that the truth, and no overflow.
                doubtful += [n] if in_floats and not rule.error(x, None) < 1 else []
                continue
            k, margin = question.margin(a)
            allowed = share * (margin if question.exact else 1 if self.digits else max(1, margin))
            if not (
                (in_floats and worst < allowed)
                or (error := question.error(rule, x, k, a)) < allowed
            ):
                if question.exact and not in_floats and self._is_tie(error, rows[n]):
                    ties[n] = error
                else:
                    doubtful.append(n)
        return doubtful, ties

    def _tolerance(self, kind: Real) -> Real:
        return like(kind, f"1e-{(self.digits or FLOAT_DIGITS - 3) + 2}")

    def _is_tie(self, error: Any, row: Any) -> bool:
        """Scores can differ by the square of the data's smallest part, and by no less."""
        if self.span is None and self.data:
            options = self.model.get_params().values()
            self.span = _span(chain(options, *map(_values, self.data.rows)))
        span = max(self.span or 0, _span(_values(row)))
        digits = min(max(TIE_DIGITS, self.digits or 0) + 2 * span, MOST_TIE_DIGITS)
        return bool(error <= Decimal(1).scaleb(-digits))


class _NoRows(Exception):
    """An unpickled model cannot be fitted again."""


def _in_floats(fit: Fit) -> Fit:
    """A fit that was made in Decimal, with its rules rounded to floats if they can be."""
    if not (fit.precision.working and fit.rule):
        return fit
    quick = copy(fit)
    try:
        with fit.precision.active():
            quick.rule, quick.plain = fit.rule.in_floats(), fit.plain and fit.plain.in_floats()
    except ArithmeticError:
        return fit
    quick.precision, quick.unrounded = Precision(), fit
    return quick


def _values(row: Any) -> Any:
    return row.values() if isinstance(row, Mapping) else row


def _span(values: Any) -> int:
    """How many places from the point the farthest digit that counts is. A float has 17."""
    span = 0
    for x in {x for x in values if isinstance(x, float | Decimal) or hasattr(x, "numerator")}:
        if isinstance(x, float | Decimal):
            exact = Decimal(repr(x)) if isinstance(x, float) else x
            places = abs(exact.adjusted()) + max(0, len(exact.as_tuple().digits) - 17)
        else:
            places = max(int(x.numerator).bit_length(), int(x.denominator).bit_length()) * 3 // 10
        span = max(span, places)
    return span
