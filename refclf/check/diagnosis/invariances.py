"""Compares the candidate with itself, under changes that should preserve its answers."""

import math
from collections.abc import Callable, Iterator, Sequence

from ..cases.case import Case
from ..comparison.oracle import measure_error
from ..comparison.results import CaseResult, compare_response
from ..comparison.runner import CaseRunner
from ..evidence import Observation, observe
from ..execution.messages import Response
from .curve_fitting import MAX_LOG_ODDS
from .option_search import Options, find_options
from .output_hypotheses import CLEAR_REGRET
from .verification import (
    Hypothesis,
    Support,
    refute_unless,
    run_case,
    select_answered,
    verify_hypothesis,
)

# Variants of the base case. An unfinished stochastic or warm-started fit may change on these.
SOLVER_DEPENDENT_VARIANTS = ("second-fit", "rows-reversed", "labels-renamed")
VARIANTS = ("one-query", *SOLVER_DEPENDENT_VARIANTS)
MAX_DIFFERENCE = 1e-5  # between two scores or probabilities that should be equal
TIE_OFFSET = 1e-4 * math.pi  # moves a query with 3 decimals off the midpoint of two rows
CLASS_ORDERS: dict[str, Callable[[Case], list[int]]] = {
    "first-appearance": lambda case: list(dict.fromkeys(case.y)),
    "reversed": lambda case: list(range(case.K))[::-1],
    "text": lambda case: sorted(range(case.K), key=str),
    "frequency": lambda case: sorted(dict.fromkeys(case.y), key=case.y.count, reverse=True),
}


def propose_class_order(results: list[CaseResult]) -> tuple[Observation, list[CaseResult]] | None:
    """Return an order of the classes that fixes most clear labels, and the results in it.

    The caller reports the observation only if every ordinary case then passes.
    """
    answered = select_answered(results)
    mistake_count = _count_clear_mistakes(answered)
    if mistake_count <= 5:
        return None
    remaining = {
        name: _count_clear_mistakes([_reorder_classes(result, name) for result in answered])
        for name in CLASS_ORDERS
    }
    name = min(remaining, key=remaining.__getitem__)
    if remaining[name] * 8 >= mistake_count:
        return None
    variant = "columns" if any(result.matrices for result in answered) else "labels"
    if all(result.case.K == 2 for result in answered) and name == "reversed":
        variant = "swapped"
    observation = observe(f"class-order/{variant}", "one-of-k", order=observe(f"order/{name}"))
    return observation, [_reorder_classes(result, name) for result in results]


def _count_clear_mistakes(results: Sequence[CaseResult]) -> int:
    """Count the labels, read from the scores if there are any, that are wrong by a wide margin."""
    return sum(
        label != best and (result.expected.votes or regret[label] > CLEAR_REGRET)
        for result in results
        for label, best, regret in zip(
            result._replace(outputs=result.matrices or result.outputs).labels(),
            result.expected.labels or [],
            result.expected.regret or [],
        )
    )


def _reorder_classes(result: CaseResult, order_name: str) -> CaseResult:
    """Return the result that follows if the candidate's class i is `order[i]`."""
    if not result.outputs:
        return result
    order = CLASS_ORDERS[order_name](result.case)
    reordered: dict[str, object] = {
        key: [[row[order.index(k)] for k in range(len(order))] for row in rows]
        for key, rows in result.matrices.items()
    }
    reordered = reordered or {"labels": [order[label] for label in result.labels()]}
    response = Response({**result.outputs, **reordered})
    points = [(x, order[j], order[k]) for x, j, k in result.boundary_points]
    return compare_response(result.case, result.expected, response)._replace(boundary_points=points)


def observe_randomness(runner: CaseRunner, results: Sequence[CaseResult]) -> list[Observation]:
    """Repeat one request, then repeat it under another seed, and report a change."""
    answered = [each for each in select_answered(results) if not each.has_nan]
    if not (answered and runner.candidate.is_live):
        return []
    first = max(answered, key=lambda r: (bool(r.boundary_points), r.differs, -len(r.case.X)))
    for variant, seed in (("unseeded", 0), ("seeded", 1))[: 1 + runner.candidate.is_python]:
        second = run_case(runner, first.case, seed=seed)._replace(expected=first.expected)
        if second.outputs and (
            second.labels() != first.labels() or _do_answers_differ(first, second, 0, 1e-9)
        ):
            return [observe(f"random/{variant}")]
    return []


def observe_broken_invariances(results: Sequence[CaseResult]) -> dict[str, Observation]:
    """Return an observation for each of `VARIANTS` whose answers differ from the base case's."""
    by_name = {result.case.name: result for result in select_answered(results)}
    base = by_name.get("three-classes") or by_name.get("two-classes")
    return {
        name: observe(f"twin-{name}")
        for name in VARIANTS
        if base and (variant := by_name.get(name)) and (base.failed or variant.failed)
        if not (base.has_nan or variant.has_nan)
        if _do_answers_differ(base, variant, int(name == "labels-renamed"), MAX_DIFFERENCE)
    }


def _do_answers_differ(
    base: CaseResult, variant: CaseResult, label_shift: int, tolerance: float
) -> bool:
    """Compare the answers, where class k of `base` is class k + `label_shift` of `variant`."""
    K, base_scores, variant_scores = base.case.K, base.scores(), variant.scores()
    if base.expected.votes or not (base_scores and variant_scores):
        are_clear = [sorted(regret)[1] > 1e-3 for regret in base.expected.regret or []]
        rows = list(zip(base.labels(), variant.labels(), are_clear))[:12]  # the shared queries
        return any((j + label_shift) % K != k for j, k, is_clear in rows if is_clear)
    return any(
        measure_error(b[(k + label_shift) % K] - b[label_shift], a[k] - a[0]) > tolerance
        for a, b in zip(base_scores, variant_scores)
        if max(a) - min(a) < MAX_LOG_ODDS
        for k in range(K)
    )


def observe_invalid_outputs(result: CaseResult) -> Iterator[Observation]:
    """Yield each way in which the outputs of one case are invalid or contradict each other."""
    if result.has_nan:
        yield observe("nan", case=result.case.name)
    proba, log_proba = result.outputs.get("proba", []), result.outputs.get("log_proba", [])
    exponentials = [[math.exp(min(value, 700)) for value in row] for row in log_proba]
    for row in proba + exponentials:
        if result.expected.log_proba and abs(sum(row) - 1) > MAX_DIFFERENCE:
            yield observe("sum", "softmax", total=sum(row))
    if any(abs(p - q) > MAX_DIFFERENCE for rows in zip(proba, exponentials) for p, q in zip(*rows)):
        yield observe("inconsistent/logarithms", "log-softmax")
    for key, rows in result.matrices.items():
        labelled = zip(rows, result.outputs.get("labels", []))
        if any(max(row) - row[label] > MAX_DIFFERENCE for row, label in labelled):
            yield observe("inconsistent/labels", "decision-rule", output=key)


def find_rescaling(
    runner: CaseRunner, results: list[CaseResult]
) -> tuple[Observation, Options] | None:
    """Verify that a neighbour model rescales each feature, and return it with the other options.

    Rescaling changes nothing with one feature, so those cases must pass. With more features, the
    answers must not depend on the features' units.
    """
    if runner.reference.family.degree or not runner.candidate.is_live:
        return None

    def test(result: CaseResult) -> Support:
        case = result.case.map_rows(lambda x: [value * 16 ** (d % 2) for d, value in enumerate(x)])
        rescaled = run_case(runner, case)
        is_invariant = bool(rescaled.outputs) and rescaled.labels() == result.labels()
        is_informative = case.D > 1 and len(set(result.labels())) > 1
        return refute_unless(is_invariant, Support.WEAK if is_informative else Support.NONE)

    observation = verify_hypothesis(Hypothesis(observe("rescaled-features"), test), results)
    if not observation:
        return None
    cases = [each.case.select_features([0]) for each in select_answered(results)[:10]]
    cases = [case._replace(X_test=[[x + TIE_OFFSET] for (x,) in case.X_test]) for case in cases]
    one_feature = runner.run_cases(cases)
    if not any(result.failed for result in one_feature):
        return observation, {}
    options, _ = find_options(runner.reference, one_feature, runner.invocation.literal_options)
    return (observation, options) if options else None
