"""scikit-learn's own models pass the checks of the secondary interfaces."""

import numpy
import pytest
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as QDA
from sklearn.linear_model import LogisticRegression, RidgeClassifier, SGDClassifier
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier

from refclf.check.cases.building import get_designed_cases
from refclf.check.comparison.golden import format_request
from refclf.check.comparison.secondary import find_secondary_faults
from refclf.check.execution.secondary import answer
from refclf.check.reference import Reference

from ..check.test_secondary import find_faults, make_variant
from .matching import logistic

CORRECT_MODELS = [
    *(("lda", {}, LDA(solver)) for solver in ("svd", "lsqr", "eigen")),
    ("lda", {"shrinkage": 0.3}, LDA("lsqr", shrinkage=0.3)),
    ("qda", {}, QDA()),
    ("gnb", {}, GaussianNB()),
    *(("gnb", {"var_smoothing": s}, GaussianNB(var_smoothing=s)) for s in (1e-9, 0.1)),
    ("multinomial-nb", {"alpha": 1}, MultinomialNB()),
    ("softmax", {}, logistic()),
    ("softmax", {"l2": 1}, LogisticRegression()),
    ("softmax", {"l2": 1}, LogisticRegression(solver="saga", random_state=0)),
    ("softmax", {"l2": 1, "class_weight": "balanced"}, LogisticRegression(class_weight="balanced")),
    ("softmax", {}, SGDClassifier("log_loss", random_state=0)),
    ("softmax", {}, SGDClassifier(random_state=0)),
    ("least-squares", {"l2": 1}, RidgeClassifier()),
    ("least-squares", {"l2": 1}, RidgeClassifier(solver="sag", random_state=0)),
    ("least-squares", {}, SGDClassifier("squared_error", random_state=0)),
    ("knn", {"k": 5}, KNeighborsClassifier()),
    ("ovr", {}, OneVsRestClassifier(logistic())),
    ("ovr", {}, OneVsRestClassifier(SGDClassifier("log_loss", random_state=0))),
    ("ovr", {"base": "gnb"}, OneVsRestClassifier(GaussianNB())),
    ("ovr", {"base": "lda"}, OneVsRestClassifier(LDA())),
    ("ovo", {}, OneVsOneClassifier(logistic())),
    ("ovo", {"base": "gnb"}, OneVsOneClassifier(GaussianNB())),
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("K", "D"), [(2, 1), (2, 2), (3, 3), (4, 2)])
@pytest.mark.parametrize(("name", "options", "model"), CORRECT_MODELS)
def test_no_fault_is_found(name, options, model, K, D):
    name = "logistic" if (name, K) == ("softmax", 2) else name
    assert find_faults(lambda: clone(model), name, K, D, numpy.array, **options) == []


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "loss"),
    [("logistic", "log_loss"), ("softmax", "hinge"), ("least-squares", "squared_error")],
)
def test_a_descent_that_saturates_or_diverges_is_not_reported(name, loss):
    reference = Reference(name, {})
    for case in (case for case in get_designed_cases(reference) if not case.hard):
        values = answer(
            lambda: SGDClassifier(loss, random_state=0), format_request(case), numpy.array
        )
        assert values["weighted"] and find_secondary_faults(case, values, reference) == []


def test_a_fault_is_found_in_a_subclass():
    def partial_fit(self, X, y, classes=None):
        used = 1 if classes is None else len(X)
        return MultinomialNB.partial_fit(self, X[:used], y[:used], classes)

    model = make_variant(MultinomialNB, partial_fit=partial_fit)
    (fault,) = find_faults(model, "multinomial-nb", fresh=numpy.array, alpha=1)
    assert fault.code == "side-partial-fit"
