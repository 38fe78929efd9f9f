"""How the programs of shapes.py are called."""

# ruff: noqa: F811 (the fixture is imported)

import re

import pytest

from refclf.check import check
from refclf.check.cases.building import get_designed_cases
from refclf.check.formula_check import check_formula
from refclf.check.reference import Reference

from ..check.calling import (
    create_file_runner,  # noqa: F401
    describe_call,
    measure_agreement,
    passes_cases,
    send_first_case,
)
from .shapes import BAYES, COLUMNS, DESCENTS, EXACT, UNIT

np = pytest.importorskip("numpy")
pytest.importorskip("pandas")


@pytest.mark.parametrize("shape", EXACT)
def test_each_shape_gives_the_oracles_answers(create_file_runner, shape):
    model, text, expected_text = EXACT[shape]
    runner = create_file_runner(model, text)
    max_class_count = 2 if re.search("-1 and 1|mu1", expected_text) else 3
    assert expected_text in describe_call(runner)
    assert passes_cases(runner, max_class_count)


@pytest.mark.parametrize("shape", DESCENTS)
def test_a_descent_arrives_when_run_longer(create_file_runner, shape):
    model, text, expected_text = DESCENTS[shape]
    runner = create_file_runner(model, text)
    assert expected_text in describe_call(runner) and measure_agreement(runner) > 0.7
    assert send_first_case(runner, iteration_factor=2).was_prolonged


def test_the_error_shown_is_the_arrays(create_file_runner):
    text = "def run(X, y, X_test):\n    return X[y == 0].mean(0) @ X_test"
    failure = send_first_case(create_file_runner("lda", text, "mine.py:run")).failure
    assert "matmul" in failure.message and failure.line == 2


def test_single_precision_shows(create_file_runner):
    text = "import numpy as np\ndef run(X, y, X_test):\n    return np.full(len(X_test), 0.3, 'f4')"
    assert send_first_case(create_file_runner("logistic", text, "mine.py:run")).is_single_precision


def rows(Z):
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)


def gradient(X, y, w):
    return X.T @ (np.exp(-np.logaddexp(0, -X @ w)) - y)


@pytest.mark.parametrize(
    ("id", "function", "verdict", "call"),
    [
        ("softmax", rows, "agrees", "rows(rows)"),
        ("softmax", lambda Z: rows(-Z), "wrong", "(rows)"),
        ("softmax", lambda Z: rows(Z) / rows(Z).sum(), "wrong", "(rows)"),
        ("cross-entropy-gradient", gradient, "agrees", "gradient(X, y, w)"),
        ("cross-entropy-gradient", lambda X, y, w: -gradient(X, y, w), "wrong", "(X, y, w)"),
        ("softmax-gradient", lambda X, Y, W: X.T @ (rows(X @ W) - Y), "agrees", "one_hot, W.T"),
    ],
)
def test_a_formula_in_its_authors_layout(id, function, verdict, call):
    report = check_formula(id, function)
    assert report.verdict == verdict and call in report.called, report


@pytest.mark.parametrize("name", ["mine.py", "mine.py:Nearest"])
def test_code_that_uses_no_numpy_gets_lists(create_file_runner, name):
    text = """
    import numpy as np
    from math import dist
    class Nearest:
        def fit(self, X, y):
            self.pairs = list(zip(X, y))
        def predict(self, X):
            return [min(self.pairs, key=lambda pair: dist(pair[0], x))[1] for x in X]
    Nearest().fit(np.load("X.npy"), np.load("y.npy"))
    """
    assert describe_call(create_file_runner("knn", text, name, k=1)).endswith("with lists.")


@pytest.mark.parametrize("bug", [("self.w - np", "self.w + np"), ("scores > 0", "scores < 0")])
def test_a_flipped_sign_does_not_change_the_call(create_file_runner, bug):
    for text in COLUMNS, COLUMNS.replace(*bug):
        assert "X as features × rows, y as a column" in describe_call(
            create_file_runner("logistic", text)
        )


def test_a_crash_is_shown_in_the_layout_that_the_source_expects(create_file_runner):
    runner = create_file_runner("logistic", COLUMNS.replace("-X.T @", "-X @"))
    assert runner.invocation.plan.layout.is_transposed


@pytest.mark.parametrize(
    ("model", "text", "bug"),
    [("gnb", BAYES, ("priors) + [", "priors) * [")), ("logistic", UNIT, ("> 0", "< 0"))],
    ids=["a product of logs", "a flipped comparison"],
)
def test_a_bug_keeps_the_plain_call(tmp_path, model, text, bug):
    (path := tmp_path / "mine.py").write_text(text.replace(*bug))
    report = check(model, path, cases=get_designed_cases(Reference(model, {}))[:1])
    assert report.called.endswith("(X_test), with NumPy arrays.")


@pytest.mark.parametrize(
    ("rows", "expected_text"),
    [("X[y.index[y == k]]", "a Series"), ("X[np.equal(y, k), :][: y.count(k)]", "a list")],
)
def test_labels_in_another_container_than_the_rows(create_file_runner, rows, expected_text):
    runner = create_file_runner("gnb", BAYES.replace("X[y == k]", rows))
    assert f"NumPy arrays, y as {expected_text}" in describe_call(runner) and passes_cases(runner)


def test_a_global_that_counts_the_classes_under_the_name_of_their_list(create_file_runner):
    text = BAYES.replace("np.unique(y)", "np.arange(classes)") + "classes = int(y.max() + 1)"
    runner = create_file_runner("gnb", text)
    assert passes_cases(runner)


def test_one_hot_labels_never_hide_a_vote_that_is_wrong_for_flat_ones(create_file_runner):
    text = """
    import numpy as np
    def predict(X, y, x, k=3):
        return np.argmax(y[np.argsort(((X - x) ** 2).sum(axis=1))[:k]].sum(axis=0))
    """
    runner = create_file_runner("knn", text, k=3)
    assert runner.invocation.plan.layout.label_shape == "flat" and not passes_cases(runner)


@pytest.mark.parametrize(
    "import_statement",
    [
        "from scipy.optimize import minimize",
        "import scipy.optimize as op; minimize = op.minimize",
        "from scipy import optimize; minimize = optimize.minimize",
    ],
)
def test_minimize_accepts_a_column_as_its_start(create_file_runner, import_statement):
    text = f"""
import numpy as np
{import_statement}
def predict(X, y, X_test):
    X, X_test = (np.c_[np.ones(len(rows)), rows] for rows in (X, X_test))
    loss = lambda w: np.sum(np.logaddexp(0, X @ w) - y * (X @ w))
    return (X_test @ minimize(loss, np.zeros((X.shape[1], 1))).x > 0) * 1
"""
    assert measure_agreement(create_file_runner("logistic", text)) > 0.9


@pytest.mark.slow
@pytest.mark.parametrize("start", ["np.zeros", "np.random.random"])
def test_one_vs_rest_need_not_normalize_its_probabilities(tmp_path, start):
    (tmp_path / "mine.py").write_text(f"""
import numpy as np
class OneVsRest:
    def fit(self, X, y):
        X = np.c_[np.ones(len(X)), X]
        T = np.eye(y.max() + 1)[y]
        self.W = {start}((X.shape[1], T.shape[1]))
        for _ in range(1000):
            self.W -= 0.1 * X.T @ (1 / (1 + np.exp(-X @ self.W)) - T) / len(X)
    def predict_proba(self, X):
        return 1 / (1 + np.exp(-np.c_[np.ones(len(X)), X] @ self.W))
    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)
""")
    assert check("ovr", str(tmp_path / "mine.py")).verdict != "wrong"
