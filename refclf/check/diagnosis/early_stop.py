"""Looks for evidence that an iterative fit stopped early, or that it converges elsewhere."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, pairwise
from statistics import median
from typing import NamedTuple

from ...lists import minus, plus, scaled, zeros
from ...models import logistic, solvers
from ...numeric import Vector, dot, norm
from ..comparison.boundary import probe_boundaries
from ..comparison.results import CaseResult
from ..comparison.runner import CaseRunner
from ..evidence import Observation, observe
from ..reference import Reference
from .option_search import Options, find_options, select_samples
from .recovery import Coefficients, expand_basis
from .verification import Hypothesis, compare_alternative, select_answered, verify_first

NEAR_OPTIMUM_ERROR = 0.02  # in a log-probability: 2% of the probability
MAX_NEWTON_STEPS = 8
MAX_PATH_STEPS = 1500
SAMPLE_COUNT = 3
ITERATION_FACTORS = (300, 100, 30, 10)
TARGET_COST = 2 * 10**6  # of the prolonged runs, in events of pure Python; it selects the factor
MAX_COST = 2 * 10**7  # beyond this, the fit is not prolonged


class StopEvidence(NamedTuple):
    observation: Observation  # its code is early-stop, settles-elsewhere or undecided
    options: Options = {}  # noqa: RUF012 (never mutated)


def find_stop_evidence(
    runner: CaseRunner,
    results: list[CaseResult],
    recovered: list[Coefficients],
    follows_gradient: bool,
    is_deterministic: bool,
) -> StopEvidence:
    """Return the strongest evidence about why the fit is not at the optimum.

    `is_deterministic` means that the answers depend on neither a seed nor the order of the rows.
    """
    reference, answered = runner.reference, select_answered(results)
    if observation := verify_first(_propose_newton_steps(reference), answered):
        return StopEvidence(observation)
    samples = [
        each
        for each in recovered
        if each.has_model_form and each.result.case.K == 2 and each.result.case.D > 1
    ][:SAMPLE_COUNT]
    is_on_path = partial(_is_on_descent_path, reference)
    if len(samples) == SAMPLE_COUNT and not reference.core.l2 and all(map(is_on_path, samples)):
        return StopEvidence(observe("early-stop/path", sample_count=SAMPLE_COUNT))
    errors = [result.central_error for result in answered]
    is_very_near = median(errors) < NEAR_OPTIMUM_ERROR / 20 and max(errors) < NEAR_OPTIMUM_ERROR
    can_accuse = is_deterministic and not follows_gradient
    if not is_very_near and (evidence := _run_longer(runner, answered, can_accuse)):
        return evidence
    if follows_gradient:
        return StopEvidence(observe("early-stop/gradient"))
    is_near = median(errors) < NEAR_OPTIMUM_ERROR and max(errors) < 1
    return StopEvidence(observe("early-stop/near" if is_near else "undecided"))


def has_exact_cases(results: Sequence[CaseResult]) -> bool:
    """Return whether each case is exact or far off. An early stop leaves errors of every size."""
    errors = [each.central_error for each in select_answered(results) if not each.labels_only]
    return sum(error < 1e-8 for error in errors) >= 2 and not any(1e-8 <= e < 1e-4 for e in errors)


def _propose_newton_steps(reference: Reference) -> Iterator[Hypothesis]:
    for count in range(1, MAX_NEWTON_STEPS + 1):
        options = {"solver": "newton", "step": 1, "steps": count}
        changed = reference.changed({reference.key(name): options[name] for name in options})
        observation = observe("early-stop/newton", step_count=count)
        yield Hypothesis(observation, partial(compare_alternative, changed))


def _is_on_descent_path(reference: Reference, coefficients: Coefficients) -> bool:
    """Return whether the weights are far nearer to the steepest-descent path than to its ends."""
    start, case = int(not reference.core.intercept), coefficients.result.case
    X = [x[start:] for x in expand_basis(reference, case.X)]
    step = 1 / sum(dot(x, x) for x in X)  # a quarter of the largest that cannot overshoot
    iterates = solvers.gradient_descent(
        zeros(X[0]), partial(logistic.gradient, X=X, y=case.y), step
    )

    def normalize(w: Vector) -> Vector:
        return scaled(1 / (norm(w) or 1), w) if coefficients.is_rescaled else w

    w, optimum = map(normalize, coefficients.get_terms(start))
    max_distance = min(norm(w), norm(minus(w, optimum))) / 20
    path = map(normalize, islice(iterates, int(coefficients.is_rescaled), MAX_PATH_STEPS))
    return any(_measure_distance(w, a, b) < max_distance for a, b in pairwise(path))


def _measure_distance(w: Vector, a: Vector, b: Vector) -> float:
    """Return the distance from w to the segment ab."""
    direction = minus(b, a)
    t = min(1, max(0, dot(minus(w, a), direction) / (dot(direction, direction) or 1)))
    return norm(minus(w, plus(a, scaled(t, direction))))


def _run_longer(
    runner: CaseRunner, results: list[CaseResult], can_accuse: bool
) -> StopEvidence | None:
    """Multiply the program's iteration count on a few small cases, and report where it ends."""
    reference = runner.reference
    samples = select_samples(reference, results, SAMPLE_COUNT)
    if not (runner.candidate.is_python and samples):
        return None
    cases, event_cost = [sample.case for sample in samples], runner.event_cost
    (baseline,) = runner.send_requests(cases[:1], event_budget=MAX_COST // event_cost)
    cost = baseline.event_count * event_cost * len(cases) * (2 if samples[0].labels_only else 1)
    factor = next((n for n in ITERATION_FACTORS if n * cost < TARGET_COST), ITERATION_FACTORS[-1])
    if baseline.failure or factor * cost > MAX_COST:
        return None
    runner = runner.with_settings(iteration_factor=factor, event_budget=MAX_COST // event_cost)
    prolonged = runner.run_cases(cases)
    if not all(result.response.was_prolonged and result.outputs for result in prolonged):
        return None
    lead = observe("phrase/prolonged", factor=factor, sample_count=len(cases))
    before = median(sample.central_error for sample in samples)
    if all(map(_has_same_answers, samples, prolonged)):
        event_ratio = prolonged[0].response.event_count / (baseline.event_count or 1)
        ran_longer = event_ratio > max(8, factor / 5)  # otherwise a tolerance ended the fit
        is_fault = can_accuse and ran_longer and before > NEAR_OPTIMUM_ERROR / 20
        return StopEvidence(observe("settles-elsewhere/same", lead=lead)) if is_fault else None
    prolonged = probe_boundaries(runner, reference, prolonged, 5)
    after = median(result.central_error for result in prolonged)
    if after < min(NEAR_OPTIMUM_ERROR, before / 5):
        return StopEvidence(observe("early-stop/prolonged", lead=lead))
    if can_accuse and after > 10 * max(before, 1):
        return StopEvidence(observe("settles-elsewhere/diverges", lead=lead))
    verified, approximate = find_options(reference, prolonged)
    options = verified or ({} if reference.key("intercept") in approximate else approximate)
    return StopEvidence(observe("early-stop/options", lead=lead), options) if options else None


def _has_same_answers(first: CaseResult, second: CaseResult) -> bool:
    if first.labels_only:
        return first.labels() == second.labels()
    return abs(first.central_error - second.central_error) < 1e-4 * first.central_error
