"""Turns what a candidate returns into the outputs of the protocol."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from ...numeric import argmax
from .messages import Plain
from .plans import Meaning

MAX_PARTS = 4  # a short list may be several results, and not one for each query


def to_plain(value: Any) -> Plain:
    """Return arrays, tuples and iterators as lists, and any kind of number as a float."""
    for method in "to_numpy", "tolist":
        value = getattr(value, method)() if hasattr(value, method) else value
    if isinstance(value, dict) and any(isinstance(key, tuple) for key in value):  # by query
        return list(map(to_plain, value.values()))
    if isinstance(value, dict):  # from label to probability
        return [to_plain(value[label]) for label in sorted(value)]
    if value is None or isinstance(value, str):
        return value
    return list(map(to_plain, value)) if isinstance(value, Iterable) else float(value)


def flatten(value: Plain) -> list[float | str | None]:
    return [x for item in value for x in flatten(item)] if isinstance(value, list) else [value]


def to_rows(value: Plain, is_transposed: bool = False) -> list[list[Any]]:
    rows = list(map(flatten, value if isinstance(value, list) else [value]))
    return [list(column) for column in zip(*rows)] if is_transposed else rows


def list_parts(value: object) -> list[int | str | None]:
    """Return the indices or keys under which a result may hold predictions. None is the whole."""
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return [*value, None]
    if isinstance(value, tuple) or (isinstance(value, list) and len(value) <= MAX_PARTS):
        return [*range(len(value)), None]
    return [None]


def decode_output(
    value: Plain, meaning: Meaning, is_transposed: bool, labels: Sequence[int | str]
) -> dict[str, object]:
    """Return the value under its key in the protocol. `labels` has the label of each class."""
    rows = to_rows(value, is_transposed)
    if meaning in (Meaning.LABELS_OR_PROBA, Meaning.LABELS_OR_DISCRIMINANTS):
        meaning = _infer_meaning(rows, meaning, len(labels))
    match meaning:
        case Meaning.LABELS if all(len(row) == 1 for row in rows):
            return {"labels": _decode_labels([label for (label,) in rows], labels)}
        case Meaning.SCORES:
            return {"labels": [choose_class(row) for row in rows]}
        case Meaning.TARGET:
            return {"labels": [int(estimate > 0.5) for (estimate,) in rows]}
    is_flat = isinstance(value, list) and not is_transposed and flatten(value) == value
    return {str(meaning): value if is_flat else rows}


def choose_class(scores: Sequence[float]) -> int:
    """Return the class with the largest score. A lone score is that of class 1 against class 0."""
    return int(scores[0] > 0) if len(scores) == 1 else argmax(scores)


def _infer_meaning(rows: list[list[Any]], declared: Meaning, class_count: int) -> Meaning:
    """Whole numbers, one for each query, are labels. Probabilities below 0 are logarithms."""
    numbers = [x for row in rows for x in row if isinstance(x, float)]
    are_whole = all(x.is_integer() for x in numbers)
    if all(len(row) == 1 for row in rows) and (class_count > 2 or are_whole):
        return Meaning.LABELS
    if declared == Meaning.LABELS_OR_DISCRIMINANTS:
        return Meaning.DISCRIMINANTS
    are_logarithms = any(x < 0 for x in numbers) and not any(x > 1e-9 for x in numbers)
    return Meaning.LOG_PROBA if are_logarithms else Meaning.PROBA


def _decode_labels(predictions: list[Plain], labels: Sequence[int | str]) -> list[object]:
    """Return the class of each prediction. One that is no label becomes text that says so."""
    classes: dict[object, int] = {label: k for k, label in enumerate(labels)}
    if list(labels) == [0, 1] and 0 not in predictions:  # it may answer with a sign
        classes[-1] = 0
    decoded: list[object] = []
    for prediction in predictions:
        with suppress(ValueError):  # a label that was a key of a dict may come back as text
            if isinstance(prediction, str) and prediction not in classes:
                prediction = float(prediction)
        is_renumbered = list(labels) != list(range(len(labels)))
        stray = f"{prediction!r}, for the labels {list(labels)}" if is_renumbered else prediction
        decoded.append(classes.get(prediction, stray))
    return decoded
