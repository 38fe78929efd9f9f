"""Finds the shapes of data that a program is not written for. Each limit is an option of --set."""

import math
from collections.abc import Iterator
from statistics import mode

from ..cases.building import build_calibration_case
from ..cases.case import Case
from ..comparison.results import CaseResult
from ..comparison.runner import CaseRunner
from ..comparison.summary import select_ordinary
from ..evidence import Observation, observe
from .option_search import Options
from .verification import has_same_outputs, run_case, sort_by_size


def find_limits(
    runner: CaseRunner, results: list[CaseResult]
) -> tuple[Options, dict[str, Observation]]:
    """Return the verified limits, and for each one the symptom that shows it."""
    results = sort_by_size(result for result in select_ordinary(results) if result.is_comparable)
    if shape := runner.invocation.shape:
        results.insert(0, run_case(runner, build_calibration_case(runner.reference, *shape)))
    options: Options = {}
    symptoms, within_limits = {}, results
    for option in ("features",) if runner.reference.binary else ("classes", "features"):
        if limit := next(_find_max_sizes(runner, option, results), None):
            options[option], symptoms[option] = limit
            within_limits = [r for r in within_limits if _get_shape(r.case)[option] == limit[0]]
    one_feature = [result for result in within_limits if result.case.D == 1]
    if one_feature and all(map(_has_error, one_feature)):
        options["min_features"], symptoms["min_features"] = 2, _observe_error(one_feature[0])
        within_limits = [result for result in within_limits if result.case.D > 1]
    for result in within_limits:
        if result.case.name == "whole-numbers" and _needs_floats(runner, result):
            options["integers"], symptoms["integers"] = False, _observe_error(result)
    mostly_runs = sum(map(_has_error, within_limits)) * 2 < len(within_limits)
    return (options, symptoms) if mostly_runs else ({}, {})


def _get_shape(case: Case) -> dict[str, int]:
    return {"features": case.D, "classes": case.K}


def _find_max_sizes(
    runner: CaseRunner, option: str, results: list[CaseResult]
) -> Iterator[tuple[int, Observation]]:
    """Yield each size at which the program works and beyond which no case does, with a symptom.

    Two new cases differ from a working one only in being larger by 1 and by 2.
    """
    working = [each.case for each in results if each.outputs and len(set(each.labels())) > 1]
    shapes = {_get_shape(case)[option]: _get_shape(case) for case in reversed(working)}
    for size, shape in sorted(shapes.items()):
        larger = [result for result in results if _get_shape(result.case)[option] > size]
        # A program that reads only feature 0 has a bug, such as a return inside its loop.
        is_plausible = runner.invocation.shape or (larger and size > 1)
        if not is_plausible or not all(
            (result.failed or option == "classes")
            and _observe_symptom(runner, option, size, result)
            for result in larger
        ):
            continue
        if runner.candidate.is_live:
            probe_shapes = [(shape | {option: size + extra}).values() for extra in (1, 2)]
            probes = [build_calibration_case(runner.reference, *each) for each in probe_shapes]
            larger = [run_case(runner, case) for case in probes]
            if option == "classes" and set(larger[0].outputs) == {"labels"}:
                larger.append(run_case(runner, _move_predicted_class_last(larger[0])))
        symptoms = [_observe_symptom(runner, option, size, result) for result in larger]
        if symptoms[0] and all(symptoms):
            yield size, symptoms[0]
    if option == "features" and runner.invocation.shape and runner.invocation.shape[0] > 1:
        yield from _find_exact_feature_count(runner, *runner.invocation.shape)


def _find_exact_feature_count(
    runner: CaseRunner, D: int, K: int
) -> Iterator[tuple[int, Observation]]:
    """Yield D if one feature fewer raises, and one more fails: say, by displacing the label."""
    cases = [build_calibration_case(runner.reference, size, K) for size in (D - 1, D + 1)]
    fewer, more = (runner.run_cases([case])[0] for case in cases)
    if _has_error(fewer) and more.failed:
        yield D, observe("symptom/fewer", problem=fewer.problem)


def _move_predicted_class_last(result: CaseResult) -> Case:
    """Return the case with the most predicted class and the last class exchanged.

    A faulty formula may never predict a class, whatever its label. A limit depends on the label.
    """
    case, predicted = result.case, mode(result.labels())
    exchanged = {predicted: case.K - 1, case.K - 1: predicted}
    return case._replace(y=[exchanged.get(label, label) for label in case.y])


def _observe_symptom(
    runner: CaseRunner, option: str, size: int, result: CaseResult
) -> Observation | None:
    """Return how `result` shows that the program handles only `size` classes or features."""
    if result.problem:
        return _observe_error(result) if _has_error(result) else None
    if (scores := result.scores()) and all(any(map(math.isnan, row)) for row in scores):
        return observe("symptom/nan")
    if option == "classes":
        is_ignored = "labels" in result.outputs and max(result.labels()) < size
    else:
        truncated = result.case.select_features(list(range(size)))
        is_ignored = runner.candidate.is_live and has_same_outputs(runner, truncated, result)
    return observe(f"symptom/{option}") if is_ignored else None


def _observe_error(result: CaseResult) -> Observation:
    return observe("symptom/error", problem=result.problem)


def _has_error(result: CaseResult) -> bool:
    return bool(result.problem) and not result.response.timed_out


def _needs_floats(runner: CaseRunner, result: CaseResult) -> bool:
    """Return whether a case of integers raises, and the same case in floats does not."""
    case = result.case.map_rows(lambda x: list(map(float, x)))
    return _has_error(result) and runner.candidate.is_python and not run_case(runner, case).problem
