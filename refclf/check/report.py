"""The checker's result: the answer first, and all of it on one screen."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import counted
from ..estimators.text import paragraph
from ..formula import FORMULAS
from ..models import asides  # noqa: F401 (a finding may cite one)
from .findings import Finding
from .verdict import Verdict

MAX_PRINTED_FINDINGS = 6  # in the text; JSON has them all
MAX_PRINTED_NUMBERS = 160  # numbers in a counter-example


class Result(NamedTuple):
    """One entry of `results`. `digits` is None where there was nothing to compare."""

    id: str
    hard: bool
    passed: bool
    digits: float | None
    due: float | None  # the digits that the case requires


class Report(NamedTuple):
    verdict: str
    subject: str
    cases: int
    digits: float | None  # the worst over the ordinary cases
    findings: list[Finding]
    options: dict[str, Any]
    counterexample: Mapping[str, object] | None = None
    answers: Mapping[str, object] | None = None  # to the counter-example: the true one, and yours
    called: str | None = None  # one sentence on how the candidate was called
    impl: str | None = None  # the candidate as it was given
    results: Sequence[Result] = ()
    patch: str | None = None  # a unified diff
    labels_only: bool = False
    call_evidence: str | None = None
    adapter: str | None = None  # Python source to complete, where the verdict is inconclusive

    def as_json(self) -> dict[str, object]:
        return {
            "verdict": self.verdict,
            "digits": self.digits,
            "options": self.options,
            "findings": [finding._asdict() for finding in self.findings],
            "counterexample": self.counterexample,
            "answers": self.answers,
            "cases": self.cases,
            "impl": self.impl,
            "called": self.called,
            "results": [result._asdict() for result in self.results],
            "patch": self.patch,
            "call_evidence": self.call_evidence,
            "adapter": self.adapter,
        }

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Show the text in a notebook."""
        printer.text(str(self))

    def __str__(self) -> str:
        lines, cited_formulas = [self._format_headline()], set[str]()
        findings = sorted(self.findings, key=lambda finding: finding.code != "right-so-far")
        for text, id, *_ in findings[:MAX_PRINTED_FINDINGS]:
            first, *others = text.split("\n")  # a quoted line of code is not wrapped
            lines.append(f"  {first}" if others else paragraph(first, "  ", "    "))
            lines += [paragraph(other, "    ", "    ") for other in others]
            if id and id not in cited_formulas and len(cited_formulas) < 2:
                lines.append(f"  ({FORMULAS[id].slide}; refclf explain {id})")
                cited_formulas.add(id)
        if len(self.findings) > MAX_PRINTED_FINDINGS:
            lines.append(
                f"  … and {len(self.findings) - MAX_PRINTED_FINDINGS} more; --json has them all."
            )
        if self.called:
            lines.append(paragraph(self.called, "  ", "    "))
        if self.patch:
            return "\n".join([*lines, "", self.patch.removesuffix("\n")])
        if self.adapter and any(finding.code == "not-called" for finding in self.findings):
            return "\n".join([*lines, "", self.adapter.removesuffix("\n")])
        return "\n".join(lines + self._format_counterexample())

    def _format_headline(self) -> str:
        """Return the first line. Its digits are those under the options, if there are any."""
        headline = f"{self.verdict}  {self.subject}, {counted(self.cases, 'case')}"
        failure_count = sum(not result.passed for result in self.results)
        if failure_count and self.verdict != Verdict.CONVENTION:
            return f"{headline}, {failure_count} fail{'s' * (failure_count == 1)}"
        if self.labels_only:
            return f"{headline}, by labels"
        return headline if self.digits is None else f"{headline}, {self.digits:.1f} digits"

    def _format_counterexample(self) -> list[str]:
        if not self.counterexample:
            return []
        lines = [f"{name} = {value!r}" for name, value in self.counterexample.items()]
        if sum(line.count(",") for line in lines) > MAX_PRINTED_NUMBERS:
            return ["", "  The counter-example is too long to print; --json has it."]
        lines += [f"# {name}: {value}" for name, value in (self.answers or {}).items()]
        return [
            "",
            *(paragraph(line, "  ", "  #   " if line[0] == "#" else "      ") for line in lines),
        ]
