"""Hypotheses that the candidate fits other data than it is given, or another model."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial

from ... import registry
from ..cases.case import Case
from ..comparison.results import CaseResult
from ..comparison.runner import CaseRunner
from ..evidence import observe
from ..reference import Reference, format_flags
from .option_search import CHOICES, list_combinations
from .verification import Hypothesis, Support, compare_alternative, has_same_outputs


def _drop_repeated_rows(case: Case) -> Case:
    return case.select_rows([n for n, x in enumerate(case.X) if case.X.index(x) == n])


DATA_BUGS: dict[str, Callable[[Case], Case]] = {
    "last": lambda case: case.select_rows(range(len(case.y) - 1)),
    "first": lambda case: case.select_rows(range(1, len(case.y))),
    "repeated": _drop_repeated_rows,
    "truncated": lambda case: case.map_rows(lambda x: list(map(int, x))),
    "binarized": lambda case: case.map_rows(lambda x: [int(value > 0) for value in x]),
}


def propose_data_bugs(reference: Reference) -> Iterator[Hypothesis]:
    """Propose that the answers are the reference's after each change in `DATA_BUGS`."""

    def test(change: Callable[[Case], Case], result: CaseResult) -> Support:
        return compare_alternative(reference, result, change(result.case))

    for name, change in DATA_BUGS.items():
        yield Hypothesis(observe(f"other-rows/{name}"), partial(test, change))


def propose_other_models(reference: Reference, results: list[CaseResult]) -> Iterator[Hypothesis]:
    """Propose each built-in model that gives the candidate's kind of output."""
    has_probabilities = reference.probabilistic and not all(each.labels_only for each in results)
    choices = {name: CHOICES[name][:2] for name in ("divisor", "priors")}
    for name in registry.built_in():
        other = Reference(name, {})
        if name != reference.name and (other.probabilistic or not has_probabilities):
            summary = (other.model.__doc__ or "").splitlines()[0]
            for options in list_combinations(other, choices):
                model = f"{name} {format_flags(options)}".strip()
                observation = observe("other-model", model=model, summary=summary)
                yield Hypothesis(observation, partial(_test_model, other.changed(options)))


def _test_model(other: Reference, result: CaseResult) -> Support:
    """Two models can coincide on a case, as with one feature, so no single match is strong."""
    return min(compare_alternative(other, result), Support.WEAK)


def propose_ignored_rows(runner: CaseRunner, results: list[CaseResult]) -> Iterator[Hypothesis]:
    """Propose that each failing case is fitted on its first rows only."""

    def test(result: CaseResult) -> Support:
        if not result.failed:
            return Support.NONE
        count = _count_used_rows(runner, result)
        if count in (0, len(result.case.X)):
            return Support.REFUTES
        return compare_alternative(runner.reference, result, result.case.select_rows(range(count)))

    differing = [result for result in results if result.differs]
    example = min(differing, key=lambda result: len(result.case.X))
    if runner.candidate.is_live:
        used, total = _count_used_rows(runner, example), len(example.case.X)
        if used < total:
            observation = observe(
                "other-rows/prefix", case=example.case.name, used=used, total=total
            )
            yield Hypothesis(observation, test)


def _count_used_rows(runner: CaseRunner, result: CaseResult) -> int:
    """Return the least n such that moving the training rows from n on changes no answer."""
    case, row_count = result.case, len(result.case.X)

    def is_unused_from(n: int) -> bool:
        moved = case._replace(X=case.X[:n] + [[value * 30 + 7 for value in x] for x in case.X[n:]])
        return has_same_outputs(runner, moved, result)

    if not is_unused_from(row_count - 1):
        return row_count
    return bisect_left(range(row_count), True, key=is_unused_from)
