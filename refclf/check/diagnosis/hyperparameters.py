"""The values of k and alpha that a program declares, which its answers must bear out."""

import math

from ..cases.building import MAX_LARGE_K, adapt_cases
from ..cases.case import Case
from ..comparison.results import CaseResult
from ..comparison.runner import CaseRunner
from ..comparison.summary import select_ordinary
from ..evidence import Observation, observe
from .option_search import Options, are_valid

ENLARGED_CASE_COUNT = 6
MIN_ALPHA_DIFFERENCE = 1e-6  # libraries raise an alpha of 0 to a floor below this


def get_declared_options(runner: CaseRunner) -> Options:
    """Return the valid options that the program's call passes, or leaves at their defaults."""
    return {
        key: int(value) if float(value).is_integer() else value
        for key, value in runner.invocation.declared_options.items()
        if key in runner.reference.params and are_valid(runner.reference, {key: value})
    }


def observe_contradiction(declared: Options, found: Options) -> Observation | None:
    """Return the observation that the verified options `found` differ from a `declared` one."""
    for name, value in declared.items():
        if name in found and not math.isclose(found[name], value, abs_tol=MIN_ALPHA_DIFFERENCE):
            formula = "neighbor-votes" if name == "k" else "word-probabilities"
            return observe("ignored-option", formula, name=name, declared=value, actual=found[name])
    return None


def build_cases_for_large_k(runner: CaseRunner, results: list[CaseResult]) -> list[Case]:
    """Return larger versions of the cases that have too few rows for a k that the source has."""
    literals = runner.invocation.literal_options.get("k", ())
    k = max((int(value) for value in literals if value <= MAX_LARGE_K), default=0)
    if k <= runner.reference.params.get("k", k) or not any(each.failed for each in results):
        return []
    cases = [result.case for result in select_ordinary(results)]
    adapted = adapt_cases(cases, runner.reference.changed({"k": k}))
    enlarged = [case for case in adapted if case not in cases][:ENLARGED_CASE_COUNT]
    return [case._replace(id=f"{case.id}-enlarged") for case in enlarged]
