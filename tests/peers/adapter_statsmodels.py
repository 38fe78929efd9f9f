"""statsmodels as functions:  refclf check logistic --impl adapter_statsmodels.py:Logit"""

from scipy.special import softmax
from statsmodels import api


def with_ones(X):
    return api.add_constant(X, has_constant="add")


def Logit(X, y, X_test, **options):
    return api.Logit(y, with_ones(X)).fit(**options).predict(with_ones(X_test))


def MNLogit(X, y, X_test, **options):
    return api.MNLogit(y, with_ones(X)).fit(**options).predict(with_ones(X_test))


def MNLogit_scores(X, y, X_test, **options):
    """Its own softmax overflows on far queries, so SciPy's is applied to its scores."""
    fit = api.MNLogit(y, with_ones(X)).fit(**options)
    return softmax(fit.predict(with_ones(X_test), which="linear"), axis=1)
