"""The estimators for one versus the rest and one versus one."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

from ..errors import within
from ..guard.questions import Normalized, Posterior, Question, first_best
from ..guard.training import Data, Fit
from ..models import multiclass
from ..numeric import Matrix, Real, Vector, argmax, like, log_softmax
from .reduction import Reduction, log_odds

MOST_PAIRS = 5000


class OneVsRest(Reduction):
    """One binary model for each class, against all the others."""

    def fit_parts(self, data: Data) -> Sequence[Any]:
        def fit(numbers: Sequence[int], y: Sequence[int]) -> Any:
            k = data.y[y.index(1)]
            names = [f"the classes other than {data.classes[k]!r}", data.class_names[k]]
            return self.fit_part(data, numbers, y, [0, 1], names)

        return multiclass.fit_one_vs_rest(fit, range(data.N), data.y)

    def scores(self, fit: Fit, x: Vector) -> Vector:
        return [log_odds(part, x) for part in fit.parts]

    def posterior(self, fit: Fit, x: Vector) -> Vector:
        return multiclass.posterior_one_vs_rest(log_odds, fit.parts, x)

    def logits(self, fit: Fit, x: Vector) -> Vector:
        return multiclass.log_sigmoids(self.scores(fit, x))

    def problem_names(self) -> list[str]:
        return [f"{label} against the rest" for label in self.classes_]

    def decisions(self, X: Any) -> list[dict[Any, Any]]:
        """For each row, class → its log-odds against the rest. Above 0 says yes."""
        return [dict(zip(self.classes_, a)) for a in self.discriminants(X)]

    @property
    def predict_log_proba(self) -> Any:
        return self._if_probabilistic(Normalized(self.logits, log_softmax))

    @property
    def predict_proba(self) -> Any:
        return self._if_probabilistic(Posterior(self.posterior, self.logits))

    def _if_probabilistic(self, question: Question) -> Callable[[Any], Any]:
        if not hasattr(vars(self).get("models_", [0])[0] or self.base_model(), "predict_proba"):
            raise AttributeError("The base model gives no probabilities, so neither does this one.")
        return lambda X: self.ask(X, question)


class OneVsOne(Reduction):
    """One binary model for each pair of classes; the most votes win."""

    def fit_parts(self, data: Data) -> Sequence[Any]:
        within(data.K * (data.K - 1) // 2, MOST_PAIRS, "pairs of classes", "Use ovr.")

        def fit(numbers: Sequence[int], y: Sequence[int]) -> Any:
            pair = [data.y[numbers[y.index(side)]] for side in (0, 1)]
            classes, names = (
                [named[k] for k in pair] for named in (data.classes, data.class_names)
            )
            return self.fit_part(data, numbers, y, classes, names)

        return list(multiclass.fit_one_vs_one(fit, range(data.N), data.y).values())

    def contrasts(self, fit: Fit, x: Vector) -> Vector:
        """The log-odds of each duel. Only these move continuously with x."""
        return [log_odds(part, x) for part in fit.parts]

    def scores(self, fit: Fit, x: Vector) -> Vector:
        return Election(self.contrasts, len(fit.classes), False).outcome(self.contrasts(fit, x), 0)  # type: ignore[no-any-return]

    def discriminants(self, X: Any) -> Any:
        return self.ask(X, Election(self.contrasts, len(self.fitted.classes), winner=False))

    def predict(self, X: Any) -> list[Any]:
        election = Election(self.contrasts, len(self.fitted.classes), winner=True)
        return [self.classes_[k] for k in self.ask(X, election)]

    def problem_names(self) -> list[str]:
        return [f"{k} against {j}" for j, k in combinations(self.classes_, 2)]

    def decisions(self, X: Any) -> list[dict[Any, Any]]:
        """For each row, (class, later class) → the later one's log-odds. Above 0, it wins."""
        return [
            dict(zip(combinations(self.classes_, 2), a))
            for a in self.ask(X, _Duels(self.contrasts))
        ]


class _Duels(Question):
    """Each log-odds is right relative to its own size, and any of them may be infinite."""

    def margin(self, a: Vector) -> tuple[int | None, Real]:
        return None, min(map(abs, a))

    def is_answer(self, a: Vector) -> bool:
        return all(a_k == a_k for a_k in a)


class Election(_Duels):
    """The votes, or the winner. Each duel must be clear, and so must a runoff."""

    exact = True

    def __init__(self, values: Any, K: int, winner: bool) -> None:
        super().__init__(values)
        self.K, self.pairs, self.winner = K, list(combinations(range(K), 2)), winner

    def margin(self, a: Vector) -> tuple[int | None, Real]:
        closest = min(map(abs, a))
        if self.winner and self.K > 2:
            duels = dict(zip(self.pairs, a))
            if (counts := multiclass.votes(duels)).count(max(counts)) > 1:
                *_, second, first = sorted(multiclass.runoff(duels, counts))
                closest = min(closest, (first - second) / self.K)
        return None, closest

    def finish(self, A: Matrix, ties: dict[int, Real]) -> list[Any]:
        return [self.outcome(a, ties.get(n, 0)) for n, a in enumerate(A)]

    def outcome(self, a: Vector, tie: Real) -> Any:
        duels = dict(zip(self.pairs, a))
        counts = multiclass.votes({p: a_p - tie for p, a_p in duels.items()} if tie else duels)
        if not self.winner:
            return [like(a[0], count) for count in counts]
        margins = multiclass.runoff(duels, counts)
        return first_best(margins, tie) if tie else argmax(margins)
