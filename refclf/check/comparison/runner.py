"""Sends cases to a candidate, and compares its responses with the expected values."""

import math
import re
from collections.abc import Sequence
from copy import copy
from typing import Any

from ...guard import progress
from ..cases.building import adapt_cases
from ..cases.case import Case
from ..cases.designs import DESIGNS
from ..execution.candidates import Candidate
from ..execution.messages import Request, Response, RunSettings
from ..execution.plans import CallPlan
from ..invocation import Invocation
from ..reference import Reference
from ..source.program import Program
from .oracle import Expected, compute_expected, compute_quick_expected, compute_rough_expected
from .results import CaseResult, compare_response, parse_response

MAX_DESCENT_WORK = 4e6  # rows × steps of a descent that the checker recovered: a few seconds
MIN_COMPARED_CASES = 4  # cases, however long the descent
HARD_CASE_FACTOR = 50  # times the events of an ordinary case of that size
MIN_HARD_CASE_BUDGET = 200_000
SUM_TOLERANCE = 1e-6  # for probabilities in single precision
ARRAY_EVENT_COST = 10  # an event that calls an array library, in events of pure Python
DESIGNED_NAMES = {"two-classes", *(design.name for design in DESIGNS)}


class CaseRunner:
    def __init__(
        self,
        reference: Reference,
        candidate: Candidate,
        invocation: Invocation,
        require: float | None = None,
        skip: Sequence[str] = (),
    ) -> None:
        self.reference, self.candidate, self.require = reference, candidate, require
        self.requested_reference, self.invocation = reference, invocation
        self.settings, self.skip = RunSettings(), frozenset(skip)

    def with_settings(self, **settings: Any) -> "CaseRunner":
        """Return a copy whose requests have these fields of `RunSettings`."""
        other = copy(self)
        other.settings = self.settings._replace(**settings)
        return other

    def with_reference(self, reference: Reference) -> "CaseRunner":
        other = copy(self)
        other.reference = reference
        return other

    def with_plan(self, plan: CallPlan) -> "CaseRunner":
        other = copy(self)
        other.invocation = self.invocation._replace(plan=plan)
        return other

    @property
    def program(self) -> Program | None:
        """The program that answers, which may be an edited one."""
        program = self.candidate.program
        return program and program.replace_text(self.settings.program_text or program.text)

    @property
    def event_cost(self) -> int:
        """The estimated cost of one of the program's events, in events of pure Python."""
        text = self.program.text if self.program else ""
        return ARRAY_EVENT_COST if re.search(r"\b(numpy|pandas|scipy|torch)\b", text) else 1

    def is_skipped(self, case: Case) -> bool:
        return case.id in self.skip or case.name in self.skip

    def select_cases(self, cases: Sequence[Case]) -> list[Case]:
        """Return `cases` as adapted to the reference's options, less the skipped ones."""
        adapted = adapt_cases(cases, self.reference, self.candidate.is_live)
        return [case for case in adapted if not self.is_skipped(case)]

    def send_requests(self, cases: Sequence[Case], **settings: Any) -> list[Response]:
        """Return the response to each case. `settings` are fields of `RunSettings`."""
        changed = self.settings._replace(**settings)
        responses = self.candidate.send([self._build_request(case, changed) for case in cases])
        if self.reference.combines:
            responses = list(map(_convert_unnormalized_proba, cases, responses))
        if self.reference.family.absolute:
            return list(map(_convert_signed_scores, cases, responses))
        return responses

    def _build_request(self, case: Case, settings: RunSettings) -> Request:
        """A hard case gets an event budget, since a loop may well never end on it."""
        events_per_number = self.invocation.events_per_number
        if case.hard and events_per_number and settings.event_budget is None:
            size = (len(case.X) + len(case.X_test)) * len(case.X[0])
            budget = MIN_HARD_CASE_BUDGET + HARD_CASE_FACTOR * events_per_number * size
            settings = settings._replace(event_budget=round(budget))
        plan = self.invocation.plan or CallPlan()
        return Request(case.id, case.X, case.y, case.X_test, case.refit, settings, plan)

    def run_cases(
        self, cases: Sequence[Case], reference: Reference | None = None
    ) -> list[CaseResult]:
        progress.begin("running the candidate")
        responses = self.send_requests(cases)
        return [self.compare(reference or self.reference, *pair) for pair in zip(cases, responses)]

    def compare(self, reference: Reference, case: Case, response: Response) -> CaseResult:
        progress.begin(f"computing {case.id}")
        if reference.iterative:
            rough = compare_response(
                case, self._relax_tolerance(compute_rough_expected(reference, case)), response
            )
            is_well_conditioned = (
                not reference.steps and case.name in DESIGNED_NAMES
            )  # a textbook fit keeps 9 digits
            if is_well_conditioned or not rough.failed:
                return rough
        return compare_response(
            case, self._relax_tolerance(compute_expected(reference, case)), response
        )

    def _relax_tolerance(self, expected: Expected) -> Expected:
        if self.require is None:
            return expected
        return expected._replace(tolerance=max(expected.tolerance, 10.0**-self.require))

    def recompare_all(
        self, reference: Reference, results: Sequence[CaseResult]
    ) -> list[CaseResult]:
        """Compare the same responses with another reference: for a long descent, the smallest."""
        if reference.steps:
            work, retained_ids = 0, set[str]()
            for result in sorted(
                results, key=lambda result: (result.case.hard, len(result.case.X) * result.case.K)
            ):
                work += reference.steps * len(result.case.X) * result.case.K
                if work <= MAX_DESCENT_WORK or len(retained_ids) < MIN_COMPARED_CASES:
                    retained_ids.add(result.case.id)
            results = [result for result in results if result.case.id in retained_ids]
        return [
            self.compare(reference, result.case, result.response)._replace(
                boundary_points=result.boundary_points
            )
            for result in results
        ]


def _convert_unnormalized_proba(case: Case, response: Response) -> Response:
    """Return binary models' own probabilities as labels: a reduction need not normalize them."""
    result = parse_response(case, response)
    if any(abs(sum(row) - 1) > SUM_TOLERANCE for row in result.outputs.get("proba", [])):
        return response._replace(outputs={"labels": result.labels()})
    return response


def _convert_signed_scores(case: Case, response: Response) -> Response:
    """Return one signed score for two classes as a label: it has no 1-of-K scale to compare."""
    result = parse_response(case, response)
    rows = result.outputs.get("discriminants")  # one score s is parsed as [0, s]
    if case.K == 2 and rows and all(row[0] == 0 and math.isfinite(row[1]) for row in rows):
        return response._replace(outputs={"labels": result.labels()})
    return response


def recompare(reference: Reference, result: CaseResult, case: Case | None = None) -> CaseResult:
    """Compare the same response with another reference or other training rows, to 12 digits."""
    case = case or result.case
    expected = compute_quick_expected(reference, case, result.expected.tolerance)._replace(
        single=result.expected.single
    )
    return compare_response(case, expected, result.response)._replace(
        boundary_points=result.boundary_points
    )
