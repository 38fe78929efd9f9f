"""One test case: training rows, their labels, and queries."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

Rows = list[list[Any]]


class Case(NamedTuple):
    id: str  # MODEL/NAME
    description: str
    X: Rows
    y: list[int]  # 0 … K − 1
    X_test: Rows
    hard: bool = False
    refit: bool = False  # a model that can be fitted twice is first fitted on other data
    units: float = 1  # the factor that the option `units` has applied to the features

    @property
    def name(self) -> str:
        return self.id.partition("/")[2]

    @property
    def K(self) -> int:
        """The number of classes."""
        return max(self.y) + 1

    @property
    def D(self) -> int:
        """The number of features."""
        return len(self.X[0])

    def select_rows(self, indices: Collection[int]) -> "Case":
        """Return the case with the training rows at `indices`, in that order."""
        return self._replace(X=[self.X[n] for n in indices], y=[self.y[n] for n in indices])

    def select_features(self, indices: Sequence[int]) -> "Case":
        return self.map_rows(lambda x: [x[d] for d in indices])

    def map_rows(self, function: Callable[[list[Any]], list[Any]]) -> "Case":
        """Return the case with `function` applied to every training row and query."""
        return self._replace(X=list(map(function, self.X)), X_test=list(map(function, self.X_test)))
