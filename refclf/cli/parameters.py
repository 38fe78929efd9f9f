"""Prints a fitted model's parameters under the lectures' symbols."""

from collections.abc import Iterator
from typing import Any

from ..estimators.discriminative import Discriminative
from ..estimators.gaussian import LDA, Gaussian
from ..estimators.quadratic import QuadraticLogisticRegression
from ..estimators.reduction import Reduction
from ..estimators.text import column, grid, indented, show

SYMBOLS = {
    "priors": "p(Cₖ)",
    "means": "μₖ",
    "variances": "σₖ²",
    "covariances": "Σₖ",
    "theta": "θₖ",
    "weights": "w",
    "intercept": "w₀",
    "a": "A, where the log-odds are xᵀAx + bᵀx + c",
    "b": "b",
    "c": "c",
}
BOOKKEEPING = {"classes", "n_features", "feature_names", "working_digits", "history"}
MOST_COVARIANCE_ENTRIES = 100_000  # past this, a diagonal model reports only its variances


def parameters_of(model: Any) -> dict[str, Any]:
    """The fitted attributes, without their underscore."""
    names = [name[:-1] for name in getattr(model, "__dict__", ()) if name[-1] == "_" != name[0]]
    if isinstance(model, Gaussian):
        entries = len(model.classes_) * model.n_features_**2
        names += ["covariances"] * ("variances" not in names or entries <= MOST_COVARIANCE_ENTRIES)
    ordered = [
        name for name in dict.fromkeys([*SYMBOLS, *names]) if name in set(names) - BOOKKEEPING
    ]
    values = {name: getattr(model, name + "_") for name in ordered}
    if isinstance(model, Reduction):
        values["models"] = [parameters_of(part) for part in values["models"]]
    return {name: v.tolist() if hasattr(v, "tolist") else v for name, v in values.items()}


def describe_parameters(model: Any, report: dict[str, Any], digits: int | None) -> Iterator[str]:
    classes, features, values = report["classes"], report["features"], dict(report["parameters"])
    digits = digits or 6
    if "variances" in values:
        values.pop("covariances", None)
    quadratic = isinstance(model, QuadraticLogisticRegression)
    if quadratic:  # its weights and intercept are the same numbers
        values = {name: values[name] for name in "abc"}
    for name, value in values.items():
        title = (
            f"{name} {SYMBOLS[name]}"
            if len(name) > 1 and name in SYMBOLS
            else SYMBOLS.get(name, name)
        )
        if name == "models" and isinstance(model, Reduction):
            parts = zip(model.problem_names(), model.models_, value)
            for problem, part, parameters in list(parts)[:12]:
                sub = report | {
                    "parameters": parameters,
                    "classes": getattr(part, "classes_", [0, 1]),
                }
                yield problem + "\n" + indented("\n".join(describe_parameters(part, sub, digits)))
        elif name == "covariances" and isinstance(model, LDA):
            yield grid("covariance Σ, for all classes", features, features, value[0], digits)
        elif name == "covariances" and isinstance(model, Gaussian):
            for label, Sigma in list(zip(classes, value))[:12]:
                yield grid(f"covariance Σₖ of {label}", features, features, Sigma, digits)
        elif name == "a" and quadratic:
            yield grid(title, features, features, value, digits)
        elif name in ("priors", "intercept") and _shape(value) == [len(classes)]:
            yield column(title, classes, value, digits)
        elif _shape(value) == [len(classes), len(features)]:
            yield grid(title, features, classes, list(zip(*value)), digits)
        elif _shape(value) == [len(features)]:
            yield column(title, features, value, digits)
        else:
            yield f"{title}  {show(value, digits)}"
    if isinstance(model, Discriminative):
        t, error, norm = (
            show(model.history_[-1][key]) for key in ("step", "error", "gradient_norm")
        )
        yield f"error E  {error}, gradient norm {norm}, after {t} updates"


def _shape(value: Any) -> list[int]:
    return [len(value), *_shape(value[0])] if isinstance(value, list | tuple) and value else []
