"""Hypotheses, limits and declared hyperparameters are reported only once they are verified."""

import math
from collections import Counter
from contextlib import closing
from random import Random
from statistics import fmean, pstdev

import pytest

from refclf.check import assessment
from refclf.check.cases.building import get_designed_cases
from refclf.check.catalog import TEMPLATES
from refclf.check.diagnosis.option_search import CHOICES, PENALTY_CHOICES, are_valid
from refclf.check.diagnosis.verification import Hypothesis, Support, verify_hypothesis
from refclf.check.diagnosis.wording import observe_options
from refclf.check.evidence import CallEvidence, observe
from refclf.check.execution.candidates import open_candidate
from refclf.check.findings import format_sentence
from refclf.check.pipeline import create_runner
from refclf.check.reference import Reference
from refclf.check.tracing import Trace

from ..zoo.descents import Probabilities
from ..zoo.discriminative import Newton, least_squares
from ..zoo.generative import GNB, QDA, Multinomial, labels_of, variant

slow = pytest.mark.slow


def assess(model, candidate, options=None, **invocation):
    """Return the outcome, where the call has these fields of `Invocation`."""
    reference = Reference(model, options or {})
    with closing(open_candidate(candidate, {})) as opened:
        runner = create_runner(reference, opened)
        invocation = {"evidence": CallEvidence.DOCUMENTED} | invocation
        runner.invocation = runner.invocation._replace(**invocation)
        outcome = assessment.assess_candidate(runner, get_designed_cases(reference))
    meanings = observe_options(
        reference.changed(outcome.options), outcome.options, outcome.limit_observations
    )
    assert all(map(format_sentence, [*outcome.findings, *meanings]))
    return outcome


def get_keys(outcome):
    return [observation.key for observation in outcome.findings]


@pytest.fixture(scope="module")
def results():
    """Results of which some fail and some pass."""
    return assess("gnb", variant(GNB, log_prior=lambda self, n, N: n / N)).results


@pytest.mark.parametrize(
    ("on_failing", "on_passing", "survives"),
    [
        (Support.WEAK, Support.NONE, True),
        (Support.STRONG, Support.REFUTES, False),
        (Support.NONE, Support.STRONG, False),
    ],
)
def test_failing_cases_must_support_and_passing_cases_may_refute(
    results, on_failing, on_passing, survives
):
    hypothesis = Hypothesis(
        observe("x"), lambda result: on_failing if result.failed else on_passing
    )
    assert bool(verify_hypothesis(hypothesis, results)) == survives


@pytest.mark.parametrize(("support", "survives"), [(Support.WEAK, False), (Support.STRONG, True)])
def test_one_case_suffices_only_if_its_match_is_strong(results, support, survives):
    only = next(result for result in results if result.failed)
    hypothesis = Hypothesis(
        observe("x"), lambda result: support if result is only else Support.NONE
    )
    assert bool(verify_hypothesis(hypothesis, results)) == survives


class NoisyStart(Newton):
    """Three sound Newton steps, from weights that are not 0."""

    steps = 3

    def step(self, X, Y, g):
        random = Random(0)
        noise = [0 if any(self.w) else random.gauss(0, 0.02) for _ in g]
        return [value + error for value, error in zip(super().step(X, Y, g), noise)]


class SumsUntilTolerance(Probabilities):
    """Stops after so few small steps that its weights are almost 0."""

    def fit(self, X, y):
        self.mean, self.step, self.steps = False, 1e-6, 2 + len(X) % 3
        super().fit(X, y)


@slow
@pytest.mark.parametrize("candidate", [labels_of(NoisyStart), SumsUntilTolerance])
def test_a_coincidence_is_not_a_fault(candidate):
    outcome = assess("logistic", candidate)
    assert not outcome.evidence.fault_verified and outcome.evidence.benign_cause_possible
    assert not [key for key in get_keys(outcome) if key.startswith("other-")]


@pytest.mark.parametrize(
    ("candidate", "key", "factor"),
    [
        (variant(QDA, logdet_weight=0), "constant/missing", 0),
        (variant(QDA, logdet_weight=1), "constant/multiplied", 2),
        (variant(QDA, half=1), "factor/slopes", 2),
    ],
)
@slow
def test_the_wrong_term_and_its_factor_are_recovered(candidate, key, factor):
    observation = assess("qda", candidate).findings[0]
    assert observation.key == key
    assert observation.fields["factor"].fields["value"] == pytest.approx(factor, abs=1e-6)


class SignedScore:
    sign = 1

    def fit(self, X, y):
        self.X, self.y = X, y

    def decision_function(self, X):
        return [self.sign * row[1] for row in least_squares(self.X, self.y, X, targets=(-1, 1))]


@pytest.mark.parametrize(("sign", "verdict"), [(1, "agrees"), (-1, "wrong")])
@slow
def test_one_signed_score_is_compared_by_its_sign(sign, verdict):
    assert (
        assess("least-squares", variant(SignedScore, sign=sign), {"classes": 2}).verdict == verdict
    )


@slow
def test_an_intercept_that_a_bug_keeps_at_zero_is_no_convention(monkeypatch):
    monkeypatch.setattr(assessment, "trace_program", lambda *_: Trace(shows_fault=True))
    outcome = assess("logistic", Probabilities(0.1, 20, bias=False))
    assert outcome.verdict == "wrong" and "intercept" not in outcome.options


def test_nan_is_named():
    candidate = variant(GNB, predict_log_proba=lambda self, X: [[math.nan] * 2 for _ in X])
    outcome = assess("gnb", candidate, {"classes": 2})
    assert outcome.verdict == "wrong" and "nan" in get_keys(outcome)


class FiveFeaturesFourClasses(GNB):
    def fit(self, X, y):
        _, _, _, _ = set(y)
        return super().fit([[x[d] for d in range(5)] for x in X], y)


class FirstTwoFeatures(GNB):
    def fit(self, X, y):
        return super().fit([x[:2] for x in X], y)


class AllButLastFeature(GNB):
    def fit(self, X, y):
        return super().fit([x[:-1] or x for x in X], y)


@pytest.mark.parametrize(
    ("candidate", "shape", "verdict", "options"),
    [
        (FiveFeaturesFourClasses, (5, 4), "convention", {"features": 5, "classes": 4}),
        (FirstTwoFeatures, None, "convention", {"features": 2}),
        (variant(FirstTwoFeatures, logdet_weight=0), None, "wrong", {"features": 2}),
        (AllButLastFeature, None, "wrong", {}),
    ],
)
@slow
def test_a_fixed_shape_is_a_convention_that_hides_no_fault(candidate, shape, verdict, options):
    outcome = assess("gnb", candidate, shape=shape)
    assert (outcome.verdict, outcome.options) == (verdict, options)
    assert set(outcome.limit_observations) == set(options)


def build_knn(k, weigh=lambda distance: 1, get_scale=lambda column: 1):
    """Return a kNN function. It divides each feature by `get_scale` of its training values."""

    def classify(X, y, X_test):
        scales = [get_scale(column) or 1 for column in zip(*X)]
        rows, queries = ([[v / s for v, s in zip(x, scales)] for x in A] for A in (X, X_test))
        labels = []
        for x in queries:
            neighbors = sorted((math.dist(row, x), n) for n, row in enumerate(rows))
            votes = Counter()
            for distance, n in (neighbors[index] for index in range(k)):
                votes[y[n]] += weigh(distance)
            labels.append(max(sorted(votes), key=votes.get))
        return labels

    return classify


def weigh_inversely(distance):
    return 1 / (distance or 1e-300)


@pytest.mark.parametrize(("declared", "actual"), [(5, 1), pytest.param(5, 3, marks=slow)])
def test_answers_for_another_k_than_the_declared_one_are_a_fault(declared, actual):
    outcome = assess("knn", build_knn(actual), declared_options={"k": declared})
    assert (outcome.verdict, outcome.options) == ("wrong", {"k": declared})
    (observation,) = outcome.findings
    assert observation.fields == {"name": "k", "declared": declared, "actual": actual}


def test_answers_for_another_alpha_than_the_declared_one_are_a_fault():
    outcome = assess("multinomial-nb", variant(Multinomial, alpha=1), declared_options={"alpha": 2})
    assert (outcome.verdict, get_keys(outcome)) == ("wrong", ["ignored-option"])


class SmoothedPriors(Multinomial):
    alpha = 0.5

    def log_prior(self, count, total):
        return math.log(count + self.alpha)


@slow
@pytest.mark.parametrize(
    ("model", "candidate", "declared", "others"),
    [
        ("knn", build_knn(5, weigh_inversely), {"k": 5}, {"weights": "distance"}),
        ("knn", build_knn(3, get_scale=pstdev), {"k": 3}, {"standardize": True}),
        ("knn", build_knn(2), {"k": 2}, {}),
        ("multinomial-nb", SmoothedPriors, {"alpha": 0.5}, {"prior_alpha": 0.5}),
        ("multinomial-nb", labels_of(SmoothedPriors), {"alpha": 0.5}, {"prior_alpha": 0.5}),
    ],
)
def test_a_convention_does_not_contradict_a_declared_value(model, candidate, declared, others):
    outcome = assess(model, candidate, declared_options=declared)
    assert (outcome.verdict, outcome.options) == ("convention", declared | others)


@slow
@pytest.mark.parametrize("k", [13, 45])
def test_a_literal_k_is_tried_on_cases_with_enough_rows(k):
    outcome = assess("knn", build_knn(k), literal_options={"k": [k, 1000]})
    assert (outcome.verdict, outcome.options) == ("convention", {"k": k})


@slow
@pytest.mark.parametrize("get_scale", [lambda c: max(c) - min(c), lambda c: fmean(map(abs, c))])
def test_another_rescaling_is_undecided(get_scale):
    outcome = assess("knn", build_knn(3, get_scale=get_scale))
    assert (outcome.verdict, outcome.options) == ("inconclusive", {"k": 3})
    assert get_keys(outcome) == ["rescaled-features"]


@slow
def test_a_rescaling_hides_no_fault():
    candidate = build_knn(3, weigh=lambda distance: -1, get_scale=lambda c: max(c) - min(c))
    assert assess("knn", candidate).verdict == "wrong"


@slow
def test_a_failure_at_distance_zero_is_named():
    candidate = build_knn(5, weigh=lambda distance: 1 / distance if distance else 0)
    outcome = assess("knn", candidate, declared_options={"k": 5})
    assert outcome.verdict == "wrong" and get_keys(outcome)[0] == "zero-distance"
    assert outcome.options == {"k": 5, "weights": "distance"}


@pytest.mark.parametrize("model", ["lda", "qda", "multinomial-nb", "softmax", "knn"])
def test_every_choice_of_an_option_has_a_template(model):
    reference = Reference(model, {})
    choices = {**CHOICES, **PENALTY_CHOICES, "k": [1, 3], "l2": [0, 1], "alpha": [0, 1]}
    for name in choices.keys() & reference.params.keys():
        for value in [each for each in choices[name] if are_valid(reference, {name: each})]:
            (observation,) = observe_options(reference.changed({name: value}), {name: value}, {})
            assert observation.key in TEMPLATES
