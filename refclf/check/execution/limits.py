"""Limits on a candidate's run: its timeout, its event budget, and its random seed."""

import _thread
import random
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from threading import Event, Thread, current_thread, main_thread
from types import CodeType

ALARM_INTERVAL = 0.1  # seconds between alarms, since a bare `except` swallows one


class CandidateTimeout(BaseException):
    """Not an Exception, so that the candidate's own handlers let it pass."""


@contextmanager
def enforce_timeout(seconds: float) -> Iterator[None]:
    """Raise CandidateTimeout after `seconds`. Python delivers signals only to the main thread."""
    if current_thread() is not main_thread():
        yield
        return

    def raise_timeout(*_: object) -> None:
        raise CandidateTimeout

    signal_number = getattr(signal, "SIGALRM", signal.SIGTERM)
    handler = signal.signal(signal_number, raise_timeout)
    try:
        with (
            _start_interval_timer(seconds)
            if hasattr(signal, "setitimer")
            else _start_timer_thread(seconds, signal_number)
        ):
            yield
    finally:
        signal.signal(signal_number, handler)


@contextmanager
def _start_interval_timer(seconds: float) -> Iterator[None]:
    pending = signal.setitimer(signal.ITIMER_REAL, seconds, ALARM_INTERVAL)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *pending)


@contextmanager
def _start_timer_thread(seconds: float, signal_number: signal.Signals) -> Iterator[None]:
    """Windows has no SIGALRM. This interrupts Python code, but not a long call or a sleep."""
    is_done = Event()

    def interrupt(delay: float) -> None:
        while not is_done.wait(delay):
            _thread.interrupt_main(signal_number)
            delay = ALARM_INTERVAL

    thread = Thread(target=interrupt, args=[seconds], daemon=True)
    thread.start()
    try:
        yield
    finally:
        is_done.set()
        thread.join()


@contextmanager
def seed_generators(seed: int) -> Iterator[None]:
    """Seed random, NumPy and torch for the block, and then restore their states."""
    generators = [(random.seed, random.getstate, random.setstate)]
    if "numpy" in sys.modules:
        numpy = import_module("numpy.random")
        generators.append((numpy.seed, numpy.get_state, numpy.set_state))
    if torch := sys.modules.get("torch"):
        generators.append((torch.manual_seed, torch.get_rng_state, torch.set_rng_state))
    with ExitStack() as stack:
        for set_seed, get_state, set_state in generators:
            stack.callback(set_state, get_state())
            set_seed(seed)
        yield


class BudgetExceeded(BaseException):
    """Not an Exception, so that the candidate's own handlers let it pass."""


class EventCounter:
    """Counts the loop iterations and function calls of one file: a measure of work that is the
    same on every machine. Past `budget`, each event raises BudgetExceeded. Without a budget,
    nothing is counted."""

    TOOL_ID = 3  # unassigned; debuggers, coverage and profilers have 0 to 2

    def __init__(self, filename: str, budget: int | None) -> None:
        self.filename, self.budget, self.count = filename, budget, 0

    def __enter__(self) -> None:
        if self.budget is None:
            return
        events = sys.monitoring.events
        sys.monitoring.use_tool_id(self.TOOL_ID, "refclf")
        for event in events.JUMP, events.PY_START:
            sys.monitoring.register_callback(self.TOOL_ID, event, self._count_event)
        sys.monitoring.restart_events()
        sys.monitoring.set_events(self.TOOL_ID, events.JUMP | events.PY_START)

    def __exit__(self, *_: object) -> None:
        if self.budget is not None:
            sys.monitoring.set_events(self.TOOL_ID, 0)
            sys.monitoring.free_tool_id(self.TOOL_ID)

    def _count_event(self, code: CodeType, *_: int) -> object:
        if code.co_filename != self.filename:
            return sys.monitoring.DISABLE
        self.count += 1
        if self.budget is not None and self.count > self.budget:
            raise BudgetExceeded
        return None
