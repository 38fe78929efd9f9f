"""Fits logistic or softmax regression by the solver that the options name, or refuses."""

from contextlib import suppress
from math import frexp, ldexp
from typing import Any, NamedTuple

from ..errors import ConvergenceError
from ..lists import diagonal, minus, zeros
from ..matrix import inverse
from ..numeric import Matrix, Real, Vector, dot, is_finite, over, times, total
from . import descent, newton, progress
from .coordinates import Coordinates
from .newton import Checkpoint, History
from .objective import Objective
from .precision import FLOAT_DIGITS, FLOATS
from .rank import is_doubtful
from .separation import Watch
from .singular import require_regular_design
from .training import Data

PATIENCE = 2000  # updates in which a descent must halve its distance from the optimum
ARRIVED = 1e-11  # how near the optimum a descent in floats must come
TRUSTED = 10**9  # up to this inflation, a Hessian in floats shows that the design is regular
GRID_BITS = 26  # a float solution is rounded to these, so that every platform starts alike


class Solution(NamedTuple):
    """Scores are wₖᵀ(x − center) + w₀ₖ. `errors` are of w₀ and each weight, if known."""

    W: Matrix
    w_0: Vector
    center: Vector
    errors: Vector | None
    user: Matrix  # the rows (w₀ₖ, wₖ) for x itself, or wₖ if there is no intercept
    history: History
    hessians: tuple[Any, ...] = ()
    pinned: int | None = None  # the class that the Hessians leave out

    def in_units(self, units: Vector) -> "Solution":
        """The scores of x, if these are the scores of x / units."""
        errors = self.errors and [self.errors[0], *over(self.errors[1:], units)]
        W = [over(w, units) for w in self.W]
        return self._replace(W=W, center=times(self.center, units), errors=errors)


class Task(NamedTuple):
    """The options of a fit. `start` has a row of the user's weights for each score."""

    objective: type[Objective]
    intercept: bool
    l2: Any
    solver: str
    step: Any
    steps: int | None
    start: Matrix | None
    seed: int
    long: bool  # more digits are wanted than floats have
    loss: str = "sum"  # "mean" divides the error by N, and "mean-of-both" the penalty too
    balanced: bool = False
    penalize_intercept: bool = False
    history: bool = True  # False keeps only its last entry

    def solve(self, data: Data) -> Solution:
        if self.solver != "newton":
            return self._descended(data)
        if self.steps is None and self.step is None:
            E, end = self._optimum(data)
        else:
            E = self._objective(data, pinned=True)
            end = self._newton_steps(E, data)
        solution = self._solution(E, end.v, end.history)
        errors = self._errors(E, end, data, self.steps is None) if end.hessian else None
        if self.steps is not None and self.long:
            errors = None  # an early step's error may grow, so two precisions are compared
        elif errors is None:
            errors = zeros([*solution.center, solution.w_0[0]])
        pinned = getattr(E, "pinned", None)
        return solution._replace(errors=errors, hessians=end.hessians, pinned=pinned)

    def _objective(self, data: Data, pinned: bool, standard: bool = True) -> Objective:
        """N times the mean error has the same minimum, and is the sum with N times the penalty."""
        l2 = data.real(self.l2) * (data.N if self.loss == "mean" else 1)
        free = not (self.penalize_intercept and self.l2)
        coordinates = Coordinates(data, self.intercept, l2, standard, free)
        E = self.objective(coordinates, data.y, pinned)
        E.divisor = 1 if self.loss == "sum" else data.N
        if self.balanced:
            E.weigh(data.balancing_weights())
        return E

    def _start(self, E: Objective, data: Data) -> Vector:
        if self.start is None:
            return E.zeros()
        return E.vector(E.coordinates.from_user([list(map(data.real, w)) for w in self.start]))

    def _solution(self, E: Objective, v: Vector, history: History) -> Solution:
        V, coordinates = E.rows(v), E.coordinates
        W, w_0 = coordinates.unscaled(V)
        user = coordinates.to_user(V)
        history = [dict(entry) for entry in (history if self.history else history[-1:])]
        return Solution(W, w_0, coordinates.center, None, user, history)

    def _errors(self, E: Objective, end: Checkpoint, data: Data, settled: bool) -> Vector:
        coordinates = E.coordinates
        errors = newton.weight_errors(E, end.v, end.hessian, data.blur(coordinates.offset), settled)
        data.precision.require(total(errors))
        (rates,), (base,) = coordinates.unscaled([errors])
        return [base, *rates]

    def _run(self, E: Objective, data: Data, start: Checkpoint) -> newton.Run:
        """Without a penalty the design must be regular, which a mild Hessian already shows."""

        def inspect(H: Matrix) -> None:
            if self.l2 or data.known.regular:
                return
            block = [row[: len(E.lambdas)] for row in H[: len(E.lambdas)]]
            with suppress(ArithmeticError):
                inflation = dot(diagonal(block), diagonal(inverse(block)))
                if inflation < TRUSTED and not is_doubtful(inflation, E.coordinates.input_offset):
                    data.known.regular = True
            require_regular_design(data, self.intercept)

        return newton.Run(E, start, inspect)

    def _optimum(self, data: Data) -> tuple[Objective, Checkpoint]:
        """Newton's method to the wanted digits, from the best that a coarser precision found."""
        precision, known = data.precision, data.known
        if precision.working and not known.tried_floats:
            with suppress(ArithmeticError):
                self._optimum(data.at(FLOATS))
        known.tried_floats = True
        E = self._objective(data, pinned=True)
        run = self._run(E, data, self._resumed(E, data))
        watch = Watch(data, E, enabled=not self.l2)
        try:
            for v in run.to_optimum(precision.tolerance):
                watch.see(v, len(run.history))
        except ArithmeticError:
            watch.see_failure(run.v)
            raise
        known.checkpoint = end = run.checkpoint()
        return E, end

    def _resumed(self, E: Objective, data: Data) -> Checkpoint:
        end: Checkpoint | None = data.known.checkpoint
        if end is None:  # a start that is worse than none could underflow the Hessian
            start = self._start(E, data)
            return Checkpoint(min(E.zeros(), start, key=E.error) if any(start) else start, [])
        v, H = list(map(data.real, end.v)), end.hessian
        if type(end.v[0]) is float and data.precision.wanted == FLOAT_DIGITS and not self.long:
            if (inflation := dot(diagonal(H), diagonal(inverse(H)))) < TRUSTED:
                H = [list(map(data.real, row)) for row in H]  # good for the last few digits
                return end._replace(v=v, hessian=H, drift=data.real(end.drift + inflation / 1e15))
        elif type(end.v[0]) is float:
            reach = E.coordinates.reach * (len(v) // len(E.lambdas))
            bits = [GRID_BITS + frexp(r)[1] for r in reach]
            v = [data.real(ldexp(round(ldexp(v_d, n)), -n)) for v_d, n in zip(end.v, bits)]
        return end._replace(v=v, hessian=(), drift=0)

    def _newton_steps(self, E: Objective, data: Data) -> Checkpoint:
        """Exactly `steps` updates wherever they lead, or with only `step`, until they arrive."""
        run = self._run(E, data, Checkpoint(self._start(E, data), []))
        eta = self.step and data.real(self.step)
        updates = run.take_steps(10**9 if self.steps is None else self.steps, eta)
        self._followed(E, data, enumerate(updates), record=False)
        return run.checkpoint()

    def _descended(self, data: Data) -> Solution:
        """By default the answer is where a descent in floats ended, so it is not run again."""
        if (done := data.known.descent) and not self.long:
            W, (w_0, center) = ([list(map(data.real, w)) for w in M] for M in (done.W, done[1:3]))
            return done._replace(W=W, w_0=w_0, center=center, errors=zeros([*center, *w_0[:1]]))  # type: ignore[no-any-return]
        E = self._objective(data, pinned=False, standard=self.step is None)
        v, eta = self._start(E, data), self.step and data.real(self.step)
        if self.solver == "sgd":
            iterates = descent.stochastic_descent(E, v, eta, self.seed, self.steps or 0)
        elif eta and self.steps and not self.history:
            iterates = descent.long_descent(E, v, eta / E.divisor, self.steps)
        else:
            iterates = descent.batch_descent(E, v, eta and eta / E.divisor)
        solution = data.known.descent = self._solution(E, *self._followed(E, data, iterates))
        errors = None if self.long else zeros([*solution.center, solution.w_0[0]])
        return solution._replace(errors=errors)

    def _followed(
        self, E: Objective, data: Data, iterates: descent.Iterates, record: bool = True
    ) -> tuple[Vector, History]:
        """The last iterate and the history: after `steps` updates, or on reaching the optimum."""
        arrival = _Arrival(*self._optimum(data), data) if self.steps is None else None
        t, history = 0, []
        try:
            for t, v in iterates:
                progress.note(f"update {t:,}")
                if not is_finite(E.error(v)):
                    raise self._failure(f"overflowed after {t:,} updates")
                history += [E.record(t, v)] if record and self.history else []
                if t == self.steps or (arrival and arrival.is_complete(E, v, t)):
                    break
                if arrival and t > arrival.best_at + PATIENCE:
                    raise self._failure(f"stopped nearing the optimum after {t:,} updates")
        except ArithmeticError:
            if t == 0 or not data.precision.working or (self.l2 and not self.step):
                raise
            # The weights are running away, and each update would need more digits than the last.
            raise self._failure(f"met a singular Hessian after {t:,} updates") from None
        return v, history or [E.record(t, v)]

    def _failure(self, how: str) -> ConvergenceError:
        way_out = (
            "Change {base}step, or leave it out" if self.step else "Leave out steps and solver"
        )
        return ConvergenceError(
            f"The solver {self.solver!r} {how}.",
            advice=way_out + "; or set fewer steps to see where it goes.",
        )


class _Arrival:
    """A small gradient would not prove that a solver has arrived. Newton's method shows that
    there is an optimum, and where it is."""

    def __init__(self, E: Objective, end: Checkpoint, data: Data) -> None:
        precision = data.precision
        precision.require(
            total(
                newton.weight_errors(E, end.v, end.hessian, data.blur(E.coordinates.offset), True)
            )
        )
        self.E, self.optimum = E, end.v
        self.near = precision.tolerance / 1000 if precision.working else ARRIVED
        self.best: Real | None = None
        self.best_at = 0

    def is_complete(self, E: Objective, v: Vector, t: int) -> bool:
        here = E.rows(v)
        if E.coordinates.scale != self.E.coordinates.scale:
            here = self.E.coordinates.from_user(E.coordinates.to_user(here))
        gap = max(map(abs, minus(self.E.vector(here), self.optimum)))
        if self.best is None or gap < self.best / 2:
            self.best, self.best_at = gap, t
        return gap <= self.near
