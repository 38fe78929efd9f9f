"""What the names of routines say: which one predicts, which one trains, and for which model."""

import ast
import re
from collections.abc import Iterable
from enum import IntEnum

from ..source.outline import Routine
from ..source.roles import split_words

PREDICTS = r"pred[ic]|classif(y|ication)|infer|decide|guess|^(pred|test|call)$|_(pred|test)$|^test_"
SCORES = r"prob|posterior|scores|discrim|forward|hypoth|decision_f|joint|likelihood|net_input|^h$"
TRAINS = (
    r"fit|tr(ai|ia)n|learn|descen|ascen|newton|irls|optimi[sz]e|estimate|(^|_)[sb]?gd(_|$)|solve"
)
PREPROCESSES = (
    r"plot|draw|show|print|visual|split|train_test|load|read|normali[sz]|standardi|scale|one_?hot|encod"
    r"|shuffle|preprocess|transform|(add|append|insert)_?(bias|intercept|ones|const)"
    r"|^(get|make|create|generate)_\w*data$"
)
AUXILIARY = (
    rf"{PREPROCESSES}|accura|(^|_)acc(_|$)|confusion|metric|precision|recall|f1|cost|cross_val|fold|report"
    r"|dist(ance)?s?$|^(?!fit_|train_.+_).*(loss|entropy)|^(main|score|[gs]et_params)$"
    r"|^(compute_|calc\w*_|get_)?grad(ient)?s?$|partial_fit|^init|^(sigmoid|softmax)$"
    r"|^(get|find)_\w*neighbou?rs$"
)
PREDICTIONS = r"pred|y_?hat|guess"  # in the name of a variable
STATISTIC_RESULT = r"acc|err|correct|score$|mean\(.*==|/ (float\()?len|^None"

BY_SQUARES = r"(fit|train)_\w*(mse|squared)"
BY_LIKELIHOOD = r"(fit|train)_\w*(log_?loss|entropy)"
NAIVE_BAYES = r"(?<!gaussian_)(?<!multinomial_)(naive|(?<![a-z])nb)"
LOGISTIC = rf"logistic|logit|log_?reg|reg_?log|sigmoid|{BY_LIKELIHOOD}"
MODEL_NAMES = {
    "lda": r"(?<![a-z])(lda|gda)|linear_?(disc|gauss)|fisher|pooled|shared|tied",
    "qda": r"qda|quadratic|quad_?disc",
    "gnb": rf"gnb|gaussian_?n|{NAIVE_BAYES}",
    "gnb-shared": rf"gnb|gaussian_?n|{NAIVE_BAYES}",
    "multinomial-nb": rf"mnb|multinomial_?n|{NAIVE_BAYES}",
    "logistic": LOGISTIC,
    "softmax": rf"soft_?max|multi\w*_log(i|_?reg)|{BY_LIKELIHOOD}",
    "least-squares": rf"least|squares|lstsq|ridge|linear_?reg|reg_?lin|normal_eq|{BY_SQUARES}",
    "knn": r"knn|neighbo|nearest",
    "ovr": r"(?<![a-z])ov[ar](?![a-z])|one_?v\w*_?(all|rest)",
    "ovo": r"(?<![a-z])ovo|one_?v\w*_?one",
    "": r"perceptron|svm|tree|forest|k_?means|neural|mlp|bernoulli|categorical",
}
# The names of other models that a program of this model may well have.
RELATED_NAMES = {"qda": r"(?<![a-z])gda", "softmax": LOGISTIC, "ovr": LOGISTIC, "ovo": LOGISTIC}


class Promise(IntEnum):
    """What a routine's name says that it returns, the most useful first."""

    LABELS = 0
    UNKNOWN = 1
    SCORES = 2


def name_matches(pattern: str, name: str) -> bool:
    return re.search(pattern, split_words(name)) is not None


def get_promise(name: str) -> Promise:
    if name_matches(SCORES, name):
        return Promise.SCORES
    return Promise.LABELS if name_matches(PREDICTS, name) else Promise.UNKNOWN


def is_trainer(name: str) -> bool:
    return name_matches(TRAINS, name) and not name_matches(f"pred[ic]|{AUXILIARY}", name)


def returns_statistic(routine: Routine) -> bool:
    """Return whether the routine returns only such things as an accuracy, or nothing."""
    results = routine.name_results().values()
    is_lambda = isinstance(routine.node, ast.Lambda)
    return not is_lambda and all(re.search(STATISTIC_RESULT, text, re.I) for text in results)


def mentions_model(model: str, names: Iterable[str]) -> bool:
    return model in MODEL_NAMES and name_matches(MODEL_NAMES[model], " ".join(names))


def measure_affinity(model: str, outer_names: Iterable[str], inner_names: Iterable[str]) -> int:
    """Return 1 if the names are those of `model`, −1 if of another model, and otherwise 0.

    The outer names are those in the call itself, and the inner ones those of what it reaches.
    """
    outer, inner = split_words(" ".join(outer_names)), split_words(" ".join(inner_names))
    own = MODEL_NAMES.get(model, "$^")
    unrelated = re.sub(f"{own}|{RELATED_NAMES.get(model, own)}", " ", outer)
    has_rival = any(re.search(pattern, unrelated) for pattern in MODEL_NAMES.values())
    if re.search(own, outer):
        return 0 if has_rival else 1
    return -1 if has_rival else int(re.search(own, inner) is not None)
