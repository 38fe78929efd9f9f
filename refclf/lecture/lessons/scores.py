"""Lessons on turning scores into probabilities: the sigmoid and the softmax."""

from random import Random
from typing import Any

from ...estimators.discriminative import SoftmaxRegression
from ...estimators.multiclass import OneVsRest
from ...formula import TALWALKAR
from ...lists import scaled
from ...models import logistic
from ...numeric import Matrix, log_softmax, sigmoid, softmax
from .. import plot
from .lesson import SIMULATED, Cloud, Outcome, Parameter, lesson, simulate


@lesson(
    TALWALKAR,
    "Linear or nonlinear?",
    weight=Parameter("both entries of w", 0.01, 100, (0.25, 0.5, 1, 2, 4, 8)),
)
def steepness(weight: float = 1.0) -> Outcome:
    """The sigmoid bends the probability, and leaves the boundary straight."""
    theta = logistic.Parameters([weight, weight], 0.0)

    def posteriors(points: Matrix) -> list[float]:
        return [logistic.posterior(theta, x) for x in points]

    def section(axes: Any) -> None:
        x_1 = plot.steps(-4, 4)
        plot.draw_curves(axes, x_1, {"σ(wᵀx)": posteriors([[x, 0.0] for x in x_1])})
        axes.axvline(0, color="0.2", linestyle="--", label="the boundary")
        axes.set_ylim(-0.03, 1.03)
        plot.label_axes(axes, "Along x₂ = 0, an S-curve", "x₁", "p(y = 1 | x)")

    def plane(axes: Any) -> None:
        x_1, x_2, (p,) = plot.on_grid(lambda X: [[p] for p in posteriors(X)], [(-4, 4)] * 2, 90)
        axes.contourf(x_1, x_2, p, levels=plot.steps(0, 1, 11), cmap="Blues", alpha=0.75)
        axes.plot([-4, 4], [4, -4], color="0.2", linestyle="--", label="the boundary")
        axes.fill([], [], color=plot.color(0), label="p near 1")
        plot.label_axes(axes, "From above, straight bands of 0.1", "x₁", "x₂")

    return Outcome(
        "none",
        "Longer weights make the step from 0 to 1 steeper. The points with p = ½ stay on the same "
        "straight line, wᵀx = 0.",
        {
            "p at (−3, 3), (0, 0), (2, −2)": posteriors([[-3.0, 3.0], [0.0, 0.0], [2.0, -2.0]]),
            "p at (1, 0)": logistic.posterior(theta, [1.0, 0.0]),
        },
        [section, plane],
    )


@lesson(
    TALWALKAR,
    "How does the softmax function behave?",
    scale=Parameter("the factor on the scores", 0, 10, (0, 0.005, 0.01, 0.02, 0.05, 0.1, 1)),
)
def sigmoid_and_softmax(scale: float = 1.0) -> Outcome:
    """The sigmoid, and the softmax of 100, 50 and −20."""
    scores = scaled(scale, [100.0, 50.0, -20.0])
    p = softmax(scores)

    def curve(axes: Any) -> None:
        a = plot.steps(-7, 7)
        plot.draw_curves(axes, a, {"σ(a)": list(map(sigmoid, a)), "½": [0.5] * len(a)})
        plot.label_axes(axes, "The sigmoid crosses ½ at a = 0", "score a", "probability")

    def bars(axes: Any) -> None:
        drawn = axes.bar(range(3), p, color=plot.color(0), label="softmax")
        winner = f"{p[0]:.3g}" if p[0] < 0.999 else f"1 − {sum(p[1:]):.3g}"
        axes.bar_label(drawn, [winner, *(f"{p_k:.3g}" for p_k in p[1:])], padding=2)
        axes.set_xticks(range(3), [f"{a + 0:g}".replace("-", "−") for a in scores])
        axes.set_ylim(0, 1.1)
        plot.label_axes(axes, "A clear lead takes nearly everything", "score", "probability")

    return Outcome(
        "the slide's own numbers",
        "The sigmoid rises from 0 to 1 and is ½ at 0. The softmax keeps the scores' order and "
        "sums to 1. With a lead of 50, the winner's probability is below 1 by less than a float "
        "can show; its logarithm shows it.",
        {
            "σ at −4, 0, 4": [sigmoid(a) for a in (-4.0, 0.0, 4.0)],
            "softmax": p,
            "log softmax": log_softmax(scores),
        },
        [bars, curve],
    )


@lesson(
    TALWALKAR,
    "First try",
    gap=Parameter("the distance between the classes", 0, 6, (0.5, 1, 2, 3, 4, 5)),
)
def sigmoids_against_softmax(gap: float = 3.0) -> Outcome:
    """Three sigmoids that do not sum to 1, and a softmax that does."""
    X, y = simulate([Cloud(c, [gap * (k - 1)], [1]) for k, c in enumerate("ABC")], 60, Random(9))
    line = plot.steps(-8, 8)
    points = [[x] for x in line]
    apart = [list(map(sigmoid, a)) for a in OneVsRest(base__l2=1).fit(X, y).discriminants(points)]
    together = SoftmaxRegression(l2=1).fit(X, y).predict_proba(points)

    def panel(title: str, P: Matrix) -> plot.Panel:
        def draw(axes: Any) -> None:
            plot.draw_curves(axes, line, dict(zip("ABC", zip(*P))))
            axes.plot(line, list(map(sum, P)), color="black", linewidth=2.5, label="sum")
            axes.set_ylim(-0.03, 1.55)
            plot.label_axes(axes, title, "x", "output")

        return draw

    return Outcome(
        SIMULATED,
        "Three sigmoids, each trained alone (l2=1), sum to less than 1 in some places and to more "
        "in others. The softmax is trained as a whole, and its outputs sum to 1 everywhere.",
        {
            f"least and greatest sum, {name}": [min(map(sum, P)), max(map(sum, P))]
            for name, P in [("sigmoids", apart), ("softmax", together)]
        },
        [panel("A sigmoid for each class", apart), panel("One softmax for all", together)],
    )
