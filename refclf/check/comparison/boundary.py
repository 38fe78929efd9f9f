"""Locates the decision boundary of a candidate that gives only labels, and queries both sides.

If that is not the true boundary, one of the two labels is wrong by the distance between them.
"""

from collections.abc import Sequence
from math import ceil, floor, log

from ...guard import progress
from ..cases.case import Case
from ..cases.queries import LineSegment, find_crossings, interpolate
from ..reference import Reference
from .results import CaseResult, parse_response
from .runner import CaseRunner

MAX_CASES = 8  # that get MAX_SEGMENTS each; two of them have more than two classes
MAX_SEGMENTS = 10  # a quadric in two features has five free coefficients
MIN_QUERIES, MAX_QUERIES = 10, 249  # of a case that is probed
MAX_ENDPOINTS = 18  # later queries already lie on the true boundary
# The sections into which each round divides a segment: few where a fit is cheap and a query may not
# be. The counts are odd, so that no query is the exact midpoint of two rows.
MIN_SECTIONS, MAX_SECTIONS = 5, 63


def probe_boundaries(
    runner: CaseRunner,
    reference: Reference,
    results: Sequence[CaseResult],
    digits: float | None = None,
) -> list[CaseResult]:
    """Return the results, the smallest with the candidate's boundary located to `digits` digits."""
    progress.begin("locating the candidate's boundary")
    selected = _select_results(results, reference)
    if not (selected and runner.candidate.is_live and reference.family.degree):
        return list(results)
    segments_by_case = narrow_segments(
        runner,
        [result.case for result in selected],
        [_find_segments(r)[: MAX_SEGMENTS if n < MAX_CASES else 2] for n, r in enumerate(selected)],
        digits or (7.0 if reference.iterative else 12.0),
    )
    cases, first_added = [], {}
    for (case, *_), segments in zip(selected, segments_by_case):
        # A candidate may accept only integer counts. Its label then changes at no real boundary.
        if segments and not (reference.family.counts and all(map(_spans_count, segments))):
            cases.append(case._replace(X_test=case.X_test + [x for s in segments for x in s]))
            first_added[case.id] = len(case.X_test)
    probed = {
        result.case.id: _add_boundary_points(result, first_added[result.case.id])
        for result in runner.run_cases(cases, reference)
        if result.outputs
    }
    return [probed.get(result.case.id, result) for result in results]


def _select_results(results: Sequence[CaseResult], reference: Reference) -> list[CaseResult]:
    """Return the results to probe, in order of preference: small cases of two classes first."""
    eligible = [
        result
        for result in results
        if result.labels_only
        and result.is_comparable
        and len(set(result.labels())) > 1
        and MIN_QUERIES <= len(result.case.X_test) <= MAX_QUERIES
        and not (result.case.hard or result.boundary_points)
    ]
    eligible.sort(key=lambda result: (result.case.D == 1, result.case.K > 2, len(result.case.X)))
    selected, remaining = eligible[: MAX_CASES - 2], eligible[MAX_CASES - 2 :]
    selected += [result for result in remaining if result.case.K > 2][:2]
    if not reference.iterative:  # a fit is cheap, so every case is probed
        selected_ids = {result.case.id for result in selected}
        selected += [result for result in remaining if result.case.id not in selected_ids]
    return selected


def _find_segments(result: CaseResult) -> list[LineSegment]:
    """Return the pairs of queries with different labels. The first ones share few endpoints."""
    rows = list(zip(result.case.X_test, result.labels()))[:MAX_ENDPOINTS]
    offsets = range(1, len(rows))
    return [(a, b) for offset in offsets for (a, j), (b, k) in zip(rows, rows[offset:]) if j != k]


def narrow_segments(
    runner: CaseRunner, cases: Sequence[Case], segments: Sequence[list[LineSegment]], digits: float
) -> list[list[LineSegment]]:
    """Return, for each case, the section of each segment in which the label first changes.

    A section is at most 10 ** -digits of its segment. A case that fails loses its segments.
    """
    is_fit_cheap = runner.candidate.is_python and not runner.reference.iterative
    section_count = MIN_SECTIONS if is_fit_cheap else MAX_SECTIONS
    narrowed = list(segments)
    for _ in range(ceil(digits / log(section_count, 10))):
        requests = {
            index: case._replace(X_test=_divide_segments(narrowed[index], section_count))
            for index, case in enumerate(cases)
            if narrowed[index]
        }
        responses = runner.send_requests(list(requests.values()), reuse_fit=True)
        for (index, case), response in zip(requests.items(), responses):
            result = parse_response(case, response)
            labels = result.labels() if result.outputs else []
            narrowed[index] = []
            for start in range(0, len(labels), section_count + 1):
                points = slice(start, start + section_count + 1)
                narrowed[index] += find_crossings(case.X_test[points], labels[points])[:1]
    return narrowed


def _divide_segments(segments: list[LineSegment], section_count: int) -> list[list[float]]:
    """Return `section_count` + 1 evenly spaced points of each segment."""
    fractions = [n / section_count for n in range(1, section_count)]
    return [x for a, b in segments for x in (a, *(interpolate(a, b, t) for t in fractions), b)]


def _add_boundary_points(result: CaseResult, first_added: int) -> CaseResult:
    """Return `result` with the midpoints of the segments whose ends start at `first_added`."""
    X, labels = result.case.X_test, result.labels()
    starts = [n for n in range(first_added, len(X), 2) if labels[n] != labels[n + 1]]
    points = [(interpolate(X[n], X[n + 1], 0.5), labels[n], labels[n + 1]) for n in starts]
    return result._replace(boundary_points=points)


def _spans_count(segment: LineSegment) -> bool:
    """Return whether a feature crosses an integer or half-integer, where rounding changes it."""
    return any(
        floor(2 * a - 1e-9) != floor(2 * b + 1e-9) for a, b in map(sorted, zip(*segment)) if a != b
    )
