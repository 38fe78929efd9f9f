"""NumPy, pandas, scikit-learn's tools and matplotlib."""

import numpy
import pandas
import pyarrow
import pytest
import sklearn
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import refclf
from refclf.check import check
from refclf.check.formula_check import check_formula
from refclf.data import load
from refclf.lecture.lessons import LESSONS
from refclf.lecture.plot import decision_regions
from refclf.sklearn import wrap

from ..samples import MODELS, data_for, results


@pytest.mark.parametrize("name", MODELS)
def test_arrays_and_frames(name):
    X, y, queries = data_for(name)
    expected = results(refclf.create(name).fit(X, y), queries)
    model = refclf.create(name).fit(numpy.array(X), numpy.array(y))
    assert results(model, list(numpy.array(queries))) == expected and type(model.classes_[0]) is int
    model.fit(pandas.DataFrame(X, columns=["a", "b"]), pandas.Series(y))
    frame = pandas.DataFrame(queries, columns=["a", "b"])
    assert results(model, frame[["b", "a"]]) == expected
    assert results(model, [row for _, row in frame[["b", "a"]].iterrows()]) == expected
    with pytest.raises(refclf.InputError, match="'b'"):
        model.predict(frame.rename(columns={"b": "c"}))


def test_the_wrapper_matches_columns_that_numbers_name():
    X, y, _ = data_for("lda")
    frame, model = pandas.DataFrame(X), wrap("lda").fit(pandas.DataFrame(X), y)
    assert model.predict_proba(frame[[1, 0]]).tolist() == refclf.LDA().fit(X, y).predict_proba(X)


@pytest.mark.parametrize("table", [pandas.DataFrame, pyarrow.table])
def test_long_integers_beside_floats_keep_their_value(table):
    """As floats, these times in nanoseconds are all the same."""
    times = [1_700_000_000_000_000_000 + t for t in (0, 30, 1, 29)]
    train, test = (table({"t": part, "v": [0.5, 0.5]}) for part in (times[:2], times[2:]))
    assert refclf.NearestNeighbors().fit(train, ["a", "b"]).predict(test) == ["a", "b"]
    if table is pandas.DataFrame:
        assert list(wrap("knn").fit(train, ["a", "b"]).predict(test)) == ["a", "b"]


def test_record_arrays_are_matched_by_name():
    X, y, queries = data_for("qda")
    model = refclf.QDA().fit(pandas.DataFrame(X, columns=["a", "b"]).to_records(index=False), y)
    swapped = pandas.DataFrame(queries, columns=["a", "b"])[["b", "a"]].to_records(index=False)
    expected = results(refclf.QDA().fit(X, y), queries)
    assert results(model, swapped) == results(model, list(swapped)) == expected


class Tensor:
    """As a torch scalar is: hashed by identity, with no length, though it has the method."""

    def __init__(self, value):
        self.tolist = lambda: value

    def __len__(self):
        raise TypeError("len() of a 0-d tensor")


@pytest.mark.parametrize(
    "form",
    [
        lambda y: numpy.array(y)[:, None],
        lambda y: pandas.DataFrame({"label": y}),
        lambda y: pandas.Series(y, dtype="int64[pyarrow]"),
        lambda y: list(map(numpy.array, y)),
        lambda y: list(map(Tensor, y)),
        pyarrow.array,
        lambda y: list(pyarrow.array(y)),
        lambda y: pyarrow.table({"label": y}),
    ],
)
def test_labels_in_any_container(form):
    X, y, _ = data_for("lda")
    model = refclf.LDA().fit(X, form(y))
    assert model.classes_ == [0, 1, 2]
    assert model.score(X, form(y)) == refclf.LDA().fit(X, y).score(X, y)


def test_missing_labels_are_named():
    model = refclf.NearestNeighbors().fit([[0], [1]], [0, 1])
    for labels in [0, pandas.NA], pandas.array([0, None], dtype="Int64"), pyarrow.array([0, None]):
        for method in model.score, refclf.NearestNeighbors().fit:
            with pytest.raises(refclf.InputError, match="row 2.* is missing"):
                method([[0], [1]], labels)


def test_missing_values_in_frames_are_named():
    frame = pandas.DataFrame({"a": [1, 2, 3], "b": pandas.array([1, None, 2], dtype="Int64")})
    with pytest.raises(refclf.InputError, match=r"row 2.*column 'b'"):
        refclf.LDA().fit(frame, [0, 1, 1])
    with pytest.raises(refclf.InputError, match="missing"):
        refclf.LDA().fit(frame[["a"]], pandas.Series(["x", None, "y"], dtype="string"))


@pytest.mark.parametrize("name", ["lda", "qda", "gnb", "least-squares", "knn", "softmax"])
def test_check_estimator(name):
    """Before 1.8, one check gives a class 4 rows of 4 features, where qda has no estimate."""
    old = tuple(map(int, sklearn.__version__.split(".")[:2])) < (1, 8)
    options = {"softmax": {"l2": 1}, "qda": {"var_smoothing": 1e-9} if old else {}}.get(name, {})
    outcomes = check_estimator(wrap(refclf.create(name, **options)), on_skip=None)
    assert sum(outcome["status"] == "passed" for outcome in outcomes) > 50


@pytest.mark.parametrize("source", ["iris", "penguin-sex"])
def test_pipelines_and_cross_validation(source):
    data = load(source)
    peer = LinearDiscriminantAnalysis(solver="lsqr")  # this solver divides by N in every version
    ours, theirs = (make_pipeline(StandardScaler(), m) for m in (wrap(refclf.LDA()), peer))
    X, y = numpy.array(data.X), numpy.array(data.y)
    for scoring in "accuracy", "neg_log_loss", "roc_auc_ovr":
        scores = [
            cross_val_score(m, X, y, scoring=scoring, error_score="raise") for m in (ours, theirs)
        ]
        numpy.testing.assert_allclose(*scores, rtol=1e-9)
    numpy.testing.assert_allclose(
        *(cross_val_predict(m, X, y, method="predict_proba") for m in (ours, theirs)), atol=1e-9
    )


def test_grid_search():
    data, grid = load("penguin-sex"), [0.1, 30.0, 3000.0]
    peer = LogisticRegression(solver="newton-cholesky", tol=1e-14)
    penalties = {"alpha": grid} if "alpha" in peer.get_params() else {"C": [1 / l2 for l2 in grid]}
    searches = [
        GridSearchCV(model, options, scoring="neg_log_loss", error_score="raise").fit(
            list(data.X), data.y
        )
        for model, options in [
            (peer, penalties),
            (wrap(refclf.LogisticRegression()), {"l2": grid}),
            (wrap("ovr"), {"base__l2": grid}),
        ]
    ]
    for search in searches[1:]:
        numpy.testing.assert_allclose(
            *(s.cv_results_["mean_test_score"] for s in (search, searches[0]))
        )


def needs_arrays(X, y, X_test):
    """With lists, `y == k` is False, and there is no error."""
    X = numpy.asarray(X)
    means, spreads = (
        numpy.array([f(X[y == k], axis=0) for k in range(max(y) + 1)])
        for f in (numpy.mean, numpy.std)
    )
    a = numpy.log(numpy.bincount(y)) - (
        ((X_test[:, None] - means) / spreads) ** 2 / 2 + numpy.log(spreads)
    ).sum(axis=2)
    return a - numpy.logaddexp.reduce(a, axis=1, keepdims=True)


def test_candidates_that_need_arrays():
    assert check("gnb", needs_arrays).verdict == "agrees"
    assert (
        check_formula(
            "softmax", lambda a: numpy.exp(a - a.max()) / numpy.exp(a - a.max()).sum()
        ).verdict
        == "agrees"
    )


@pytest.mark.parametrize("name", LESSONS)
def test_every_lesson_draws(cli, tmp_path, name):
    cli(f"lesson {name} --plot picture.png")
    assert (tmp_path / "picture.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "features", "file", "start"),
    [("qda", "1,2", "a.svg", b"<?xml"), ("multinomial-nb", "1", "a.PDF", b"%PDF")],
)
def test_fit_draws(cli, tmp_path, name, features, file, start):
    cli(f"fit {name} iris --features {features} --plot {file}")
    assert (tmp_path / file).read_bytes().startswith(start)
    assert "--features" in cli(f"fit {name} iris --plot {file}", status=2)


def test_labels_in_a_plot_stay_text(tmp_path):
    X, y = pandas.DataFrame({"$x^$": [0, 1, 4, 6], "b": [0, 2, 1, 0]}), ["$\\bad$"] * 2 + ["_b"] * 2
    (axes,) = decision_regions(refclf.LDA().fit(X, y), X[["b", "$x^$"]], y, tmp_path / "a.png").axes
    assert [text.get_text().strip() for text in axes.get_legend().get_texts()] == ["$\\bad$", "_b"]
    assert axes.get_xlabel() == "$x^$" and axes.get_xlim()[1] > 6
