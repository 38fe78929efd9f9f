"""scikit-learn estimators whose arguments match the lectures."""

import numpy
from sklearn.base import BaseEstimator
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures


def logistic(l2=0.0):
    return LogisticRegression(alpha=l2, solver="newton-cholesky", tol=1e-14)


def matching_sklearn(name):
    """scikit-learn has no `gnb-shared`. It is LDA with only the diagonal estimated."""
    return {
        "least-squares": lambda: RidgeClassifier(alpha=0),
        "lda": lambda: LinearDiscriminantAnalysis(tol=1e-12),
        "qda": lambda: QuadraticDiscriminantAnalysis(tol=0),
        "gnb": lambda: GaussianNB(var_smoothing=0),
        "gnb-shared": lambda: LinearDiscriminantAnalysis(
            solver="lsqr", covariance_estimator=Variances()
        ),
        "multinomial-nb": lambda: MultinomialNB(alpha=1e-300),
        "logistic": logistic,
        "quadratic-logistic": lambda: make_pipeline(
            PolynomialFeatures(include_bias=False), logistic()
        ),
        "softmax": logistic,
        "ovr": lambda: OneVsRestClassifier(logistic()),
        "ovo": lambda: OneVsOneClassifier(logistic()),
        "knn": lambda: KNeighborsClassifier(1),
    }[name]()


class Variances(BaseEstimator):
    def fit(self, X):
        self.covariance_ = numpy.diag(X.var(axis=0))
        return self
