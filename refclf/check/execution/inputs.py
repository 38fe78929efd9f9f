"""Builds the inputs of a plan from a request, in the plan's layout."""

from collections.abc import Sequence
from importlib import import_module
from string import ascii_lowercase
from typing import Any

from .messages import Request, Rows
from .outputs import to_plain
from .plans import Container, Input, InputKind, LabelShape, Layout, QueryMode


def get_labels(layout: Layout, class_count: int) -> list[int | str]:
    """Return the label that the candidate is given for each class."""
    if not layout.labels:
        return list(range(layout.first_label, layout.first_label + class_count))
    if class_count > len(layout.labels):
        raise ValueError(f"the code has only the labels {list(layout.labels)}")
    return list(layout.labels[:class_count])


def convert(value: Any, container: Container) -> Any:
    """Return a fresh copy of nested lists, as lists or as a NumPy array."""
    if not isinstance(value, list):
        return value
    if container in (Container.ARRAYS, Container.FRAMES):
        return import_module("numpy").array(value)
    return [convert(item, container) for item in value]


class InputBuilder:
    """Each use of an input gets a fresh copy, since the candidate may modify what it is given."""

    def __init__(self, request: Request, layout: Layout) -> None:
        self.request, self.layout = request, layout
        self.class_count = max(request.y, default=0) + 1
        self.labels = get_labels(layout, self.class_count)
        self.queries = request.X_test  # those of the current call
        self._lent_queries: list[tuple[object, str]] = []

    def build(self, needed: Input) -> object:
        request, layout = self.request, self.layout
        dummy_classes = [index % self.class_count for index in range(len(self.queries))]
        match needed.kind:
            case InputKind.ROWS:
                classes = None if layout.label_index is None else request.y
                return self._build_rows(_add_ones(request.X, needed.ones), classes)
            case InputKind.QUERIES:
                rows = _add_ones(self.queries, needed.ones)
                queries = self._build_queries(
                    rows, dummy_classes if layout.labels_queries else None
                )
                self._lent_queries.append((queries, repr(to_plain(queries))))
                return queries
            case InputKind.LABELS:
                return self._build_labels(request.y)
            case InputKind.QUERY_LABELS:
                return self._build_labels(dummy_classes)
            case InputKind.CLASSES:
                return convert(self.labels, layout.container)
            case InputKind.INITIAL_WEIGHTS:
                return self._build_zeros(len(request.X[0]) + bool(needed.ones))
            case InputKind.LABEL_COLUMN:
                return layout.label_column
            case InputKind.FEATURE_COLUMNS:
                return self._name_columns(len(request.X[0]))
            case InputKind.VOCABULARY:
                return _list_words(len(request.X[0]))
            case InputKind.ROW_COUNT:
                return len(request.X)
            case InputKind.FEATURE_COUNT:
                return len(request.X[0]) + bool(needed.ones)
            case InputKind.CLASS_COUNT:
                return self.class_count

    def were_queries_mutated(self) -> bool:
        return any(repr(to_plain(queries)) != before for queries, before in self._lent_queries)

    def _build_rows(self, rows: Rows, classes: Sequence[int] | None) -> Any:
        layout = self.layout
        labels = [self.labels[k] for k in classes or ()]
        if layout.container == Container.FRAMES:
            frame = import_module("pandas").DataFrame(
                rows, columns=self._name_columns(len(rows[0]))
            )
            if labels:
                frame.insert(
                    0 if layout.label_index == 0 else len(rows[0]), layout.label_column, labels
                )
            return frame
        table: list[Any] = rows
        if layout.container in (Container.TEXTS, Container.TOKENS):
            table = [_build_document(row, layout.container) for row in rows]
            rows = [[document] for document in table]
        if labels and layout.is_paired:
            return list(zip(convert(table, layout.container), labels))
        if labels:
            is_first = layout.label_index == 0
            table = [[label, *x] if is_first else [*x, label] for x, label in zip(rows, labels)]
        return convert(_transpose(table) if layout.is_transposed else table, layout.container)

    def _build_queries(self, rows: Rows, classes: Sequence[int] | None) -> object:
        queries, layout = self._build_rows(rows, classes), self.layout
        if layout.unwraps_queries:
            queries = queries.to_numpy()
        if layout.query_mode in (QueryMode.ALL, QueryMode.EACH_MATRIX):
            return queries
        row = queries[:, 0] if layout.is_transposed else getattr(queries, "iloc", queries)[0]
        return row[:, None] if layout.query_mode == QueryMode.EACH_COLUMN else row

    def _build_labels(self, classes: Sequence[int]) -> object:
        layout = self.layout
        labels: list[Any] = [self.labels[k] for k in classes]
        match layout.label_shape:
            case LabelShape.ONE_HOT:
                labels = [[float(j == k) for j in range(self.class_count)] for k in classes]
                labels = _transpose(labels) if layout.is_transposed else labels
            case LabelShape.ROW:
                labels = [labels]
            case LabelShape.COLUMN:
                labels = [[label] for label in labels]
            case LabelShape.LIST:
                return labels
            case _ if (
                layout.label_shape == LabelShape.SERIES or layout.container == Container.FRAMES
            ):
                return import_module("pandas").Series(labels, name=layout.label_column)
        return convert(labels, layout.container)

    def _build_zeros(self, feature_count: int) -> object:
        sizes = {"D": feature_count, "K": self.class_count, "1": 1}
        zeros: object = 0.0
        for terms in reversed(self.layout.weight_shape):
            zeros = [zeros] * sum(sizes[term] for term in terms)
        return convert(zeros, self.layout.container)

    def _name_columns(self, count: int) -> list[str | int]:
        names = self.layout.feature_columns
        return [names[d] if d < len(names) else d for d in range(count)]


def _add_ones(rows: Rows, position: str) -> Rows:
    if not position:
        return rows
    return [[1.0, *x] if position == "first" else [*x, 1.0] for x in rows]


def _transpose[T](rows: list[list[T]]) -> list[list[T]]:
    return [list(column) for column in zip(*rows)]


def _list_words(count: int) -> list[str]:
    return [f"z{''.join(ascii_lowercase[int(c)] for c in str(d))}q" for d in range(count)]


def _build_document(counts: Sequence[float], container: Container) -> str | list[str]:
    """Return a document with these word counts. No tokenizer or stemmer alters its words.

    >>> _build_document([2, 0, 1], Container.TEXTS)
    'zaq zaq zcq'
    """
    if any(count % 1 for count in counts):
        raise ValueError("a document has whole counts of words")
    words = _list_words(len(counts))
    tokens = [word for word, count in zip(words, counts) for _ in range(int(count))]
    return " ".join(tokens) if container == Container.TEXTS else tokens
