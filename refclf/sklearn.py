"""Any refclf model as a scikit-learn estimator. This needs the `sklearn` extra."""

from copy import deepcopy
from typing import Any

from . import registry
from .estimators.counts import takes_counts
from .estimators.inputs import Named, with_names
from .estimators.multiclass import OneVsOne
from .estimators.neighbors import NearestNeighbors
from .guard.rows import sequence

try:
    import numpy
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data
except ImportError as trouble:
    raise ImportError("refclf.sklearn needs scikit-learn: pip install scikit-learn") from trouble

VOTERS = OneVsOne, NearestNeighbors  # their scores can tie, so do not always give the label


def wrap(model: Any) -> "Estimator":
    """An estimator with a copy of the model, or of the model of that name.

    The model's options are the estimator's parameters, so a grid may be {"l2": [0.1, 1]}.
    """
    return Estimator(registry.create(model) if isinstance(model, str) else deepcopy(model))


def _rows(given: Any, checked: Any) -> Any:
    """scikit-learn's checked array rounds long integers beside floats, and drops names that are
    not strings. So the model gets the numbers as they were given, and all of the names."""
    given, names = with_names(given)
    rows = checked.tolist()
    if checked.dtype.kind == "f" and abs(checked).max() >= 2**53:
        rows = sequence(given if names or isinstance(given, list) else checked, "X")
    return rows if names is None else Named(rows, names)


def _model_has(method: str) -> Any:
    return available_if(lambda self: hasattr(self.configured(), method))


def _has_scores(self: "Estimator") -> bool:
    return hasattr(self.model, "discriminants") and not isinstance(self.model, VOTERS)


class Estimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """scikit-learn expects values to be stored as they come and checked in `fit`. So options set
    here are kept beside the model, and are applied to a copy of it when it is fitted."""

    def __init__(self, model: Any, **options: Any) -> None:
        self.model = model
        self.__dict__.update(options)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        defaults: dict[str, Any] = dict(getattr(self.model, "get_params", dict)())
        defaults.pop("class_weight", None)  # listed, it would promise to take a dict of weights
        return {
            "model": self.model,
            **{k: v for k, v in defaults.items() if deep},
            **self._options(),
        }

    def set_params(self, **options: Any) -> "Estimator":
        self.__dict__.update({key.removeprefix("model__"): value for key, value in options.items()})
        return self

    def _options(self) -> dict[str, Any]:
        own = {key: value for key, value in self.__dict__.items() if key != "model"}
        return {key: value for key, value in own.items() if "_" not in (key[0], key[-1])}

    def configured(self) -> Any:
        model, options = deepcopy(self.model), self._options()
        return model.set_params(**options) if options else model

    def fit(self, X: Any, y: Any) -> "Estimator":
        self.__dict__.pop("model_", None)
        given = X
        X, y = validate_data(self, X, y, ensure_min_samples=2)
        check_classification_targets(y)
        if self.__sklearn_tags__().input_tags.positive_only:
            check_non_negative(X, "a model of counts")
        self.classes_ = numpy.unique(y)
        model = self.configured()
        model.fit(_rows(given, X), y.tolist())
        self.model_ = model
        return self

    def _ask(self, method: str, X: Any, dtype: Any = float) -> Any:
        check_is_fitted(self)
        rows = _rows(X, validate_data(self, X, reset=False))
        return numpy.array(getattr(self.model_, method)(rows), dtype=dtype)

    def predict(self, X: Any) -> Any:
        check_is_fitted(self)
        return self._ask("predict", X, self.classes_.dtype)

    @_model_has("predict_proba")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        return self._ask("predict_proba", X)

    @_model_has("predict_log_proba")  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Any) -> Any:
        return self._ask("predict_log_proba", X)

    @available_if(_has_scores)  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Any:
        """K scores for each row, or for two classes the second's lead over the first."""
        probabilistic = hasattr(self.configured(), "predict_log_proba")
        A = self._ask("predict_log_proba" if probabilistic else "discriminants", X)
        return A[:, 1] - A[:, 0] if len(self.classes_) == 2 else A

    def __sklearn_is_fitted__(self) -> bool:
        return "model_" in self.__dict__

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = not getattr(self.model, "binary", False)
        tags.input_tags.positive_only = takes_counts(self.model)
        return tags
