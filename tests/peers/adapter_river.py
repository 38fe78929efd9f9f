"""river as functions:  refclf check gnb --impl adapter_river.py:GaussianNB

river learns from a stream, so each model is shown every row once, in order.
"""

import pandas
from river import linear_model, naive_bayes, neighbors, optim


def taught(model, X, y):
    for x, label in zip(X, y, strict=True):
        model.learn_one(dict(enumerate(x)), label)
    return model


def proba(model, X, y, X_test):
    taught(model, X, y)
    answers = [model.predict_proba_one(dict(enumerate(x))) for x in X_test]
    return [[p[k] for k in sorted(set(y))] for p in answers]


def GaussianNB(X, y, X_test):
    return proba(naive_bayes.GaussianNB(), X, y, X_test)


def MultinomialNB(X, y, X_test, **options):
    return proba(naive_bayes.MultinomialNB(**options), X, y, X_test)


def LogisticRegression(X, y, X_test):
    return proba(linear_model.LogisticRegression(), X, y, X_test)


def KNNClassifier(X, y, X_test, **options):
    model = taught(neighbors.KNNClassifier(**options), X, y)
    return [model.predict_one(dict(enumerate(x))) for x in X_test]


def batch_logistic(X, y, X_test, rate, passes):
    """Gradient descent on z-scores: all the rows as one batch, many times over."""
    X, y, X_test = pandas.DataFrame(X), pandas.Series(y), pandas.DataFrame(X_test)
    X, X_test = ((rows - X.mean()) / X.std() for rows in (X, X_test))
    model = linear_model.LogisticRegression(optimizer=optim.SGD(rate), intercept_lr=rate)
    for _ in range(passes):
        model.learn_many(X, y)
    return model.predict_proba_many(X_test)[True].tolist()
