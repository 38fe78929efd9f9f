"""Every model against scikit-learn and statsmodels, and against published results."""

from random import Random

import numpy
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog
from statsmodels.discrete.tests.results.results_discrete import Anes, Spector
from statsmodels.regression.tests.results.results_regression import Longley

import refclf
from refclf.data import load

from ..samples import MODELS, close, data_for
from .matching import logistic, matching_sklearn


@pytest.mark.parametrize("source", ["simulated", "penguin-sex"])
@pytest.mark.parametrize("name", MODELS)
def test_against_scikit_learn(name, source):
    if source == "simulated":
        X, y, queries = data_for(name, D=3)
    else:
        data = load(source)
        X, y = (numpy.array(data.X) / [10, 2, 20, 1000]).tolist(), data.y
        queries = (numpy.array(X[::5]) * 1.0123).tolist()
    ours, theirs = refclf.create(name).fit(X, y), matching_sklearn(name).fit(X, y)
    assert ours.predict(queries) == theirs.predict(queries).tolist()
    if hasattr(ours, "predict_proba"):
        assert close(ours.predict_proba(queries), theirs.predict_proba(queries).tolist(), 1e-8)


def test_penalised_softmax_on_iris():
    iris = load("iris")
    ours, theirs = (
        refclf.SoftmaxRegression(l2=1).fit(iris.X, iris.y),
        logistic(1.0).fit(iris.X, iris.y),
    )
    assert close(ours.weights_, theirs.coef_.tolist(), 1e-9)
    assert close(ours.intercept_, theirs.intercept_.tolist(), 1e-9)


def against_the_first_class(model):
    W = numpy.column_stack([model.weights_, model.intercept_])
    return W[1:] - W[0]


def test_softmax_against_statsmodels_and_stata():
    data, stata = sm.datasets.anes96.load(), Anes.mnlogit_basezero
    model = refclf.SoftmaxRegression().fit(data.exog, data.endog)
    peer = sm.MNLogit(data.endog, sm.add_constant(data.exog, prepend=False)).fit(disp=False)
    numpy.testing.assert_allclose(against_the_first_class(model), peer.params.T, atol=1e-10)
    numpy.testing.assert_allclose(against_the_first_class(model), stata.params.T, atol=1e-6)
    assert model.history_[-1]["error"] == pytest.approx(-stata.llf, abs=1e-5)


def test_logistic_against_statsmodels_and_stata():
    data = sm.datasets.spector.load()
    model = refclf.LogisticRegression().fit(data.exog, data.endog)
    peer = sm.Logit(data.endog, sm.add_constant(data.exog, prepend=False)).fit(disp=False)
    assert close([*model.weights_, model.intercept_], list(peer.params), 1e-10)
    assert close([*model.weights_, model.intercept_], list(Spector.logit.params), 1e-6)


def test_the_pseudo_inverse_against_nist_longley():
    data = sm.datasets.longley.load()
    inverse = refclf.matrix.pseudo_inverse(sm.add_constant(data.exog, prepend=False))
    numpy.testing.assert_allclose(numpy.dot(inverse, data.endog), Longley().params, rtol=1e-9)


def is_separable(X, y):
    """The largest sum of margins, none of them negative, within a box."""
    K, margins = max(y) + 1, []
    for x, own in zip(X, y):
        for k in set(range(K)) - {own}:
            margins.append(numpy.outer(numpy.eye(K)[own] - numpy.eye(K)[k], [1, *x]).ravel())
    M = numpy.array(margins)
    return -linprog(-M.sum(axis=0), A_ub=-M, b_ub=numpy.zeros(len(M)), bounds=(-1, 1)).fun > 1e-7


def test_separation_against_a_linear_programme():
    random, verdicts = Random(0), []
    while len(verdicts) < 600:
        K, D = random.choice([2, 2, 3, 4]), random.choice([1, 2, 3])
        y = [n % K for n in range(random.randint(K + D + 1, K * (D + 3)))]
        X = [[random.randint(-2, 2) + k * random.randint(0, 1) for _ in range(D)] for k in y]
        if numpy.linalg.matrix_rank([[1, *x] for x in X]) <= D:
            continue
        unit, offset = random.choice([(1, 0), (2.0**-30, 0), (2.0**30, 0), (1, 2**20)])
        model = refclf.LogisticRegression() if K == 2 else refclf.SoftmaxRegression()
        try:
            model.fit([[x[0] * unit + offset, *x[1:]] for x in X], y)
            verdicts.append(False)
        except refclf.SeparableError:
            verdicts.append(True)
        assert verdicts[-1] == is_separable(X, y), (X, y)
    assert 150 < sum(verdicts) < 450
