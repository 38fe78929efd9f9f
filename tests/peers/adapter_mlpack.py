"""mlpack as functions:  refclf check gnb --impl adapter_mlpack.py:nbc"""

import mlpack
import numpy
from sklearn.preprocessing import StandardScaler


def arrays(X, y, X_test):
    """Copies, since mlpack may take over the memory that it is given."""
    return numpy.array(X, dtype=float), numpy.array(y), numpy.array(X_test, dtype=float)


def nbc(X, y, X_test, **options):
    X, y, X_test = arrays(X, y, X_test)
    return mlpack.nbc(training=X, labels=y, test=X_test, **options)["probabilities"]


def sorted_nbc(X, y, X_test, **options):
    """nbc numbers the classes as it meets them, so it is given the rows in order of label."""
    order = numpy.argsort(y, kind="stable")
    return nbc(numpy.array(X)[order], numpy.array(y)[order], X_test, **options)


def LogisticRegression(X, y, X_test, **options):
    X, y, X_test = arrays(X, y, X_test)
    return mlpack.LogisticRegression(**options).fit(labels=y, training=X).predict_proba(X_test)


def softmax_regression(X, y, X_test, **options):
    X, y, X_test = arrays(X, y, X_test)
    return mlpack.softmax_regression(training=X, labels=y, test=X_test, **options)["probabilities"]


def scaled_softmax_regression(X, y, X_test, **options):
    scaler = StandardScaler().fit(X)
    return softmax_regression(scaler.transform(X), y, scaler.transform(X_test), **options)
