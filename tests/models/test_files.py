"""What the reader sees in models/ is what runs, and it runs alone."""

import json
import shutil
from decimal import Decimal
from importlib import import_module

import pytest

import refclf
from refclf.formula import FORMULAS
from refclf.lecture.watch import formulas_run
from refclf.models import logistic, multiclass, multinomial_nb

from ..conftest import ROOT, python
from ..samples import MODELS, close, data_for

FILES = {
    "least-squares": "least_squares",
    "lda": "lda",
    "qda": "qda",
    "gnb": "gaussian_nb",
    "gnb-shared": "gaussian_nb",
    "multinomial-nb": "multinomial_nb",
    "logistic": "logistic",
    "quadratic-logistic": "quadratic",
    "softmax": "softmax",
    "knn": "neighbors",
}
PROBABILISTIC = {name: FILES[name] for name in FILES if name not in ("least-squares", "knn")}


def answers(name, **options):
    X, y, queries = data_for(name)
    model = refclf.create(name, **options).fit(X, y)
    return getattr(model, "predict_proba", model.discriminants)(queries), model.predict(queries)


def test_an_estimator_runs_every_formula_outside_the_asides():
    def work():
        for name in MODELS:
            answers(name)
        answers("lda", priors="uniform")
        answers("logistic", solver="gd", steps=1)

    homes = {id: f.function.__module__ for id, f in FORMULAS.items()}
    wanted = {id for id, home in homes.items() if home.startswith("refclf.models.")}
    asides = {id for id, home in homes.items() if home == "refclf.models.asides"}
    run = set(formulas_run(work))
    assert len(wanted - asides) > 30 and wanted - asides <= run and not asides & run


def halved(value):
    if isinstance(value, dict):
        return {key: halved(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return getattr(value, "_make", list)(map(halved, value))
    return value / 2


@pytest.mark.parametrize(
    ("name", "place"),
    [
        *((name, f"{file}.posterior") for name, file in PROBABILISTIC.items()),
        ("least-squares", "least_squares.linear_scores"),
        ("least-squares", "least_squares.fit"),
        ("lda", "lda.weights"),
        ("lda", "lda.intercept"),
        ("lda", "lda.pooled_covariance"),
        ("qda", "qda.covariance"),
        ("qda", "qda.log_density"),
        ("gnb", "gaussian_nb.variances"),
        ("gnb-shared", "gaussian_nb.shared"),
        ("multinomial-nb", "multinomial_nb.parameters"),
        ("logistic", "logistic.score"),
        ("quadratic-logistic", "quadratic.parameters"),
        ("softmax", "softmax.zero_sum"),
        ("ovr", "multiclass.posterior_one_vs_rest"),
        ("ovo", "multiclass.votes"),
        ("knn", "neighbors.votes"),
    ],
)
def test_breaking_a_models_file_changes_its_estimators_answers(name, place, monkeypatch):
    before, (file, function) = answers(name), place.split(".")
    module = import_module(f"refclf.models.{file}")
    sound = getattr(module, function)
    monkeypatch.setattr(module, function, lambda *arguments: halved(sound(*arguments)))
    assert not close(answers(name)[0], before[0], 1e-3)


COPY = """
import json, sys
import mine

X, y, queries, fit = json.load(sys.stdin)
theta = getattr(mine, fit)(X, y)
numbers = getattr(mine, "posterior", getattr(mine, "scores", mine.predict))
print(json.dumps([[f(theta, x) for x in queries] for f in (numbers, mine.predict)]))
"""


@pytest.mark.parametrize("name", FILES)
def test_a_file_copied_out_runs_on_plain_lists_and_agrees_with_its_estimator(name, tmp_path):
    shutil.copy(ROOT / "refclf" / "models" / f"{FILES[name]}.py", tmp_path / "mine.py")
    given = json.dumps([*data_for(name), "fit_shared" if name == "gnb-shared" else "fit"])
    numbers, labels = json.loads(python("-c", COPY, path=[tmp_path], input=given).stdout)
    expected, predicted = answers(name)
    assert labels == predicted
    if name != "knn":
        assert close(numbers, [p for _, p in expected] if "logistic" in name else expected)


@pytest.mark.parametrize("name", FILES)
def test_a_file_runs_on_decimals(name):
    X, y, queries = data_for(name)
    X, queries = ([list(map(Decimal, x)) for x in rows] for rows in (X, queries))
    file = import_module(f"refclf.models.{FILES[name]}")
    theta = (file.fit_shared if name == "gnb-shared" else file.fit)(X, y)
    assert [file.predict(theta, x) for x in queries] == answers(name)[1]
    assert "float" not in {type(leaf).__name__ for leaf in leaves(theta)}


def leaves(value):
    parts = value.values() if isinstance(value, dict) else value
    return [x for part in parts for x in leaves(part)] if hasattr(value, "__iter__") else [value]


def test_the_reductions_run_on_any_binary_file():
    X, y, queries = data_for("ovr")
    thetas = multiclass.fit_one_vs_rest(logistic.fit, X, y)
    got = [
        [f(logistic.score, thetas, x) for x in queries]
        for f in (multiclass.posterior_one_vs_rest, multiclass.predict_one_vs_rest)
    ]
    assert close(got, answers("ovr"))
    duels = multiclass.fit_one_vs_one(logistic.fit, X, y)
    labels = [multiclass.predict_one_vs_one(logistic.score, duels, x) for x in queries]
    assert labels == answers("ovo")[1]


def test_naive_bayes_takes_words():
    """θ(win) is 1/4 in class 0 and 1 in class 1, and the priors are equal."""
    theta = multinomial_nb.fit([{"lunch": 3, "win": 1}, {"win": 2}], [0, 1])
    assert close(multinomial_nb.posterior(theta, {"win": 1, "unheard": 7}), [0.2, 0.8])
