"""Shows on a terminal what a long computation is doing, from its second second on."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..guard import progress

WIDTH = 79
ERASE = f"\r{' ' * WIDTH}\r"  # older Windows consoles do not obey the escape code for this


@contextmanager
def showing_progress() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from threading import Event, Thread

    started, done = time.monotonic(), Event()

    def show() -> None:
        while not done.wait(0.25):
            if (seconds := time.monotonic() - started) > 1:
                activity = ": ".join(filter(None, [progress.task, progress.step])) or "working"
                print(
                    f"{ERASE}{activity[: WIDTH - 11]} ({seconds:.0f} s)",
                    end="",
                    file=sys.stderr,
                    flush=True,
                )
        if time.monotonic() - started > 1:
            print(ERASE, end="", file=sys.stderr, flush=True)

    thread = Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
