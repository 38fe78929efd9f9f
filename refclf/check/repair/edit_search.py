"""Selects among the edits that pass the prefilter, some of which only compensate for the bug."""

import math
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from heapq import heappop, heappush
from itertools import islice
from typing import NamedTuple

from ...guard import progress
from ..comparison.runner import CaseRunner
from ..tracing import Trace, trace_program
from .budget import SearchBudget, SearchLimits
from .conventions import AllowedOptions, find_allowed_options
from .convergence import is_nearer_optimum, is_stalled
from .edit_queue import Trial, screen_edits
from .edits import Edit
from .prefilter import MISFIT_TOLERANCE, Prefilter, draw_queries, select_cases

# Costs are on the scale of mutation_operators.py. Each doubling of an edit's misfit adds 1.
TRACED_FAULT_COST = 2.0  # added if the trace of the edited program still reports a line
FAMILIARITY_BONUS = 1.0  # subtracted if the program has the new tokens elsewhere
COST_MARGIN = 1.5  # a passing edit is deferred until those that cost this much more are screened,
DEFERRAL_SHARE = 0.12  # or for this share of the budget, times 1 + its penalty
MAX_DEFERRAL_SHARE = 0.7  # once this share of the budget is spent, no edit is deferred
TRACE_REQUEST_COUNT = 20  # a trace costs about as much as this many requests
FULL_RUN_EVENT_FACTOR = 1000  # times the prefilter's event budget, for larger cases and full counts


class PassingEdit(NamedTuple):
    cost: float  # includes `penalty`
    penalty: float  # for its misfit and its trace
    found_at: float  # the share of the budget that was spent by then
    edit: Edit
    is_ranked: bool = False  # `penalty` covers the ranking cases and the trace


class EditSearch:
    """One search for an edit of the program `text`, which is the one that `runner` runs."""

    def __init__(self, runner: CaseRunner, text: str, limits: SearchLimits) -> None:
        progress.begin("looking for a patch")
        self.runner, self.text, self.budget = runner, text, SearchBudget(runner, limits)
        screening_cases, self.ranking_cases = select_cases(runner.reference)
        probe_case = draw_queries(screening_cases[0], runner.reference)
        self.allowed = find_allowed_options(runner, text, probe_case)
        prefilters = []
        for case in screening_cases:
            prefilters.append(Prefilter(self.budget, case, self.allowed, text))
            if prefilters[-1].original_misfit > MISFIT_TOLERANCE:
                break
        self.prefilter = max(prefilters, key=lambda prefilter: prefilter.original_misfit)

    @cached_property
    def prefilters(self) -> list[Prefilter]:
        """The prefilter that screens, and after it those that rank."""
        ranking = [Prefilter(self.budget, c, self.allowed, self.text) for c in self.ranking_cases]
        return [self.prefilter, *ranking]

    def find_patch(
        self, trace: Trace, verify: Callable[[CaseRunner, AllowedOptions], bool]
    ) -> str | None:
        """Return the program after the likeliest edit whose runner `verify` accepts, or None."""
        is_iterative = self.runner.reference.iterative
        is_valid_iterate = is_iterative and self.prefilter.original_misfit <= MISFIT_TOLERANCE
        if is_valid_iterate and not trace.shows_fault:  # an edit could only make it faster
            return None
        reloaded = self.prefilter.run_program(self.text + "\n")
        if self.prefilter.original.outputs and not reloaded.outputs:  # so every edit would fail
            return None
        edits = self._order_edits(screen_edits(self.prefilter, trace))
        texts = (e.remove_redundant_parentheses(self.text).apply_to(self.text) for e in edits)
        if is_iterative:
            texts = (text for text in texts if is_nearer_optimum(self.prefilters, text))
        for text in islice(texts, self.budget.limits.max_verifications):
            if verify(self._create_runner(text), self.allowed):
                return text
        return None

    def _create_runner(self, text: str) -> CaseRunner:
        event_budget = FULL_RUN_EVENT_FACTOR * self.prefilter.event_budget
        return self.runner.with_settings(program_text=text, event_budget=event_budget)

    def _order_edits(self, trials: Iterator[Trial]) -> Iterator[Edit]:
        """Yield passing edits, the likeliest first. Each is deferred before and after ranking."""
        deferred: list[PassingEdit] = []
        screened_cost = 0.0  # every edit below this cost has been screened
        while self.budget.spent_share < 1 and (deferred or screened_cost < math.inf):
            if not (deferred and self._is_due(deferred[0], screened_cost)):
                screened_cost, edit, misfit = next(trials, Trial(math.inf))
                if edit:
                    penalty = _compute_misfit_penalty(misfit)
                    cost = screened_cost + penalty - self._compute_familiarity_bonus(edit)
                    heappush(deferred, PassingEdit(cost, penalty, self.budget.spent_share, edit))
            elif (best := heappop(deferred)).is_ranked:
                yield best.edit
            elif math.isfinite(penalty := self._compute_penalty(best.edit)):
                cost = best.cost - best.penalty + penalty
                heappush(deferred, best._replace(cost=cost, penalty=penalty, is_ranked=True))
        yield from [passing.edit for passing in sorted(deferred) if passing.is_ranked][:1]

    def _is_due(self, passing: PassingEdit, screened_cost: float) -> bool:
        deferral_end = passing.found_at + DEFERRAL_SHARE * (1 + passing.penalty)
        is_late = self.budget.spent_share > min(deferral_end, MAX_DEFERRAL_SHARE)
        return is_late or passing.cost + COST_MARGIN <= screened_cost

    def _compute_penalty(self, edit: Edit) -> float:
        """Return the cost that the ranking cases and a trace add; infinity rejects the edit."""
        text, reference = edit.apply_to(self.text), self.runner.reference
        misfit = max(p.measure_misfit(p.run_program(text)) for p in self.prefilters)
        if math.isinf(misfit) or (reference.iterative and is_stalled(self.prefilters[1], text)):
            return math.inf
        self.budget.request_count += TRACE_REQUEST_COUNT
        trace = trace_program(self._create_runner(text), reference)
        has_line = any(finding.line for finding in trace.findings)
        return _compute_misfit_penalty(misfit) + TRACED_FAULT_COST * has_line

    def _compute_familiarity_bonus(self, edit: Edit) -> float:
        """Return the bonus for the share of the edit's new token trigrams that the program has."""
        replacement = edit.apply_to(self.text)[edit.start : edit.start + len(edit.replacement)]
        new = _find_trigrams(replacement) - _find_trigrams(self.text[edit.start : edit.end])
        return FAMILIARITY_BONUS * len(new & _find_trigrams(self.text)) / (len(new) or 1)


def _compute_misfit_penalty(misfit: float) -> float:
    return math.log2(max(1, misfit / MISFIT_TOLERANCE))


def _find_trigrams(code: str) -> set[tuple[str, str, str]]:
    tokens = re.findall(r"[\w.]+|[^\w\s()]+", code)
    return set(zip(tokens, tokens[1:], tokens[2:]))
