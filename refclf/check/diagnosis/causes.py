"""Explains ordinary cases that no options fix: by a fault, or by an early stop."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ...numeric import norm
from ..cases.case import Case
from ..comparison.results import CaseResult
from ..comparison.runner import CaseRunner, recompare
from ..comparison.summary import observe_difference, observe_missing_answers, observe_worst_case
from ..evidence import Evidence, Observation, observe
from ..reference import Reference
from . import invariances, model_hypotheses, output_hypotheses
from .early_stop import find_stop_evidence, has_exact_cases
from .objective_hypotheses import measure_optimality, propose_objectives
from .option_search import Options
from .recovery import RESOLUTION, Coefficients, build_hypothesis, recover_coefficients
from .term_hypotheses import propose_term_faults
from .verification import Hypothesis, refute_unless, select_answered, verify_first

COMMON_OPTIONS: list[Options] = [{"divisor": "unbiased"}, {"alpha": 1}]  # may accompany a fault
STEEP_CASES = ("whole-numbers", "many-rows")  # a step that suits the others may diverge on these
SIZES: dict[str, Callable[[Case], int]] = {
    "classes": lambda case: case.K,
    "features": lambda case: case.D,
    "training rows": lambda case: len(case.X),
    "test points": lambda case: len(case.X_test),
}
UNEXPLAINED = Evidence(ordinary_case_fails=True)
FAULT = UNEXPLAINED._replace(fault_verified=True)
UNDECIDED = UNEXPLAINED._replace(benign_cause_possible=True)
EARLY_STOP = UNDECIDED._replace(early_stop_verified=True)
EVIDENCE_BY_CODE = {"early-stop": EARLY_STOP, "settles-elsewhere": FAULT, "undecided": UNDECIDED}


class Diagnosis(NamedTuple):
    evidence: Evidence
    observations: list[Observation]  # the most specific first
    options: Options = {}  # noqa: RUF012 (those under which the observations hold)


class Behavior(NamedTuple):
    """What repeated requests and the trace showed."""

    is_random: bool
    shows_fault: bool
    follows_gradient: bool | None


def diagnose_failures(
    runner: CaseRunner, results: list[CaseResult], approximate: Options, behavior: Behavior
) -> Diagnosis:
    """Return the cause of the failures in the ordinary `results`.

    `approximate` has the options that remove most of the difference, if there are any.
    """
    reference, answered = runner.reference, select_answered(results)
    differing = [result for result in results if result.differs]
    missing = list(observe_missing_answers([r for r in results if r.failed and r.problem]))
    stable = [r for r in results if not (reference.iterative and r.case.name in STEEP_CASES)]
    is_update_suspect = behavior.shows_fault or behavior.follows_gradient is False
    if not (any(result.failed for result in stable) or is_update_suspect):
        examples = [
            observe("differs/case", case=observe_difference(result)) for result in differing
        ]
        evidence = EARLY_STOP if behavior.follows_gradient else UNDECIDED
        return Diagnosis(evidence, [observe("long-step"), *examples, *missing])
    leads = [*islice(_observe_patterns(results), 1), *missing]
    if not differing:
        return Diagnosis(UNEXPLAINED, leads[::-1])

    broken = {} if behavior.is_random else invariances.observe_broken_invariances(stable)
    solver_effects = [
        broken[name] for name in invariances.SOLVER_DEPENDENT_VARIANTS if name in broken
    ]
    faults = [each for each in broken.values() if each not in solver_effects]
    invalid = (invariances.observe_invalid_outputs(result) for result in stable if result.differs)
    faults += islice(chain.from_iterable(invalid), 1)
    approximate = _verify_intercept(reference, answered, approximate)
    if found := _find_fault(runner, answered, approximate):
        cause, options = found
        return Diagnosis(FAULT, [cause, *faults, *(missing if options else leads)], options)

    is_explained_by_chance = behavior.is_random or behavior.follows_gradient
    if (
        reference.iterative
        and reference.steps is None
        and not (faults or is_update_suspect)
        and (is_explained_by_chance or not has_exact_cases(results))
    ):
        is_deterministic = not (behavior.is_random or broken)
        stop = _diagnose_stop(runner, answered, approximate, behavior, is_deterministic)
        others = [*solver_effects, *leads]
        if stop.evidence.early_stop_verified:  # an early stop explains these
            others = [o for o in others if o.code not in ("pattern", "twin-labels-renamed")]
        return stop._replace(observations=stop.observations + others)
    if behavior.shows_fault or faults or solver_effects:
        return Diagnosis(FAULT, [*faults, *solver_effects, *leads])
    formula = reference.family.formulas.whole if reference.native else None
    return Diagnosis(UNEXPLAINED, [observe_worst_case(differing, formula), *leads])


def _verify_intercept(
    reference: Reference, results: list[CaseResult], approximate: Options
) -> Options:
    """Return `approximate`, with intercept=false only if the log-odds are 0 at the origin."""
    key = reference.key("intercept")
    if not reference.params.get(key):
        return approximate

    def is_intercept_zero(coefficients: Coefficients) -> bool:
        constants, slopes = coefficients.get_terms(0, 1)[0], coefficients.get_terms(1)[0]
        return norm(constants) < RESOLUTION * min(1, norm(slopes))

    recovered = recover_coefficients(reference, results)
    hypothesis = build_hypothesis(
        observe("option-intercept/false"),
        recovered,
        lambda each: refute_unless(is_intercept_zero(each)),
    )
    if verify_first([hypothesis], results):
        return approximate or {key: False}
    return {} if key in approximate else approximate


def _recompare_results(
    runner: CaseRunner, options: Options, results: list[CaseResult]
) -> tuple[CaseRunner, list[CaseResult]]:
    """Return the runner and the results under `options`."""
    reference = runner.reference.changed(options)
    if options:
        results = select_answered(recompare(reference, result) for result in results)
    return runner.with_reference(reference), results


def _find_fault(
    runner: CaseRunner, results: list[CaseResult], approximate: Options
) -> tuple[Observation, Options] | None:
    """Return the first fault that survives verification, and the options under which it does."""
    trials = [approximate, {}] if approximate else [{}]
    if sum(result.differs for result in results) * 2 > len(results):  # as an option would cause
        params = runner.reference.params
        trials += [o for o in COMMON_OPTIONS if all(params.get(k, v) != v for k, v in o.items())]
    for options in trials:
        changed, recompared = _recompare_results(runner, options, results)
        if any(result.differs for result in recompared):
            fault = verify_first(_propose_faults(changed, recompared), recompared)
            if fault and not (options and fault.code == "varying-factor"):  # true of any divisor
                return fault, options
    return None


def _propose_faults(runner: CaseRunner, results: list[CaseResult]) -> Iterator[Hypothesis]:
    """Yield every hypothesis of a fault, the most specific first."""
    reference = runner.reference
    yield from output_hypotheses.propose_constant_answers()
    yield from output_hypotheses.propose_rounding()
    yield from output_hypotheses.propose_zero_distance(runner)
    yield from model_hypotheses.propose_data_bugs(reference)
    yield from model_hypotheses.propose_other_models(reference, results)
    yield from model_hypotheses.propose_ignored_rows(runner, results)
    recovered = recover_coefficients(reference, results)
    yield from propose_objectives(measure_optimality(reference, recovered))
    yield from output_hypotheses.propose_clipped_tails()
    yield from propose_term_faults(reference, recovered)
    yield from output_hypotheses.propose_opposite_labels(results)


def _diagnose_stop(
    runner: CaseRunner,
    results: list[CaseResult],
    approximate: Options,
    behavior: Behavior,
    is_deterministic: bool,
) -> Diagnosis:
    """Return the evidence for or against an early stop, with the distance from the optimum."""
    runner, results = _recompare_results(runner, approximate, results)
    reference = runner.reference
    recovered = recover_coefficients(reference, results)
    observation, options = find_stop_evidence(
        runner, results, recovered, bool(behavior.follows_gradient), is_deterministic
    )
    observations = [observation._replace(formula=reference.family.formulas.slopes)]
    points = [] if options else measure_optimality(reference, recovered)
    if points := [point for point in points if point.result.case.name not in STEEP_CASES]:
        worst = max(points, key=lambda point: point.loss_gap)
        name, gap, size = worst.result.case.name, worst.loss_gap, worst.gradient_norm
        observations.append(observe("loss-gap", case=name, gap=gap, gradient_norm=size))
    evidence = EVIDENCE_BY_CODE[observation.code]
    if evidence.early_stop_verified or approximate == {reference.key("intercept"): False}:
        options = approximate | options
    return Diagnosis(evidence, observations, options)


def _observe_patterns(results: list[CaseResult]) -> Iterator[Observation]:
    """Yield the properties that separate the failing cases from the passing ones."""
    failing = [result.case for result in results if result.failed]
    passing = [result.case for result in results if result.is_comparable and not result.failed]
    if not (passing and failing):
        return
    if all(map(_is_balanced, passing)) and not any(map(_is_balanced, failing)):
        yield observe("pattern/unbalanced")
    for noun, get_size in SIZES.items():
        if noun == "test points" and any(result.boundary_points for result in results):
            continue  # probing the boundary has changed their number
        failing_sizes, passing_sizes = list(map(get_size, failing)), list(map(get_size, passing))
        if min(failing_sizes) > max(passing_sizes):
            yield observe(
                "pattern/large", noun=noun, size=min(failing_sizes), max=max(passing_sizes)
            )
        if max(failing_sizes) < min(passing_sizes):
            yield observe("pattern/small", noun=noun, size=max(failing_sizes))
    if len(failing) <= 3:
        yield observe("pattern/cases", cases=[f"{c.name} ({c.description})" for c in failing])


def _is_balanced(case: Case) -> bool:
    return len(set(map(case.y.count, set(case.y)))) == 1
