"""The options that follow scikit-learn give its answers."""

import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import refclf

from ..models.test_options import unequal
from ..samples import classes_for, close
from .matching import logistic

N = {K: len(unequal(K)[1]) for K in (2, 3)}  # its alpha is for the summed error


@pytest.mark.parametrize(
    ("name", "options", "peer"),
    [
        ("lda", {"shrinkage": 0.3}, LinearDiscriminantAnalysis("lsqr", shrinkage=0.3)),
        ("lda", {"shrinkage": 0.9}, LinearDiscriminantAnalysis("eigen", shrinkage=0.9)),
        ("qda", {"reg_param": 0.2}, QuadraticDiscriminantAnalysis(reg_param=0.2)),
        ("logistic", {"l2": 0.1, "loss": "mean"}, logistic(0.1 * N[2])),
        (
            "softmax",
            {"l2": 0.1, "loss": "mean", "class_weight": "balanced", "standardize": True},
            make_pipeline(
                StandardScaler(), logistic(0.1 * N[3]).set_params(class_weight="balanced")
            ),
        ),
        (
            "quadratic-logistic",
            {"l2": 0.1, "standardize": True},
            make_pipeline(StandardScaler(), PolynomialFeatures(include_bias=False), logistic(0.1)),
        ),
        (
            "logistic",
            {"l2": 2, "penalize_intercept": True},
            make_pipeline(PolynomialFeatures(1), logistic(2).set_params(fit_intercept=False)),
        ),
    ],
)
def test_probabilities(name, options, peer):
    X, y, queries = unequal(classes_for(name))
    ours = refclf.create(name, **options).fit(X, y).predict_proba(queries)
    assert close(ours, peer.fit(X, y).predict_proba(queries).tolist(), 1e-8)


def test_balanced_least_squares():
    X, y, queries = unequal(3)
    ours = refclf.LeastSquares(l2=2, class_weight="balanced").fit(X, y).discriminants(queries)
    theirs = RidgeClassifier(2, class_weight="balanced").fit(X, y).decision_function(queries)
    assert close(ours, ((theirs + 1) / 2).tolist())  # its targets are ±1


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_neighbors(metric):
    X, y, queries = unequal(3)
    queries += X[:3]  # at distance 0
    ours = refclf.NearestNeighbors(5, weights="distance", metric=metric).fit(X, y)
    peer = KNeighborsClassifier(5, weights="distance", metric=metric).fit(X, y)
    assert close(ours.discriminants(queries), peer.predict_proba(queries).tolist())
    assert ours.predict(queries) == peer.predict(queries).tolist()
    ours, peer = (model.set_params(weights="uniform").fit(X, y) for model in (ours, peer))
    assert close(ours.discriminants(queries), (5 * peer.predict_proba(queries)).tolist())
