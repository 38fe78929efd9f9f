"""Sees which formulas a piece of work really calls, and what they return."""

import sys
from collections.abc import Callable
from typing import Any

from ..formula import FORMULAS


def formulas_run(work: Callable[[], Any]) -> dict[str, list[Any]]:
    """From each formula's id, in the order of first use, to its results."""
    ids = {f.function.__code__: f.id for f in FORMULAS.values()}
    results: dict[str, list[Any]] = {}

    def watch(frame: Any, event: str, value: Any) -> None:
        if event in ("call", "return") and frame.f_code in ids:
            results.setdefault(ids[frame.f_code], []).extend([value] if event == "return" else [])

    profiler = sys.getprofile()
    sys.setprofile(watch)
    try:
        work()
    finally:
        sys.setprofile(profiler if callable(profiler) else None)
    return results
