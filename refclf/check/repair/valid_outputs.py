"""The outputs that a correct program may give: under a convention, or part-way down a descent."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from operator import getitem
from typing import NamedTuple

from ...errors import Error
from ...models.softmax import gradient, log_posteriors
from ...numeric import Matrix, Vector, softmax
from ..cases.case import Case
from ..reference import Reference
from .conventions import AllowedOptions

TIE_TOLERANCE = 1e-9
# The step sizes of a gradient flow grow geometrically. They add up to about 40.
FIRST_STEP, STEP_GROWTH, MAX_STEP, STEP_COUNT = 1e-3, 0.12, 1.0, 90


class ValidOutput(NamedTuple):
    is_wrong_label: list[list[bool]]  # for each query and class
    proba: Vector  # row after row; empty if the model has no probabilities

    @classmethod
    def from_scores(cls, scores: Matrix, has_proba: bool) -> "ValidOutput":
        is_wrong = [[score < max(row) - TIE_TOLERANCE for score in row] for row in scores]
        return cls(is_wrong, [p for row in scores for p in softmax(row)] if has_proba else [])

    def measure_distance(self, labels: Sequence[int], proba: Vector) -> float:
        """Return the share of wrong labels, plus the RMS error of `proba` if both have one."""
        distance: float = sum(map(getitem, self.is_wrong_label, labels)) / len(labels)
        if proba and self.proba:
            distance += math.dist(proba, self.proba) / math.sqrt(len(proba))
        return distance


def compute_convention_scores(
    reference: Reference, case: Case, allowed: AllowedOptions, text: str
) -> Iterator[Matrix]:
    """Yield the reference's scores under each usual convention that the program may follow."""
    params = reference.params
    usual = {
        "divisor": ["mle", "unbiased"],
        "metric": ["manhattan"] if "abs(" in text else [],
        "weights": ["distance"] if "weight" in text else [],
    }
    choices = {key: sorted({params[key], *usual[key]}) for key in usual if key in params}
    choices |= {key: list(values) for key, values in allowed.items()}
    for values in product(*choices.values()):
        with suppress(Error):  # the options are invalid together, or for this case
            fitted = reference.changed(dict(zip(choices, values))).fit(case)
            is_one_vs_one = reference.combines and not reference.continuous
            yield (
                fitted.call_method("discriminants", case.X_test)
                if is_one_vs_one
                else fitted.log_odds(case.X_test)
            )


def compute_descent_scores(case: Case, has_intercept: bool, text: str) -> Iterator[Matrix]:
    """Yield the scores along the gradient flow, which any descent with short steps follows."""
    starts = [(0.0, 0.0)]  # the initial intercept and weights
    if "ones" in text and case.K == 2:
        starts += [(0.0, 1.0), (1.0, 1.0)] if has_intercept else [(0.0, 1.0)]
    X, queries = ([[float(has_intercept), *x] for x in rows] for rows in (case.X, case.X_test))
    for intercept, weight in starts:
        W: Matrix = [[k * intercept] + [k * weight] * len(case.X[0]) for k in range(case.K)]
        step_sum = FIRST_STEP / STEP_GROWTH
        for _ in range(STEP_COUNT):
            step_sum += (step := min(STEP_GROWTH * step_sum, MAX_STEP))
            slopes = gradient(log_posteriors(W, X), X, case.y)
            W = [[w - step * g / len(X) for w, g in zip(*rows)] for rows in zip(W, slopes)]
            yield log_posteriors(W, queries)
