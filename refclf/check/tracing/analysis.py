"""Runs a program on a generic case, and reports which lines are correct and which are suspect."""

import ast
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from itertools import takewhile
from math import isfinite
from typing import NamedTuple

from ...errors import InputError
from ...lists import flat, minus
from ...models.linear import one_of_k
from ...numeric import Matrix, argmax, softmax
from ..cases.case import Case
from ..comparison.runner import CaseRunner
from ..evidence import Observation, observe
from ..execution.messages import Response
from ..execution.protocol import read_outputs
from ..reference import Reference
from . import generative, geometric
from .dataflow import DataFlow, Entry, get_called_name, get_entries
from .descent import Descent
from .discriminative import build_descent_table
from .gaussian import COVARIANCE_IDS
from .location import Location, locate_value
from .matching import Matching
from .quantities import QuantityTable
from .ranking import Ranking
from .sample import build_generic_case, list_shapes
from .scaling import find_standardized_case
from .suspects import find_locations
from .weight_layouts import list_layouts

MAX_PROBABILITY_ERROR = 1e-3  # a smaller difference is for the comparison stage to find
FIRST_FIT_SHARE = 0.45  # of a recording: two classes give one-vs-rest two fits of equal length
TABLE_BUILDERS = {
    **dict.fromkeys([*COVARIANCE_IDS, "counts"], generative.build_tables),
    "squares": geometric.build_least_squares_tables,
    "neighbors": geometric.build_neighbor_tables,
}
FAULT_CODES = {
    "bias-gradient",
    "look-alike",
    "misused-weights",
    "query-statistics",
    "uphill",
    "wrong-hessian",
}
DISTANCE_IDS = {"distances", "manhattan", "squared-distances"}
CALL_CONFIRMING_IDS = {  # complete only if both the rows and the labels are as intended
    "class-sums",
    "means",
    "weights",
    "word-counts",
    "word-probabilities",
}


class Trace(NamedTuple):
    findings: Sequence[Observation] = ()  # the correct quantities; then locations, likeliest first
    correct_lines: Set[int] = frozenset()  # lines whose values are confirmed
    suspects: Sequence[int] = ()  # the other lines that may affect the answer, likeliest first
    quantities: Set[str] = frozenset()  # the ids of the lecture's quantities that are correct
    follows_gradient: bool | None = None  # True only if the predictions use the weights correctly
    shows_fault: bool = False  # a value is verified to be a bug, and is no mere lead
    confirms_call: bool = False  # the values show that rows and labels were passed as intended


class Run(NamedTuple):
    """The analysis of one traced request."""

    matching: Matching
    locations: list[Location]
    has_answer: bool
    is_answer_correct: bool | None  # None if there is nothing to compare
    handles_all_classes: bool


def trace_program(runner: CaseRunner, reference: Reference) -> Trace:
    """Return what tracing shows about `runner.program`; for a reduction, about its base model."""
    program, family = runner.program, reference.family
    is_supported = family.designs in TABLE_BUILDERS or (family.iterative and family.degree == 1)
    if not (program and is_supported and reference.native):
        return Trace()
    runs: list[Run] = []
    for K, D in list_shapes(reference):
        case = build_generic_case(family, K, D)
        (response,) = runner.send_requests([case], trace=True, seed=0)
        if not response.trace:
            break
        runs.append(_analyze_response(ast.parse(program.text), case, response, reference))
        if runs[-1].handles_all_classes and not runs[-1].matching.flow.crash:
            break
    return _summarize_run(max(runs, key=_rank_run)) if runs else Trace()


def _rank_run(run: Run) -> tuple[bool, bool, bool]:
    """A crash that another shape avoids is the bug, unless that shape gives a location too."""
    return run.handles_all_classes, bool(run.locations), not run.matching.flow.crash


def _analyze_response(tree: ast.AST, case: Case, response: Response, reference: Reference) -> Run:
    entries = get_entries(response)
    crash = next(((n, str(text)) for kind, n, text in response.trace if kind == "raised"), None)
    standardized, faulty_site = find_standardized_case(case, entries)
    # Standardising changes the nearest neighbours, and no other model's answers.
    is_allowed = reference.family.degree > 0 or reference.core.get_params().get("standardize")
    if is_allowed or faulty_site is not None:
        case = standardized
    if reference.combines and reference.iterative:
        matchings = _match_first_fit(tree, entries, case)
    else:
        matchings = _match_conventions(DataFlow(tree, entries, case, crash), reference)
    # The program is judged by the convention or layout that explains the most values.
    matching = max(matchings, key=lambda m: (bool(m.descent and m.descent.is_correct), m.coverage))
    flow, outputs = matching.flow, _read_answer(response, case)
    is_correct = _compare_answer(outputs, matching.table.scores)
    locations = list(find_locations(matching, is_correct))
    if faulty_site is not None and any(v.produced and v.uses_query for v in flow.values):
        values = [value for value in flow.values if value.node is flow.nodes[faulty_site]]
        locations, is_correct = [locate_value(value, "query-statistics") for value in values], None
        # What is computed from those queries is not correct, although it matches.
        matching.matches = {v: match for v, match in matching.matches.items() if not v.uses_query}
    handles_all_classes = case.K == 2 or bool(is_correct) or flow.handles_all_classes()
    return Run(matching, locations, bool(outputs), is_correct, handles_all_classes)


def _match_conventions(flow: DataFlow, reference: Reference) -> Iterator[Matching]:
    if reference.iterative:
        return _match_descents(flow, flow.case.K)
    tables = TABLE_BUILDERS[reference.family.designs](flow, reference)
    return (Matching(flow, table) for table in tables)


def _match_descents(flow: DataFlow, max_vector_count: int) -> Iterator[Matching]:
    """Yield a matching for each layout of the weights, and one for the case that none fits."""
    for layout in list_layouts(flow):
        if layout.shape[0] <= max_vector_count:
            negated = Descent(flow, layout._replace(sign=-1))
            descent = negated if negated.is_correct else Descent(flow, layout)
            yield Matching(flow, build_descent_table(descent), descent)
    yield Matching(flow, QuantityTable())


def _match_first_fit(tree: ast.AST, entries: list[Entry], case: Case) -> Iterator[Matching]:
    """Yield matchings of a reduction's first binary descent, with either class as the positive."""
    unpaused = list(takewhile(lambda entry: entry[0] != "late", entries))
    prefixes = [unpaused[: int(FIRST_FIT_SHARE * len(unpaused))]]
    if len(unpaused) < len(entries):
        prefixes.append(unpaused)
    for prefix in prefixes:
        for y in (case.y, [1 - k for k in case.y]):
            for matching in _match_descents(DataFlow(tree, prefix, case._replace(y=y), None), 1):
                matching.table.scores = []  # the answer depends on the other fits too
                yield matching


def _read_answer(response: Response, case: Case) -> dict[str, Matrix]:
    """Return each valid output as a matrix whose largest entry in a row is the predicted class."""
    with suppress(InputError):
        outputs = read_outputs(response.outputs, len(case.X_test), case.K)
        if "labels" in outputs:
            outputs["labels"] = [one_of_k(label, case.K) for label in outputs["labels"]]
        return outputs
    return {}


def _compare_answer(outputs: dict[str, Matrix], scores: Matrix) -> bool | None:
    """Return whether `outputs` follow from `scores`, which for a descent use its own weights."""
    if not (scores and outputs and all(isfinite(x) for A in outputs.values() for x in flat(A))):
        return None
    labels = list(map(argmax, scores))
    errors = minus(flat(outputs.get("proba", [])), flat(list(map(softmax, scores))))
    labels_agree = all(list(map(argmax, rows)) == labels for rows in outputs.values())
    return labels_agree and all(abs(error) < MAX_PROBABILITY_ERROR for error in errors)


def _summarize_run(run: Run) -> Trace:
    ranking, descent = Ranking(run.matching, run.locations), run.matching.descent
    findings = list(ranking.list_findings())
    follows_gradient = descent.follows_gradient if descent else None
    if descent and follows_gradient and not run.is_answer_correct:
        follows_gradient = None
        final_weights = flat([series.final for series in descent.layout.series])
        reads_final = not descent.flow.prediction_inputs.isdisjoint(final_weights)  # no average
        if run.is_answer_correct is False and reads_final:
            findings.append(observe("misused-weights", "decision-rule"))
    # In a closed form with the correct answer, a look-alike may be a step of another derivation.
    is_exonerated = run.is_answer_correct and not descent
    return Trace(
        findings,
        ranking.correct_lines,
        ranking.rank_lines(),
        set(ranking.quantity_lines),
        follows_gradient,
        shows_fault=not is_exonerated and any(f.code in FAULT_CODES for f in findings),
        confirms_call=run.has_answer and _confirms_call(run.matching),
    )


def _confirms_call(matching: Matching) -> bool:
    """Return whether the matched values need both the intended rows and the intended labels."""
    flow, y = matching.flow, matching.flow.case.y
    if matching.descent:
        return _confirms_descent_call(matching, matching.descent)
    ids = set(map(matching.get_id, matching.matches))
    if ids & DISTANCE_IDS:  # a vote works with any labels, unless it takes the sign of their sum
        return all(get_called_name(value.node) != "sign" for value in flow.values)
    bugs = set(map(matching.get_id, filter(matching.is_bug, matching.matches)))
    counts_labels = all(flow.has_produced(size / len(y)) for size in flow.class_sizes)
    has_known_variant = counts_labels and bool(bugs) and "row-means" not in bugs
    return has_known_variant or any(map(matching.is_complete, ids & CALL_CONFIRMING_IDS))


def _confirms_descent_call(matching: Matching, descent: Descent) -> bool:
    """The rows of one class prove nothing: 1 is the positive label for both 0/1 and ±1."""
    y = descent.y
    batch_labels = [{y[n] for n in min(step.gradients, key=len)} for step in descent.steps]
    if descent.is_correct or (descent.rates and set[int]().union(*batch_labels) == set(y)):
        return True
    min_sizes = {"gradient": 2, "residuals": len(y)}
    return all(labels == set(y) for labels in batch_labels) and any(
        len(value.produced) >= min_sizes[id]
        for value in matching.matches
        if (id := matching.get_id(value)) in min_sizes
    )
