"""Checks many files on all the cores, so that no file costs more than its own row."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any

from ..errors import InputError
from ..guard import progress
from .evidence import observe
from .report import Report
from .reporting import build_empty_report
from .source.reader import SUFFIXES

type Checker = Callable[[object], Report]  # `check` with all but the implementation filled in

START_METHOD = (
    "fork" if sys.platform == "linux" else "spawn"
)  # elsewhere fork is unsafe, or missing


def find_programs(names: Sequence[str]) -> list[str]:
    """Return the paths, with each directory replaced by the scripts and notebooks under it."""
    found = []
    for name in names:
        paths = sorted(_walk_programs(name)) if os.path.isdir(name) else [name]
        if not paths:
            raise InputError(f"The directory {name} has no {' or '.join(SUFFIXES)} file.")
        found += paths
    return list(dict.fromkeys(found))


def _walk_programs(root: str) -> Iterator[str]:
    """Skip checkpoints, caches, `__init__.py` and virtual environments."""
    for directory, subdirectories, files in os.walk(root):
        if "pyvenv.cfg" in files:
            subdirectories[:] = files[:] = []
        subdirectories[:] = [name for name in subdirectories if not name.startswith((".", "__"))]
        for name in files:
            if name.endswith(SUFFIXES) and not name.startswith((".", "__")):
                yield os.path.join(directory, name)


def check_all(checker: Checker, subject: str, impls: Sequence[str]) -> list[Report]:
    """Return a report for each, in order. A process caches the expected values that it computes,
    and a forked one inherits those of its parent."""
    context: Any = multiprocessing.get_context(START_METHOD)
    # One more than the cores, for the time that is spent waiting. Windows allows 61.
    process_count = min(len(impls), (os.process_cpu_count() or 1) + 1, 61)
    read_end, write_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(process_count, context, _exit_with_parent, (read_end, write_end))
    reports: list[Report] = []
    try:
        for future in [pool.submit(_check_one, checker, subject, impl) for impl in impls]:
            progress.begin(f"checking file {len(reports) + 1} of {len(impls)}")
            reports.append(future.result())
        pool.shutdown()
    finally:
        write_end.close()
        read_end.close()
    return reports


def _exit_with_parent(read_end: Connection, write_end: Connection) -> None:
    """The pipe closes however the parent ends, and then nobody is waiting for a report."""

    def wait_for_parent() -> None:
        with suppress(EOFError, OSError):
            read_end.recv()
        os._exit(1)

    write_end.close()
    signal.signal(signal.SIGINT, lambda *_: None)  # the parent answers a Ctrl-C
    Thread(target=wait_for_parent, daemon=True).start()


def _check_one(checker: Checker, subject: str, impl: str) -> Report:
    try:
        return checker(impl)._replace(impl=impl)
    except Exception as error:
        key = "not-loaded/refused" if isinstance(error, InputError) else "checker-failed"
        text = str(error) if isinstance(error, InputError) else repr(error)
        return build_empty_report(subject, [observe(key, error=text)])._replace(impl=impl)
