"""Each quantity on the way to a prediction, under its formula's id, to check against paper.

The values are those that the fit holds, or that its formulas were seen to return.
"""

from collections.abc import Callable, Iterator
from copy import copy
from typing import Any

from ..data import Dataset
from ..estimators.reduction import Reduction
from ..estimators.text import abridged, column, grid, indented, show
from ..formula import FORMULAS
from ..guard.coordinates import hessian_to_user
from ..guard.precision import rounded
from ..lists import flat
from ..models.neighbors import squared_distance
from ..registry import built_in, load
from .watch import formulas_run

MOST_QUERIES = 20
MOST_UPDATES = 12  # for which the Hessian is shown

Step = tuple[str, str]  # a formula's id, and its values as text
Steps = Iterator[Step]


def show_work(model: Any, train: Dataset, queries: Any) -> str:
    """`model` has been fitted on `train`."""
    classes, queries = sorted(set(train.y)), queries[:MOST_QUERIES]
    counts = column("counts Nₖ", classes, map(train.y.count, classes))
    steps = [*_estimates(model, train), *_predictions(model, train, classes, queries)]
    return "\n\n".join([counts, *(f"[{id}]  {FORMULAS[id].slide}\n{text}" for id, text in steps)])


def _name(model: Any) -> str:
    return next((name for name in built_in() if type(model) is load(name)), "")


def _estimates(model: Any, train: Dataset) -> Steps:
    if hasattr(model, "priors_") and _name(model):
        id = "uniform-priors" if isinstance(model.priors, str) else "class-priors"
        yield id, column("p(Cₖ)", model.classes_, model.priors_)
        if hasattr(model, "means_"):
            yield "mean", grid("μₖ", model.classes_, train.features, model.means_)
    yield from WORK.get(_name(model), PLUGIN)[0](model, train)


def _lda(model: Any, train: Dataset) -> Steps:
    theta, features = model.fitted.theta, train.features
    yield "pooled-covariance", grid("Σ", features, features, theta.covariance)
    yield "inverse", grid("Σ⁻¹", features, features, theta.inverse)
    yield from _linear_rule(model, train)


def _shared_naive_bayes(model: Any, train: Dataset) -> Steps:
    yield "pooled-variance", column("σ²", train.features, model.variances_[0])
    yield from _linear_rule(model, train)


def _linear_rule(model: Any, train: Dataset) -> Steps:
    yield "lda-weights", grid("wₖ", model.classes_, train.features, model.weights_)
    yield "lda-intercept", column("w₀ₖ", model.classes_, model.intercept_)


def _qda(model: Any, train: Dataset) -> Steps:
    named, features = list(zip(model.classes_, model.fitted.theta.gaussians)), train.features
    for id, symbol in ("covariance", "Σₖ"), ("inverse", "Σₖ⁻¹"):
        grids = (grid(f"{symbol} of {c}", features, features, getattr(G, id)) for c, G in named)
        yield id, "\n".join(grids)
    yield _normalizers(model)


def _naive_bayes(model: Any, train: Dataset) -> Steps:
    yield "variance", grid("σₖ²", model.classes_, train.features, model.variances_)
    yield _normalizers(model)


def _normalizers(model: Any) -> Step:
    logs = [G.log_normalizer for G in model.fitted.theta.gaussians]
    return "gaussian-log-density", column("ln |2πΣₖ|", model.classes_, logs)


def _seen(model: Any, train: Dataset, id: str) -> list[Any]:
    """What a formula returns when the fit is made again."""
    return formulas_run(lambda: copy(model).fit(train.X, train.y)).get(id, [])


def _multinomial(model: Any, train: Dataset) -> Steps:
    classes, words = model.classes_, train.features
    if train.y:
        seen = _seen(model, train, "word-counts")[-len(classes) :]
        counts = [[N_k.get(i, 0) for i in range(len(words))] for N_k in seen]
        yield "word-counts", grid("Nₖᵢ", classes, words, counts)
    yield "word-probabilities", grid("θₖᵢ", classes, words, model.theta_)
    yield "naive-bayes-weights", grid("log θₖᵢ", classes, words, model.weights_)


def _least_squares(model: Any, train: Dataset) -> Steps:
    classes, features, grids = model.classes_, train.features, []
    names = ["1"] * model.intercept + features
    for XtX, XtZ in _seen(model, train, "normal-equations")[-1:] if train.y else ():
        if len(XtX) < len(names):
            grids.append("Columns that the others explain are left out, and share their weights.")
            names = [str(d + 1) for d in range(len(XtX))]
        if model.intercept:
            grids.append(f"The rows of X are (1, x − x̄), with x̄ = {show(model.fitted.center)}.")
        grids += [grid("XᵀX", names, names, XtX), grid("Xᵀzₖ", classes, names, XtZ)]
    grids += [
        grid("wₖ", classes, features, model.weights_),
        column("w₀ₖ", classes, model.intercept_),
    ]
    yield "normal-equations", "\n".join(grids)


def _iterations(model: Any, train: Dataset) -> Steps:
    fit, history = model.fitted, model.history_
    prefix = "cross-entropy" if model.binary else "softmax"
    error = "cross-entropy" if model.binary else "softmax-cross-entropy"
    weights = "weights, the intercept first" if model.intercept else "weights"
    columns = [f"error [{error}]", f"gradient [{prefix}-gradient]", "gradient norm", weights]
    rows = [[h["error"], h["gradient"], h["gradient_norm"], h["weights"]] for h in history]
    title = "iterations"
    if model.standardize:
        title += ", on the features' z-scores"
    elif model.step is None or model.solver == "newton":
        title += ", run on centred and scaled features and shown in your units"
    id = "newton-step" if model.solver == "newton" else "gradient-step"
    yield id, grid(title, (h["step"] for h in history), columns, rows)
    if model.solver == "newton" and len(history) > 1:
        hessians = [
            hessian_to_user(H, c, s, model.intercept) for H, c, s in rounded(fit.hessians, None)
        ]
        yield f"{prefix}-hessian", _hessians(model, hessians)


def _hessians(model: Any, hessians: Any) -> str:
    if not hessians:
        return "The Hessian is too large to show. Select fewer features."
    fit, lines = model.fitted, []
    if fit.pinned is not None:
        lines.append(f"Only differences count, so class {model.classes_[fit.pinned]} is left out.")
    if any(getattr(fit, "origin", ())):
        lines.append(f"The features are φ(x − m), with m = {show(fit.origin)}.")
    for t, H in abridged(list(enumerate(hessians)), (0, None), MOST_UPDATES):
        if H and t and flat(H) == flat(hessians[t - 1]):
            lines.append(f"H for update {t + 1} is the same: the weights have hardly moved.")
        else:
            lines.append(grid(f"H for update {t + 1}", [""] * len(H), [], H) if H else "…")
    return "\n".join(lines)


def _parts(id: str) -> Callable[[Reduction, Dataset], Steps]:
    def steps(model: Reduction, train: Dataset) -> Steps:
        alone = train._replace(y=[])  # a part has other labels, so it cannot be fitted again
        for name, part in zip(model.problem_names(), model.models_):
            inner = [f"[{inner}]\n{text}" for inner, text in _estimates(part, alone)]
            yield from [(id, name + "\n" + indented("\n".join(inner)))] if inner else []

    return steps


def _nothing(model: Any, train: Dataset) -> Steps:
    return iter(())


# For each model: its estimates, and the formulas of its scores and of its posterior.
WORK: dict[str, tuple[Callable[[Any, Dataset], Steps], str, str]] = {
    "least-squares": (_least_squares, "linear-scores", ""),
    "lda": (_lda, "linear-scores", "softmax"),
    "qda": (_qda, "log-joint", "softmax"),
    "gnb": (_naive_bayes, "log-joint", "softmax"),
    "gnb-shared": (_shared_naive_bayes, "linear-scores", "softmax"),
    "multinomial-nb": (_multinomial, "naive-bayes-score", "softmax"),
    "logistic": (_iterations, "linear-score", "logistic-posterior"),
    "quadratic-logistic": (_iterations, "quadratic-posterior", "quadratic-posterior"),
    "softmax": (_iterations, "linear-scores", "softmax-posterior"),
    "ovr": (_parts("ovr-relabel"), "linear-score", "ovr-combination"),
    "ovo": (_parts("ovo-relabel"), "ovo-votes", ""),
    "knn": (_nothing, "neighbor-votes", ""),
}
PLUGIN = (_nothing, "decision-rule", "softmax")


def _predictions(model: Any, train: Dataset, classes: list[Any], queries: Any) -> Steps:
    names, name = [f"x = {show(x)}" for x in queries], _name(model)
    _, scores, posterior = WORK.get(name, PLUGIN)
    if name == "knn":
        distances = [[squared_distance(row, x) for x in queries] for row in train.X]
        lines = (f"line {n} ({label})" for n, label in zip(train.lines, train.y))
        yield "squared-distance", grid("‖xₙ − x‖²", lines, list(map(show, queries)), distances)
    if name == "ovo":
        duels = [list(row.values()) for row in model.decisions(queries)]
        yield "linear-score", grid("log-odds", names, model.problem_names(), duels)
    if hasattr(model, "discriminants"):
        yield scores, grid("scores aₖ(x)", names, classes, model.discriminants(queries))
    if hasattr(model, "predict_proba"):
        yield posterior, grid("posteriors p(Cₖ | x)", names, classes, model.predict_proba(queries))
    yield "decision-rule", column("predictions", names, model.predict(queries))
