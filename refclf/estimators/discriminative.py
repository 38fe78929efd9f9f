"""The estimators for logistic and softmax regression: their options, and the guard's solution."""

from collections.abc import Callable, Iterable
from typing import Any

from .. import options
from ..errors import InputError, counted
from ..guard.newton import History
from ..guard.objective import Binary, Multinomial, Objective
from ..guard.rows import number, require_size, sequence
from ..guard.rules import Rule, linear_rule
from ..guard.solving import Solution, Task
from ..guard.standard import Standardized
from ..guard.training import Data, Fit
from ..lists import apply, minus, plus, zeros
from ..models import logistic, softmax
from ..numeric import Matrix, Real, Vector, dot, like
from .base import FromModel, ProbabilisticClassifier


class Discriminative(FromModel, ProbabilisticClassifier):
    """A model of p(Cₖ | x), fitted by minimising the cross-entropy."""

    intercept = options.flag(True)
    l2 = options.amount(0)
    solver = options.choice("newton", "gd", "sgd")
    step = options.amount(None, positive=True)
    steps = options.whole(None, 0)
    start = options.Option(None, "a sequence of weights", lambda value: isinstance(value, Iterable))
    seed = options.whole(0, 0)
    history = options.flag(True)
    loss = options.choice("sum", "mean", "mean-of-both")
    penalize_intercept = options.flag(False)
    class_weight = options.word("balanced")
    standardize = options.flag(False)

    history_: History  # step, error, gradient and weights, from the starting point on

    def solution(self, data: Data, objective: type[Objective], vectors: int) -> Solution:
        if self.solver == "sgd" and self.steps is None:
            problem = "The solver 'sgd' never settles, so it needs steps."
            raise InputError(problem, advice="Set {base}steps=1000.")
        if self.solver == "newton" or self.steps is None:
            way_out = "Select fewer features, or use solver='gd' with steps."
            require_size(vectors * (data.D + self.intercept), "the Hessian", way_out)
        settings = self.intercept, self.l2, self.solver, self.step, self.steps
        start = None if self.start is None else self._start(data.D, vectors)
        error = self.loss, bool(self.class_weight), self.penalize_intercept
        task = Task(objective, *settings, start, self.seed, bool(self.digits), *error, self.history)
        return task.solve(data)

    def linear_solution(self, data: Data, objective: type[Objective], vectors: int) -> Solution:
        """For the user's own features, also if the fit was made on their z-scores."""
        if not self.standardize:
            return self.solution(data, objective, vectors)
        data = Standardized(data)
        origin, rest, deviations = data.scaling
        solution = self.solution(data, objective, vectors).in_units(deviations)
        W, shift, errors = solution.W, plus(solution.center, rest), solution.errors
        w_0 = minus(solution.w_0, apply(W, shift))
        errors = errors and [errors[0] + dot(errors[1:], map(abs, shift)), *errors[1:]]
        user = [[b, *w] for b, w in zip(minus(w_0, apply(W, origin)), W)]
        return solution._replace(w_0=w_0, center=origin, errors=errors, user=user)

    def _start(self, D: int, vectors: int) -> Matrix:
        """`start` has a row for each score: D weights, after the intercept if that is given."""
        given = sequence(self.start, "start")
        rows = [sequence(row, "A row of start") for row in (given if vectors > 1 else [given])]
        if len(rows) != vectors or any(len(row) not in (D, D + self.intercept) for row in rows):
            raise InputError(
                f"The option start must hold {counted(D, 'weight')}"
                + (", after an optional intercept" if self.intercept else "")
                + (f", in each of {vectors} rows." if vectors > 1 else ".")
            )
        padded = ([0] * (D + self.intercept - len(row)) + row for row in rows)
        return [[number(w, "start") for w in row] for row in padded]

    def fit_of(self, solution: Solution, rule: Rule) -> Fit:
        """The attributes have a row for each score."""
        user, D = solution.user, len(solution.center)
        return Fit(
            rule=rule,
            unjudged=solution.errors is None,
            weights_=[row[-D:] for row in user],
            intercept_=[row[0] if len(row) > D else like(row[0], 0) for row in user],
            history_=solution.history,
            hessians=solution.hessians,
            pinned=solution.pinned,
        )


def errors_of(solution: Solution) -> Vector:
    return solution.errors or zeros([*solution.center, solution.w_0[0]])


def _rule(solution: Solution, parameters: Callable[[Vector], Any]) -> Rule:
    return linear_rule(parameters, solution.W, solution.w_0, solution.center, errors_of(solution))


class TwoClass(Discriminative):
    """The model's one score is the log-odds of classes_[1], which has the scores 0 and a."""

    binary = True

    weights_: Vector
    intercept_: Real

    def contrasts(self, fit: Fit, x: Vector) -> Vector:
        rule = fit.rule
        a = self.model.score(rule.theta, rule.moved(x) if rule.origin else x)
        return [type(a)(0), a]

    scores = contrasts

    def posterior(self, fit: Fit, x: Vector) -> Vector:
        """Near 1, the difference 1 − p would cancel, so that is σ(−a)."""
        rule, z = fit.rule, fit.rule.moved(x)
        p = self.model.posterior(rule.theta, z)
        return [1 - p if p * 8 < 7 else self.model.posterior(rule.opposite, z), p]

    def parameter_count(self) -> int:
        return len(self.weights_) + int(self.intercept)


class LogisticRegression(TwoClass):
    """Logistic regression for two classes."""

    model = logistic

    def estimate(self, data: Data) -> Fit:
        solution = self.linear_solution(data, Binary, 1)
        fit = self.fit_of(
            solution, _rule(solution, lambda b: logistic.Parameters(solution.W[0], b[0]))
        )
        (fit.weights_,), (fit.intercept_,) = fit.weights_, fit.intercept_
        return fit


class SoftmaxRegression(Discriminative):
    """Softmax regression, also called multinomial logistic regression."""

    model = softmax

    weights_: Matrix
    intercept_: Vector

    def estimate(self, data: Data) -> Fit:
        solution = self.linear_solution(data, Multinomial, data.K)
        return self.fit_of(solution, _rule(solution, lambda b: softmax.Parameters(solution.W, b)))

    def parameter_count(self) -> int:
        return (len(self.classes_) - 1) * (self.n_features_ + int(self.intercept))
