"""How Python code is called: statements as syntax trees, and the layout of the data.

In a plan, a variable whose name starts with `$` is supplied by the checker. No program can use
such a name itself.
"""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from ..source.names import StatementPath

CANDIDATE = "$candidate"  # the object that the user named, ready to call
FALLBACK_METHOD = "decision_function"  # called only on a model with no other prediction method
KEEP_MODEL = "$keep_model"  # wraps a constructor call, so that a second fit gets the same object
CAPTURE = "$capture"  # wraps an expression in a loop, to collect its values in CAPTURED
CAPTURED = "$captured"


class InputKind(StrEnum):
    ROWS = "X"
    LABELS = "y"
    QUERIES = "X_test"
    QUERY_LABELS = "y_test"  # dummies, for code that reports its own accuracy
    ROW_COUNT = "N"
    FEATURE_COUNT = "D"
    CLASS_COUNT = "K"
    CLASSES = "classes"
    INITIAL_WEIGHTS = "start"
    LABEL_COLUMN = "column"
    FEATURE_COLUMNS = "columns"
    VOCABULARY = "vocabulary"


class Input(NamedTuple):
    kind: InputKind
    ones: str = ""  # "first" or "last", where rows have a column of ones

    @property
    def name(self) -> str:
        return f"${self.kind}_ones_{self.ones}" if self.ones else f"${self.kind}"


INPUTS = {
    Input(kind, ones).name: Input(kind, ones)
    for kind in InputKind
    for ones in ("", "first", "last")
}


class Container(StrEnum):
    LISTS = "lists"
    ARRAYS = "NumPy arrays"
    FRAMES = "DataFrames"
    TEXTS = "texts"  # a row of word counts as one string
    TOKENS = "lists of words"


class LabelShape(StrEnum):
    FLAT = "flat"
    COLUMN = "a column"
    ROW = "a row"
    ONE_HOT = "one-hot"
    LIST = "a list"  # beside rows in an array
    SERIES = "a Series"


class QueryMode(Enum):
    ALL = auto()
    EACH_ROW = auto()  # one call for each query, which is a vector
    EACH_MATRIX = auto()  # one call for each query, which is a matrix of one row
    EACH_COLUMN = auto()  # one call for each query, which is a column vector


class Layout(NamedTuple):
    """How the data is handed over. No field changes a feature's value or a row's class."""

    container: Container = Container.LISTS
    label_shape: LabelShape = LabelShape.FLAT
    is_transposed: bool = False
    first_label: int = 0
    labels: tuple[int | str, ...] = ()  # sorted; if given, they replace first_label, …
    label_index: int | None = None  # 0 or −1, where a training row holds its own label
    is_paired: bool = False  # such a row is a pair of its features and its label
    label_column: str = "label"
    feature_columns: tuple[str, ...] = ()
    # The axes of initial weights. Each is the sum of its terms: D, K or 1.
    weight_shape: tuple[tuple[str, ...], ...] = (("D",),)
    query_mode: QueryMode = QueryMode.ALL
    labels_queries: bool = False  # a query has a dummy label, as a training row has its own
    unwraps_queries: bool = False  # queries are arrays, though the training rows are a DataFrame


@dataclass(frozen=True)
class Code:
    """A statement or an expression. Two are equal if their trees are."""

    node: ast.stmt | ast.expr = field(compare=False)
    path: StatementPath = ()  # where it is the program's own, so that edits and tracing reach it
    dump: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "dump", ast.dump(self.node))


class Meaning(StrEnum):
    """What the value of an output expression stands for."""

    LOG_PROBA = "log_proba"
    PROBA = "proba"
    DISCRIMINANTS = "discriminants"
    LABELS = "labels"
    SCORES = "scores"  # only the largest counts; a lone score is that of class 1 against 0
    TARGET = "target"  # a lone estimate of a 0 or 1 target
    LABELS_OR_PROBA = "labels or proba"  # as the documented function may return
    LABELS_OR_DISCRIMINANTS = "labels or discriminants"
    UNKNOWN = "unknown"  # the response carries each part of the value as it is


class Output(NamedTuple):
    expression: Code
    meaning: Meaning
    part: int | str | None = None  # of a tuple or a dict
    is_transposed: bool = False  # there is a column for each query
    is_optional: bool = False  # a method that the model may lack


class CallPlan(NamedTuple):
    fit_steps: tuple[Code, ...] = ()
    query_steps: tuple[Code, ...] = ()  # from the first statement that reads the queries
    outputs: tuple[Output, ...] = ()
    layout: Layout = Layout()
    parameters: Mapping[str, object] = {}  # further `$` variables, such as $k
    constructor: Code | None = None  # where the model is fitted as scikit-learn's are
    is_named: bool = False  # the documented call of a named object, in the module that it came from
    refits: bool = False  # `Request.refit` is obeyed
