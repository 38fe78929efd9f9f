"""Lessons on the two optimisers, with two weights, so that the error is a surface to walk on."""

from functools import cache, partial
from itertools import islice
from math import hypot
from typing import Any

from ...data import load
from ...formula import TALWALKAR
from ...lists import Frozen, minus, plus, scaled
from ...models import logistic, solvers
from ...models.asides import taylor_model
from ...numeric import Matrix, Vector
from .. import plot
from .lesson import Outcome, Parameter, lesson

DATA = "Palmer penguins: sex from bill depth (mm) and body mass (kg), both centred"
CORNERS = [[-0.2, -0.2], [4.0, 7.5]]  # of the least that a picture shows
UPDATES = 500


class Surface:
    """The cross-entropy of logistic regression without an offset, and Newton's path from 0."""

    def __init__(self) -> None:
        data = load("penguin-sex", features=["bill_depth_mm", "body_mass_g"])
        X = Frozen([depth - 17.2, mass / 1000 - 4.2] for depth, mass in data.X)
        y = [int(sex == "male") for sex in data.y]
        self.error = partial(logistic.cross_entropy, X=X, y=y)
        self.gradient = partial(logistic.gradient, X=X, y=y)
        self.hessian = partial(logistic.hessian, X=X)
        self.newton = list(islice(solvers.newton([0.0, 0.0], self.gradient, self.hessian), 12))
        self.least = self.error(self.newton[-1])
        self.grid = cache(lambda *box: plot.on_grid(self.errors, list(box), 44))

    def errors(self, W: Matrix) -> Matrix:
        return [[self.error(w)] for w in W]

    def draw(self, axes: Any, box: plot.Box) -> None:
        across, up, (E,) = self.grid(*box)
        levels = [self.least + 2**n for n in range(20)]
        axes.contour(across, up, E, levels=levels, colors="0.75", linewidths=0.8)
        axes.plot([], [], color="0.75", label="equal error")
        axes.plot(*self.newton[-1], "k*", markersize=10, zorder=4, label="minimum")
        axes.set(xlim=box[0], ylim=box[1])


surface = cache(Surface)  # the frames of the book share its grid


@lesson(
    TALWALKAR,
    "Contrast gradient descent and Newton's method",
    step=Parameter("the step size η", 1e-6, 10, (0.001, 0.003, 0.01, 0.015, 0.02, 0.025, 0.1)),
)
def descent_against_newton(step: float = 0.01) -> Outcome:
    """Gradient descent against Newton's method, with a step size of your choice."""
    E = surface()
    descent = list(islice(solvers.gradient_descent([0.0, 0.0], E.gradient, step), UPDATES + 1))
    paths = {"Newton": E.newton, "descent": descent}
    excess = {name: [E.error(w) - E.least for w in W] for name, W in paths.items()}
    (a, b), (_, d) = E.hessian(E.newton[-1])
    curvature = (a + d) / 2 + hypot((a - d) / 2, b)  # the larger eigenvalue

    def walk(axes: Any) -> None:
        E.draw(axes, plot.limits([*CORNERS, *descent]))
        for k, (name, W) in enumerate(paths.items()):
            style = {"color": plot.color(k), "linewidth": 1.2, "markersize": 4, "zorder": 3 - k}
            axes.plot(*zip(*W), marker=plot.MARKERS[k], label=name, **style)
        plot.label_axes(axes, f"The paths from w = 0, with η = {step:g}", "w₁", "w₂")

    def curves(axes: Any) -> None:
        above_0 = {name: [max(e, 1e-99) for e in errors] for name, errors in excess.items()}
        plot.draw_curves(axes, range(UPDATES + 1), above_0)
        plot.logarithmic(axes)
        axes.set_ylim(1e-10, max(1e4, *excess["descent"]))
        plot.label_axes(axes, "The error after each update", "updates", "error above the minimum")

    return Outcome(
        DATA,
        "Newton's method reaches the minimum in a few updates, with no η to choose. Gradient "
        "descent takes many more. It crawls if η is small, and never settles if η is above 2 / λ, "
        "where λ is the steepest curvature at the minimum.",
        {
            f"updates to within 1e-6, {name}": next(
                (t for t, e in enumerate(errors) if e < 1e-6), f"not in {UPDATES}"
            )
            for name, errors in excess.items()
        }
        | {"descent's last error, above the minimum": round(excess["descent"][-1], 9)}
        | {"2 / λ": 2 / curvature},
        [walk, curves],
    )


@lesson(
    TALWALKAR,
    "Intuition for Newton's method",
    update=Parameter("the number of the update", 1, 6, (1, 2, 3, 4, 5)),
)
def newtons_quadratic(update: int = 1) -> Outcome:
    """The quadratic that a Newton step minimises, laid over the true error."""
    E = surface()
    w, after = E.newton[update - 1 : update + 1]
    quadratic = partial(taylor_model, E.error(w), E.gradient(w), E.hessian(w))
    d = minus(after, w)

    def heights(W: Matrix) -> list[Vector]:
        return [[quadratic(minus(v, w))] for v in W]

    def above(axes: Any) -> None:
        E.draw(axes, box := plot.limits(CORNERS))
        across, up, (Q,) = plot.on_grid(heights, box, 90)
        levels = [
            quadratic(d) + max(E.error(w) - quadratic(d), 2) * (n / 3) ** 2 for n in (1, 2, 3)
        ]
        axes.contour(across, up, Q, levels=levels, colors=plot.color(1), linestyles="--")
        axes.plot([], [], "--", color=plot.color(1), label="the quadratic")
        axes.plot(*zip(*E.newton[: update + 1]), "o-", color=plot.color(0), label="Newton")
        plot.label_axes(axes, f"Update {update} goes to the ellipses' centre", "w₁", "w₂")

    def along(axes: Any) -> None:
        shares = plot.steps(-0.5, 2.5, 60)
        true = [E.error(plus(w, scaled(s, d))) for s in shares]
        model = [quadratic(scaled(s, d)) for s in shares]
        plot.draw_curves(axes, shares, {"the error": true, "the quadratic": model})
        axes.plot([0, 1], [E.error(w), quadratic(d)], "ko")
        axes.ticklabel_format(useOffset=False)
        plot.label_axes(axes, "A cut along the step", "share of the step", "cross-entropy")

    return Outcome(
        DATA,
        "The quadratic has the error's value, slope and curvature at the current weights, and "
        "Newton's method jumps to its lowest point. The nearer the minimum, the better it fits.",
        {
            "error before": E.error(w),
            "error that the quadratic promises": quadratic(d),
            "error after": E.error(after),
            "least error": E.least,
        },
        [above, along],
    )
