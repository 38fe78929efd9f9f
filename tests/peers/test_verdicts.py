"""The checker on real libraries. What is expected is what each one's documentation or source
states, as the comments say, and never what the checker happened to print."""

import os
import shutil
from functools import cache

import numpy
import pytest
from scipy.special import softmax
from scipy.stats import norm

from refclf.check.findings import Finding
from refclf.check.report import Report, Result

from . import adapter_mlpack, adapter_river
from .verdicts import PEERS, RIDGE, Call, imported, row_of

CALLS = {f"{p.library} {p.model} {role}": call for p in PEERS for role, call in p.calls.items()}
UNBIASED = {"divisor": "unbiased"}
LIBLINEAR = {"l2": 1, "penalize_intercept": True}
NBC = UNBIASED | {"epsilon": 1e-10}


def expect(name, verdict, options=None, failing=None, codes=()):
    """`failing` has every case that fails, and `codes` some findings that the report must have."""
    return pytest.param(name, verdict, options or {}, failing, codes, id=name)


THIN = ["nearly-collinear", "barely-independent"]
SMALL = ["tiny-units", "mixed-units", "many-features"]
EXPECTED = [
    # Singular values of the standardised rows below tol=1e-4 are dropped.
    expect("scikit-learn lda plain", "fragile", failing=["barely-independent"]),
    expect("scikit-learn lda best", "agrees"),
    expect("scikit-learn lda shrunk", "convention", {"shrinkage": 0.2}, []),
    # A class's covariance is refused if it has an eigenvalue below tol=1e-4.
    expect("scikit-learn qda plain", "fragile", failing=SMALL + THIN, codes=["no-answer"]),
    expect("scikit-learn qda best", "agrees"),
    expect("scikit-learn qda shrunk", "convention", {"reg_param": 0.1}, []),
    # The defaults are var_smoothing=1e-9 and alpha=1. A dense product makes 0 × -inf a NaN.
    expect("scikit-learn gnb plain", "convention", {"var_smoothing": 1e-9}, []),
    expect("scikit-learn gnb single", "convention", {"precision": "single"}, []),
    expect("scikit-learn multinomial-nb plain", "convention", {"alpha": 1}, []),
    expect("scikit-learn multinomial-nb dense", "fragile", failing=["zero-counts"]),
    expect("scikit-learn multinomial-nb best", "agrees"),
    # The defaults are alpha=1 and tol=1e-4. liblinear's intercept is the weight of a feature.
    expect("scikit-learn logistic plain", "unconverged", {"l2": 1}, codes=["early-stop"]),
    expect("scikit-learn logistic balanced", "convention", {"l2": 1, "class_weight": "balanced"}),
    expect("scikit-learn logistic liblinear", "unconverged", LIBLINEAR),
    expect("scikit-learn logistic tight_liblinear", "convention", LIBLINEAR, []),
    # Two classes get one row of coef_.
    expect("scikit-learn softmax plain", "unconverged", {"l2": 1}, codes=["note-binary"]),
    expect("scikit-learn softmax best", "agrees"),
    # The defaults are alpha=1 and n_neighbors=5. A tied vote goes to the lowest class.
    expect("scikit-learn least-squares plain", "convention", {"l2": 1}, []),
    expect("scikit-learn knn plain", "convention", {"k": 5}, [], ["note-ties"]),
    expect("scikit-learn knn weighted", "convention", {"k": 5, "weights": "distance"}, []),
    # _fit_newton adds ridge_factor=1e-10 to the Hessian. MNLogit.cdf takes exp of the raw scores.
    expect("statsmodels logistic plain", "fragile", failing=["tiny-units"]),
    expect("statsmodels logistic best", "agrees"),
    expect("statsmodels softmax plain", "fragile", failing=["tiny-units", "far-queries"]),
    expect("statsmodels softmax best", "agrees"),
    # test_what_nbc_computes has the truth of nbc. lambda_ is 0 for logistic regression.
    expect("mlpack gnb plain", "wrong", NBC, codes=["class-order"]),
    expect("mlpack gnb best", "convention", NBC, []),
    expect("mlpack logistic plain", "agrees"),
    # train's help: -c is 1, -e is 0.01, there is no bias without -B, and -R spares it.
    expect(
        "liblinear-official logistic plain",
        "unconverged",
        {"l2": 1, "intercept": False},
    ),
    expect("liblinear-official logistic tight", "convention", {"l2": 1, "intercept": False}, []),
    expect("liblinear-official logistic penalised", "convention", {"l2": 1}, []),
    # 50 true gradient steps from random weights. Adaline allows labels 0 and 1, and inverts XᵀX.
    expect("mlxtend logistic plain", "unconverged", codes=["early-stop", "random"]),
    expect("mlxtend least-squares plain", "convention", {"classes": 2}, ["duplicate-feature"]),
    # test_what_rivers_naive_bayes_computes has the truth of the first. The defaults of the others
    # are alpha=1; one step of 0.01 for each row; n_neighbors=5 and weighted=True.
    expect("river gnb plain", "wrong"),
    expect("river multinomial-nb plain", "convention", {"alpha": 1}, []),
    expect("river logistic plain", "unconverged", codes=["twin-rows-reversed"]),
    expect("river knn plain", "convention", {"k": 5, "weights": "distance"}, []),
    # method = "moment" is unbiased. tol = 1e-4 bounds the deviations, then the singular values.
    expect("R MASS lda plain", "convention", UNBIASED, [*SMALL, "barely-independent"]),
    expect("R MASS lda best", "agrees"),
    expect("R MASS qda plain", "convention", UNBIASED, []),
    expect("R MASS qda best", "agrees"),
    # It uses sd(), and replaces a density of 0 by threshold = 0.001.
    expect("R e1071 gnb plain", "convention", UNBIASED, ["far-queries", "separable"]),
    # binomial()$linkinv(-31) is 2.2e-16. multinom stops at reltol = 1e-8.
    expect("R stats logistic plain", "fragile", failing=["far-queries"]),
    expect("R stats logistic best", "agrees"),
    expect("R nnet softmax plain", "unconverged", codes=["early-stop"]),
]


@cache
def report_on(name):
    if name.startswith("R ") and not shutil.which("Rscript") and not os.environ.get("CI"):
        pytest.skip("R is not installed")
    return CALLS[name].checked_as(model=name.split()[-2])


@pytest.mark.parametrize(("name", "verdict", "options", "failing", "codes"), EXPECTED)
def test_the_verdict(name, verdict, options, failing, codes):
    report = report_on(name)
    assert (report.verdict, report.options) == (verdict, options), report
    assert set(codes) <= {finding.code for finding in report.findings}, report
    if failing is not None:
        failed = {result.id.partition("/")[2] for result in report.results if not result.passed}
        assert failed == set(failing), report
        said = " ".join(finding.text for finding in report.findings)
        assert all(case in said for case in failing), report


def test_nbc_is_not_accused_of_a_sign():
    assert "opposite" not in {finding.code for finding in report_on("mlpack gnb plain").findings}


def test_a_pinned_penalty_notices_a_change_of_one_percent():
    report = imported(RIDGE, alpha=1.01).checked_as("least-squares", l2=1)
    assert (report.verdict, report.options) == ("convention", {"l2": 1.01}), report


def test_nbc_agrees_once_its_conventions_are_pinned():
    assert CALLS["mlpack gnb best"].checked_as("gnb", **NBC).verdict == "agrees"


def naive_bayes(X, y, X_test, ddof=0, added_to_variance=0, added_to_density=0):
    scores = []
    for rows in (X[y == k] for k in numpy.unique(y)):
        deviations = numpy.sqrt(rows.var(axis=0, ddof=ddof) + added_to_variance)
        densities = norm.pdf(X_test, rows.mean(axis=0), deviations) + added_to_density
        scores.append(numpy.log(len(rows)) + numpy.log(densities).sum(axis=1))
    return softmax(numpy.transpose(scores), axis=1)


def simulated(units):
    random, y = numpy.random.default_rng(0), numpy.tile([2, 0, 1], 6)
    return units * random.normal(y[:, None], 1, (18, 2)), y, units * random.normal(1, 4, (9, 2))


def test_what_nbc_computes():
    data = simulated(units=1e-5)  # where 1e-10 is as large as a variance
    expected = naive_bayes(*data, ddof=1, added_to_variance=1e-10)
    assert adapter_mlpack.nbc(*data) == pytest.approx(expected[:, [2, 0, 1]], rel=1e-10)
    assert adapter_mlpack.sorted_nbc(*data) == pytest.approx(expected, rel=1e-10)


def test_what_rivers_naive_bayes_computes():
    data = simulated(units=1)
    got = numpy.array(adapter_river.GaussianNB(*(part.tolist() for part in data)))
    assert got == pytest.approx(naive_bayes(*data, added_to_density=1e-9), rel=1e-10)
    assert got != pytest.approx(naive_bayes(*data), rel=1e-3)


def test_a_row_of_the_page_leaves_out_only_how_it_was_called():
    findings = [
        Finding("You add |ε|.", code="option-epsilon"),
        Finding("a.py, line 1\nA place to look.", code="suspect-line"),
        Finding("Note: ties.", code="note-ties"),
        Finding("Note: it was given lists.", code="note-call"),
    ]
    results = [Result("gnb/a", False, True, 12, 11), Result("gnb/b", True, False, 0, 6)]
    results += [Result("gnb/no-estimate", True, True, None, None)]
    report = Report("convention", "gnb", 3, 12, findings, {"epsilon": 1e-10}, results=results)
    assert row_of("gnb", "best", Call("nbc() # on sorted rows", "", {}), report) == [
        "`gnb`, at its best<br>`nbc()` on sorted rows",
        "**convention** `--set epsilon=1e-10`<br>1 of 2 pass, 12.0 digits",
        r"You add \|ε\|.<br>a.py, line 1<br>A place to look.<br>Note: ties.",
    ]
