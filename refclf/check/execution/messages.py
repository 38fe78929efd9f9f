"""What a candidate is asked, and what it answers."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from .plans import CallPlan

type Plain = float | str | list[Plain] | None
type Rows = list[list[float]]
# ("value" or "late", a node's index, its numbers), or ("raised", a line, the message)
type TraceEntry = tuple[str, int, list[float] | str]


class RunSettings(NamedTuple):
    """How Python code is run. A program that speaks the protocol ignores all of this."""

    seed: int = 0  # of random, NumPy and torch
    program_text: str | None = None  # runs in place of `Program.text`
    trace: bool = False  # record the value of every expression
    iteration_factor: int | None = None  # multiplies the iteration count of a descent
    secondary: bool = False  # also call scikit-learn's other methods
    reuse_fit: bool = False  # only the queries differ from those of an earlier request
    event_budget: int | None = None  # count loop iterations and calls, and stop after so many


class Request(NamedTuple):
    id: str
    X: Rows
    y: list[int]  # 0 … K − 1
    X_test: Rows
    refit: bool = False  # fit the same object on other data first
    settings: RunSettings = RunSettings()
    plan: CallPlan = CallPlan()


class FailureKind(StrEnum):
    REFUSED = "refused"  # a deliberate ValueError
    ERROR = "error"
    TIMEOUT = "timeout"
    BUDGET = "budget"  # `event_budget` was exceeded


class Failure(NamedTuple):
    kind: FailureKind
    message: str
    line: int | None = None  # the last one of `Program.text` that the exception passed through


class Response(NamedTuple):
    outputs: Mapping[str, object] = {}  # under the protocol's keys, not yet validated
    failure: Failure | None = None
    has_fitted: bool = False  # a failure came from the queries, and not from the fit
    parts: Sequence[tuple[int | str | None, Plain]] = ()  # of an output of unknown meaning
    trace: Sequence[TraceEntry] = ()
    secondary: Mapping[str, object] = {}
    event_count: int = 0  # counted only under an `event_budget`
    query_event_count: int = 0  # those of them that came after the fit
    was_prolonged: bool = False  # `iteration_factor` found a count to multiply
    mutated_queries: bool = False
    is_single_precision: bool = False

    @property
    def timed_out(self) -> bool:
        return self.failure is not None and self.failure.kind == FailureKind.TIMEOUT
