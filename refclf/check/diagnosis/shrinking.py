"""Shrinks a failing case while it stays well posed and keeps failing in the same way."""

from collections.abc import Iterator, Sequence
from itertools import batched

from ...guard import progress
from ..cases.case import Case
from ..comparison.oracle import Expected, compute_quick_expected
from ..comparison.results import CaseResult, compare_response
from ..comparison.runner import CaseRunner

# Costs are in events of pure Python.
MAX_COST = 10**6  # for a case that is small enough to print
MAX_COST_FOR_LARGE_CASE = 5 * 10**6
CASE_COST = 5000  # of one reference fit and one request
PROCESS_COST = 40_000  # of starting a candidate that is a command
MAX_PRINTABLE_ROWS = 15
MAX_STARTS = 3
COMMAND_BATCH_SIZE = 8


def shrink_counterexample(runner: CaseRunner, failing: Sequence[CaseResult]) -> CaseResult:
    """Return the smallest failing case found. Clear failures are preferred; a hang is not rerun."""
    progress.begin("shrinking a counter-example")
    clear_error = min(1e-3, max(result.error for result in failing) / 100)
    starts = sorted(
        failing, key=lambda r: (r.response.timed_out, r.error < clear_error, _measure_size(r))
    )
    shrinker, best = _Shrinker(runner), starts[0]
    for start in starts[:MAX_STARTS]:
        if runner.candidate.is_live and not start.response.timed_out:
            best = min(best, shrinker.shrink_case(start), key=_measure_size)
        if len(best.case.X) <= MAX_PRINTABLE_ROWS:
            break
    return best


def _measure_size(result: CaseResult) -> tuple[int, int]:
    case = result.case
    return len(case.X), case.D * len(case.X_test)


class _Shrinker:
    """A greedy search whose total cost, over all starting cases, is bounded."""

    def __init__(self, runner: CaseRunner) -> None:
        self.runner, self.cost, self.event_cost = runner, 0, runner.event_cost

    def shrink_case(self, start: CaseResult) -> CaseResult:
        """Return the smallest reduction of `start` that fails its own exact tolerance."""
        reductions = [start]
        while smaller := self._find_smaller(reductions[-1], start):
            reductions.append(smaller)
        runner = self.runner
        exact = (runner.compare(runner.reference, r.case, r.response) for r in reductions[:0:-1])
        return next((result for result in exact if result.failed), start)

    def _find_smaller(self, current: CaseResult, start: CaseResult) -> CaseResult | None:
        """Return the first simplification of `current` that fails as `start` does."""
        min_error = max(start.expected.tolerance, min(start.error, 1) / 30)
        is_python = self.runner.candidate.is_python
        event_budget = MAX_COST_FOR_LARGE_CASE // self.event_cost
        proposals = self._propose_cases(current, min_error)
        for batch in batched(proposals, 1 if is_python else COMMAND_BATCH_SIZE, strict=False):
            cases = [case._replace(id=f"{case.id}#{n}") for n, (case, _) in enumerate(batch)]
            responses = self.runner.send_requests(cases, event_budget=event_budget)
            self.cost += responses[0].event_count * self.event_cost if is_python else PROCESS_COST
            for (case, expected), response in zip(batch, responses):
                if response.timed_out:
                    self.cost = MAX_COST_FOR_LARGE_CASE
                result = compare_response(case, expected, response)
                moved_to_tails = result.central_error <= min_error < start.central_error
                if result.failed and not moved_to_tails and _get_error(result) == _get_error(start):
                    return result
        return None

    def _propose_cases(
        self, current: CaseResult, tolerance: float
    ) -> Iterator[tuple[Case, Expected]]:
        """Yield well-posed simplifications within the program's limits, while the budget lasts."""
        reference = self.runner.reference
        is_printable = len(current.case.X) <= MAX_PRINTABLE_ROWS
        for case in _simplify_case(current):
            if self.cost >= (MAX_COST if is_printable else MAX_COST_FOR_LARGE_CASE):
                return
            D, check_options = case.D, reference.check_options
            has_shape = check_options.features in (None, D) and check_options.classes in (
                None,
                case.K,
            )
            if has_shape and D >= check_options.min_features:
                self.cost += CASE_COST + (reference.steps or 0) * len(case.X)
                expected = compute_quick_expected(reference, case, tolerance)
                if not expected.refusal:
                    yield case, expected


def _get_error(result: CaseResult) -> str:
    """Return the start of the error message, which names its kind without its values."""
    return str(result.problem)[:24]


def _simplify_case(result: CaseResult) -> Iterator[Case]:
    """Yield simpler cases, largest reductions first. Each is smaller, so shrinking terminates."""
    case, query_count = result.case, len(result.case.X_test)
    worst, indices = result.query, range(query_count)
    halves = indices[: query_count // 2], indices[query_count // 2 :]
    for kept in ([worst], [0], [1], sorted({worst, 0, query_count - 1}), *halves):
        if 0 < len(kept) < query_count:
            yield case._replace(X_test=[case.X_test[n] for n in kept])
    if case.refit:
        yield case._replace(refit=False)
    for k in range(case.K if case.K > 2 else 0):
        reduced = case.select_rows([n for n, label in enumerate(case.y) if label != k])
        yield reduced._replace(y=[label - (label > k) for label in reduced.y])
    yield from map(case.select_features, _delete_ranges(case.D))
    subsets = map(case.select_rows, _delete_ranges(len(case.X)))
    yield from (subset for subset in subsets if set(subset.y) == set(case.y))
    for digits in (1, 2, 3):
        X, X_test = _round_rows(case.X, digits), _round_rows(case.X_test, digits)
        yield from (c for c in (case._replace(X=X), case._replace(X_test=X_test)) if c != case)


def _delete_ranges(count: int) -> Iterator[list[int]]:
    """Yield 0 … count − 1 without each half, then without each quarter, down to a 32nd."""
    length = count // 2
    while length and count <= 32 * length:
        yield from ([*range(i), *range(i + length, count)] for i in range(0, count, length))
        length //= 2


def _round_rows(rows: list[list[float]], digits: int) -> list[list[float]]:
    """Return `rows` with their floats rounded to significant `digits`."""
    return [[v if isinstance(v, int) else float(f"{v:.{digits}g}") for v in x] for x in rows]
