"""Tries a proposal on small calibration cases, to find a layout in which it runs.

Agreement with the reference settles only the layout of the same values. The coding of the labels
is the first one in which the program runs, in the order that its text suggests.
"""

import ast
import math
from collections.abc import Iterator, Sequence
from functools import cache
from operator import ne
from typing import NamedTuple

from ...errors import Error
from ...numeric import argmax
from ..cases.building import build_calibration_case
from ..cases.case import Case
from ..execution.candidates import Candidate
from ..execution.inputs import get_labels
from ..execution.messages import FailureKind, Request, Response, RunSettings
from ..execution.outputs import choose_class
from ..execution.plans import CallPlan, Code, Layout, Meaning, Output
from ..execution.protocol import read_outputs
from ..reference import Reference
from .hints import Coding
from .layouts import list_query_layouts, list_training_layouts
from .naming import PREDICTIONS, Promise, name_matches
from .proposals import Proposal
from .readings import Reading, get_scores, list_readings

type Shape = tuple[int, int]  # D and K

MAX_REQUESTS = 1500  # in the whole search; most fail at once
MAX_EVENTS = 20_000_000  # in the whole search: some seconds of pure Python
MAX_LONG_FITS = 60  # descents; with an array library, their few events are slow
LONG_FIT_EVENTS = 2000
MAX_UNFINISHED = 2  # requests that time out or exceed their budget
MAX_LAYOUTS_AFTER_SUCCESS = 3  # further ones that run, tried for a closer agreement
PLAUSIBLE_ERROR = 0.2  # the share of other labels that a convention or an early stop can cause
PLAUSIBLE_K = (1, 3, 5, 9, 15)


class Trial(NamedTuple):
    plan: CallPlan
    failure_count: int  # of the calibration cases
    error: float = math.inf  # the share of labels that differ from the reference's
    is_constant: bool = True  # no case gets both of the first two labels
    response: Response = Response()  # the first failure, or else the first answer
    case: Case | None = None  # the first that was answered
    is_binary: bool = False  # no case gets more than two different labels

    @property
    def runs(self) -> bool:
        return self.case is not None

    @property
    def is_plausible(self) -> bool:
        return self.error <= PLAUSIBLE_ERROR and not self.is_constant

    def is_better_than(self, other: "Trial") -> bool:
        """Of two layouts that both give nonsense, the likelier one is kept."""
        if not (self.runs and other.runs):  # then the one that got further shows the real error
            progress = [
                (
                    each.runs,
                    each.response.has_fitted,
                    each.response.query_event_count or each.response.event_count,
                )
                for each in (self, other)
            ]
            return progress[0] > progress[1]
        if self.failure_count != other.failure_count and other.is_plausible:
            return self.is_plausible and self.failure_count < other.failure_count
        return self.is_plausible and (
            2 * self.error < other.error or self.failure_count < other.failure_count
        )


class Calibrator:
    def __init__(self, candidate: Candidate, reference: Reference) -> None:
        self.candidate, self.reference = candidate, reference
        self._request_count = self._event_count = self._unfinished_count = 0
        self._long_fit_count = 0
        self.max_event_count = 0  # of a request that succeeded
        self.get_case = cache(lambda shape: build_calibration_case(reference, *shape))
        self._get_expected_labels = cache(self._compute_expected_labels)
        terms = reference.check_options
        usual_shapes = [(2, 2), (3, 2 if reference.binary else 3)]
        self.shapes = list(
            dict.fromkeys((terms.features or D, terms.classes or K) for D, K in usual_shapes)
        )

    @property
    def is_exhausted(self) -> bool:
        return (
            self._request_count > MAX_REQUESTS
            or self._event_count > MAX_EVENTS
            or self._long_fit_count > MAX_LONG_FITS
            or self._unfinished_count >= MAX_UNFINISHED
        )

    def send(self, plan: CallPlan, case: Case) -> Response:
        settings = RunSettings(
            reuse_fit=not plan.is_named, event_budget=None if plan.is_named else MAX_EVENTS
        )
        (response,) = self.candidate.send(
            [Request(case.id, case.X, case.y, case.X_test, False, settings, plan)]
        )
        self._request_count += 1
        self._event_count += response.event_count
        fit_event_count = response.event_count - response.query_event_count
        self._long_fit_count += self.reference.iterative and fit_event_count > LONG_FIT_EVENTS
        self.max_event_count = max(
            self.max_event_count, 0 if response.failure else response.event_count
        )
        self._unfinished_count += bool(
            response.failure and response.failure.kind in (FailureKind.TIMEOUT, FailureKind.BUDGET)
        )
        return response

    def read(
        self, plan: CallPlan, expression: ast.expr, case: Case
    ) -> tuple[Response, list[Reading]]:
        """Return the response for one expression of unknown meaning, and its readings."""
        response = self.send(
            plan._replace(outputs=(Output(Code(expression), Meaning.UNKNOWN),)), case
        )
        labels = get_labels(plan.layout, case.K) if response.parts else []
        return response, list(
            list_readings(response.parts, labels, len(case.X_test))
        ) if labels else []

    def find_trial(self, proposal: Proposal, shapes: Sequence[Shape]) -> Trial:
        """Return the best trial, in the first coding that gives more than one label."""
        trials = []
        for coding in proposal.hints.codings:
            trials.append(self._find_layout(proposal, coding, shapes))
            if not trials[-1].is_constant:
                return trials[-1]
        return max(trials, key=lambda trial: (trial.runs, not trial.plan.layout.labels))

    def _find_layout(self, proposal: Proposal, coding: Coding, shapes: Sequence[Shape]) -> Trial:
        best, success_count = None, 0
        for layout in list_training_layouts(proposal, self.reference.name, coding):
            if (
                best
                and best.is_plausible
                and not best.failure_count
                and not _differs_in_container(layout, best)
            ):
                continue
            for trial in self._try_query_layouts(proposal, layout, shapes):
                best = trial if best is None or trial.is_better_than(best) else best
                success_count += trial.runs
            assert best
            is_settled = (
                best.is_plausible
                and not best.failure_count
                and (best.error == 0 or self.reference.iterative)
            )
            if is_settled or success_count > MAX_LAYOUTS_AFTER_SUCCESS or self.is_exhausted:
                break
        assert best
        return best

    def _try_query_layouts(
        self, proposal: Proposal, layout: Layout, shapes: Sequence[Shape]
    ) -> Iterator[Trial]:
        for each in list_query_layouts(proposal, layout):
            yield (trial := self._try(proposal, each, shapes))
            is_settled = not trial.failure_count and (
                trial.is_plausible or layout.label_index is None
            )
            if is_settled or not (trial.runs or trial.response.has_fitted) or self.is_exhausted:
                return

    def _try(self, proposal: Proposal, layout: Layout, shapes: Sequence[Shape]) -> Trial:
        plan = proposal.plan._replace(layout=layout)
        answers: list[tuple[Shape, list[int]]] = []
        responses = []
        for shape in shapes:
            case, labels = self.get_case(shape), None
            if plan.outputs:
                response = self.send(plan, case)
                labels = _read_labels(response, case)
            else:
                response, output, labels = self._find_output(proposal, plan, case)
                plan = plan._replace(outputs=(output,)) if output else plan
            responses.append(response)
            answers += [(shape, labels)] if labels else []
            if response.timed_out:
                break
        response = max(responses, key=lambda each: each.has_fitted)
        if not answers:
            defaults = [
                Output(Code(each), Meaning.LABELS_OR_PROBA) for each in proposal.expressions[:1]
            ]
            return Trial(
                plan._replace(outputs=plan.outputs or tuple(defaults)),
                len(shapes),
                response=response,
            )
        # Code for a fixed number of classes may predict too few on another number.
        complete = [(shape, labels) for shape, labels in answers if len(set(labels)) == shape[1]]
        measured = complete or answers[:1]
        error = sum(self._measure_error(*answer) for answer in measured) / len(measured)
        is_constant = not any({0, 1} <= set(labels) for _, labels in answers)
        return Trial(
            plan,
            len(shapes) - len(answers),
            error,
            is_constant,
            response,
            self.get_case(answers[0][0]),
            all(len(set(labels)) <= 2 for _, labels in answers),
        )

    def _find_output(
        self, proposal: Proposal, plan: CallPlan, case: Case
    ) -> tuple[Response, Output | None, list[int] | None]:
        """Return the first expression that gives labels, or else the first that gives numbers."""
        found: list[tuple[Output, Reading]] = []
        responses = []
        for expression in proposal.expressions:
            response, readings = self.read(plan, expression, case)
            responses.append(response)
            names = proposal.predictor.name_results() if proposal.predictor else {}
            readings.sort(
                key=lambda each: (
                    not name_matches(f"{PREDICTIONS}|test", names.get(each.part, str(each.part)))
                )
            )
            for reading in readings:
                if (
                    self.reference.family.absolute
                    and len(reading.rows[0]) == 1
                    and reading.meaning != Meaning.LABELS
                ):
                    is_signed = bool(plan.layout.labels) or proposal.hints.makes_signs
                    reading = reading._replace(
                        meaning=Meaning.SCORES if is_signed else Meaning.TARGET
                    )
                elif (
                    not self.reference.probabilistic
                    and reading.meaning != Meaning.LABELS
                    and len(reading.rows[0]) > 1
                ):
                    reading = reading._replace(meaning=Meaning.SCORES)
                if (
                    reading.meaning != Meaning.SCORES
                    or proposal.promise != Promise.UNKNOWN
                    or len(reading.rows[0]) > 1
                ):
                    found.append(
                        (
                            Output(
                                Code(expression),
                                reading.meaning,
                                reading.part,
                                reading.is_transposed,
                            ),
                            reading,
                        )
                    )
            if response.failure or any(reading.meaning == Meaning.LABELS for _, reading in found):
                break
        if not found:
            return responses[0], None, None
        output, reading = min(found, key=lambda pair: pair[1].meaning != Meaning.LABELS)
        return responses[0], output, list(map(argmax, get_scores(reading, case.K)))

    def _measure_error(self, shape: Shape, labels: list[int]) -> float:
        counts = [sum(map(ne, labels, expected)) for expected in self._get_expected_labels(shape)]
        return min(counts, default=0) / len(labels)

    def _compute_expected_labels(self, shape: Shape) -> list[list[int]]:
        """Return the reference's labels; for knn under several k, since the code has its own."""
        case, reference, expected = self.get_case(shape), self.reference, []
        for options in [{}, *({"k": k} for k in PLAUSIBLE_K if "k" in reference.params)]:
            try:
                expected.append(reference.changed(options).fit(case).labels(case.X_test))
            except Error:
                continue
        return expected


def _differs_in_container(layout: Layout, trial: Trial) -> bool:
    """Code for arrays can go slightly wrong on lists, in silence, and the reverse."""
    own = trial.plan.layout
    return (layout.label_shape, layout.is_transposed) == (own.label_shape, own.is_transposed)


def _read_labels(response: Response, case: Case) -> list[int] | None:
    try:
        outputs = read_outputs(response.outputs, len(case.X_test), case.K)
    except Error:
        return None
    labels: list[int] | None = outputs.get("labels")
    return labels or [
        choose_class([x if x == x else -math.inf for x in row])
        for row in next(iter(outputs.values()))
    ]
