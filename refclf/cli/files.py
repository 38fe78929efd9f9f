"""Writes result files: whole or not at all, and never over an input."""

import csv
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from ..errors import InputError


def require_writable(path: str | None, inputs: Iterable[str | None] = ()) -> None:
    """Refuse before any work is done."""
    if path is None:
        return
    if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        raise InputError(f"Cannot write {path}: its folder does not exist.")
    if path in ("", "-") or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError(f"Cannot write {path!r}: give the name of a regular file.")
    for source in filter(None, inputs):
        with suppress(OSError):
            if os.path.samestat(
                os.stat(path), os.stat(sys.stdin.fileno() if source == "-" else source)
            ):
                raise InputError(f"{path} is an input of this command. Choose another name.")


@contextmanager
def replacing(path: str) -> Iterator[str]:
    """A scratch name with the same ending, which takes the place of `path` if all goes well."""
    from shutil import copymode
    from tempfile import TemporaryDirectory

    target = os.path.realpath(path)
    try:
        with TemporaryDirectory(dir=os.path.dirname(target), prefix=".refclf-") as folder:
            scratch = os.path.join(folder, os.path.basename(path))
            yield scratch
            if os.path.exists(target):
                copymode(target, scratch)
            os.replace(scratch, target)
    except OSError as trouble:
        raise InputError(f"Cannot write {path}: {trouble.strerror}.") from None


def write_csv(path: str, rows: Iterable[Sequence[Any]]) -> None:
    with replacing(path) as scratch, open(scratch, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([_inert(cell) for cell in row] for row in rows)


def _inert(cell: Any) -> Any:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first.
    Where it splits lines at semicolons or tabs, a cell starts after each of those too."""
    formula = r'(^|[;\t\r\n])(?=[\s"]*[-=+@－＝＋＠])'
    return re.sub(formula, r"\1'", cell) if isinstance(cell, str) else cell
