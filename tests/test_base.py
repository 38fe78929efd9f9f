"""What every model has from Classifier: the contract, options, input checks and limits."""

import json
import pickle
from collections import deque, namedtuple
from copy import deepcopy
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refclf
from refclf.estimators.inputs import Named
from refclf.testing import assert_contract

from .samples import MODELS, close, data_for, overlapping, results

X, y, QUERIES = overlapping()


@pytest.mark.parametrize("name", MODELS)
def test_the_contract(name):
    assert assert_contract(name) is None


def test_a_plugin_must_score_every_class():
    class OneScore(refclf.LogisticRegression):
        def scores(self, fit, x):
            return [x[0]]

    with pytest.raises(refclf.PluginError, match="one number for each of the 2 classes"):
        refclf.OneVsRest(OneScore()).fit(X, y)


def test_the_contract_catches_a_breach():
    class Sticky(refclf.LDA):
        def fit(self, X, y):
            return self if hasattr(self, "classes_") else super().fit(X, y)

    with pytest.raises(AssertionError, match="fit starts afresh"):
        assert_contract(Sticky)


@pytest.mark.parametrize(
    ("rows", "labels", "words"),
    [
        ([[1, 2], [3]], [0, 1], r"row 2 \(index 1\) has 1 value"),
        ([[1, 2], [3, float("nan")]], [0, 1], r"row 2 \(index 1\), column 2 \(index 1\) is nan"),
        ([[1, 2], [Decimal("inf"), 4]], [0, 1], "column 1.* is Infinity"),
        ([[1, "2"], [3, 4]], [0, 1], "'2', which is not a real number"),
        ([[1, None], [3, 4]], [0, 1], "None"),
        ([[1, 2j], [3, 4]], [0, 1], "not a real number"),
        (Named([[1, 2], [3, "x"]], ["a", "b"]), [0, 1], "column 'b'"),
        ([1, 2], [0, 1], "list of rows"),
        (["ab", "cd"], [0, 1], "list of rows"),
        ([{"a": 1}, {"a": 2}], [0, 1], "list of rows"),
        (None, [0, 1], "X must be a sequence"),
        ([], [], "empty"),
        ([[], []], [0, 1], "at least one feature"),
        ([[1], [2]], [0], "2 rows and y has 1 label"),
        ([[1], [2]], [0, 0], "only one class"),
        ([[1], [2]], [0, "a"], "sortable"),
        ([[1], [2]], [{0}, {1}], "hashable"),
        ([[1], [2]], [[0, 1], [1, 0]], r"row 1.*\[0, 1\].*1-of-K"),
        ([[1], [2]], [0, float("nan")], "label of row 2.* is missing"),
    ],
)
def test_bad_data_is_named(rows, labels, words):
    with pytest.raises(refclf.InputError, match=words):
        refclf.LDA().fit(rows, labels)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("lad", {}, "Did you mean lda"),
        ("lda", {"prior": "uniform"}, "Did you mean priors"),
        ("lda", {"divisor": "n"}, "'mle', 'unbiased' or 'n-1'"),
        ("lda", {"priors": [0.5, 0.5]}, "each of the 3 classes"),
        ("lda", {"priors": [1, 1, 1]}, "sum of 1"),
        ("lda", {"priors": {0: 0.5, 7: 0.5}}, "the classes are 0, 1 and 2"),
        ("lda", {"digits": 10**6}, "limit of 1,000"),
        ("softmax", {"l2": -1}, "l2 must be"),
        ("softmax", {"l2": float("nan")}, "l2 must be"),
        ("softmax", {"intercept": "no"}, "true or false"),
        ("softmax", {"solver": "sgd"}, "needs steps"),
        ("softmax", {"start": [[1], [2]]}, "start must hold 2 weights"),
        ("logistic", {}, "two classes.*softmax"),
        ("knn", {"k": 0}, "k must be"),
        ("knn", {"k": 1000}, "only 45 rows"),
        ("ovr", {"l2": 1}, "base__l2"),
        ("ovr", {"base__l3": 1}, "l3"),
    ],
)
def test_bad_options_are_named(name, options, words):
    with pytest.raises(refclf.InputError, match=words):
        refclf.create(name, **options).fit(X, y)


@pytest.mark.parametrize(
    ("name", "rows", "labels", "words"),
    [
        ("gnb", [[0.0] * 100_001] * 2, [0, 1], "100,001 features"),
        ("gnb", [[0.0]] * 1001, range(1001), "1,001 classes.*an id"),
        ("lda", [[0.0] * 1001] * 2, [0, 1], "matrix to factorise"),
        ("softmax", [[0.0] * 400] * 3, [0, 1, 2], "1,203 rows in the Hessian"),
        ("quadratic-logistic", [[0.0] * 50] * 2, [0, 1], "matrix to factorise"),
        ("ovo", [[0.0]] * 101, range(101), "pairs of classes"),
    ],
)
def test_limits(name, rows, labels, words):
    with pytest.raises(refclf.InputError, match=words):
        refclf.create(name).fit(rows, labels)


def test_any_sequence_of_real_numbers_will_do():
    rows, labels = [[0, 1], [2, 0], [1, 5], [4, 4], [7, 2], [5, 9]], [10, 9, 9, 10, 10, 9]
    expected = results(refclf.LDA().fit(rows, labels), rows)
    for kind in float, Decimal, Fraction:
        given = tuple(tuple(map(kind, row)) for row in rows)
        model = refclf.LDA().fit(iter(given), iter(labels))
        assert model.classes_ == [9, 10]
        assert results(model, given) == expected
    assert model.predict([]) == []


def test_named_columns_are_matched_by_name():
    model = refclf.QDA().fit(Named(X, ["a", "b"]), y)
    swapped = Named([[b, 0, a] for a, b in QUERIES], ["b", "extra", "a"])
    assert results(model, swapped) == results(model, QUERIES)
    with pytest.raises(refclf.InputError, match="'b'"):
        model.predict(Named(QUERIES, ["a", "c"]))


def test_named_rows_are_matched_by_name_from_any_container():
    Row, Swapped = namedtuple("Row", "a b"), namedtuple("Swapped", "b a")
    for name in "qda", "multinomial-nb":
        rows, labels, queries = data_for(name)
        expected = results(refclf.create(name).fit(rows, labels), queries)
        for container in list, iter, deque:
            model = refclf.create(name).fit(container([Row(*x) for x in rows]), labels)
            assert results(model, container([Swapped(b, a) for a, b in queries])) == expected


def test_a_single_column_of_labels_is_a_list_of_them():
    column, plain = [[k] for k in y], refclf.LDA().fit(X, y)
    model = refclf.LDA().fit(X, column)
    assert model.classes_ == [0, 1, 2]
    assert model.score(X, column) == model.score(X, [(k,) for k in y]) == plain.score(X, y) > 0


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ([[int(k == c) for c in range(3)] for k in y], "1-of-K"),
        ([tuple(int(k == c) for c in range(3)) for k in y], "1-of-K"),
        (list(map(str, y)), "like '0'.*same kind"),
        ([None, *y[1:]], "row 1.* is missing"),
    ],
)
def test_score_refuses_labels_that_could_never_match(labels, words):
    with pytest.raises(refclf.InputError, match=words):
        refclf.LDA().fit(X, y).score(X, labels)


def test_options_are_shown():
    model = refclf.OneVsRest("lda", base__priors="uniform")
    assert repr(model) == "OneVsRest(base='lda', base__priors='uniform')"
    assert model.get_params()["base__divisor"] == "mle"
    assert repr(refclf.LDA().set_params(divisor="unbiased")) == "LDA(divisor='unbiased')"
    usual = {"weights": "uniform", "metric": "euclidean", "standardize": False, "digits": None}
    assert refclf.NearestNeighbors(3).get_params() == {"k": 3} | usual


def test_a_model_without_probabilities_has_no_predict_proba():
    have = [name for name in MODELS if not hasattr(refclf.create(name), "predict_proba")]
    assert have == ["least-squares", "ovo", "knn"]
    assert not hasattr(refclf.OneVsRest("least-squares"), "predict_proba")


def test_a_fit_is_its_own():
    """Changing options or inputs afterwards changes no prediction."""
    rows = [list(x) for x in X]
    model = refclf.LDA(digits=15).fit(rows, y)
    far = [[1e30, -1e30]]
    expected = results(model, far)
    rows[0][0] = 99.0
    model.set_params(priors="uniform", digits=None)
    assert results(pickle.loads(pickle.dumps(model)), far) == expected


@pytest.mark.parametrize("digits", [None, 20])
@pytest.mark.parametrize("name", sorted(set(MODELS) - {"knn", "multinomial-nb"}))
def test_an_exact_tie_goes_to_the_first_class(name, digits):
    rows = [[3], [-1], [5], [11], [-4], [7], [11], [5], [-1], [14]]
    assert refclf.create(name, digits=digits).fit(rows, [0] * 5 + [1] * 5).predict([[5]]) == [0]


AFFINE = [name for name in MODELS if name not in ("multinomial-nb", "knn")]


@given(
    st.sampled_from(AFFINE),
    st.integers(-(2**20), 2**20),
    st.integers(-30, 30),
    st.integers(-30, 30),
)
def test_shifting_and_scaling_change_nothing(name, shift, first, second):
    rows, labels, queries = data_for(name)
    rows, queries = ([[round(v * 256) for v in x] for x in A] for A in (rows, queries))

    def moved(A):
        return [[(a + shift) * 2.0**first, (b - shift) * 2.0**second] for a, b in A]

    expected = results(refclf.create(name).fit(rows, labels), queries)
    assert close(results(refclf.create(name).fit(moved(rows), labels), moved(queries)), expected)


@given(st.sampled_from(MODELS), st.randoms(use_true_random=True))
def test_reordering_rows_and_renaming_labels_change_nothing(name, random):
    rows, labels, queries = data_for(name)
    order, names = random.sample(range(len(rows)), len(rows)), random.sample("abc", max(labels) + 1)
    model = refclf.create(name).fit(rows, labels)
    other = refclf.create(name).fit([rows[n] for n in order], [names[labels[n]] for n in order])
    assert other.predict(queries) == [names[k] for k in model.predict(queries)]
    columns = [other.classes_.index(label) for label in names]
    assert close(
        [[a[k] for k in columns] for a in results(other, queries)], results(model, queries)
    )


def test_a_refusal_from_the_base_renames_its_options_and_not_the_users_text():
    rows = Named([[n, 1] for n in range(6)], ["a", "x y=1 {base}"])
    with pytest.raises(refclf.SingularError) as refusal:
        refclf.OneVsOne("lda").fit(rows, [0, 1] * 3)
    for error in refusal.value, pickle.loads(pickle.dumps(refusal.value)):
        assert "'x y=1 {base}' is constant" in str(error) and error.cause == "singular"
        assert error.remedy == "base__var_smoothing=1e-9" and error.remedy in str(error)


@pytest.mark.parametrize(
    "change",
    [
        "model.intercept_ += 5",
        "model.weights_[0] = 0",
        "model.weights_ = [0, 0]",
        "model.weights_.sort()",
        "del model.classes_[0]",
        "model.history_[0]['weights'][0] = 1",
        "model.history_[0].update(error=0)",
    ],
)
def test_changing_a_fitted_attribute_raises(change):
    fitted = refclf.LogisticRegression().fit(*overlapping(K=2)[:2])
    for model in fitted, deepcopy(fitted), pickle.loads(pickle.dumps(fitted)):
        with pytest.raises(refclf.ReadOnlyError, match=r"logistic\.posterior\(theta, x\)"):
            exec(change, {"model": model})


def test_fitted_attributes_are_lists_to_read_and_copy():
    model = refclf.LDA().fit([[0], [2], [10], [12]], [0, 0, 1, 1])
    assert json.dumps([model.means_, model.covariances_]) == "[[[1.0], [11.0]], [[[1.0]], [[1.0]]]]"
    with pytest.raises(refclf.ReadOnlyError):
        model.covariances_[1][0][0] = 2
    mine = deepcopy(model.means_)
    mine[0][0] = 5
    assert mine == [[5], [11]] != model.means_ == [[1], [11]]
