"""Reference classifiers in pure Python.

>>> model = LDA().fit([[0], [2], [5], [7]], ["a", "a", "b", "b"])
>>> model.predict([[3], [4]])
['a', 'b']
"""

from importlib import import_module
from typing import Any

from .errors import (
    ConvergenceError,
    Error,
    InputError,
    NotFittedError,
    PluginError,
    ReadOnlyError,
    SeparableError,
    SingularError,
)
from .estimators.base import Classifier, ProbabilisticClassifier
from .estimators.discriminative import LogisticRegression, SoftmaxRegression
from .estimators.gaussian import LDA, QDA, GaussianNB, SharedGaussianNB
from .estimators.least_squares import LeastSquares
from .estimators.multiclass import OneVsOne, OneVsRest
from .estimators.multinomial import MultinomialNB
from .estimators.neighbors import NearestNeighbors
from .estimators.quadratic import QuadraticLogisticRegression
from .guard.training import Data, Fit
from .registry import available, create

__version__ = "0.2.0"
__all__ = [
    "LDA",
    "QDA",
    "Classifier",
    "ConvergenceError",
    "Data",
    "Error",
    "Fit",
    "GaussianNB",
    "InputError",
    "LeastSquares",
    "LogisticRegression",
    "MultinomialNB",
    "NearestNeighbors",
    "NotFittedError",
    "OneVsOne",
    "OneVsRest",
    "PluginError",
    "ProbabilisticClassifier",
    "QuadraticLogisticRegression",
    "ReadOnlyError",
    "SeparableError",
    "SharedGaussianNB",
    "SingularError",
    "SoftmaxRegression",
    "available",
    "create",
]


def __getattr__(name: str) -> Any:
    """The tools are imported on first use, so that `import refclf` stays quick."""
    if name in ("check", "data", "lecture", "sklearn", "testing"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
