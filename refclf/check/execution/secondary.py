"""Runs in the candidate's process, and collects the outputs of its secondary interfaces."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from inspect import Parameter, signature
from typing import Any

METHODS = ("predict_proba", "decision_function", "predict")
ATTRIBUTES = ("coef_", "intercept_", "means_", "priors_")


def get_sample_weights(y: Sequence[int]) -> list[int]:
    """Return an integer from 1 to 5 for each row. They vary within classes and between them."""
    return [1 + n % 3 + 2 * (k == 0) for n, k in enumerate(y)]


def repeat_indices(y: Sequence[int]) -> list[int]:
    """Return the row indices, each repeated as often as its sample weight."""
    return [n for n, weight in enumerate(get_sample_weights(y)) for _ in range(weight)]


def split_batches(y: Sequence[int]) -> list[list[int]]:
    """Return three batches of row indices. The first has most of each class; the last lacks 0."""
    batches: list[list[int]] = [[], [], []]
    for n, k in enumerate(y):
        fraction = y[:n].count(k) / y.count(k)
        batches[(fraction >= 0.6) + (fraction >= 0.8 and k != 0)].append(n)
    return [batch for batch in batches if batch]


def answer(
    new_model: Callable[[], Any], request: Mapping[str, Any], fresh: Callable[[Any], Any]
) -> dict[str, Any]:
    """Return the `ATTRIBUTES`, and for each fitting mode the outputs of the `METHODS`.

    The outputs are for the queries, followed by the training rows. `fresh` copies a list into the
    type that the model takes. A mode that the model lacks, or whose first call raises, is left out.
    """
    X, y, outputs = request["X"], request["y"], {}
    all_indices = range(len(y))

    def select_rows(indices: Sequence[int]) -> tuple[object, object]:
        return fresh([X[n] for n in indices]), fresh([y[n] for n in indices])

    def call_methods(model: object) -> dict[str, object]:
        results = {}
        for name in METHODS:
            with suppress(Exception):
                results[name] = _to_floats(getattr(model, name)(fresh([*request["X_test"], *X])))
        return results

    def fit_model(indices: Sequence[int], **keywords: object) -> Any:
        model = new_model()
        model.fit(*select_rows(indices), **keywords)
        return model

    def run_batches(first: Sequence[int], *others: Sequence[int]) -> dict[str, object]:
        model = new_model()
        classes = signature(model.partial_fit).parameters.get("classes")
        keywords = {"classes": fresh(sorted(set(y)))} if classes else {}
        model.partial_fit(*select_rows(first), **keywords)
        keywords = keywords if classes and classes.default is Parameter.empty else {}
        try:
            for batch in others:
                model.partial_fit(*select_rows(batch), **keywords)
        except Exception as error:
            return {"error": f"{type(error).__name__}: {error}"}
        return call_methods(model)

    with suppress(Exception):
        model = fit_model(all_indices)
        outputs["fit"] = call_methods(model)
        for name in ATTRIBUTES:
            with suppress(Exception):
                outputs[name] = _to_floats(getattr(model, name))
        with suppress(Exception):
            if "sample_weight" in signature(model.fit).parameters:
                weights = fresh(list(map(float, get_sample_weights(y))))
                outputs["weighted"] = call_methods(fit_model(all_indices, sample_weight=weights))
                outputs["repeated"] = call_methods(fit_model(repeat_indices(y)))
        if hasattr(model, "partial_fit"):
            outputs["one_batch"] = run_batches(all_indices)
            outputs["batches"] = run_batches(*split_batches(y))
    return outputs


def _to_floats(value: Any) -> Any:
    """Return a float, or nested lists of floats. Raise for any other value."""
    value = value.to_numpy() if hasattr(value, "to_numpy") else value
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(map(_to_floats, value)) if isinstance(value, list | tuple) else float(value)
