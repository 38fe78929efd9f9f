"""The checker on implementations whose verdicts are known."""

import pytest

from refclf.check import check
from refclf.check.cases.case import Case
from refclf.check.comparison.oracle import compute_expected
from refclf.check.comparison.results import compare_response
from refclf.check.execution.candidates import open_candidate
from refclf.check.pipeline import create_runner
from refclf.check.reference import Reference

from ..zoo import blind, discriminative, generative

ENTRIES = [*generative.ENTRIES, *discriminative.ENTRIES, *((*entry, "") for entry in blind.ENTRIES)]
FAST_ENTRIES = {
    "lda-awkward",
    "lda-labels-unbiased",
    "qda-no-logdet",
    "gnb-one-pass",
    "logistic-descent",
}

# The limits that docs/checking.md states.
KNOWN_MISSES = {
    "running-sums-of-squares": "the slide's linear form loses as many digits to an offset",
    "winner-stays-on": "it differs only where the votes tie, which earns a note",
}
NEED_MORE_ROWS = {
    "qda-determinant",
    "gnb-full-batches",
    "gnb-text-order",
    "chunk-variances-averaged",
    "tree-without-backtracking",
}


def mark_entry(entry):
    marks = [] if entry[0] in FAST_ENTRIES else [pytest.mark.slow]
    marks += (
        [pytest.mark.xfail(reason=KNOWN_MISSES[entry[0]], strict=True)]
        if entry[0] in KNOWN_MISSES
        else []
    )
    return pytest.param(*entry, id=entry[0], marks=marks)


@pytest.mark.parametrize(
    ("name", "model", "candidate", "verdict", "options", "expected_text"),
    list(map(mark_entry, ENTRIES)),
)
def test_each_gets_its_verdict(name, model, candidate, verdict, options, expected_text):
    report = check(model, candidate)
    assert report.verdict == verdict, report
    assert expected_text in " ".join(str(report).split())
    assert len(str(report).splitlines()) <= 30
    if verdict == "convention":
        assert report.options == options
    elif verdict != "agrees":
        assert len(report.counterexample["X"]) <= 15 or name in NEED_MORE_ROWS
        case = Case("", "", **report.counterexample)
        case = case._replace(refit="before this" in report.answers)
        runner = create_runner(Reference(model, report.options), open_candidate(candidate, {}))
        (response,) = runner.send_requests([case])
        assert compare_response(
            case, compute_expected(Reference(model, report.options), case), response
        ).failed
