"""A small case that shows in one request whether an edited program could be correct."""

import math
import re
from collections.abc import Sequence
from random import Random
from statistics import fmean, pstdev

from ...lists import flat
from ...numeric import Matrix, argmax
from ..cases.building import adapt_cases, get_designed_cases
from ..cases.case import Case
from ..cases.queries import interpolate
from ..comparison.results import CaseResult
from ..reference import Reference
from .budget import SearchBudget
from .conventions import AllowedOptions
from .valid_outputs import ValidOutput, compute_convention_scores, compute_descent_scores

# Cases with two classes come first, since some programs take no more.
SCREENING_CASES = (
    "unequal-spreads off-centre tiny several-features three-classes second-fit five-classes"
)
RANKING_CASES = "unequal-priors off-centre several-features"
WIDE_SPREAD = 3  # features with this standard deviation bend the path of even a short descent
QUERY_POOL_SIZE, BOUNDARY_QUERY_COUNT, RANDOM_QUERY_COUNT = 300, 8, 16
DESCENT_QUERY_COUNT = 120  # all are used, since the boundary of a descent may be anywhere
MISFIT_TOLERANCE = 0.01  # what an epsilon, or the spacing of a descent's iterates, can cause

# An edited program may spend this multiple of the original's events. The minimum is for an
# original that raises or returns early.
EVENT_FACTOR, MIN_EVENT_BUDGET = 10, 50_000
MAX_ORIGINAL_EVENTS = 5 * 10**6

MIN_LONG_COUNT, SHORT_COUNT = 200, 50  # iterations; a few show where a descent heads
ITERATION_LOOP = r"\bin range\([\w.]*(iter|epoch|step)\w*\)"
RANDOM_DRAW = r"\b[\w.]+\.(randn?|normal|uniform|random|random_sample|standard_normal|gauss)\("


def select_cases(reference: Reference) -> tuple[list[Case], list[Case]]:
    """Return the cases that may screen edits, and those that rank the edits that pass."""
    designed = {case.name: case for case in adapt_cases(get_designed_cases(reference), reference)}
    screening, ranking = (
        [designed[name] for name in names.split() if name in designed] or [*designed.values()][:1]
        for names in (SCREENING_CASES, RANKING_CASES)
    )
    if reference.iterative:  # on standardized rows, it is immaterial whether a program standardizes
        ranking = [_standardize(ranking[0], WIDE_SPREAD)]
        screening = [_standardize(screening[0], 1), *ranking, *screening]
    return screening, ranking


def draw_queries(case: Case, reference: Reference) -> Case:
    """Return `case` with seeded random queries among its rows."""
    random = Random(0)

    def draw_query() -> list[float]:
        if reference.family.counts:
            return [random.randrange(12) for _ in case.X[0]]
        return interpolate(random.choice(case.X), random.choice(case.X), random.uniform(-0.3, 1.3))

    count = DESCENT_QUERY_COUNT if reference.iterative else QUERY_POOL_SIZE
    return case._replace(X_test=[draw_query() for _ in range(count)])


class Prefilter:
    """A case with the outputs that a correct program may give. `text` is the original program."""

    def __init__(self, budget: SearchBudget, case: Case, allowed: AllowedOptions, text: str):
        self.budget, self.text, self.reference = budget, text, budget.runner.reference
        pool = draw_queries(case, self.reference)
        conventions = list(compute_convention_scores(self.reference, pool, allowed, text))
        indices = self._select_queries(conventions)
        self.case = pool._replace(X_test=[pool.X_test[index] for index in indices])
        has_proba = self.reference.probabilistic and not self.reference.combines
        self.optima = [
            ValidOutput.from_scores([scores[index] for index in indices], has_proba)
            for scores in conventions
        ]
        intercepts = allowed.get(self.reference.key("intercept"), ())
        self.iterates = [
            ValidOutput.from_scores(scores, has_proba)
            for has_intercept in (intercepts if self.reference.iterative else ())
            for scores in compute_descent_scores(self.case, bool(has_intercept), text)
        ]
        self.original = self.run_program(text, MAX_ORIGINAL_EVENTS)
        self.original_misfit = self.measure_misfit(self.original)
        self.event_budget = compute_event_budget(self.original)

    def _select_queries(self, conventions: list[Matrix]) -> list[int]:
        """Return the indices of the queries nearest each boundary, and of some random ones."""
        count = DESCENT_QUERY_COUNT if self.reference.iterative else RANDOM_QUERY_COUNT
        indices = set(range(count))
        for scores in conventions:
            margins = [(max(row) - sorted(row)[-2]) or math.inf for row in scores]  # skips ties
            indices.update(
                sorted(range(len(scores)), key=margins.__getitem__)[:BOUNDARY_QUERY_COUNT]
            )
        return sorted(indices)

    def run_program(self, text: str, event_budget: int | None = None) -> CaseResult:
        if self.reference.iterative:  # the slice also shortens a count that the caller passes
            text = re.sub(ITERATION_LOOP, rf"\g<0>[:{SHORT_COUNT}]", shorten_descent(text))
        return self.budget.run_program(text, self.case, event_budget or self.event_budget)

    def measure_misfit(self, result: CaseResult) -> float:
        """Return the distance from `result` to the nearest valid output."""
        return measure_distance(result, [*self.optima, *self.iterates])


def compute_event_budget(original: CaseResult) -> int:
    """Return the events that an edited program may spend on the case of `original`."""
    return max(EVENT_FACTOR * original.response.event_count, MIN_EVENT_BUDGET)


def measure_distance(result: CaseResult, valid_outputs: Sequence[ValidOutput]) -> float:
    """Return the least distance to one of `valid_outputs`; infinity for a failure or a NaN."""
    scores = result.matrices
    if not result.outputs or result.has_nan:
        return math.inf
    labelings = {tuple(result.labels()), *(tuple(map(argmax, rows)) for rows in scores.values())}
    log_proba = flat(scores.get("log_proba", []))
    proba = flat(scores.get("proba", [])) or [math.exp(min(value, 1)) for value in log_proba]
    distances = (
        max(output.measure_distance(labels, proba) for labels in labelings)
        for output in valid_outputs
    )
    return min(distances, default=math.inf)


def shorten_descent(text: str) -> str:
    """Return the program with few iterations, and with 0 for its random initial weights."""

    def shorten_count(count: re.Match[str]) -> str:
        return str(SHORT_COUNT) if int(count[0].replace("_", "")) >= MIN_LONG_COUNT else count[0]

    text = re.sub(r"(?<![\w.+-])[1-9][\d_]{1,20}\d(?![\w.])", shorten_count, text)
    return re.sub(RANDOM_DRAW, r"0 * \g<0>", text)


def _standardize(case: Case, spread: float) -> Case:
    """Return `case` with features of mean 0 and standard deviation `spread`."""
    moments = [(fmean(column), pstdev(column) or 1) for column in zip(*case.X)]
    return case.map_rows(lambda x: [spread * (v - mean) / sd for v, (mean, sd) in zip(x, moments)])
