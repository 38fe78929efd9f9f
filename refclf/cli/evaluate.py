"""Measures a classifier on labelled rows: errors, confusion, cross-entropy, cross-validation."""

from collections.abc import Iterator, Sequence
from math import fsum, inf, log
from random import Random
from typing import Any

from ..estimators.inputs import Named
from ..guard.rows import sequence


def outcome(classes: Sequence[Any], y: Any, predicted: Sequence[Any]) -> dict[str, Any]:
    """The confusion matrix is indexed [true][predicted]. Without labels there is none."""
    if y is None:
        return {"rows": len(predicted), "errors": None, "confusion": None}
    index = {label: k for k, label in enumerate(classes)}
    confusion = [[0] * len(classes) for _ in classes]
    for label, guess in zip(y, predicted):
        confusion[index[label]][index[guess]] += 1
    errors = len(y) - sum(row[k] for k, row in enumerate(confusion))
    return {"rows": len(y), "errors": errors, "confusion": confusion}


def total_cross_entropy(
    model: Any, X: Any, y: Sequence[Any], classes: Sequence[Any]
) -> float | None:
    """−Σₙ ln p(yₙ | xₙ), or None for a model without probabilities."""
    index = {label: k for k, label in enumerate(classes)}
    if hasattr(model, "predict_log_proba"):
        rows = sequence(model.predict_log_proba(X), "The result")
    elif hasattr(model, "predict_proba"):
        rows = [[log(p) if p > 0 else -inf for p in row] for row in model.predict_proba(X)]
    else:
        return None
    return -fsum(row[index[label]] if label in index else -inf for row, label in zip(rows, y))


def stratified_folds(
    y: Sequence[Any], folds: int, seed: int
) -> Iterator[tuple[list[int], list[int]]]:
    """Training and held-out row numbers. Each class is shuffled and dealt out in turn."""
    random = Random(seed)
    order = sorted(range(len(y)), key=lambda n: (y[n], random.random()))
    for fold in range(min(folds, len(y))):
        held_out = set(order[fold::folds])
        yield [n for n in range(len(y)) if n not in held_out], sorted(held_out)


def take(items: Sequence[Any], rows: Sequence[int]) -> list[Any]:
    chosen = [items[n] for n in rows]
    return Named(chosen, items.columns) if isinstance(items, Named) else chosen
