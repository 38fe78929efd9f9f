"""Lessons on combining binary classifiers, and on where least squares goes wrong."""

from math import atan2, degrees, remainder, sqrt
from random import Random
from typing import Any

from ...estimators.discriminative import LogisticRegression, SoftmaxRegression
from ...estimators.gaussian import LDA
from ...estimators.least_squares import LeastSquares
from ...estimators.multiclass import OneVsOne, OneVsRest
from ...formula import BAYER, TALWALKAR
from ...numeric import Matrix, Vector
from .. import plot
from .lesson import SIMULATED, Cloud, Outcome, Parameter, errors, fitted, lesson, simulate

UNDECIDED = {
    "one-vs-rest": {"nobody says yes": "black", "several say yes": "#D55E00"},
    "one-vs-one": {"the votes tie": "black"},
    "softmax": {"the scores tie": "black"},
}


@lesson(
    TALWALKAR,
    "Contrast these two approaches",
    rows=Parameter("the rows of each class", 3, 1000),
)
def ambiguous_regions(rows: int = 40) -> Outcome:
    """Where one-vs-rest and one-vs-one cannot decide, and softmax can."""
    clouds = [
        Cloud("A", [-2.6, 0.0], [0.6, 1.6], 0.6),
        Cloud("B", [2.4, -0.6], [1.5, 0.7], 0.6),
        Cloud("C", [0.6, 3.6], [1.5, 0.7], -0.7),
    ]
    X, y = simulate(clouds, rows, Random(3))
    rest, pairs = OneVsRest(base__l2=0.3).fit(X, y), OneVsOne(base__l2=0.3).fit(X, y)
    joint, box = SoftmaxRegression(l2=0.3).fit(X, y), plot.limits(X)

    # Each rule gives a number for A, B, C and each kind of doubt, which is above 0 in its region.
    def by_rest(a: Vector) -> Vector:
        _, second, first = sorted(a)
        return [*(min(a_k, -second if a_k == first else -first) for a_k in a), -first, second]

    def by_pairs(B_A: float, C_A: float, C_B: float) -> Vector:
        return or_tie([min(-B_A, -C_A), min(B_A, -C_B), min(C_A, C_B)])

    def or_tie(wins: Vector) -> Vector:
        return [*wins, -max(wins)]

    fields: dict[str, plot.Field] = {
        "one-vs-rest": lambda X: list(map(by_rest, rest.discriminants(X))),
        "one-vs-one": lambda X: [by_pairs(*duels.values()) for duels in pairs.decisions(X)],
        "softmax": lambda X: list(map(or_tie, plot.margins(joint.discriminants)(X))),
    }
    grid = [[a, b] for a in plot.steps(*box[0], 100) for b in plot.steps(*box[1], 100)]
    shares = {
        f"{name}: {doubt}": sum(v >= 0 for v in values) / len(grid)
        for name, field in fields.items()
        for doubt, values in zip(UNDECIDED[name], list(zip(*field(grid)))[3:])
    }

    def panel(name: str) -> plot.Panel:
        def draw(axes: Any) -> None:
            fills = [(plot.color(k), 0.2) for k in range(3)]
            fills += [(shade, 0.55) for shade in UNDECIDED[name].values()]
            plot.draw_regions(axes, fields[name], box, 150, fills)
            for doubt, shade in UNDECIDED[name].items():
                if shares[f"{name}: {doubt}"]:
                    axes.fill([], [], color=shade, alpha=0.55, label=doubt)
            plot.draw_rows(axes, X, y, joint.classes_, ["x₁", "x₂"], name)

        return draw

    return Outcome(
        SIMULATED,
        "One-vs-rest leaves regions where nobody says yes and where several do. One-vs-one leaves "
        "one where the votes tie. Softmax leaves none. The figures are shares of the picture.",
        shares,
        list(map(panel, fields)),
    )


@lesson(
    BAYER,
    "Least squares: Two classes",
    distance=Parameter(
        "the far rows' distance (below 0, they are on the wrong side)",
        -1000,
        1000,
        (-10, -5, 2, 4, 7, 10, 14),
    ),
)
def outliers(distance: float = 10.0) -> Outcome:
    """Least squares spoiled by outliers, and logistic regression unmoved."""
    random = Random(4)
    clouds = [Cloud("A", [-1, 1], [1, 1], 0.6), Cloud("B", [1, -1], [1, 1], 0.6)]
    near = simulate(clouds, 50, random)
    far = simulate([Cloud("B", [0.8 * distance, -0.6 * distance], [0.5, 0.5])], 20, random)
    X, y = near[0] + far[0], near[1] + far[1]
    box = plot.limits([*X, [-9, 7], [13, -10]])  # the same for every frame of the book
    makers: dict[str, Any] = {
        "least squares": LeastSquares,
        "logistic": lambda: LogisticRegression(l2=0.1),
    }
    fits = {name: (make().fit(*near), make().fit(X, y)) for name, make in makers.items()}

    def log_odds(model: Any, points: Matrix) -> Matrix:
        return [[b - a] for a, b in model.discriminants(points)]

    def direction(model: Any) -> float:
        (origin,), (across,), (up,) = log_odds(model, [[0, 0], [1, 0], [0, 1]])
        return degrees(atan2(up - origin, across - origin))

    def panel(name: str) -> plot.Panel:
        before, after = fits[name]

        def draw(axes: Any) -> None:
            across, up, (a,) = plot.on_grid(lambda points: log_odds(before, points), box, 2)
            axes.contour(across, up, a, levels=[0], colors="0.2", linestyles="--", linewidths=1)
            axes.plot([], [], "--", color="0.2", linewidth=1, label="without the far rows")
            fitted(name, after, X, y, box=box)(axes)

        return draw

    figures: dict[str, float] = {}
    for name, (before, after) in fits.items():
        figures[f"errors, {name}"] = errors(before, *near)
        figures[f"errors, {name}, with far rows"] = errors(after, X, y)
        turn = remainder(direction(after) - direction(before), 360)
        figures[f"degrees that the boundary turns, {name}"] = round(abs(turn), 1)
    return Outcome(
        SIMULATED,
        "Far rows on the correct side drag the least-squares boundary towards them, since it is "
        "punished for being too right. Logistic regression (l2=0.1) does not move. Far rows on the "
        "wrong side move both.",
        figures,
        list(map(panel, fits)),
    )


@lesson(
    BAYER,
    "Least squares: Three classes",
    offset=Parameter("how far B lies off the line from A to C", 0, 20, (0, 1, 2, 3, 5)),
)
def three_classes(offset: float = 0.0) -> Outcome:
    """A class that least squares masks, and that LDA finds."""
    centres = {"A": [0.0, 0.0], "B": [3 + offset / sqrt(2), 3 - offset / sqrt(2)], "C": [6.0, 6.0]}
    return _three_models(
        "Least squares all but loses the middle one of three classes in a row, and recovers it "
        "only as it leaves the row. LDA and softmax (l2=0.01) find it anywhere.",
        [Cloud(label, centre, [0.8, 0.8], -0.5) for label, centre in centres.items()],
        corners=[[-2, -2.5], [8.5, 8]],
    )


@lesson(
    BAYER,
    "Generative: Three classes",
    spread=Parameter("the spread of the wide class", 0.1, 4, (0.5, 1, 2, 3, 4)),
)
def wide_class(spread: float = 4.0) -> Outcome:
    """One wide class, which LDA's shared covariance cannot describe."""
    tight = [Cloud("A", [0, 0], [0.35, 0.25]), Cloud("B", [2.2, 0], [0.35, 0.25])]
    return _three_models(
        "With equal priors, LDA draws each boundary halfway between two means, so a class that is "
        "far wider than the others spills over it. Softmax (l2=0.01) makes room for it.",
        [*tight, Cloud("C", [1, 9.5], [0.625 * spread, spread])],
        corners=[[-4, 0], [7, 18]],
    )


def _three_models(claim: str, clouds: list[Cloud], corners: Matrix) -> Outcome:
    """The corners keep the pictures' axes still from frame to frame."""
    X, y = simulate(clouds, 50, Random(2))
    models = {"least squares": LeastSquares(), "LDA": LDA(), "softmax": SoftmaxRegression(l2=0.01)}
    return Outcome(
        SIMULATED,
        claim,
        {f"errors, {name}": errors(model.fit(X, y), X, y) for name, model in models.items()},
        [fitted(name, m, X, y, box=plot.limits([*X, *corners])) for name, m in models.items()],
    )
