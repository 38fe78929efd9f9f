"""Works out how a reader's version of one formula takes its arguments."""

import ast
import math
from collections.abc import Mapping, Sequence

from ..execution.candidates import Candidate
from ..execution.messages import Plain, Request, Response
from ..execution.outputs import flatten
from ..execution.plans import CANDIDATE, CallPlan, Code, Container, Layout, Meaning, Output
from ..source.outline import Outline
from ..source.roles import guess_role
from .hints import Hints
from .layouts import list_containers

TOLERANCE = 1e-6  # a result this close shows that the layout is the author's

type Arguments = Mapping[str, object]


def call_formula(
    candidate: Candidate, plan: CallPlan, arguments: Arguments
) -> tuple[Response, Plain]:
    """Return the response, and the value that the function returned."""
    # Two marks, since $X and $y are inputs of a case.
    parameters = {f"$${name}": value for name, value in arguments.items()}
    (response,) = candidate.send(
        [Request("formula", [], [], [], plan=plan._replace(parameters=parameters))]
    )
    return response, dict(response.parts).get(None)


def find_formula_plan(
    candidate: Candidate, calls: Sequence[str], examples: Sequence[tuple[Arguments, Plain]]
) -> CallPlan:
    """Return the first of `calls` that gives the expected values, or else the likeliest that runs.

    Each call is an expression in the arguments' names and the function `f`.
    """
    routine = candidate.program and Outline(candidate.program).get_routine(candidate.info.name)
    roles = list(map(guess_role, routine.parameters)) if routine else []
    uses_arrays = candidate.program is not None and "numpy" in candidate.program.text

    def count_matching_names(call: str) -> int:
        names = [node.id for node in ast.walk(ast.parse(call)) if isinstance(node, ast.Name)]
        names = sorted(set(names) - {"f"}, key=lambda name: call.index(name, 2))
        return sum(
            guess_role(name.replace("one_hot", "y")) == role for name, role in zip(names, roles)
        )

    ranked_calls, trials = sorted(calls, key=count_matching_names, reverse=True), []
    for call in [calls[0], *ranked_calls]:
        for container in list_containers(Hints()):
            plan = _build_plan(call, container)
            failure_count = error_count = 0
            for arguments, expected in examples:
                response, value = call_formula(candidate, plan, arguments)
                if response.timed_out:
                    return plan
                distance = _measure_distance(value, expected)
                failure_count += distance is None
                error_count += distance is not None and not distance <= TOLERANCE
            if not failure_count + error_count:
                return plan
            is_unlikely = (container == Container.LISTS) == uses_arrays
            trials.append(
                ((failure_count, ranked_calls.index(call), error_count, is_unlikely), plan)
            )
    return min(trials, key=lambda trial: trial[0])[1]


def _build_plan(call: str, container: Container) -> CallPlan:
    expression = ast.parse(call, mode="eval").body
    for node in ast.walk(expression):
        if isinstance(node, ast.Name):
            node.id = CANDIDATE if node.id == "f" else f"$${node.id}"
    return CallPlan(
        outputs=(Output(Code(expression), Meaning.UNKNOWN),),
        layout=Layout(container),
        is_named=True,
    )


def _measure_distance(value: Plain, expected: Plain) -> float | None:
    """Return the relative distance, or None if `value` does not have as many numbers."""
    actual_numbers = [x for x in flatten(value) if isinstance(x, float)]
    expected_numbers = [float(x or 0) for x in flatten(expected)]
    if len(actual_numbers) != len(expected_numbers) or len(actual_numbers) != len(flatten(value)):
        return None
    return math.dist(actual_numbers, expected_numbers) / max(1, math.hypot(*expected_numbers))
