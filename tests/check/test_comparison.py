"""Tolerances, and the observations that summarize case results."""

from math import inf, log, nan

import pytest

from refclf.check.cases.building import get_designed_cases
from refclf.check.cases.case import Case
from refclf.check.comparison import summary
from refclf.check.comparison.oracle import Expected, compute_expected, compute_rough_expected
from refclf.check.comparison.results import compare_response
from refclf.check.execution.messages import Failure, FailureKind, Response
from refclf.check.findings import format_sentence
from refclf.check.reference import Reference

CASE = Case("lda/tiny", "two rows", [[0], [1]], [0, 1], [[0]])
LOG_PROBA = [[log(0.75), log(0.25)]]
EXPECTED = Expected(LOG_PROBA, LOG_PROBA, [0], [[0, log(3)]], tolerance=1e-11)


def test_the_rough_tolerance_of_a_closed_form_is_never_looser():
    reference = Reference("lda", {})
    cases = [case for case in get_designed_cases(reference) if case.name in ("tiny", "offset")]
    pairs = [(compute_rough_expected(reference, c), compute_expected(reference, c)) for c in cases]
    assert all(rough.log_proba == full.log_proba for rough, full in pairs)
    assert all(rough.tolerance <= full.tolerance for rough, full in pairs)
    assert any(rough.tolerance < full.tolerance for rough, full in pairs)


@pytest.mark.parametrize(
    ("outputs", "key", "fields"),
    [
        ({"labels": [1]}, "failure/label", {"actual": 1, "expected": 0}),
        ({"proba": [[nan, 1]]}, "failure/nan", {"output": "proba"}),
        ({"proba": [[0.5, 0.5]]}, "failure/value", {"actual": 0.5, "expected": 0.25}),
        ({"log_proba": [[1e300, -inf]]}, "failure/value", {"quantity": "probability"}),
        ({"discriminants": [[inf, 0]]}, "failure/value", {"quantity": "score"}),
        ({"discriminants": [[-1.7e308, 1.7e308]]}, "failure/value", {"actual": 0}),
    ],
)
def test_a_failure_shows_its_largest_error(outputs, key, fields):
    failure = summary.observe_failure(compare_response(CASE, EXPECTED, Response(outputs)))
    detail = failure.fields["detail"]
    assert detail.key == key and format_sentence(failure)
    assert {name: detail.fields[name] for name in fields} == pytest.approx(fields)


def test_cases_with_the_same_problem_are_reported_together():
    messages = {"a": "KeyError", "b": "TypeError", "c": "KeyError"}
    results = [
        compare_response(
            CASE._replace(id=f"lda/{name}"),
            EXPECTED,
            Response(failure=Failure(FailureKind.ERROR, message)),
        )
        for name, message in messages.items()
    ]
    observations = list(summary.observe_missing_answers(results))
    groups = [(o.fields["failure"].fields["case"], o.fields["others"]) for o in observations]
    assert groups == [("a", ["c"]), ("b", [])] and all(map(format_sentence, observations))
