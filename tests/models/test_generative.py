"""Gaussian models and naive Bayes. Expected values are worked by hand unless a test says how."""

import math
import tracemalloc
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refclf
from refclf.estimators.inputs import Named

from ..samples import close, overlapping

X, y = [[0], [2], [10], [13], [16]], ["a", "a", "b", "b", "b"]


@pytest.mark.parametrize(
    ("name", "options", "variances"),
    [
        ("qda", {}, [1, 6]),
        ("gnb", {"divisor": "unbiased"}, [2, 9]),
        ("lda", {}, [4, 4]),
        ("lda", {"priors": [0.9, 0.1]}, [4, 4]),
        ("gnb-shared", {"divisor": "unbiased"}, [20 / 3, 20 / 3]),
        ("gnb", {"var_smoothing": 0.5}, [1 + 19.28, 6 + 19.28]),
        ("lda", {"var_smoothing": 0.5}, [4 + 19.28, 4 + 19.28]),
    ],
)
def test_covariances(name, options, variances):
    model = refclf.create(name, **options).fit(X, y)
    assert model.means_ == [[1], [13]]
    assert close(model.covariances_, [[[v]] for v in variances])


@pytest.mark.parametrize(
    ("priors", "expected"),
    [(None, [0.4, 0.6]), ("uniform", [0.5, 0.5]), ({"b": 0.25, "a": 0.75}, [0.75, 0.25])],
)
def test_priors_enter_the_intercept(priors, expected):
    model = refclf.LDA(priors=priors).fit(X, y)
    assert model.priors_ == expected
    assert close(model.weights_, [[1 / 4], [13 / 4]])
    assert close(model.intercept_, [math.log(p) - mu * mu / 8 for p, mu in zip(expected, (1, 13))])


def test_the_discriminants_of_qda_are_the_log_joint():
    a = refclf.QDA().fit(X, y).discriminants([[1]])[0]
    assert close(a[0], math.log(0.4 / math.sqrt(2 * math.pi)))


@given(st.integers(0, 100), st.sampled_from(["lda", "gnb-shared"]))
def test_the_posterior_of_lda_is_the_sigmoid_of_its_linear_score(seed, name):
    rows, labels, queries = overlapping(K=2, seed=seed)
    model = refclf.create(name).fit(rows, labels)
    for x, (_, p) in zip(queries, model.predict_proba(queries)):
        a_0, a_1 = (w[0] * x[0] + w[1] * x[1] + b for w, b in zip(model.weights_, model.intercept_))
        assert close(p, 1 / (1 + math.exp(a_0 - a_1)))


@pytest.mark.parametrize("unit", [1e-10, 1, 1e10])
@pytest.mark.parametrize("name", ["qda", "lda", "softmax"])
def test_a_float_sum_of_two_columns_is_singular_in_any_units(name, unit):
    rows, labels, _ = overlapping(D=3)
    rows = Named([[a * unit, c, b * unit, a * unit + b * unit] for a, b, c in rows], "pqrs")
    with pytest.raises(
        refclf.SingularError, match=r"'s' is a linear function of .*'p' and column 'r'\."
    ):
        refclf.create(name).fit(rows, labels)


@pytest.mark.parametrize("constant", [[0.1] * 3, [0.3, 0.1 + 0.2, 0.3], [0, 0, 0], [1e-200] * 3])
@pytest.mark.parametrize("name", ["qda", "gnb"])
def test_a_constant_within_one_class_is_singular(name, constant):
    rows = list(zip([1, 2, 4, 5, 7, 8], [3, 1, 7, *constant]))
    with pytest.raises(refclf.SingularError, match=r"class 'v'.*column 2.* is constant") as refusal:
        refclf.create(name).fit(rows, ["u", "u", "u", "v", "v", "v"])
    assert refusal.value.remedy == "var_smoothing=1e-9"
    assert refclf.create(name, var_smoothing=1e-9).fit(
        rows, ["u", "u", "u", "v", "v", "v"]
    ).predict(rows[3:4]) == ["v"]


@pytest.mark.parametrize("name", ["lda", "gnb-shared"])
def test_a_feature_that_is_the_label_is_singular(name):
    with pytest.raises(refclf.SingularError, match="within each class, column 1"):
        refclf.create(name).fit([[3, 0], [3, 1], [3, 5], [8, 2], [8, 6]], [0, 0, 0, 1, 1])


def test_too_few_rows_are_named():
    with pytest.raises(refclf.SingularError, match="class 0.* 2 rows and needs at least 3"):
        refclf.QDA().fit([[72, 175], [62, 120], [66, 140], [74, 240], [67, 130]], [1, 0, 1, 1, 0])


COUNTS, TOPICS = [[2, 2, 0, 0], [1, 3, 0, 0], [0, 1, 3, 0]], [0, 0, 1]


def test_zero_counts():
    model = refclf.MultinomialNB().fit(COUNTS, TOPICS)
    assert model.theta_ == [[3 / 8, 5 / 8, 0, 0], [0, 1 / 4, 3 / 4, 0]]
    assert close(model.predict_proba([[0, 1, 0, 0], [0, 1, 0, 9]]), [[5 / 6, 1 / 6]] * 2)
    assert model.predict_log_proba([[0, 0, 1, 0]]) == [[-math.inf, 0]]
    for method in model.predict, model.predict_proba, model.discriminants:
        with pytest.raises(refclf.InputError, match="row 2.*alpha=1"):
            method([[0, 1, 0, 0], [1, 0, 1, 0]])


@pytest.mark.parametrize("name", ["ovr", "ovo"])
def test_a_reduction_takes_infinite_log_odds(name):
    model = refclf.create(name, base="multinomial-nb").fit(
        [{"a": 1}, {"b": 2}, {"c": 1}], [0, 1, 2]
    )
    assert model.predict([{"b": 5}]) == [1]


def test_alpha_is_added_to_every_count():
    assert close(
        refclf.MultinomialNB(alpha=1).fit(COUNTS, TOPICS).theta_[1], [1 / 8, 2 / 8, 4 / 8, 1 / 8]
    )


def test_mappings_are_the_same_as_columns():
    words = [{"a": 2, "b": 2}, {"b": 3, "a": 1}, {"c": 3, "b": 1}]
    dense = refclf.MultinomialNB(alpha=1).fit([row[:3] for row in COUNTS], TOPICS)
    for model in refclf.MultinomialNB(alpha=1), refclf.OneVsRest("multinomial-nb", base__alpha=1):
        got = model.fit(words, TOPICS).predict_proba([{"c": 1, "new": 5}, {}])
        assert close(got, dense.predict_proba([[0, 0, 1], [0, 0, 0]]))


@pytest.mark.parametrize("rows", [[[1, -1], [1, 1]], [{"a": -1}, {"a": 1}]])
def test_negative_counts_are_refused(rows):
    with pytest.raises(refclf.InputError, match="row 1.* is negative"):
        refclf.MultinomialNB().fit(rows, [0, 1])


def test_many_words_take_little_memory():
    random = Random(0)
    messages = [{f"w{random.randrange(8000)}": 1 for _ in range(15)} for _ in range(5000)]
    tracemalloc.start()
    model = refclf.MultinomialNB(alpha=1).fit(messages, [n % 2 for n in range(5000)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.n_features_ > 7990 and peak < 20e6
