"""Options are reported only where they reproduce the answers, and each can then be pinned."""

import math
from array import array

import pytest

from refclf import InputError
from refclf.check import check
from refclf.testing import cases

from ..zoo.discriminative import Newton
from ..zoo.generative import GNB, LDA, QDA, Multinomial, labels_of, normalize, variant

slow = pytest.mark.slow


class SmoothedPriors(Multinomial):
    alpha = 1

    def fit(self, X, y):
        super().fit(X, y)
        self.log_priors = [math.log(y.count(k) + 1) for k in sorted(set(y))]
        return self


class TwoClasses(LDA):
    def fit(self, X, y):
        if len(set(y)) != 2:
            raise ValueError("two classes, please")
        return super().fit(X, y)


class TwoFeatures(QDA):
    def fit(self, X, y):
        return super().fit([[x[0], x[1], *x[2:]] for x in X], y)


class ThreeClassesInAPlane(LDA):
    def fit(self, X, y):
        _, _, _ = set(y)
        return super().fit([[a, b] for a, b in X], y)


class Floats(GNB):
    def fit(self, X, y):
        return super().fit([[float.fromhex(float.hex(v)) for v in x] for x in X], y)


class SinglePrecision(GNB):
    def predict_log_proba(self, X):
        return [list(array("f", row)) for row in super().predict_log_proba(X)]


class GuardedTwice(GNB):
    """A constant under the root, and the same one beside twice the variance."""

    def factorize(self, S):
        def compute_form(d):
            return sum(2 * a * a / (2 * v + 1e-4) for a, (v,) in zip(d, S))

        return compute_form, sum(math.log(2 * math.pi * v + 1e-4) for (v,) in S)


class TotalCovariance(LDA):
    def covariances(self, groups):
        rows = [x for group in groups for x in group]
        S = self.scatter(rows, [sum(column) / len(rows) for column in zip(*rows)])
        return [[[v / len(rows) for v in row] for row in S]] * len(groups)


class SquaredPriors(LDA):
    def joint(self, x):
        return normalize([a + prior for a, prior in zip(super().joint(x), self.log_priors)])


@pytest.mark.parametrize(
    ("model", "candidate", "options"),
    [
        ("multinomial-nb", SmoothedPriors, {"alpha": 1, "prior_alpha": 1}),
        ("lda", TwoClasses, {"classes": 2}),
        ("qda", TwoFeatures, {"min_features": 2}),
        ("lda", ThreeClassesInAPlane, {"classes": 3, "features": 2}),
        ("gnb", Floats, {"integers": False}),
        ("gnb", SinglePrecision, {"precision": "single"}),
        *(
            pytest.param(*entry, marks=slow)
            for entry in [
                ("multinomial-nb", labels_of(SmoothedPriors), {"alpha": 1, "prior_alpha": 1}),
                (
                    "lda",
                    labels_of(variant(TwoClasses, ddof=1)),
                    {"classes": 2, "divisor": "unbiased"},
                ),
                ("gnb", labels_of(variant(GNB, ridge=1e-9)), {"epsilon": 1e-9}),
                ("qda", labels_of(variant(QDA, ridge=0.01)), {"epsilon": 0.01}),
                ("gnb", labels_of(GuardedTwice), {"units": 1e6}),
                ("gnb", variant(GuardedTwice, ddof=1), {"units": 1e6, "divisor": "unbiased"}),
                (
                    "logistic",
                    labels_of(variant(Newton, l2=0.1, per_row=True, penalise_constant=True)),
                    {"l2": 0.1, "loss": "mean", "penalize_intercept": True},
                ),
            ]
        ),
    ],
)
def test_a_convention_is_found_and_can_be_pinned(model, candidate, options):
    report = check(model, candidate)
    assert (report.verdict, report.options) == ("convention", options), report
    pinned = check(model, candidate, options)
    assert pinned.verdict in ("agrees", "fragile") and not pinned.options, pinned


@pytest.mark.parametrize("candidate", [TotalCovariance, labels_of(TotalCovariance)])
def test_a_fault_is_given_no_option(candidate):
    report = check("lda", candidate)
    assert (report.verdict, report.options) == ("wrong", {}), report
    assert not [f for f in report.findings if f.code.startswith("option")]


def test_labels_alone_show_the_term_that_is_wrong():
    findings = check("lda", labels_of(SquaredPriors)).findings
    (finding,) = [finding for finding in findings if finding.code == "constant"]
    assert finding.formula == "class-priors" and "multiplied by 2" in finding.text


def test_a_fault_is_found_beside_a_convention():
    report = check("qda", variant(QDA, ddof=1, logdet_weight=0))
    assert (report.verdict, report.options) == ("wrong", {"divisor": "unbiased"})
    (finding,) = [finding for finding in report.findings if finding.code == "constant"]
    assert finding.formula == "gaussian-log-density" and "missing" in finding.text


def test_the_flags_that_are_offered_include_those_that_were_given():
    report = check("qda", variant(QDA, ddof=1, ridge=1e-6), {"divisor": "unbiased"})
    assert "With --set divisor=unbiased --set epsilon=1e-6," in report.findings[1].text
    assert "asked for --set divisor=unbiased" in str(check("qda", QDA, {"divisor": "unbiased"}))


def test_labels_are_not_credited_with_more_digits_than_they_show():
    assert check("gnb", labels_of(variant(GNB, ddof=1))).digits == 8


def classify_signed(X, y, X_test):
    """For labels in {-1, +1}. Given 0 and 1, it leans to +1."""
    model = Newton().fit(X, [(label + 1) // 2 for label in y])
    if 0 in y:
        model.w[0] += 0.8
    return [1 if p[1] > p[0] else -1 for p in model.predict_log_proba(X_test)]


def test_a_coding_that_the_source_names_wins_over_one_that_is_merely_near():
    report = check("logistic", classify_signed)
    assert report.verdict == "agrees" and "-1 and 1" in report.called, report


def test_one_case_is_explained_by_others():
    report = check("gnb", variant(GNB, ddof=1), cases=[cases("gnb")[0].case])
    assert (report.verdict, report.options, report.cases) == (
        "convention",
        {"divisor": "unbiased"},
        1,
    )


def test_cases_can_be_skipped_or_need_fewer_digits():
    candidate = variant(LDA, ridge=1e-15)
    failing = [r.id for r in check("lda", candidate).results if not r.passed]
    assert "lda/tiny-units" in failing
    assert check("lda", candidate, skip=failing).verdict == "agrees"
    with pytest.raises(InputError, match="tiny-units"):
        check("lda", candidate, skip=["tiny-unit"])
    report = check("gnb", SinglePrecision, require=4)
    assert report.verdict == "agrees" and max(r.due or 0 for r in report.results) == 4


@pytest.mark.parametrize("options", [{"alpha": 1}, {}], ids=["requested", "found"])
@pytest.mark.parametrize("skip", ["second-fit", "unseen-word"])
def test_the_unseen_word_runs_under_smoothing_unless_it_is_skipped(options, skip):
    report = check("multinomial-nb", variant(Multinomial, alpha=1), options, skip=[skip])
    names = {result.id.partition("/")[2] for result in report.results}
    assert report.verdict == ("agrees" if options else "convention")
    assert names & {"second-fit", "unseen-word"} == {"second-fit", "unseen-word"} - {skip}
