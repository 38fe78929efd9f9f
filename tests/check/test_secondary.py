"""Secondary interfaces: models with one known bug each, and correct ones with other conventions."""

import json
from copy import deepcopy
from itertools import product
from math import exp, inf, log, nan, pi
from random import Random

import pytest

import refclf
from refclf.check.cases.case import Case
from refclf.check.comparison.golden import format_request
from refclf.check.comparison.secondary import find_secondary_faults
from refclf.check.evidence import observe
from refclf.check.execution.secondary import METHODS, answer, split_batches
from refclf.check.findings import format_sentence
from refclf.check.reference import Reference

from ..samples import overlapping


def find_faults(new_model, name, K=3, D=2, fresh=deepcopy, seed=0, **options):
    X, y, queries = overlapping(K, D, seed=seed)
    if name == "multinomial-nb":
        X, queries = ([[round(abs(v) * 3) for v in x] for x in rows] for rows in (X, queries))
    case = Case("secondary/simulated", "", X, y, queries)
    values = json.loads(json.dumps(answer(new_model, format_request(case), fresh)))
    assert values["fit"]
    faults = find_secondary_faults(case, values, Reference(name, options))
    assert all(map(format_sentence, faults))
    return faults


class Bayes:
    """Gaussian naive Bayes from running sums, with every secondary interface."""

    sums = None

    def fit(self, X, y, sample_weight=None):
        self.sums = None
        return self.add(X, y, sample_weight or [1] * len(y))

    def partial_fit(self, X, y, classes=None):
        return self.add(X, y, [1] * len(y))

    def add(self, X, y, weights):
        self.sums = self.sums or [[[0, 0, 0] for _ in X[0]] for _ in set(y)]
        for x, k, w in zip(X, y, weights):
            for sums, v in zip(self.sums[k], x):
                sums[:] = (s + w * v**power for power, s in enumerate(sums))
        self.priors = [per_class[0][0] / sum(c[0][0] for c in self.sums) for per_class in self.sums]
        self.gaussians = [
            [(s / n, q / n - (s / n) ** 2) for n, s, q in per_class] for per_class in self.sums
        ]
        return self

    means_ = property(lambda self: [[m for m, _ in per_class] for per_class in self.gaussians])
    priors_ = property(lambda self: self.priors)

    def compute_log_joint(self, X, priors):
        return [
            [
                log(p)
                - sum((v - m) ** 2 / s + log(2 * pi * s) for v, (m, s) in zip(x, per_class)) / 2
                for p, per_class in zip(priors, self.gaussians)
            ]
            for x in X
        ]

    def decision_function(self, X):
        return self.compute_log_joint(X, self.priors)

    def predict_proba(self, X):
        return [
            [exp(v) / sum(map(exp, a)) for v in a] for a in self.compute_log_joint(X, self.priors)
        ]

    def predict(self, X):
        return [p.index(max(p)) for p in Bayes.predict_proba(self, X)]


def make_variant(base=Bayes, **members):
    return type("Variant", (base,), members)


def map_scores(change):
    return make_variant(
        decision_function=lambda s, X: [
            list(map(change, a)) for a in s.compute_log_joint(X, s.priors)
        ]
    )


def require_every_class(self, X, y):
    return self.add(X, y, [1 / bool(y.count(0))] * len(y))


def square_weights(self, X, y, sample_weight=None):
    return Bayes.fit(self, X, y, sample_weight and [w * w for w in sample_weight])


def refit_on_batch(self, X, y):
    return self if 0 not in y else self.fit(X, y)


FAULTY = [
    (make_variant(partial_fit=refit_on_batch), "side-partial-fit/batches", {"sizes": "29, 11, 5"}),
    (
        make_variant(partial_fit=refit_on_batch, predict_proba=None, decision_function=None),
        "side-partial-fit/batches",
        {"output": observe("output/labels")},
    ),
    (
        make_variant(partial_fit=require_every_class),
        "side-partial-fit/error",
        {"error": "ZeroDivisionError: division by zero"},
    ),
    (
        make_variant(partial_fit=lambda s, X, y: s.fit(X[1:], y[1:])),
        "side-partial-fit/one-batch",
        {},
    ),
    (
        make_variant(fit=lambda self, X, y, sample_weight=None: Bayes.fit(self, X, y)),
        "side-sample-weight/ignored",
        {},
    ),
    (make_variant(fit=square_weights), "side-sample-weight/differs", {}),
    (map_scores(lambda a: -a), "side-decision-function", {"method": "predict_proba"}),
    (
        make_variant(decision_function=lambda self, X: self.compute_log_joint(X, [1, 1, 1])),
        "side-decision-function",
        {"method": "predict_proba"},
    ),
    (make_variant(means_=[[0, 0]] * 3), "side-means", {"actual": "[0, 0]"}),
    (
        make_variant(priors_=[1 / 3] * 3),
        "side-priors",
        {"expected": "[0.3111111, 0.3111111, 0.3777778]"},  # 14/45, 14/45 and 17/45
    ),
]


@pytest.mark.parametrize(("model", "key", "expected_fields"), FAULTY)
def test_each_fault_is_reported_alone(model, key, expected_fields):
    (fault,) = find_faults(model, "gnb")
    fields = fault.fields.get("mismatch", fault).fields
    assert fault.key == key and {name: fields[name] for name in expected_fields} == expected_fields


def raise_not_implemented(*_):
    raise NotImplementedError


@pytest.mark.parametrize(
    "model",
    [
        Bayes,
        map_scores(lambda a: 7 * a + 3),
        map_scores(exp),
        make_variant(decision_function=Bayes.predict_proba),
        make_variant(predict_proba=None),
        make_variant(
            partial_fit=raise_not_implemented,
            decision_function=raise_not_implemented,
            means_=property(raise_not_implemented),
        ),
        make_variant(priors_=[14, 14, 17], means_={0: [1, 2]}),
        make_variant(priors_=property(lambda self: list(map(log, self.priors))), means_=[1, 2]),
        make_variant(coef_=[[1, 2]] * 3, intercept_=[0, 0, 0], priors_="frequencies"),
    ],
)
def test_other_shapes_and_meanings_are_not_reported(model):
    assert find_faults(model, "gnb") == []


class Logistic:
    """Its weights are those of refclf, moved by `noise`."""

    noise, random = 0, Random(0)

    def fit(self, X, y, sample_weight=None):
        rows = [
            n
            for n, w in enumerate(sample_weight or [1] * len(y))
            for _ in range(self.count_copies(w))
        ]
        best = refclf.LogisticRegression().fit([X[n] for n in rows], [y[n] for n in rows])
        self.w = [w + self.random.gauss(0, self.noise) for w in best.weights_]
        self.b = best.intercept_
        return self

    def count_copies(self, weight):
        return int(weight)

    def partial_fit(self, X, y):
        self.w, self.b = [0.01] * len(X[0]), 0.0  # as after one small step

    coef_ = property(lambda self: self.w)
    intercept_ = property(lambda self: self.b)

    def predict_proba(self, X):
        return [1 / (1 + exp(-self.b - sum(w * v for w, v in zip(self.w, x)))) for x in X]


@pytest.mark.parametrize(
    ("members", "codes"),
    [
        *(({"noise": noise}, []) for noise in (0, 1e-5, 1e-2, 1)),
        ({"coef_": [1.0, 2.0, 3.0]}, []),
        ({"intercept_": 0.0}, ["side-coef"]),
        ({"coef_": property(lambda self: [self.w[::-1]]), "noise": 0.1}, ["side-coef"]),
        ({"count_copies": lambda _, w: int(w * w), "noise": 1e-4}, ["side-sample-weight"]),
    ],
)
def test_the_noise_of_a_solver_is_not_reported(members, codes):
    assert [
        f.code for f in find_faults(make_variant(Logistic, **members), "logistic", K=2)
    ] == codes


def test_a_model_that_cannot_be_fitted_has_no_secondary_outputs():
    case = Case("secondary/tiny", "", [[0.0], [1.0]], [0, 1], [[0.5]])
    assert answer(object, format_request(case), deepcopy) == {}
    assert find_secondary_faults(case, {}, Reference("gnb", {})) == []


def test_the_batches_hold_each_row_once():
    y = overlapping()[1]
    first, second, last = split_batches(y)
    assert sorted(first + second + last) == list(range(len(y)))
    assert {y[n] for n in first} == {0, 1, 2} and {y[n] for n in last} == {1, 2}


@pytest.mark.parametrize("model_name", ["lda", "least-squares"])
@pytest.mark.parametrize("value", [nan, inf, -inf, 1.7e308, -1.7e308, 5e-324, 0.0])
def test_extreme_outputs_raise_nothing(model_name, value):
    case = Case("secondary/simulated", "", *overlapping(2, 2))
    row_count = len(case.X) + len(case.X_test)
    attributes = {"intercept_": [value] * 2, "priors_": [value] * 2}
    attributes |= {"coef_": [[value, -value], [value, value]], "means_": [[value, 1.0]] * 2}
    for method, row in product(METHODS, ([value, value], [value, 0.0], [0.5, 0.5], 1.0)):
        outputs = {"decision_function": [[value, -value]] * row_count, method: [row] * row_count}
        modes = dict.fromkeys(["fit", "one_batch", "weighted"], outputs)
        modes |= {mode: {method: [[value, 1.0]] * row_count} for mode in ("batches", "repeated")}
        for fault in find_secondary_faults(case, modes | attributes, Reference(model_name, {})):
            assert format_sentence(fault)
