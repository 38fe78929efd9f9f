"""The results for many files: a table for the screen, and a folder of reports to hand back."""

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from typing import Any

from ..check import Report
from ..check.reference import format_flags
from ..errors import InputError, counted
from ..estimators.text import table
from .files import replacing, write_csv

SUMMARY = "summary.csv"
LEDGER = ".refclf-reports"  # the digests of what was written, by which an edited report is known
COLUMNS = ("file", "verdict", "digits", "options", "line", "cell", "finding", "report")
LONGEST_NAME = 60  # characters; at 4 bytes each they still fit in a file's name
LONGEST_FINDING = 100  # in the table


def overview(reports: Sequence[Report]) -> str:
    rows = [["file", "verdict", "first finding"]]
    for report in reports:
        line, cell, text = _first_finding(report)
        if line:
            text = f"cell {cell}, " * bool(cell) + f"line {line}: {text}"
        short = text if len(text) <= LONGEST_FINDING else text[: LONGEST_FINDING - 1] + "…"
        rows.append([_printable(str(report.impl)), report.verdict, short])
    tally = Counter(report.verdict for report in reports).most_common()
    total = f"{counted(len(reports), 'file')}: {', '.join(f'{n} {v}' for v, n in tally)}"
    patches = [report.patch.removesuffix("\n") for report in reports if report.patch]
    return "\n\n".join([table(rows, left=3), total, *patches])


def _first_finding(report: Report) -> tuple[int | None, int | None, str]:
    """A guess at a place keeps its line, and gives way to the words of a confirmed cause."""
    told = [f for f in report.findings if f.code != "right-so-far"]
    for first in told:
        causes = [f for f in told if f.code in ("constant", "factor", "threshold", "other-model")]
        text = (causes if first.code == "suspect-line" and causes else told)[0].text
        words = text.split("\n")[-1]  # without the quoted line of code
        return first.line, first.cell, _printable(" ".join(words.split()))
    return None, None, ""


def _printable(text: str) -> str:
    """A file's name or an error's words must not steer the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


class Folder:
    """Made before any work is done, so that a refusal comes at once."""

    def __init__(self, path: str, impls: Sequence[str]) -> None:
        self.path, self.names = Path(path), _report_names(impls)
        if not path or (self.path.exists() and not self.path.is_dir()):
            raise InputError(f"--reports takes a folder, and {path!r} is not one.")
        self.path.mkdir(parents=True, exist_ok=True)
        self._require_own_files()

    def _ledger(self) -> list[str]:
        ledger = self.path / LEDGER
        return ledger.read_text("ascii", "replace").split() if ledger.exists() else []

    def _digest(self, name: str) -> str:
        return sha256((self.path / name).read_bytes()).hexdigest()

    def _require_own_files(self) -> None:
        for name in (*self.names, SUMMARY):
            if (self.path / name).exists() and self._digest(name) not in self._ledger():
                raise InputError(
                    f"{self.path / name} is not a report as refclf left it, and would be lost. "
                    "Move it, or give --reports another folder."
                )

    def write(self, reports: Sequence[Report]) -> None:
        self._require_own_files()
        rows: list[Sequence[Any]] = [COLUMNS]
        for report, name in zip(reports, self.names):
            impl, flags = _printable(str(report.impl)), format_flags(report.options)
            errors = "surrogateescape" if report.patch else "backslashreplace"  # a patch is bytes
            with replacing(str(self.path / name)) as scratch:
                Path(scratch).write_bytes(f"{impl}\n{report}\n".encode(errors=errors))
            self._record(name)
            flags = flags.replace("--set ", "")
            rows.append([impl, report.verdict, report.digits, flags, *_first_finding(report), name])
        write_csv(str(self.path / SUMMARY), rows)
        self._record(SUMMARY)

    def _record(self, name: str) -> None:
        with open(self.path / LEDGER, "a", encoding="ascii") as ledger:
            print(self._digest(name), file=ledger)


def _report_names(impls: Sequence[str]) -> list[str]:
    """Each path from where the paths part ways, and distinct even where case is ignored.

    >>> _report_names(["hw/ann/lda.py", "hw/bo/lda.py", "hw/Bo_lda.py", "hw/x.py:LDA"])
    ['ann_lda.py.txt', 'bo_lda.py.txt', 'Bo_lda.py-2.txt', 'x.py_LDA.txt']
    """
    paths = [Path(impl).parts for impl in impls]
    levels = zip(*(parts[:-1] for parts in paths))
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    names: dict[str, str] = {}
    for parts in paths:
        stem = re.sub(r"[^\w.-]", "_", "_".join(parts[shared:]))[-LONGEST_NAME:].lstrip(".-")
        choices = (f"{stem}{f'-{n}' * (n > 1)}.txt" for n in range(1, len(paths) + 1))
        name = next(name for name in choices if name.casefold() not in names)
        names[name.casefold()] = name
    return list(names.values())
