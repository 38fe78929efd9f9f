"""Searches for options under which the reference gives the candidate's answers.

Options are solved for on two sample cases. Only the other cases count as support for them.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from statistics import median
from typing import Any, NamedTuple

from ...errors import Error
from ...numeric import Vector, softmax
from ..comparison.results import CaseResult
from ..comparison.runner import recompare
from ..reference import Reference
from .curve_fitting import (
    compute_residuals,
    get_readable_scores,
    has_residuals,
    list_roundings,
    measure_residuals,
    solve_by_secant,
)
from .neighbor_prefilter import build_neighbor_prefilter
from .verification import (
    Support,
    compare_alternative,
    count_support,
    select_answered,
    sort_by_size,
)

type Options = dict[str, Any]
type Choices = Mapping[str, Sequence[object]]

CHOICES: Choices = {
    "divisor": ["mle", "unbiased", "n-1"],
    "priors": [None, "uniform"],
    "prior_alpha": [0, 1],
    "pooling": ["weighted", "equal", "prior"],
    "intercept": [True, False],
    "class_weight": [None, "balanced"],
    "weights": ["uniform", "distance"],
    "metric": ["euclidean", "manhattan"],
}
PENALTY_CHOICES: Choices = {  # without a penalty, these do not move the optimum
    "loss": ["sum", "mean"],
    "penalize_intercept": [False, True],
    "standardize": [False, True],
}
# The real-valued options. Those in one entry take the same value.
AMOUNTS = ["l2", "alpha", "epsilon", "var_smoothing", "shrinkage", "reg_param", "alpha prior_alpha"]
COMMON_ALPHAS = (1, 0.5, 0.1, 0.01)  # labels on integer counts determine alpha only to an interval
COMMON_NEIGHBOR_COUNTS = range(1, 22)
MAX_AMOUNT = 1000  # a larger one flattens every answer, and so matches any flat answer
MAX_SAMPLE_RESIDUAL = 1e-4  # options that leave more on the samples are not worth verifying
MIN_APPROXIMATE_GAIN = 30  # approximate options must divide the residual by this
FINAL_PENALTY_GAIN = 400  # a penalty that divides the residual by this ends the search
# An early stop shrinks the weights as a strong penalty does, so a larger l2 proves nothing.
MAX_APPROXIMATE_PENALTY = {"sum": 10, "mean": 0.3}


class OptionMatch(NamedTuple):
    """At most one of the two is non-empty."""

    verified: Options
    approximate: Options  # they remove most of the difference


def find_options(
    reference: Reference,
    results: Sequence[CaseResult],
    literals: Mapping[str, Sequence[float]] | None = None,
) -> OptionMatch:
    """Return the options that explain `results`. `literals` are values of k and alpha to try."""
    results = select_answered(results)
    samples = select_samples(reference, results, 2)
    held_out = [result for result in results if result.differs and result not in samples]
    if not (samples and held_out):
        return OptionMatch({}, {})
    proposals, partial_matches = [], []
    prefilter = None if reference.family.degree else build_neighbor_prefilter(results)
    for options, residual in _propose_options(reference, samples, literals or {}):
        proposals.append((residual, options))
        changed = reference.changed(options)
        is_rejected = residual > MAX_SAMPLE_RESIDUAL or (prefilter and not prefilter(changed))
        if is_rejected or not _passes_screening(changed, samples + held_out):
            continue
        if _verify_options(changed, results, samples, is_new_k="k" in options):
            return OptionMatch(options, {})
        fixed_count = sum(compare_alternative(changed, result) > 0 for result in held_out)
        if fixed_count >= 2 and fixed_count * 3 > len(held_out) * 2:
            partial_matches.append((fixed_count, options))
    if not partial_matches:
        others = select_samples(reference, held_out, 5)
        return OptionMatch({}, _select_approximate(reference, proposals, others))
    _, options = max(partial_matches, key=lambda match: match[0])
    if reference.continuous and all(map(has_residuals, samples)):
        return OptionMatch(options, {})  # the remaining cases fail for another reason
    return OptionMatch({}, options)


def list_combinations(reference: Reference, choices: Choices) -> list[Options]:
    """Return each valid change to the options in `choices`, those with fewest entries first."""
    current = reference.params
    offered = {reference.key(name): choices[name] for name in choices}
    offered = {key: values for key, values in offered.items() if key in current}
    changes = (
        {key: value for key, value in zip(offered, values) if repr(value) != repr(current[key])}
        for values in product(*offered.values())
    )
    return sorted((options for options in changes if are_valid(reference, options)), key=len)


def are_valid(reference: Reference, options: Options) -> bool:
    """Return whether --set accepts `options`, and none of them overrides another."""
    try:
        params = reference.changed(options).params
    except Error:
        return False
    return not (params.get("priors") and params.get("prior_alpha"))


def select_samples(
    reference: Reference, results: Sequence[CaseResult], count: int
) -> list[CaseResult]:
    """Return up to `count` small cases that fail by a finite error, measurable ones first."""
    failing = [result for result in results if result.differs and math.isfinite(result.error)]
    if reference.family.all_vectors:  # libraries penalise a two-class softmax in two ways
        failing = [each for each in failing if each.case.K > 2 and has_residuals(each)] or failing
    return sorted(sort_by_size(failing), key=has_residuals, reverse=True)[:count]


def _passes_screening(changed: Reference, results: Sequence[CaseResult]) -> bool:
    """Return whether the first two cases that have enough rows for k pass under `changed`."""
    large_enough = [each for each in results if len(each.case.X) >= changed.params.get("k", 0)]
    return all(compare_alternative(changed, result) > 0 for result in large_enough[:2])


def _verify_options(
    changed: Reference, results: list[CaseResult], samples: list[CaseResult], is_new_k: bool
) -> bool:
    """Return whether every case passes under `changed`, with support from held-out cases."""

    def test(result: CaseResult) -> Support:
        support = compare_alternative(changed, result)
        return min(support, Support.NONE) if result in samples else support

    if not count_support(test, results):
        return False
    if is_new_k and changed.params["k"] % 2 == 0:  # ties excuse many labels, so they need a rule
        ties = [tie for each in results for tie in recompare(changed, each).find_other_tie_breaks()]
        return any(all(label == rule(tied) for label, tied in ties) for rule in (min, max))
    return True


def _select_approximate(
    reference: Reference, proposals: Sequence[tuple[float, Options]], held_out: list[CaseResult]
) -> Options:
    """Return the simplest of the best proposals, if it also shrinks the held-out residuals."""
    held_out = list(filter(has_residuals, held_out))
    least = min((residual for residual, _ in proposals), default=0.0)
    if not (held_out and 0 < least < math.inf):
        return {}
    best = [options for residual, options in proposals if residual <= 5 * least]
    simplest = min(best, key=lambda options: len(repr(options)))
    changed = reference.changed(simplest)
    before, after = (
        median(measure_residuals(compute_residuals(each, [result])) for result in held_out)
        for each in (reference, changed)
    )
    if changed.iterative and changed.core.l2 > MAX_APPROXIMATE_PENALTY.get(changed.core.loss, 10):
        return {}
    return simplest if after * MIN_APPROXIMATE_GAIN < before else {}


def _propose_options(
    reference: Reference, samples: Sequence[CaseResult], literals: Mapping[str, Sequence[float]]
) -> Iterator[tuple[Options, float]]:
    """Yield options, each with its residual on `samples`, or 0 where labels alone show none."""
    current = reference.params
    if not all(map(has_residuals, samples)):
        yield from ((options, 0.0) for options in _list_discrete_options(reference, literals))
        return

    def measure(options: Options) -> tuple[Options, float]:
        return options, measure_residuals(compute_residuals(reference.changed(options), samples))

    amounts = [list(map(reference.key, names.split())) for names in AMOUNTS]
    amounts = [keys for keys in amounts if set(keys) <= set(current)]
    zeroed = {keys[0]: 0 for keys in amounts if current[keys[0]]}
    combinations = list_combinations(reference, CHOICES)
    bases = list(map(measure, combinations + [each | zeroed for each in combinations if zeroed]))
    yield from bases
    for options in combinations:
        if "priors" in current and not {"priors", "prior_alpha"} & set(options):
            implied = _infer_priors(reference.changed(options), samples[0])
            yield from (measure(options | {"priors": priors}) for priors in implied)
    if len(bases) > 8:
        bases.sort(key=lambda base: base[1])
    penalties = list_combinations(reference, PENALTY_CHOICES)
    for penalty, (options, base_residual), keys in product(penalties, bases, amounts):
        base = options | penalty | zeroed
        solved = list(_solve_amount(reference, samples, base, keys, base_residual))
        yield from solved
        if reference.iterative and any(r * FINAL_PENALTY_GAIN < base_residual for _, r in solved):
            return  # the remainder is an early stop, which no option removes


def _list_discrete_options(
    reference: Reference, literals: Mapping[str, Sequence[float]]
) -> Iterator[Options]:
    """Yield the options to try on labels alone: the current k or alpha first, then `literals`."""
    key = "k" if "k" in reference.params else "alpha"
    current = reference.params.get(key)
    common = COMMON_NEIGHBOR_COUNTS if key == "k" else COMMON_ALPHAS
    values = [] if current is None else [*literals.get(key, ()), *common]
    for value in dict.fromkeys([current, *values]):
        choices = {**CHOICES, key: [value], "prior_alpha": list(dict.fromkeys([0, 1, value or 0]))}
        if key == "k":
            choices["standardize"] = [False, True]
        yield from filter(None, list_combinations(reference, choices))


def _solve_amount(
    reference: Reference,
    samples: Sequence[CaseResult],
    base: Options,
    keys: list[str],
    base_residual: float,
) -> Iterator[tuple[Options, float]]:
    """Yield `base` with the best value for `keys`, in ever more digits, if it gains a digit."""

    def build_options(value: float) -> Options:
        return dict.fromkeys(keys, value) | {key: base[key] for key in base if key not in keys}

    def compute(value: float) -> Vector:
        if not are_valid(reference, build_options(value)):
            return [math.inf]
        return compute_residuals(reference.changed(build_options(value)), samples)

    least, value = solve_by_secant(compute, 1e-3)
    if 0 < value <= MAX_AMOUNT and least * 10 < base_residual:
        for rounded in list_roundings(value):
            residual = measure_residuals(compute(rounded))
            if residual < math.inf:
                yield build_options(rounded), residual
            if residual < 2 * least:
                return


def _infer_priors(reference: Reference, sample: CaseResult) -> list[list[float]]:
    """Return roundings of the priors that one query implies: they only shift each class's score."""
    expected, scores = recompare(reference, sample).expected, get_readable_scores(sample)
    if not (expected.log_proba and scores):
        return []
    index = min(scores)
    classes = zip(scores[index], expected.log_proba[index], expected.model.priors_)
    priors = softmax([actual - true + math.log(prior) for actual, true, prior in classes])
    roundings = [[round(prior, digits) for prior in priors] for digits in (2, 4, 13)]
    return [rounded for rounded in roundings if are_valid(reference, {"priors": rounded})]
