"""Hypotheses about which term of the recovered log-odds is wrong. No early stop causes these."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ...lists import minus, scaled
from ...models.quadratic import pairs
from ...numeric import Vector, norm
from ..evidence import Observation, observe
from ..reference import Reference
from .recovery import RESOLUTION, Coefficients, build_hypothesis, fit_factor
from .verification import Hypothesis, Support, refute_unless

type Proposal = tuple[Observation, Callable[[Coefficients], Support]]

MIN_DIFFERENCE = 10 * RESOLUTION  # coefficients that are closer count as equal
FACTOR_HINTS = {
    -1: "a sign",
    2: "a lost ½",
    0.5: "a ½ too many",
    1 / math.log(2): "logs to base 2",
    1 / math.log(10): "logs to base 10",
}
# Whether a term, given as the indices of its features, belongs to a group when there are D.
TERM_GROUPS: dict[str, Callable[[tuple[int, ...], int], bool]] = {
    "last-feature": lambda term, D: D - 1 in term,
    "first-feature": lambda term, D: 0 in term,
    "quadratic": lambda term, D: len(term) == 2,
    "products": lambda term, D: len(set(term)) == 2,
    "squares": lambda term, D: len(term) > len(set(term)),
}
CONSTANT_PARTS = {  # with their formula ids
    "the log prior": "class-priors",
    "the log-determinant −½ ln |Σₖ|": "gaussian-log-density",
    "the term −½ μₖᵀΣ⁻¹μₖ": None,
    "the intercept": None,
}


def propose_term_faults(reference: Reference, recovered: list[Coefficients]) -> list[Hypothesis]:
    """Return the hypotheses that the coefficients suggest, the most specific first."""
    differing = [c for c in recovered if not (c.has_model_form and _are_equal(*c.get_terms(0)))]
    well_formed = [each for each in differing if each.has_model_form]
    if len(well_formed) * 2 < len(differing):
        return [build_hypothesis(_observe_form(reference, differing[0]), recovered, _test_form)]
    if len(well_formed) < len(differing) or len(differing) < Support.STRONG:
        return []
    proposals = _propose_wrong_terms(reference, differing)
    return [build_hypothesis(observation, recovered, test) for observation, test in proposals]


def _observe_form(reference: Reference, sample: Coefficients) -> Observation:
    family = reference.family
    subject = "boundary" if sample.is_rescaled else "scores" if family.absolute else "log-odds"
    form = "quadratic" if family.degree == 2 else "linear"
    return observe(f"form/{subject}", family.formulas.whole, form=form)


def _test_form(coefficients: Coefficients) -> Support:
    return Support.NONE if coefficients.has_model_form else Support.WEAK


def _propose_wrong_terms(reference: Reference, differing: list[Coefficients]) -> Iterator[Proposal]:
    formulas, sample = reference.family.formulas, differing[0]
    for group in TERM_GROUPS:
        yield observe(f"idle-term/{group}", formulas.slopes), partial(_test_zero_terms, group)
    if (c := _fit_common_factor([each.get_terms(0) for each in differing[:3]])) is not None:
        key = "factor/boundary" if sample.is_rescaled else "factor/log-odds"
        yield observe(key, formulas.whole, factor=_observe_factor(c)), partial(_test_factor, c, 0)
    yield from _propose_wrong_constant(differing, formulas.constant)
    if sample.is_rescaled:
        return
    if (c := _fit_common_factor([each.get_terms(1) for each in differing[:3]])) is not None:
        observation = observe("factor/slopes", formulas.slopes, factor=_observe_factor(c))
        yield observation, partial(_test_factor, c, 1)
    if reference.iterative:
        return  # an early stop can cause any of the following
    examples = [
        observe("phrase/factor-at", factor=c, row_count=len(each.result.case.X))
        for each in differing
        if (c := _fit_common_factor([each.get_terms(1)])) is not None
    ]
    if examples:
        yield observe("varying-factor", formulas.slopes, examples=examples[:3]), _test_proportional
    if reference.family.degree == 2:
        yield observe("terms", "mean"), _test_linear_terms


def _are_equal(actual: Vector, expected: Vector) -> bool:
    return norm(minus(actual, expected)) <= MIN_DIFFERENCE * (1 + norm(expected) / 10)


def _fit_common_factor(terms: Sequence[tuple[Vector, Vector]]) -> float | None:
    """Return the one c ≠ 1 with actual = c · expected in each of the pairs, or None."""
    actual, expected = ([value for part in side for value in part] for side in zip(*terms))
    c = fit_factor(actual, expected, MIN_DIFFERENCE)
    return None if c is None or abs(c - 1) < MIN_DIFFERENCE else c


def _observe_factor(c: float) -> Observation:
    hint = next((hint for value, hint in FACTOR_HINTS.items() if abs(c - value) < 1e-3), None)
    return observe("phrase/hinted-factor" if hint else "phrase/factor", value=c, hint=hint)


def _test_factor(c: float, start: int, coefficients: Coefficients) -> Support:
    actual, expected = coefficients.get_terms(start)
    return refute_unless(_are_equal(actual, scaled(c, expected)))


def _test_proportional(coefficients: Coefficients) -> Support:
    actual, expected = coefficients.get_terms(1)
    if len(actual) == 1:
        return Support.NONE
    return refute_unless(fit_factor(actual, expected, MIN_DIFFERENCE) is not None)


def _test_linear_terms(coefficients: Coefficients) -> Support:
    """Test that the quadratic terms are right, with support where the linear ones are not."""
    end = 1 + coefficients.result.case.D
    support = Support.NONE if _are_equal(*coefficients.get_terms(1, end)) else Support.WEAK
    return refute_unless(_are_equal(*coefficients.get_terms(end)), support)


def _test_zero_terms(group: str, coefficients: Coefficients) -> Support:
    """Test that the coefficients in `group` are 0, while the others are not."""
    D = coefficients.result.case.D
    terms = [(), *((d,) for d in range(D)), *pairs(D)]
    actual, expected = (
        norm([c for row in rows for c, term in zip(row, terms) if TERM_GROUPS[group](term, D)])
        for rows in (coefficients.actual, coefficients.expected)
    )
    total = norm(coefficients.get_terms(0)[0])
    if (
        (D == 1 and group.endswith("-feature"))
        or expected < MIN_DIFFERENCE
        or total < MIN_DIFFERENCE
    ):
        return Support.NONE
    return refute_unless(actual < 1e-6 * total)


def _propose_wrong_constant(differing: list[Coefficients], formula: str) -> Iterator[Proposal]:
    """Propose that the slopes are right and the constant is shifted, or has one wrong part."""
    lead = observe("phrase/moved" if differing[0].is_rescaled else "phrase/constant")

    def test_shift(get_shift: Callable[[Coefficients], Vector], each: Coefficients) -> Support:
        is_explained = _are_equal(minus(*each.get_terms(0, 1)), get_shift(each))
        return refute_unless(is_explained and _are_equal(*each.get_terms(1)))

    shifts = [value for each in differing[:3] for value in minus(*each.get_terms(0, 1))]
    observation = observe("threshold", formula, lead=lead, threshold=-shifts[0])
    yield observation, partial(test_shift, lambda each: shifts[:1] * len(each.actual))
    names = list(_split_constant(differing[0]))
    for name in names:
        part = [value for each in differing[:3] for value in _split_constant(each)[name]]
        if (c := fit_factor(shifts, part, MIN_DIFFERENCE)) is not None:
            key = "constant/missing" if abs(c + 1) < 1e-3 else "constant/multiplied"
            part_formula, multiplier = CONSTANT_PARTS[name] or formula, _observe_factor(c + 1)
            observation = observe(key, part_formula, lead=lead, part=name, factor=multiplier)
            yield observation, partial(test_shift, partial(_scale_part, name, c))
    observation = observe("some-constant", formula, lead=lead, parts=names[:-1] or names)
    yield observation, lambda each: refute_unless(_are_equal(*each.get_terms(1)))


def _scale_part(name: str, c: float, coefficients: Coefficients) -> Vector:
    return scaled(c, _split_constant(coefficients)[name])


def _split_constant(coefficients: Coefficients) -> dict[str, Vector]:
    """Return the parts of the expected constant that the model has, and last the whole."""
    model, (_, constant) = coefficients.result.expected.model, coefficients.get_terms(0, 1)
    prior_name, determinant_name, mean_name, whole_name = CONSTANT_PARTS
    parts: dict[str, Vector] = {}
    if hasattr(model, "priors_"):
        parts[prior_name] = [math.log(prior / model.priors_[0]) for prior in model.priors_[1:]]
        if hasattr(model, "means_"):
            remainder = minus(constant, parts[prior_name])
            if gaussians := getattr(model.fitted.theta, "gaussians", None):
                first, *others = (float(gaussian.log_normalizer) for gaussian in gaussians)
                parts[determinant_name] = [(first - other) / 2 for other in others]
                remainder = minus(remainder, parts[determinant_name])
            parts[mean_name] = remainder
    return parts | {whole_name: constant}
