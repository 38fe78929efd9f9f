"""LIBLINEAR as a function:  refclf check logistic --impl adapter_liblinear.py:train"""

from liblinear import liblinearutil


def train(X, y, X_test, options="-s 0"):
    model = liblinearutil.train(y, X, options)
    *_, proba = liblinearutil.predict([], X_test, model, "-b 1")
    labels = model.get_labels()  # the order of the columns, as its documentation says
    return [[row[labels.index(k)] for k in sorted(labels)] for row in proba]
