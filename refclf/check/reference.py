"""The model that a candidate is compared with: one interface for built-in models and plugins."""

import json
import shlex
from collections.abc import Mapping
from typing import Any

from .. import options, registry
from ..errors import InputError, within
from ..estimators.base import Classifier
from ..estimators.multiclass import OneVsOne
from ..estimators.neighbors import NearestNeighbors
from ..estimators.reduction import Reduction
from ..guard.precision import Precision
from ..guard.rows import sequence
from .cases.case import Case, Rows
from .families import get_family

MAX_STEPS = 10**6
MAX_CLASSES, MAX_FEATURES = 12, 64  # of the options `classes` and `features`


class CheckOptions(options.Configurable):
    """The options of --set that belong to the check, and not to the model."""

    classes = options.whole(None, 2, MAX_CLASSES)
    features = options.whole(None, 1, MAX_FEATURES)
    integers = options.flag(True)
    min_features = options.whole(1, 1)
    units = options.amount(1, positive=True)
    precision = options.Option(
        "double",
        "double, single or a number of digits",
        lambda value: value in ("double", "single", *range(1, 17)),
    )


class Reference:
    """A registered model with its options. `core` is that model, or the base of ovr or ovo."""

    def __init__(self, name: str, options: dict[str, Any]) -> None:
        if "digits" in options:
            raise InputError("The checker chooses its own precision. Leave out digits.")
        self.name, self.options = name, options
        own_options = {key: options[key] for key in options if key in CheckOptions.defaults()}
        self.check_options = CheckOptions(**own_options)
        self.model_options = {key: options[key] for key in options if key not in own_options}
        self.model = self.create()
        self.core = self.model.base_model() if isinstance(self.model, Reduction) else self.model
        self.native = isinstance(self.model, Classifier) and isinstance(self.core, Classifier)
        self.binary = bool(getattr(self.model, "binary", False))
        if self.binary and self.check_options.classes not in (None, 2):
            raise InputError(
                f"{name} takes two classes, and classes is {self.check_options.classes}."
            )
        self.family = get_family(self.core)
        self.iterative = self.family.iterative
        self.probabilistic = hasattr(self.model, "predict_log_proba")
        self.continuous = not isinstance(self.model, OneVsOne | NearestNeighbors)  # no votes
        self.steps: int | None = self.core.steps if self.iterative else None  # of a fixed descent
        within(self.steps or 0, MAX_STEPS, "steps", "Leave out steps to compare the optimum.")
        self.combines = isinstance(self.model, Reduction)  # its scores are those of binary models
        self.base_name = None
        if isinstance(self.model, Reduction):
            if not isinstance(self.model.base, str):
                raise InputError("Give the base model by name, and its options as base__KEY.")
            self.base_name = self.model.base

    @property
    def params(self) -> dict[str, Any]:
        return dict(self.model.get_params()) if hasattr(self.model, "get_params") else {}

    def changed(self, options: dict[str, Any]) -> "Reference":
        """Return a reference whose options are updated with `options`."""
        return Reference(self.name, self.options | options)

    def create(self, **options: Any) -> Any:
        return registry.create(self.name, **self.model_options | options)

    def key(self, option: str) -> str:
        """Return the name that --set takes for an option of `core`."""
        return f"base__{option}" if self.combines else option

    def fit(self, case: Case, digits: int | None = None) -> "Fitted":
        """Fit to `case`: to `digits` digits, or by default to the 12 of a guarded float."""
        model = self.create(**{"digits": digits} if digits and self.native else {})
        if self.steps and "history" in self.core.get_params():
            model.set_params(**{self.key("history"): False})
        model.fit([list(x) for x in case.X], list(case.y))
        return Fitted(model)

    def fit_at(self, case: Case, precision: Precision) -> "Fitted":
        """Fit to `case`, starting at `precision`."""
        model = self.create(digits=precision.working)
        return Fitted(model.fit_data(model.training_data(case.X, case.y).at(precision)))


class Fitted:
    """A fitted reference model."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def labels(self, X: Rows) -> list[int]:
        return [int(label) for label in self.model.predict(X)] if X else []

    def call_method(self, method: str, X: Rows) -> Any:
        """Return the unrounded rows that `method` gives for `X`, or None if the model lacks it."""
        if not hasattr(self.model, method):
            return None
        return [
            sequence(row, "A result")
            for row in sequence(getattr(self.model, method)(X), "A result")
        ]

    def log_odds(self, X: Rows) -> Rows:
        """Return the scores as floats. For ovr and ovo, they are those of the binary models."""
        if isinstance(self.model, Reduction):
            return [list(map(float, row.values())) for row in self.model.decisions(X)]
        return [
            list(map(float, a)) for a in self.call_method("discriminants", X) or [[0, 0]] * len(X)
        ]

    def measure_margin(self, x: list[float]) -> float:
        """Return the best score at `x` less the second; for ovo, the least pairwise margin."""
        (a,) = self.log_odds([x])
        if isinstance(self.model, OneVsOne):
            return float(min(map(abs, a)))
        *_, second, first = sorted(a)
        return float(first - second)

    def select_ordinary(self, X: Rows) -> Rows:
        """Return the rows at which no density underflows, no exp overflows, and 1 − p is not 0."""
        scores = self.log_odds(X)
        return [x for x, a in zip(X, scores) if max(map(abs, a)) < 250 and max(a) - min(a) < 25]


def format_flags(options: Mapping[str, object]) -> str:
    """Return `options` as command-line flags.

    >>> format_flags({"divisor": "unbiased", "intercept": False, "var_smoothing": 1e-9})
    '--set divisor=unbiased --set intercept=false --set var_smoothing=1e-9'
    """
    texts = {
        key: value
        if isinstance(value, str)
        else json.dumps(value, default=str).replace("e-0", "e-")
        for key, value in options.items()
    }
    return " ".join(f"--set {shlex.quote(f'{key}={text}')}" for key, text in texts.items())
