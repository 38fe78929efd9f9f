"""Draws iterates from the model's Newton solver, and says when to stop and how exact they are."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from ..errors import ConvergenceError
from ..lists import apply, diagonal, divided, in_rows, minus, plus, scaled, transpose
from ..matrix import inverse
from ..models import solvers
from ..numeric import Matrix, Real, Vector, dot, epsilon, like, log, norm, sqrt, times, total
from . import progress
from .objective import Objective
from .precision import TooCoarse

History = list[dict[str, Any]]

MOST_STEPS = 2000
MOST_HALVINGS = 2000
MOST_STALLS = 3  # steps that neither shrink nor lower the error, before rounding gets the blame
NEAR = 1000  # within 1 / NEAR of where it was taken, in scores, a Hessian has barely changed
SHOWN_ORDER = 14  # Hessians up to this size are kept, for --show-work


class Checkpoint(NamedTuple):
    """Where a run has got to. `drift` is how far the scores have moved since the Hessian."""

    v: Vector
    history: History
    hessian: Matrix = ()
    drift: Real = 0
    hessians: tuple[Any, ...] = ()  # of each update, with the center and scale that it is in


class Run:
    """One run of the solver. `first_hessian` is shown the first one that is worked out."""

    def __init__(
        self, E: Objective, start: Checkpoint, first_hessian: Callable[[Matrix], None]
    ) -> None:
        self.E, self.v, self.history = E, start.v, start.history[:-1]
        self.H, self.drift, self.hessians = start.hessian, start.drift, list(start.hessians)
        self.inspect: Callable[[Matrix], None] | None = first_hessian
        self.reuse, self.tries = bool(self.H), 0
        self.leap = log(max(E.coordinates.reach))  # how far steps may yet be lengthened

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.v, self.history, self.H, self.drift, tuple(self.hessians))

    def iterates(self, eta: Real | None = None) -> Iterator[Vector]:
        """With η given, the slide's update times η. Without, a step that overshoots is halved."""
        if eta:
            return solvers.newton(self.v, self.E.gradient, lambda v: divided(self._hessian(v), eta))
        return solvers.newton(self.v, self.E.gradient, self._hessian, self._error)

    def _hessian(self, v: Vector) -> Matrix:
        if not self.reuse:
            self.H, self.drift = self.E.hessian(v), like(v[0], 0)
            if inspect := self.inspect:
                self.inspect = None
                inspect(self.H)
        if len(self.H) <= SHOWN_ORDER:
            shown = self.H if self.E.divisor == 1 else divided(self.H, self.E.divisor)
            self.hessians.append((shown, self.E.coordinates.center, self.E.coordinates.scale))
        self.tries = 0
        return self.H

    def _error(self, v: Vector) -> Real:
        self.tries += 1
        if self.tries > MOST_HALVINGS:
            raise ConvergenceError(
                "No step lowers the error from these weights. Leave out `start`."
            )
        return self.E.error(v)

    def _record(self, v: Vector) -> None:
        self.v = v
        self.history.append(self.E.record(len(self.history), v))
        progress.note(f"Newton step {len(self.history)}")

    def to_optimum(self, tolerance: Real) -> Iterator[Vector]:
        """Yields each iterate but the last, which is within `tolerance` of the optimum.

        A step leaves an error of about its length times the drift. So near the end, an old
        Hessian serves as well as a new one.
        """
        iterates = self.iterates()
        self._record(next(iterates))
        stalls, size = 0, like(tolerance, "inf")
        while len(self.history) <= MOST_STEPS:
            yield self.v
            before, error, last_size = self.v, self.E.error(self.v), size
            v = next(iterates)
            size = max(map(abs, minus(v, before)))
            v = self._lengthened(before, v) if self.leap > 1 else v
            self._record(v)
            iterates = islice(self.iterates(), 1, None)
            self.drift += self.E.distance(v, before)
            halved, near = self.tries > 2, self.drift * NEAR < 1
            if near and not halved and size * self.drift <= tolerance:
                return
            self.reuse = near and not halved and size * self.drift**3 <= tolerance * 100
            no_lower = self.E.error(v) > error * (1 - 1000 * epsilon(error))
            stalls += no_lower and (halved or size > last_size / 2)
            if stalls > MOST_STALLS + log(max(self.E.coordinates.reach)):  # a crawl looks alike
                raise TooCoarse("rounding errors drive the Newton steps")
        raise ConvergenceError(
            f"Newton's method did not converge in {MOST_STEPS:,} steps. Raise l2."
        )

    def _lengthened(self, before: Vector, v: Vector) -> Vector:
        """A huge value lets its row's score gain only 1 with each step. That part of such a crawl
        is doubled for as long as the error still falls."""
        E, reach = self.E, self.E.coordinates.reach * (len(v) // len(self.E.lambdas))
        step: Vector = [s * (r > 1) for s, r in zip(minus(v, before), reach)]
        moved = E.distance(v, minus(v, step))
        if abs(moved - 1) * 2 < 1:
            while self.leap > moved and dot(E.gradient(further := plus(v, step)), step) < 0:
                v, step, self.leap, moved = further, scaled(2, step), self.leap - moved, 2 * moved
        return v

    def take_steps(self, steps: int, eta: Real | None) -> Iterator[Vector]:
        for v in islice(self.iterates(eta), steps + 1):
            self._record(v)
            yield v


def weight_errors(E: Objective, v: Vector, H: Matrix, blur: Real, settled: bool) -> Vector:
    """For each feature, the error of a difference between two classes' weights, in v's units.

    Rounding moves entry i of the gradient by about √Hᵢᵢ roundings, and each row's score by those
    of its terms. H⁻¹ passes both on. At an optimum, the next step shows what else is left.
    """
    P, H_inverse, share = len(E.lambdas), inverse(H), min(E.error(v), like(v[0], 1))
    pulls = times(E.lambdas * (len(v) // P), v)
    noise = [H_ii * share + pull * pull for H_ii, pull in zip(diagonal(H), pulls)]
    blur *= sqrt(max(E.class_weights)) if E.class_weights else 1
    terms = max(map(norm, in_rows(v, P)))
    errors = [
        3
        * epsilon(terms)
        * blur
        * (sqrt(dot(times(row, row), noise)) + terms * sqrt(row[i] * share))
        for i, row in enumerate(H_inverse)
    ]
    if settled:
        errors = [e + 2 * abs(s) for e, s in zip(errors, apply(H_inverse, E.gradient(v)))]
    return [total(sorted(column)[-2:]) for column in transpose(in_rows(errors, P))]
