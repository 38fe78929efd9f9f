"""Correct digits of refclf and its peers: tox -e tables -- tests.benchmarks.accuracy"""

import warnings
from functools import partial
from importlib.metadata import version

import numpy
from scipy.special import log_softmax
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.api import MNLogit

import refclf

from ..peers.matching import matching_sklearn
from ..samples import HARDSHIPS, overlapping, results
from ..truth import TRUTH, correct_digits
from .tables import markdown

COLUMNS = [
    "ordinary",
    "offset 1e6",
    "offset 1e10",
    "units 1e-10",
    "mixed units",
    "condition 1e8",
    "condition 1e14",
]
SEEDS = range(3)
AS_IT_COMES = {  # with no penalty or smoothing, which would make it another model
    "least-squares": RidgeClassifier(alpha=0),
    "lda": LinearDiscriminantAnalysis(),
    "qda": QuadraticDiscriminantAnalysis(),
    "gnb": GaussianNB(var_smoothing=0),
    "softmax": LogisticRegression(alpha=0),
}


def by_refclf(name, X, y, queries):
    return results(refclf.create(name).fit(X, y), queries)


def sklearn_answers(model, name, X, y, queries):
    """From raw scores where it has them, since its probabilities are clipped."""
    model.fit(X, y)
    if name == "least-squares":
        return ((model.decision_function(queries) + 1) / 2).tolist()
    method = "decision_function" if hasattr(model, "decision_function") else "predict_log_proba"
    return log_softmax(getattr(model, method)(queries), axis=1).tolist()


def statsmodels_answers(name, X, y, queries, scale=False, **options):
    scaled = StandardScaler().fit(X).transform if scale else numpy.array
    X, queries = (numpy.insert(scaled(rows), 0, 1, axis=1) for rows in (X, queries))
    fit = MNLogit(y, X).fit(disp=False, **options)
    return log_softmax(numpy.insert(queries @ fit.params, 0, 0, axis=1), axis=1).tolist()


def ways_for(name):
    """For each row of the table, the calls of which the best counts."""
    tuned = [matching_sklearn(name)]
    tuned += [RidgeClassifier(alpha=0, solver="svd")] * (name == "least-squares")
    tuned += [make_pipeline(StandardScaler(), clone(model)) for model in tuned]
    ways = {
        "refclf": [by_refclf],
        "scikit-learn, as it comes": [partial(sklearn_answers, AS_IT_COMES[name])],
        "scikit-learn, at its best": [partial(sklearn_answers, model) for model in tuned],
    }
    if name == "softmax":
        ways["statsmodels, as it comes"] = [statsmodels_answers]
        ways["statsmodels, at its best"] = [
            partial(statsmodels_answers, scale=scale, ridge_factor=0) for scale in (False, True)
        ]
    return ways


def digits_of(answer, name, sets):
    """The worst over the sets, and −1 for a refusal."""
    try:
        return min(max(0, correct_digits(answer(name, *data), true)) for data, true in sets)
    except ValueError:
        return -1


def main():
    warnings.simplefilter("ignore")
    rows = []
    for name in AS_IT_COMES:
        columns = []
        for column in COLUMNS:
            plain = (overlapping(D=3, each=30, seed=seed) for seed in SEEDS)
            change = HARDSHIPS[column]
            sets = [
                (list(map(change, X)), y, list(map(change, queries))) for X, y, queries in plain
            ]
            columns.append([(data, TRUTH[name](*data)) for data in sets])
        for way, calls in ways_for(name).items():
            digits = [max(digits_of(call, name, sets) for call in calls) for sets in columns]
            rows.append([f"`{name}`", way, *("refused" if d < 0 else f"{d:.1f}" for d in digits)])
    print(
        ", ".join(f"{name} {version(name)}" for name in ("scikit-learn", "statsmodels", "numpy"))
        + ".\n"
    )
    print(markdown(["Model", "By", *COLUMNS], rows))


if __name__ == "__main__":
    main()
