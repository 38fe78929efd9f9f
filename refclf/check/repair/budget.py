"""Bounds an edit search by counts, so that its result is the same on every machine."""

from dataclasses import dataclass
from typing import NamedTuple

from ..cases.case import Case
from ..comparison.results import CaseResult, parse_response
from ..comparison.runner import CaseRunner

TIMEOUT_SHARE = 0.4  # of the budget, for a hang inside one library call, which has no events


class SearchLimits(NamedTuple):
    max_requests: int  # one for each edit that is screened, and a few more for each that passes
    max_events: int  # loop iterations and calls of pure Python, over all requests
    max_verifications: int  # runs on every ordinary case


DEFAULT_LIMITS = SearchLimits(max_requests=350, max_events=1_500_000, max_verifications=2)
FIX_LIMITS = SearchLimits(max_requests=4500, max_events=20_000_000, max_verifications=6)


@dataclass
class SearchBudget:
    """Sends the requests of one search, and counts them against `limits`."""

    runner: CaseRunner
    limits: SearchLimits
    request_count: float = 0
    event_count: int = 0

    @property
    def spent_share(self) -> float:
        """The sum of the shares of both limits, since their costs add. At 1 the search ends."""
        limits = self.limits
        return self.request_count / limits.max_requests + self.event_count / limits.max_events

    def run_program(
        self, text: str, case: Case, event_budget: int, iteration_factor: int | None = None
    ) -> CaseResult:
        """Return the parsed response of the program `text` to `case`."""
        (response,) = self.runner.send_requests(
            [case], program_text=text, event_budget=event_budget, iteration_factor=iteration_factor
        )
        self.event_count += self.runner.event_cost * response.event_count
        self.request_count += TIMEOUT_SHARE * self.limits.max_requests if response.timed_out else 1
        return parse_response(case, response)
