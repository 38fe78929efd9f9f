"""The edit search. A bug is seeded in a correct program, which the patch must restore."""

import shutil
import subprocess
from contextlib import closing, contextmanager

import pytest

from refclf.check import check
from refclf.check.assessment import assess_candidate
from refclf.check.cases.building import get_designed_cases
from refclf.check.evidence import CallEvidence
from refclf.check.execution.candidates import open_candidate
from refclf.check.execution.messages import Failure, FailureKind, Response
from refclf.check.localization import localize_fault
from refclf.check.pipeline import create_runner
from refclf.check.reference import Reference
from refclf.check.repair.budget import FIX_LIMITS, SearchLimits
from refclf.check.repair.convergence import fails_control_case, is_nearer_optimum, is_stalled
from refclf.check.repair.edit_search import EditSearch
from refclf.check.tracing import Trace

needs_patch = pytest.mark.skipif(not shutil.which("patch"), reason="needs the program `patch`")

GAUSSIAN = """\
from math import log


class Bayes:
    def fit(self, X, y):
        self.priors, self.means, self.variances = [], [], []
        for k in sorted(set(y)):
            rows = [x for x, label in zip(X, y) if label == k]
            mean = [sum(column) / len(rows) for column in zip(*rows)]
            squares = [sum((x[d] - m) ** 2 for x in rows) for d, m in enumerate(mean)]
            self.priors.append(len(rows) / len(X))
            self.means.append(mean)
            self.variances.append([s / (len(rows) - 1) for s in squares])

    def score(self, x, k):
        total = log(self.priors[k])
        for x_d, mean, var in zip(x, self.means[k], self.variances[k]):
            total -= 0.5 * log(var) + (x_d - mean) ** 2 / (2 * var)
        return total

    def predict(self, X):
        return [max(range(len(self.priors)), key=lambda k: self.score(x, k)) for x in X]
"""
NEIGHBOURS = """\
from math import dist


def classify(X, y, X_test, k=5):
    labels = []
    for query in X_test:
        order = sorted(range(len(X)), key=lambda n: dist(X[n], query))
        votes = [y[n] for n in order[:k]]
        labels.append(max(sorted(set(votes)), key=votes.count))
    return labels
"""
DESCENT = """\
from math import exp


class Logistic:
    def probability(self, x):
        return 1 / (1 + exp(-self.b - sum(w * x_d for w, x_d in zip(self.w, x))))

    def fit(self, X, y, step=0.05, count=300):
        self.w, self.b = [0.0] * len(X[0]), 0.0
        for _ in range(count):
            errors = [self.probability(x) - t for x, t in zip(X, y)]
            slopes = [sum(e * x_d for e, x_d in zip(errors, column)) for column in zip(*X)]
            self.w = [w - step * slope / len(X) for w, slope in zip(self.w, slopes)]
            self.b -= step * sum(errors) / len(X)

    def predict_proba(self, X):
        return [self.probability(x) for x in X]
"""


UNIFORM_GAUSSIAN = GAUSSIAN.replace("log(self.priors[k])", "0.0")
MOMENTUM = DESCENT.replace("0.0\n", "0.0\n        velocity = 0.0\n").replace(
    "self.b -= step * sum(errors) / len(X)",
    "velocity = 0.5 * velocity + sum(errors) / len(X)\n            self.b -= step * velocity",
)


def check_and_patch(tmp_path, model, text):
    """Return the report of --fix, and the text after its patch."""
    (path := tmp_path / "mine.py").write_text(text)
    report = check(model, str(path), fix=True)
    assert path.read_text() == text
    if report.patch:
        subprocess.run(
            ["patch", path], input=report.patch.encode(), check=True, capture_output=True
        )
    return report, path.read_text()


@contextmanager
def open_runner(tmp_path, model, text):
    (path := tmp_path / "mine.py").write_text(text)
    with closing(open_candidate(str(path), {})) as candidate:
        yield create_runner(Reference(model, {}), candidate)


def list_codes(report):
    return [finding.code for finding in report.findings]


@pytest.mark.slow
@needs_patch
@pytest.mark.parametrize(
    ("model", "text", "correct", "bug"),
    [
        ("gnb", GAUSSIAN, "/ (2 * var)", "/ var"),  # doubling the variances would also pass
        ("gnb", GAUSSIAN, "log(self.priors[k])", "self.priors[k]"),  # so would removing the prior
        ("gnb", GAUSSIAN, "len(rows) / len(X)", "len(X) / len(rows)"),
        ("gnb", UNIFORM_GAUSSIAN, "(x_d - mean)", "(x_d + mean)"),
        ("knn", NEIGHBOURS, "append(max", "append(min"),  # so would one neighbour
        ("logistic", DESCENT, "self.b -=", "self.b +="),  # so would a constant bias of 0
    ],
    ids=["half", "log", "prior", "uniform", "vote", "bias"],
)
def test_the_patch_reverts_the_bug(tmp_path, model, text, correct, bug):
    report, patched = check_and_patch(tmp_path, model, text.replace(correct, bug))
    line = text[: text.index(correct)].count("\n") + 1
    assert report.verdict == "wrong"
    assert {finding.line for finding in report.findings} - {None} == {line}
    equivalent = "log(var) + (x_d - mean) ** 2 / (2 * var)", "(log(var) + (x_d - mean) ** 2 / var)"
    assert patched in (text, text.replace(*equivalent))


@pytest.mark.slow
@needs_patch
def test_a_prior_is_fixed_and_not_cancelled_whatever_its_name(tmp_path):
    text = GAUSSIAN.replace("priors", "shares")
    faulty = text.replace("log(self.shares[k])", "-log(self.shares[k])")
    assert check_and_patch(tmp_path, "gnb", faulty)[1] == text


@pytest.mark.slow
def test_no_patch_disables_the_part_that_it_cannot_fix(tmp_path):
    text = NEIGHBOURS.replace(
        "max(sorted(set(votes)), key=votes.count)", "sum(map(int, votes)) % 11"
    )
    text = text.replace("k=5", "k=3").replace("order[:k]", "order[0:k]")
    report, _ = check_and_patch(tmp_path, "knn", text)
    assert report.patch is None
    assert "no-patch" in list_codes(report)


@pytest.mark.slow
@pytest.mark.parametrize(("crash_line", "code"), [(None, "no-line"), (8, "crash-line")])
def test_a_wrong_program_gets_a_line_or_says_that_none_was_found(tmp_path, crash_line, code):
    text = NEIGHBOURS.replace("k=5", "k=1").replace("    return labels", "    return labels[::-1]")
    with open_runner(tmp_path, "knn", text.replace("y[n]", "int(y[n - 7])")) as runner:
        cases = get_designed_cases(runner.reference)
        outcome = assess_candidate(runner, cases)._replace(trace=Trace(), findings=[])
        if crash_line:
            response = Response(failure=Failure(FailureKind.ERROR, "IndexError", crash_line))
            outcome = outcome._replace(
                results=[result._replace(response=response) for result in outcome.results]
            )
        outcome, _ = localize_fault(runner, outcome, cases, False)  # no one edit fixes both bugs
    assert [(finding.code, finding.line) for finding in outcome.findings] == [(code, crash_line)]


@pytest.mark.parametrize(
    ("model", "text", "option", "value", "is_allowed"),
    [
        ("gnb", GAUSSIAN, "priors", "uniform", False),
        (
            "gnb",
            GAUSSIAN.replace("log(self.priors[k])", "self.priors[k]"),
            "priors",
            "uniform",
            False,
        ),
        ("gnb", UNIFORM_GAUSSIAN, "priors", "uniform", True),
        ("knn", NEIGHBOURS, "k", 1, False),
        ("knn", NEIGHBOURS, "k", 5, True),
        ("knn", NEIGHBOURS.replace("k=5", "k=1"), "k", 1, True),
        ("logistic", DESCENT, "intercept", False, False),
        ("logistic", DESCENT.replace("-self.b - ", "-"), "intercept", False, True),
    ],
    ids=["priors", "raw-priors", "uniform", "k=1", "k=5", "nearest", "bias", "no-bias"],
)
def test_an_edit_may_omit_only_what_the_original_omits(
    tmp_path, model, text, option, value, is_allowed
):
    with open_runner(tmp_path, model, text) as runner:
        assert (value in EditSearch(runner, text, FIX_LIMITS).allowed[option]) == is_allowed


def test_a_declared_option_is_the_only_allowed_value(tmp_path):
    with open_runner(tmp_path, "knn", NEIGHBOURS) as runner:
        runner.invocation = runner.invocation._replace(declared_options={"k": 7})
        assert EditSearch(runner, NEIGHBOURS, FIX_LIMITS).allowed == {"k": [7]}


def test_the_search_stops_at_its_request_limit(tmp_path):
    with open_runner(tmp_path, "gnb", GAUSSIAN) as runner:
        search = EditSearch(runner, GAUSSIAN, SearchLimits(50, 10**12, 0))
        assert search.find_patch(Trace(), lambda *_: False) is None
        assert search.budget.request_count <= 50


@pytest.mark.slow
@pytest.mark.parametrize("step", ["1e-4", "0.05", "2"])
def test_a_descent_that_ends_after_one_step_is_stalled(tmp_path, step):
    text = DESCENT.replace("0.05", step)
    with open_runner(tmp_path, "logistic", text) as runner:
        prefilter = EditSearch(runner, text, FIX_LIMITS).prefilters[-1]
        assert not is_stalled(prefilter, text)
        one_step = text.replace("/ len(X)\n\n", "/ len(X)\n            break\n\n")
        assert is_stalled(prefilter, one_step)


def test_an_edit_that_slows_a_descent_is_not_nearer_the_optimum(tmp_path):
    with open_runner(tmp_path, "logistic", DESCENT) as runner:
        prefilters = EditSearch(runner, DESCENT, FIX_LIMITS).prefilters
        assert not is_nearer_optimum(prefilters, DESCENT.replace("/ len(X)", "/ len(X) ** 3"))
        assert is_nearer_optimum(prefilters, DESCENT.replace("0.05", "0.2"))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("0.05", "1e-7", False),
        ("0.05", "20", False),
        ("count=300", "count=1", False),
        ("[w - step", "[0.5 * w - step", False),  # a strong penalty
        ("[0.0] * len(X[0]), 0.0", "[-50.0] * len(X[0]), 50.0", False),  # a distant start
        ("[w - step", "[w + step", True),
        ("self.b -= step", "self.b += 4 * step", True),
    ],
)
def test_only_a_faulty_descent_fails_the_control_case(tmp_path, old, new, expected):
    with open_runner(tmp_path, "logistic", MOMENTUM.replace(old, new)) as runner:
        assert fails_control_case(runner) == expected


@pytest.mark.slow
def test_a_correct_descent_that_stops_early_gets_no_patch(tmp_path):
    report, _ = check_and_patch(tmp_path, "logistic", MOMENTUM.replace("0.05", "0.001"))
    assert report.patch is None
    assert report.verdict != "wrong"


@pytest.mark.slow
def test_no_patch_removes_the_scaling_of_a_correct_program(tmp_path):
    text = NEIGHBOURS.replace("dist(X[n], query)", "dist(scale(X[n]), scale(query))").replace(
        "    labels = []\n",
        "    ranges = [max(column) - min(column) or 1 for column in zip(*X)]\n"
        "    scale = lambda x: [value / size for value, size in zip(x, ranges)]\n"
        "    labels = []\n",
    )
    report, _ = check_and_patch(tmp_path, "knn", text)
    assert report.patch is None
    assert report.verdict != "wrong"


def test_a_descent_on_the_gradient_flow_gets_no_edit_even_if_all_would_be_verified(tmp_path):
    with open_runner(tmp_path, "logistic", DESCENT) as runner:
        assert EditSearch(runner, DESCENT, FIX_LIMITS).find_patch(Trace(), lambda *_: True) is None


@pytest.mark.slow
@pytest.mark.parametrize("confirms_call", [False, True])
def test_a_guessed_call_gets_a_line_and_a_patch_only_if_the_trace_confirms_it(
    tmp_path, confirms_call
):
    with open_runner(tmp_path, "gnb", GAUSSIAN.replace("total -=", "total +=")) as runner:
        runner.invocation = runner.invocation._replace(evidence=CallEvidence.GUESSED)
        cases = get_designed_cases(runner.reference)
        outcome = assess_candidate(runner, cases)
        call = CallEvidence.TRACED if confirms_call else CallEvidence.GUESSED
        outcome = outcome._replace(
            evidence=outcome.evidence._replace(call=call),
            trace=outcome.trace._replace(confirms_call=confirms_call),
        )
        outcome, patch = localize_fault(runner, outcome, cases, True)
    has_line = any(finding.line for finding in outcome.findings)
    assert bool(patch) == has_line == outcome.evidence.patch_verified == confirms_call
