"""What a model's `estimate` is given, and what it gives back."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any, Protocol

from ..lists import Frozen, by_class
from ..numeric import Matrix, Real, Vector
from .precision import FLOATS, Precision
from .rows import Names, column_name, fit_in_floats
from .sums import Summed, exactly_summed


class Fit(SimpleNamespace):
    """A model's parameters at working precision. Names that end in _ become its attributes."""

    # A built-in model's parameters with their error (see rules.py): those that the posterior
    # comes from, and those of `discriminants`, which may add a large term that all classes share.
    rule: Any = None
    plain: Any = None
    comparison: Any = None  # what judges a fit whose rules cannot
    unjudged = False  # the rules hold the parameters, and know nothing of their error


class Source(Protocol):
    """What read the rows, and knows their form."""

    D: int
    names: Names

    def converted(self, rows: list[Any], precision: Precision) -> Sequence[Any]: ...


class Known:
    """What one attempt at a fit has found out, for the next one at a higher precision."""

    regular = False  # no covariance or design is singular
    overlap = False  # the classes are not separable
    tried_floats = False
    checkpoint: Any = None  # where Newton's method ended
    descent: Any = None  # where another solver ended
    sums: Summed | None = None
    parts: Any = None  # the binary models of a reduction


class Data:
    """A checked training set. `X` holds numbers of the working precision, and `y` is 0 … K − 1."""

    def __init__(self, rows: list[Any], reader: Source, y: list[int], classes: list[Any]) -> None:
        self.rows, self.reader, self.y, self.classes = rows, reader, y, classes
        self.N, self.D, self.K = len(rows), reader.D, len(classes)
        self.precision = FLOATS
        self.class_names = [f"class {label!r}" for label in classes]
        self.known = Known()

    def at(self, precision: Precision) -> "Data":
        data = object.__new__(type(self))
        vars(data).update(vars(self), precision=precision)
        for cached in ("X", "sizes", "groups"):
            vars(data).pop(cached, None)
        return data

    @cached_property
    def X(self) -> Matrix:
        return Frozen(self.reader.converted(self.rows, self.precision))

    @property
    def summed(self) -> Matrix:
        """X for a closed form, which needs only its sums. In Decimal those are quicker exactly."""
        if not (self.precision.working and self.precision.guarded):
            return self.X
        self.known.sums = self.known.sums or exactly_summed(self.rows)
        return self.known.sums or self.X

    @cached_property
    def sizes(self) -> Matrix:
        """For each entry of X, the size that its rounding is relative to."""
        return self.summed

    @cached_property
    def groups(self) -> Sequence[Matrix]:
        """The rows of each class."""
        return by_class(self.X, self.y)

    @cached_property
    def class_sizes(self) -> list[int]:
        sizes = Counter(self.y)
        return [sizes[k] for k in range(self.K)]

    def balancing_weights(self) -> Vector:
        """N / (K Nₖ) for each row of class k: all classes then weigh the same, and N in all."""
        return [self.real(self.N) / (self.K * N_k) for N_k in self.class_sizes]

    def blur(self, offset: Real) -> Real:
        """How far rounding X multiplies the errors, for columns `offset` spreads from 0."""
        return 1 if not self.precision.working and fit_in_floats(self.rows) else 1 + offset

    def real(self, value: Any) -> Real:
        """An option or a count, as a number of the working precision."""
        return self.precision.real(value)

    def column(self, d: int) -> str:
        return column_name(self.reader.names, d)
