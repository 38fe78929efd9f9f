"""Finds the options under which an edited program may pass.

An edit can hide a bug by disabling the part of the model that holds it: the priors, the intercept,
the smoothing or the vote. So an option that omits a part is allowed only if the original program
omits it too. That is measured by a pair of cases whose labels only that part can tell apart.
"""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import ne
from typing import NamedTuple

from ..cases.case import Case
from ..comparison.results import parse_response
from ..comparison.runner import CaseRunner

type AllowedOptions = Mapping[str, Sequence[object]]  # the values for each restricted option

REPETITIONS = 6


def _repeat_rows(case: Case) -> tuple[Case, Case]:
    return case, case.select_rows([*range(len(case.y))] * REPETITIONS)


def _shrink_queries(case: Case) -> tuple[Case, Case]:
    return case, case._replace(X_test=[[value / 64 for value in x] for x in case.X_test])


def _exchange_class_sizes(case: Case) -> tuple[Case, Case]:
    """Return cases whose classes are translates of class 0, so that pooling ignores their sizes."""
    rows = [x for x, label in zip(case.X, case.y) if label == 0] * 2

    def build_case(large_class: int) -> Case:
        labels = [*range(case.K), *[large_class] * (REPETITIONS - 1)]
        X = [[x[0] + 2 * label, *x[1:]] for label in labels for x in rows]
        return case._replace(X=X, y=[label for label in labels for _ in rows])

    return build_case(0), build_case(1)


class Omission(NamedTuple):
    value: object  # of the option
    build_pair: Callable[[Case], tuple[Case, Case]]
    tolerance: float = 0.0  # the share of labels that may differ within the pair


OMISSIONS = {
    "priors": Omission("uniform", _exchange_class_sizes, 0.02),  # N − 1 moves a variance slightly
    "intercept": Omission(False, _shrink_queries),
    "alpha": Omission(0, _repeat_rows),
    "k": Omission(1, _repeat_rows),
}


def find_allowed_options(runner: CaseRunner, text: str, case: Case) -> AllowedOptions:
    """Return the allowed values of each option of OMISSIONS that the model has.

    A value that the call declares is the only one. `case` needs queries near the boundary.
    """
    reference, invocation = runner.reference, runner.invocation
    numbers = sorted(set(_find_numbers(text)))
    literals: dict[str, Sequence[object]] = {
        "alpha": [1, *(number for number in numbers if 0 < number < 1)],
        "k": [number for number in numbers if isinstance(number, int) and number > 2],
        **invocation.literal_options,
    }
    allowed: dict[str, Sequence[object]] = {}
    for name, omission in OMISSIONS.items():
        key = reference.key(name)
        if key in reference.params and name in invocation.declared_options:
            allowed[key] = [invocation.declared_options[name]]
        elif key in reference.params:
            values = [runner.requested_reference.params[key], reference.params[key]]
            values = [v for v in (*values, *literals.get(name, ())) if v != omission.value]
            is_omitted = reference.options.get(key) == omission.value
            if is_omitted or _is_invariant(runner, omission, case):
                values.append(omission.value)
            allowed[key] = [value for i, value in enumerate(values) if value not in values[:i]]
    return allowed


def _find_numbers(text: str) -> Iterator[float]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            yield node.value


def _is_invariant(runner: CaseRunner, omission: Omission, case: Case) -> bool:
    """Return whether the program gives the same labels, not all equal, on the omission's pair."""
    pair = omission.build_pair(case)
    first, second = map(parse_response, pair, runner.send_requests(pair))
    if not (first.outputs and second.outputs and len(set(first.labels())) > 1):
        return False
    changed_count: int = sum(map(ne, first.labels(), second.labels()))
    return changed_count <= omission.tolerance * len(case.X_test)
