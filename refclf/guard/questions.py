"""What a fitted model can be asked, and how large an error each kind of answer can bear."""

from collections.abc import Callable, Iterable
from itertools import starmap
from math import log
from operator import itemgetter, sub
from typing import Any

from ..numeric import Matrix, Real, Vector, argmax, is_finite, softmax
from .rules import Rule
from .training import Fit

Scorer = Callable[[Fit, Any], Vector]

UNDERFLOW = 700.0  # a probability of 0 is at least this far behind, in logarithms


class Question:
    """`values` gives numbers for one row, and `finish` turns those of a batch into answers."""

    exact = False  # the answer is a choice, so the error must be below the margin itself

    def __init__(self, values: Scorer, certain: int = 1) -> None:
        self.values, self.certain = values, certain

    def at(self, fit: Fit, long: bool) -> "Question":
        """How to ask this fit. `long` answers have more digits than floats do."""
        return self

    def rule(self, fit: Fit) -> Rule | None:
        rule: Rule | None = fit.rule
        return rule

    def margin(self, a: Vector) -> tuple[int | None, Real]:
        """The class whose score matters most, and the size that its error counts against."""
        *_, second, first = sorted(a)
        return a.index(first), first - second

    def error(self, rule: Rule, x: Any, k: int | None, a: Vector) -> Real:
        return rule.error_of(x, k, a)

    def least_margin(self, A: Matrix) -> Real:
        return min([self.margin(a)[1] for a in A])

    def finish(self, A: Matrix, ties: dict[int, Real]) -> list[Any]:
        """In the rows that `ties` names, values within that much of each other are equal."""
        return list(A)

    def is_answer(self, a: Vector) -> bool:
        """No value is NaN, not all are −∞, and at most `certain` are +∞."""
        if any(a_k != a_k for a_k in a):
            return False
        signs = [a_k > 0 for a_k in a if not is_finite(a_k)]
        return signs.count(True) <= self.certain and signs.count(False) < len(a)


class Scores(Question):
    """Each is right relative to its own size."""

    def rule(self, fit: Fit) -> Rule | None:
        rule: Rule | None = fit.plain or fit.rule
        return rule

    def margin(self, a: Vector) -> tuple[int | None, Real]:
        sizes = list(map(abs, a))
        return sizes.index(min(sizes)), min(sizes)


class Normalized(Question):
    """A softmax of the scores, or its logarithm."""

    def __init__(self, values: Scorer, normalize: Callable[[Vector], Vector]) -> None:
        super().__init__(values, certain=0)
        self.normalize = normalize

    def at(self, fit: Fit, long: bool) -> Question:
        if long or not fit.precision.working:
            return self
        # Once the large part is gone, floats do as well, and their exp is 100 times quicker.
        return Normalized(self.values, lambda a: self.normalize(_behind(a)))

    def finish(self, A: Matrix, ties: dict[int, Real]) -> list[Any]:
        return list(map(self.normalize, A))


def _behind(a: Vector) -> Vector:
    top = max(a)
    return [float(a_k - top) for a_k in a]


class Posterior(Question):
    """The model's own posterior. Where it must be judged by its scores, it is their softmax."""

    def __init__(self, values: Scorer, scores: Scorer) -> None:
        self.values, self.certain, self.scores = values, 1, scores

    def at(self, fit: Fit, long: bool) -> Question:
        if fit.precision.working or (fit.rule and fit.rule.by_scores):
            return Normalized(self.scores, softmax).at(fit, long)
        return self

    def error(self, rule: Rule, x: Any, k: int | None, a: Vector) -> Real:
        return rule.error(x, k)

    def margin(self, a: Vector) -> tuple[int | None, Real]:
        *_, second, first = sorted(a)
        return a.index(first), log(first) - log(second) if second else UNDERFLOW


class Label(Question):
    """The number of the class with the largest score."""

    exact = True

    def least_margin(self, A: Matrix) -> Real:
        if len(A[0]) == 2:
            margins: Iterable[Real] = map(abs, starmap(sub, A))
        else:
            margins = starmap(sub, map(itemgetter(-1, -2), map(sorted, A)))
        return min(margins)

    def finish(self, A: Matrix, ties: dict[int, Real]) -> list[Any]:
        labels = list(map(argmax, A))
        for n, tie in ties.items():
            labels[n] = first_best(A[n], tie)
        return labels


def first_best(a: Vector, tie: Real) -> int:
    """The first class whose score is within `tie` of the largest."""
    top = max(a)
    return [a_k == top or top - a_k <= tie for a_k in a].index(True)
