"""The estimator for naive Bayes on counts."""

from typing import Any

from .. import options
from ..errors import InputError
from ..guard.precision import require_range
from ..guard.rules import Counted
from ..guard.training import Data, Fit
from ..lists import Counts
from ..models import multinomial_nb
from ..numeric import Matrix, Vector
from .counts import CountReader
from .priors import Generative


class MultinomialNB(Generative):
    """Naive Bayes on counts. A row is a sequence of counts, or a mapping from word to count."""

    model = multinomial_nb
    alpha = options.amount(0)

    theta_: Matrix
    weights_: Matrix
    intercept_: Vector

    def reader(self) -> CountReader:
        return CountReader()

    def estimate(self, data: Data) -> Fit:
        priors, alpha, words = self.given_priors(data), data.real(self.alpha), range(data.D)
        worded = {k for z, k in zip(data.rows, data.y) if z}
        if not alpha and len(worded) < data.K:
            name = data.class_names[min(set(range(data.K)) - worded)]
            raise InputError(f"All the counts of {name} are 0.", "alpha=1", "Set {base}alpha=1.")
        theta = multinomial_nb.fit(data.X, data.y, alpha, words if alpha else ())
        if priors:
            theta = multinomial_nb.parameters(priors, theta.probabilities)
        plain = rule = Counted(theta)
        if not data.precision.working:
            self._require_range(data, theta.probabilities)
            rule = Counted(multinomial_nb.parameters(theta.priors, _ratios(theta.probabilities)))
        zero, never = data.real(0), data.real(-float("inf"))
        return Fit(
            rule=rule,
            plain=plain,
            priors_=theta.priors,
            theta_=[[theta_k.get(i, zero) for i in words] for theta_k in theta.probabilities],
            weights_=[[w_k.get(i, never) for i in words] for w_k in theta.weights],
            intercept_=theta.intercepts,
        )

    def _require_range(self, data: Data, probabilities: Any) -> None:
        """No probability has underflowed: none can be less than the least count over their sum."""
        documents: Any = data.X
        counts = [z.values() for z in documents if z]
        least = min(filter(None, [self.alpha, *map(min, counts)]))
        require_range(
            float(least), float(least) / (sum(map(sum, counts)) + float(self.alpha) * data.D)
        )

    def unanswerable(self, row: str) -> InputError:
        problem = f"No class can produce {row}: each gives one of its words probability 0."
        return InputError(problem, "alpha=1", "Set {base}alpha=1.")

    def parameter_count(self) -> int:
        return len(self.classes_) * self.n_features_ - 1


def _ratios(probabilities: Any) -> list[Counts]:
    """Scores grow with a document's length, and mostly cancel in the softmax. Dividing each θₖᵢ
    by the largest over k takes that shared part out, and leaves the posterior alone."""
    largest = list(map(max, *(theta_k.values() for theta_k in probabilities)))
    return [{i: t / top for (i, t), top in zip(p.items(), largest)} for p in probabilities]
