"""Reads labels: one plain, hashable value for each row."""

from collections.abc import Sequence
from numbers import Number
from reprlib import repr as brief
from typing import Any

from ..errors import InputError, counted, listing, within
from ..guard.rows import row_name, sequence

MOST_CLASSES = 1_000


def read_labels(y: Any, N: int) -> list[Any]:
    """A single column of labels is as good as a list of them."""
    labels = sequence(y, "y")
    if len(labels) != N:
        raise InputError(f"X has {counted(N, 'row')} and y has {counted(len(labels), 'label')}.")
    if N == 0:
        raise InputError("X is empty. Give at least one row of each class.")
    if set(map(type, labels)) <= {int, str, bool}:
        return labels
    in_table = hasattr(y, "columns")
    return [_plain(list(label) if in_table else label, n) for n, label in enumerate(labels)]


def _plain(label: Any, n: int) -> Any:
    if hasattr(label, "as_py"):  # a pyarrow scalar
        label = label.as_py()
    elif hasattr(label, "tolist") and hasattr(label, "__len__"):  # an array or tensor of any shape
        label = label.tolist()
    if isinstance(label, list):
        if len(label) == 1:
            return _plain(label[0], n)
        raise InputError(
            f"The label of {row_name(n)} is {brief(label)}. Give one label for each row; for "
            "1-of-K rows, that is the position of the 1, as y.argmax(axis=1) gives it."
        )
    try:
        missing = label is None or bool(label != label)
    except TypeError:  # pandas.NA is neither equal nor unequal to itself
        missing = True
    if missing:
        raise InputError(f"The label of {row_name(n)} is missing. Drop the row or label it.")
    return label


def read_classes(labels: list[Any]) -> list[Any]:
    """The distinct labels, sorted."""
    try:
        distinct = set(labels)
        within(len(distinct), MOST_CLASSES, "classes", "Is y an id or a measurement?")
        classes = sorted(distinct)
    except TypeError as trouble:
        raise InputError(f"Labels must be hashable and sortable: {trouble}.") from None
    if len(classes) == 1:
        raise InputError(f"There is only one class, {classes[0]!r}. Give rows of two or more.")
    return classes


def comparable(labels: list[Any], classes: Sequence[Any]) -> list[Any]:
    """Labels to score against. Those of another kind than the classes would all count as wrong."""
    kinds = set(map(_kind, classes))
    if tuple not in kinds:
        labels = [_plain(list(c), n) if isinstance(c, tuple) else c for n, c in enumerate(labels)]
    if kinds.isdisjoint(map(_kind, labels)) and not any(c in classes for c in labels):
        raise InputError(
            f"The labels are like {brief(labels[0])}, and the model was fitted on the classes "
            f"{listing(map(repr, classes))}. Give labels of the same kind."
        )
    return labels


def _kind(label: Any) -> type:
    return next((kind for kind in (Number, str, tuple) if isinstance(label, kind)), type(label))
