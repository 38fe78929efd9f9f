"""Computes the expected values of a case, and the tolerance for a correct implementation."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any, NamedTuple

from ...errors import Error, InputError
from ...estimators.multiclass import OneVsOne
from ...guard.precision import Precision, rounded
from ...guard.simulation import shuffled
from ...lists import flat
from ...numeric import log_softmax
from ..cases.case import Case, Rows
from ..families import PLUGIN
from ..reference import Fitted, Reference

TRUE_DIGITS = 25
DOUBLE = Precision(16, 12, guarded=False)  # like a double, but the same on every platform
MARGIN = 2.5  # digits that another algorithm may lose beyond the textbook's
MAX_REQUIRED_DIGITS = 11.0
ITERATIVE_DIGITS = 6.0
HARD_DIGITS = 6.0  # correct algorithms differ most on hard cases, so no more is required there
SINGLE_DIGITS = 3.5  # single precision has 7, and a score may be in the hundreds
SINGLE_DIGIT_LOSS = 9  # the digits that a double has beyond a single
MAX_DECIMAL_STEPS = 200  # a longer descent is computed in floats
MAX_CACHE_SIZE = 500  # enough for the cases of several references


class Expected(NamedTuple):
    log_proba: Rows | None = None
    discriminants: Rows | None = None
    labels: list[int] | None = None
    regret: Rows | None = None  # for each query and class: the error that would make it the label
    vote_margins: list[float] | None = None  # for each query: the error that could change a vote
    absolute: bool = False  # the discriminants are determined, and not only their differences
    votes: bool = False  # the discriminants are votes, which say no more than labels do
    tolerance: float = 0.0
    refusal: Error | None = None  # why the case has no expected values
    exact: Any = None  # the outputs by key, before they were rounded to floats
    model: Any = None
    alternative: "Callable[[], Expected] | None" = None  # computes other, equally valid values
    is_alternative: bool = False
    single: bool = False  # responses are in single precision

    @property
    def cause(self) -> str:
        return self.refusal.cause if self.refusal else "input"


@dataclass
class _CacheEntry:
    expected: Expected
    attainable_digits: float | None = None  # computed on first use


_CACHE: dict[tuple[object, ...], _CacheEntry] = {}


def compute_expected(reference: Reference, case: Case) -> Expected:
    """Return the values to `TRUE_DIGITS` digits, with the tolerance that this case allows."""
    entry = _get_cache_entry(reference, case, _select_digits(reference))
    if entry.attainable_digits is None:
        entry.attainable_digits = _measure_attainable_digits(reference, case, entry.expected)
    return _set_tolerance(reference, case, entry.expected, entry.attainable_digits)


def compute_rough_expected(reference: Reference, case: Case) -> Expected:
    """Return the values with the strictest tolerance; to 12 digits for an iterative model.

    A response that passes needs no `compute_expected`, whose tolerance costs three more fits.
    """
    entry = _get_cache_entry(reference, case, None if reference.iterative else TRUE_DIGITS)
    return _set_tolerance(reference, case, entry.expected, 16.0)


def compute_quick_expected(reference: Reference, case: Case, tolerance: float) -> Expected:
    """Return the values to 12 digits, uncached, for a search whose result is verified later."""
    return _compute_values(reference, case, None)._replace(tolerance=tolerance)


def _select_digits(reference: Reference) -> int | None:
    """Return the digits to compute in, or None for floats."""
    return None if (reference.steps or 0) > MAX_DECIMAL_STEPS else TRUE_DIGITS


def _get_cache_entry(reference: Reference, case: Case, digits: int | None) -> _CacheEntry:
    vote_precision = None if reference.continuous else reference.check_options.precision
    inputs = repr((reference.model_options, case))
    key = type(reference.model), type(reference.core), inputs, vote_precision, digits
    if key not in _CACHE:
        if len(_CACHE) > MAX_CACHE_SIZE:
            _CACHE.clear()
        _CACHE[key] = _CacheEntry(_compute_values(reference, case, digits))
    return _CACHE[key]


def _set_tolerance(
    reference: Reference, case: Case, expected: Expected, attainable_digits: float
) -> Expected:
    """Return `expected` with its tolerance, or a refusal if no digit can be required."""
    if expected.refusal:
        return expected
    limit = HARD_DIGITS if case.hard else MAX_REQUIRED_DIGITS
    digits = min(ITERATIVE_DIGITS if reference.iterative else limit, attainable_digits - MARGIN)
    precision = reference.check_options.precision
    if precision == "single":
        digits = min(SINGLE_DIGITS, attainable_digits - SINGLE_DIGIT_LOSS - MARGIN / 2)
        if digits < 1:
            return Expected(refusal=InputError("Single precision cannot hold their answers."))
    elif precision != "double":
        digits = min(digits, precision - MARGIN * case.hard)
    if reference.steps and digits < 1:
        return Expected(refusal=InputError("With this step, the iterates are chaotic."))
    tolerance = float(f"{10 ** -(math.floor(digits * 2) / 2):.0e}")
    return expected._replace(tolerance=tolerance, single=precision == "single")


def _compute_values(reference: Reference, case: Case, digits: int | None) -> Expected:
    try:
        fitted = reference.fit(case, digits)
        exact = {
            "log_proba": fitted.call_method("predict_log_proba", case.X_test),
            "discriminants": fitted.call_method("discriminants", case.X_test),
            "labels": fitted.labels(case.X_test),
        }
    except Error as refusal:
        return Expected(refusal=refusal)
    expected = Expected(**rounded(exact, None), exact=exact, model=fitted.model)
    has_two_vectors = reference.family.all_vectors and not reference.combines and case.K == 2
    if has_two_vectors and reference.model.l2 and reference.steps is None:
        # Many libraries fit two classes with one weight vector, which takes the whole penalty.
        binary = reference.changed({"l2": 2 * reference.model.l2})
        expected = expected._replace(alternative=lambda: _compute_values(binary, case, digits))
    if isinstance(fitted.model, OneVsOne):
        margins = [min(map(abs, a)) for a in fitted.log_odds(case.X_test)]
        expected = expected._replace(vote_margins=margins)
    return expected._replace(
        regret=_compute_regret(reference, case, fitted, expected),
        absolute=reference.family.absolute and not reference.combines,
        votes=not reference.continuous,
    )


def _compute_regret(reference: Reference, case: Case, fitted: Fitted, expected: Expected) -> Rows:
    """Return `Expected.regret`. Classes that tie on votes have 0: the lectures give no rule."""
    labels = expected.labels or []
    scores = (None if reference.combines else expected.log_proba) or expected.discriminants
    if scores is None:
        return [[float(k != label) for k in range(case.K)] for label in labels]
    regret = [[max(a) - a_k for a_k in a] for a in scores]
    if isinstance(fitted.model, OneVsOne):  # the least pairwise score that could change the winner
        for row, pairs, best in zip(regret, fitted.model.decisions(case.X_test), labels):
            for k in filter(row.__getitem__, range(case.K)):
                row[k] = min(abs(float(a)) for pair, a in pairs.items() if {k, best} & set(pair))
    elif not reference.continuous:  # either of two equally near rows may vote
        reversed_fit = reference.fit(case.select_rows(range(len(case.y))[::-1]))
        perturbed = map(
            fitted.log_odds, _perturb_queries(case.X_test, reference.check_options.precision)
        )
        for votes in (reversed_fit.log_odds(case.X_test), *perturbed):
            regret = [
                [min(1, r_k, max(a) - a_k) for r_k, a_k in zip(r, a)] for r, a in zip(regret, votes)
            ]
    elif len(scores) > 9 and 0 < (spread := max(map(max, regret))) < 1:
        return [[r_k / spread for r_k in r] for r in regret]  # or tiny scores would pass any label
    return regret


def _perturb_queries(queries: Rows, precision: str | int) -> Iterator[Rows]:
    """Yield sets of queries that a program of this low `precision` cannot distinguish."""
    if precision == "double":
        return
    digits = precision if isinstance(precision, int) else SINGLE_DIGITS
    for sign, d in product((-1, 1), range(len(queries[0]))):
        step = sign * 10.0**-digits
        yield [[*x[:d], x[d] + step * max(map(abs, [1, *x])), *x[d + 1 :]] for x in queries]


def measure_error(actual: float, expected: float) -> float:
    """Return the error of one value: absolute up to 1, relative above, and infinite for NaN."""
    if actual == expected:
        return 0.0
    error = abs(actual - expected) / max(1.0, abs(expected))
    return error if math.isfinite(error) else math.inf


def count_digits(error: float) -> float:
    """Return the number of correct digits, from 0 to the 16 of a float."""
    return round(min(16.0, max(0.0, -math.log10(error or 1e-16))), 1) if error < 1 else 0.0


def _measure_attainable_digits(reference: Reference, case: Case, expected: Expected) -> float:
    """Return the digits that a textbook program in double precision gets right on `case`."""
    if expected.refusal or not (reference.native and reference.continuous):
        return 16.0
    if _select_digits(reference):
        return _measure_textbook_digits(reference, case, expected)
    # A long descent: the digits that remain when its rows change by about one rounding error.
    perturbed_case = case._replace(X=[[x_d * (1 + 1e-15) for x_d in x] for x in case.X])
    perturbed = _compute_values(reference, perturbed_case, None)
    errors = map(measure_error, flat(perturbed.regret or []), flat(expected.regret or []))
    return count_digits(max(errors, default=math.inf))


def _measure_textbook_digits(reference: Reference, case: Case, expected: Expected) -> float:
    """Return the digits of the slide's formulas in `DOUBLE`, at worst over three row orders."""
    variants = [case]
    if not reference.iterative and reference.family is not PLUGIN:
        orders = (shuffled(range(len(case.y)), Random(seed)) for seed in (1, 2))
        variants += map(case.select_rows, orders)
    if expected.absolute and reference.model.intercept and case.hard:
        # The slide does not centre the data: it adds a constant feature.
        reference = reference.changed({"intercept": False})
        variants = [variant.map_rows(lambda x: [1, *x]) for variant in variants]
        expected = _compute_values(reference, variants[0], TRUE_DIGITS)
    max_error = 0.0
    for variant in variants:
        try:
            actual = reference.fit_at(variant, DOUBLE).call_method("discriminants", variant.X_test)
        except (Error, ArithmeticError):
            return 0.0
        exact = expected.exact["discriminants"]
        if exact and expected.log_proba and not reference.combines:
            with DOUBLE.active():
                actual, exact = list(map(log_softmax, actual)), expected.log_proba
        errors = map(measure_error, map(float, flat(actual)), map(float, flat(exact)))
        max_error = max(max_error, *errors)
    return count_digits(max_error)
