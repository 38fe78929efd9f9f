"""What one-vs-rest and one-vs-one share: the base model, its options, and its copies."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

from .. import registry
from ..errors import Error, InputError, listing
from ..guard.precision import TooCoarse, rounded
from ..guard.rules import Combined
from ..guard.training import Data, Fit
from ..models import multiclass
from ..numeric import Real, Vector, log
from ..options import Option
from .base import Classifier, ProbabilisticClassifier
from .inputs import Reader

Part = Callable[[Vector], Vector]  # from one row to a binary model's two scores

PREFIX = "base__"
SCORING = ("decision_function", "predict_log_proba", "discriminants", "predict_proba")


def _can_be_base(value: Any) -> bool:
    return isinstance(value, str) or (hasattr(value, "fit") and not isinstance(value, type))


class Reduction(Classifier):
    """A classifier that is made of copies of a binary model."""

    model = multiclass
    base = Option("logistic", "a model or the name of one", _can_be_base)

    models_: list[Any]

    def __init__(self, base: Any = "logistic", **options: Any) -> None:
        self._base_options: dict[str, Any] = {}
        super().__init__(base=base, **options)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        inherited: dict[str, Any] = getattr(self.base_model(), "get_params", dict)() if deep else {}
        inherited.pop("digits", None)
        nested = {PREFIX + name: value for name, value in (inherited | self._base_options).items()}
        return super().get_params() | nested

    def set_params(self, **options: Any) -> Any:
        nested = {name: options.pop(name) for name in list(options) if name.startswith(PREFIX)}
        if PREFIX + "digits" in nested:
            raise InputError("The base model works at the precision of the whole. Set digits.")
        super().set_params(**options)
        before = self._base_options
        self._base_options = before | {name.removeprefix(PREFIX): v for name, v in nested.items()}
        try:
            self.base_model()
        except Error:
            self._base_options = before
            raise
        return self

    def base_model(self) -> Any:
        """A new copy of the base model, with the `base__` options."""
        if isinstance(self.base, str):
            return registry.create(self.base, **self._base_options)
        model = deepcopy(self.base)
        if self._base_options:
            model.set_params(**self._base_options)
        return model

    def reader(self) -> Reader:
        model = self.base_model()
        return model.reader() if _is_native(model) else Reader()

    def estimate(self, data: Data) -> Fit:
        """The binary models are made once, and each is then asked for its fit at this precision."""
        try:
            models = data.known.parts = data.known.parts or self.fit_parts(data)
            fits = [m.ladder.at(data.precision) for m in models if _is_native(m)]
        except Error as refusal:
            raise refusal.prefixed(PREFIX) from None
        if not fits:
            return Fit(models_=models, parts=list(map(_foreign_part, models)))
        if any(fit.precision.working != data.precision.working for fit in fits):
            raise TooCoarse("a binary model needs more digits")
        probabilistic = isinstance(models[0], ProbabilisticClassifier)
        scorers = (model.contrasts if probabilistic else model.scores for model in models)
        rules = [fit.comparison or fit.rule for fit in fits]
        return Fit(
            models_=models,
            parts=list(map(partial, scorers, fits)),
            rule=Combined(rules) if all(rules) else None,
            working_digits_=max(model.working_digits_ or 0 for model in models) or None,
        )

    def fit_parts(self, data: Data) -> Sequence[Any]:
        """Runs the model's file, with row numbers for X, and `fit_part` for its binary model."""
        raise NotImplementedError

    def fit_part(
        self,
        whole: Data,
        numbers: Sequence[int],
        y: Sequence[int],
        classes: list[Any],
        names: list[str],
    ) -> Any:
        rows = type(whole.rows)(whole.rows[n] for n in numbers)
        model, data = self.base_model(), Data(rows, whole.reader, list(y), classes)
        data.precision, data.class_names = whole.precision, names
        if _is_native(model):
            return model.set_params(digits=self.digits).fit_data(data)
        if not any(hasattr(model, method) for method in SCORING):
            raise InputError(
                f"The base model {model!r} gives no score: it needs {listing(SCORING, 'or')}."
            )
        if data.precision.working:
            raise InputError(f"The base model {model!r} works in floats. Leave out digits.")
        model.fit(rounded(data.X, None), list(data.y))
        return model

    def problem_names(self) -> list[str]:
        """What each of `models_` tells apart."""
        raise NotImplementedError

    def decisions(self, X: Any) -> list[dict[Any, Any]]:
        """For each row, what each binary model says."""
        raise NotImplementedError

    def unanswerable(self, row: str) -> InputError:
        model = self.base_model()
        return (
            model.unanswerable(row).prefixed(PREFIX)
            if _is_native(model)
            else super().unanswerable(row)
        )

    def parameter_count(self) -> int | None:
        counts = [model.parameter_count() if _is_native(model) else None for model in self.models_]
        return None if None in counts else sum(filter(None, counts))


def log_odds(part: Part, x: Vector) -> Real:
    """A binary model's score for its second class over its first."""
    a_0, a_1 = part(x)
    return a_1 - a_0


def _is_native(model: Any) -> bool:
    """True for a model that leaves fitting and scoring to Classifier, and so can share its data."""
    inherited = ("fit", "discriminants")
    return all(getattr(type(model), name, None) is getattr(Classifier, name) for name in inherited)


def _foreign_part(model: Any) -> Part:
    return partial(_ask, next(getattr(model, name) for name in SCORING if hasattr(model, name)))


def _ask(method: Any, x: Vector) -> Vector:
    (a,) = method([list(x)])
    if method.__name__ == "predict_proba":
        return list(map(log, a))
    return list(map(float, a)) if hasattr(a, "__len__") else [0.0, float(a)]
