"""Lessons on Gaussian discriminant analysis and its discriminative counterpart."""

from math import exp, sqrt
from random import Random
from typing import Any

from ... import registry
from ...data import load
from ...errors import SingularError
from ...estimators.discriminative import LogisticRegression
from ...estimators.gaussian import LDA, QDA, SharedGaussianNB
from ...formula import TALWALKAR
from ...guard import progress
from ...models.asides import boundary_1d
from .. import plot
from .lesson import SIMULATED, Cloud, Outcome, Parameter, errors, fitted, lesson, simulate


@lesson(
    TALWALKAR,
    "Determining sex based on measurements",
    prior=Parameter("the prior p(male)", 0.001, 0.999, (0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95)),
    spread=Parameter("a factor on the spread of the men", 0.2, 3),
    rows=Parameter("the rows of each class", 3, 2000),
)
def height_and_weight(prior: float = 0.5, spread: float = 1.0, rows: int = 150) -> Outcome:
    """Sex from height and weight: densities, ellipses, and both kinds of boundary."""
    women = Cloud("female", [64, 135], [2.3, 14], 0.4)
    men = Cloud("male", [70, 180], [3.2 * spread, 28 * spread], 0.55)
    X, y = simulate([women, men], rows, Random(1))
    heights, priors = [[x[0]] for x in X], [1 - prior, prior]
    own, shared = (kind(priors=priors).fit(heights, y) for kind in (QDA, LDA))
    (a, b, c), linear = (
        boundary_1d([mu for (mu,) in m.means_], [S[0][0] for S in m.covariances_], m.priors_)
        for m in (own, shared)
    )
    signs = (-1, 1) if b * b >= 4 * a * c else ()  # else one class wins at every height
    thresholds = sorted((-b + sign * sqrt(b * b - 4 * a * c)) / (2 * a) for sign in signs)
    figures: dict[str, Any] = {
        "a, b, c on height, own variances": (a, b, c),
        "a, b, c on height, one variance": linear,
        "thresholds on height, own variances": thresholds,
    }
    try:
        QDA().fit([[72, 175], [62, 120], [66, 140], [74, 240], [67, 130]], [1, 0, 1, 1, 0])
    except SingularError as refusal:
        figures["QDA on the slide's five rows"] = str(refusal).partition(". ")[0]

    def densities(axes: Any) -> None:
        line = plot.steps(56, 80)
        joints = zip(*(map(exp, a) for a in own.discriminants([[x] for x in line])))
        plot.draw_curves(axes, line, dict(zip(own.classes_, joints)))
        for x in thresholds:
            if line[0] < x < line[-1]:
                axes.axvline(x, color="0.2", linestyle=":", label=f"threshold, {x:.1f} in")
        axes.set_ylim(0, max(0.18, axes.get_ylim()[1]))
        plot.label_axes(axes, "Height alone\nthe higher curve wins", "height (in)", "p(x, y)")

    kinds = {"QDA: own ellipses, a curved boundary": QDA, "LDA: one ellipse, a straight one": LDA}
    names = ["height (in)", "weight (lb)"]
    planes = [
        fitted(title, kind(priors=priors).fit(X, y), X, y, names, ellipses=True)
        for title, kind in kinds.items()
    ]
    return Outcome(
        SIMULATED,
        "With a variance for each class the boundary ax² + bx + c = 0 is quadratic; with one "
        "variance, a = 0. A larger prior widens its class's region. The slide's five rows alone "
        "cannot fit QDA: class 0 has two, which lie on a line.",
        figures,
        [densities, *planes],
    )


@lesson(TALWALKAR, "Mini-summary")
def four_covariances() -> Outcome:
    """The four assumptions about the covariance, beside their discriminative counterparts."""
    wine = load("wine", features=["phenols", "flavanoids"])
    X, y = zip(*((x, f"cultivar {k}") for x, k in zip(wine.X, wine.y) if k < 3))
    shapes = {
        "qda": "own full Σ",
        "gnb": "own diagonal Σ",
        "quadratic-logistic": "no Σ",
        "lda": "one full Σ",
        "gnb-shared": "one diagonal Σ",
        "logistic": "no Σ",
    }
    models = {name: registry.create(name).fit(X, y) for name in shapes}

    def curvature(model: Any) -> float:
        """The second difference of the log-odds along a line, which is 0 if they are linear."""
        line = [[2, 2], [2.5, 2.5], [3, 3]]
        before, here, after = (a[1] - a[0] for a in model.discriminants(line))
        return float(round(before - 2 * here + after, 9))

    return Outcome(
        "two cultivars of wine (Forina et al.)",
        "The boundary is linear exactly where the classes share their covariance, be it full or "
        "diagonal. Logistic regression has the same two forms of boundary, with fewer parameters.",
        {
            name: {
                "curvature": curvature(m),
                "parameters": m.parameter_count(),
                "errors": errors(m, X, y),
            }
            for name, m in models.items()
        },
        [
            fitted(f"{name}: {shapes[name]}", m, X, y, wine.features, ellipses=hasattr(m, "means_"))
            for name, m in models.items()
        ],
    )


@lesson(
    TALWALKAR,
    "Generative versus discriminative: which one to use?",
    correlation=Parameter("the correlation of each feature with the first", 0, 0.99),
)
def learning_curves(correlation: float = 0.8) -> Outcome:
    """Generative against discriminative, when the assumption holds and when it does not."""
    sizes, repeats, D = [8, 16, 32, 64, 128, 256], 20, 10
    worlds = {
        "independent": [Cloud(k, [0.7 * k] * D, [1] * D) for k in (0, 1)],
        "correlated": [Cloud(k, [k, *[0] * (D - 1)], [1] * D, correlation) for k in (0, 1)],
    }
    models = {"gnb-shared": SharedGaussianNB(), "logistic": LogisticRegression(l2=0.1)}
    curves: dict[str, Any] = {}
    for world, clouds in worlds.items():
        random = Random(5)
        test, curves[world] = simulate(clouds, 400, random), {name: [] for name in models}
        for N in sizes:
            progress.note(f"{world} features, {N} rows")
            samples = [simulate(clouds, N // 2, random) for _ in range(repeats)]
            for name, model in models.items():
                wrong = sum(errors(model.fit(*sample), *test) for sample in samples)
                curves[world][name].append(round(wrong / repeats / len(test[1]), 3))

    def panel(world: str) -> plot.Panel:
        def draw(axes: Any) -> None:
            plot.draw_curves(axes, sizes, curves[world])
            axes.set_xscale("log")
            axes.set_xticks(sizes, list(map(str, sizes)))
            axes.minorticks_off()
            plot.label_axes(axes, f"{D} {world} features", "training rows", "test error")

        return draw

    return Outcome(
        SIMULATED,
        "Where the features are independent, as it assumes, naive Bayes learns from fewer rows. "
        "Where they are strongly correlated it levels off, and logistic regression (l2=0.1) goes "
        "on improving.",
        {"training rows": sizes}
        | {f"test error, {w}, {name}": v for w in curves for name, v in curves[w].items()},
        list(map(panel, worlds)),
    )
