"""Pictures of any classifier. This needs matplotlib, the `plot` extra."""

import math
import os
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any

from ..errors import InputError, counted
from ..estimators.counts import takes_counts
from ..estimators.inputs import Reader
from ..estimators.labels import MOST_CLASSES, read_classes, read_labels
from ..guard.rows import sequence
from ..lists import apply, in_rows, plus
from ..matrix import cholesky
from ..numeric import Matrix, Vector

# Okabe and Ito's colours, which stay distinct under colour blindness. Shapes repeat the message.
COLORS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000"]
MARKERS = "o^sDvP*X<"
FORMATS = (".png", ".svg", ".pdf")
STYLE = {
    "text.parse_math": False,  # users' text is never taken for TeX
    "text.usetex": False,
    "svg.fonttype": "none",
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.edgecolor": "0.45",
    "legend.fontsize": 9.5,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.4,
}
PANEL = (4.1, 4.2)  # inches
LONGEST_NAME = 40  # characters; a longer one would crowd out the picture

Box = list[tuple[float, float]]  # the range of each feature
Panel = Callable[[Any], None]  # draws onto matplotlib's axes
Field = Callable[[Matrix], Matrix]  # from points to some numbers at each


def color(k: int) -> str:
    return COLORS[k % len(COLORS)]


def require_drawable(path: str | None, features: int = 2) -> None:
    if find_spec("matplotlib") is None:
        raise InputError("Plots need the `plot` extra: pip install matplotlib")
    if path is not None and not path.lower().endswith(FORMATS):
        raise InputError(f"The name of a plot ends in .png, .svg or .pdf, and this is {path!r}.")
    if features > 2:
        raise InputError(
            f"A plot shows one or two features, and there are {counted(features, 'feature')}. "
            "Choose two, as with --features A,B."
        )


def figure(panels: Sequence[Panel], caption: str = "", size: tuple[float, float] = PANEL) -> Any:
    """A matplotlib figure with up to three panels in a row. A notebook shows it as it is."""
    require_drawable(None)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    columns = min(len(panels), 3)
    rows = math.ceil(len(panels) / columns)
    with rc_context(STYLE):
        canvas = Figure((size[0] * columns, size[1] * rows), layout="constrained")
        for n, panel in enumerate(panels, 1):
            panel(canvas.add_subplot(rows, columns, n))
        if caption:
            canvas.supxlabel(caption, fontsize=7.5, color="0.35", wrap=True)
    canvas._repr_png_ = partial(encoded, canvas)
    return canvas


def save(canvas: Any, target: Any, dpi: int = 110, **options: Any) -> None:
    from matplotlib import rc_context

    with rc_context(STYLE):
        canvas.savefig(target, dpi=dpi, **options)


def encoded(canvas: Any, format: str = "png", **options: Any) -> bytes:
    save(canvas, file := BytesIO(), format=format, **options)
    return file.getvalue()


def fonts() -> Path:
    """The folder of the fonts that come with matplotlib."""
    from matplotlib import get_data_path

    return Path(get_data_path(), "fonts", "ttf")


def described(axes: Any) -> str:
    """A panel in words, for those who cannot see it."""
    title = ": ".join(axes.get_title().splitlines())
    shown = "; ".join(map(str.strip, axes.get_legend_handles_labels()[1]))
    return f"{title}. Across, {axes.get_xlabel()}; up, {axes.get_ylabel()}. Shown: {shown}."


def legible(name: Any) -> str:
    r"""A user's name for something, less the characters that no font draws and XML forbids.

    >>> print(legible("bell\a"))
    bell\x07
    """
    text = "".join(
        ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs", "Cn") else c for c in str(name)
    )
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"


def decision_regions(model: Any, X: Any, y: Any, path: str | os.PathLike[str] | None = None) -> Any:
    """Draws a fitted model's regions under the rows X, of one or two features. Gives the figure."""
    reader, name = Reader(), None if path is None else os.fspath(path)
    rows = [list(map(float, row)) for row in reader.training(X)]
    labels = read_labels(y, len(rows))
    require_drawable(name, reader.D)
    fitted_names = getattr(model, "feature_names_", None)
    if (
        reader.names
        and fitted_names
        and sorted(map(str, reader.names)) == sorted(map(str, fitted_names))
    ):
        rows = [[row[reader.names.index(n)] for n in fitted_names] for row in rows]
        reader.names = fitted_names
    classes = sequence(model.classes_, "classes_") if hasattr(model, "classes_") else None
    classes = classes or read_classes(list(labels))
    box = limits(rows, 0 if takes_counts(model) else -math.inf)
    legend_columns = math.ceil(len(classes) / 18)  # as many as fit beside the picture

    def chosen(points: Matrix) -> Matrix:
        codes = {c: [float(c == other) for other in classes] for c in classes}
        return [codes[c] for c in model.predict(points)]

    def panel(axes: Any) -> None:
        draw_regions(axes, margins(chosen), box, 240 if len(rows) < 2000 else 80)
        draw_rows(axes, rows, labels, classes, reader.names or ["x₁", "x₂"], type(model).__name__)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), ncols=legend_columns)

    width = (max(len(legible(c)) for c in classes) + 6) / 11
    canvas = figure([panel], size=(6 + width * legend_columns, 4.6))
    if name:
        save(canvas, name)
    return canvas


def limits(X: Matrix, floor: float = -math.inf) -> Box:
    spans = [(min(column), max(column)) for column in zip(*X)]
    margins = [(high - low or abs(high) or 1) * 0.08 for low, high in spans]
    return [(max(floor, low - m), high + m) for (low, high), m in zip(spans, margins)]


def steps(low: float, high: float, n: int = 200) -> list[float]:
    return [low + (high - low) * i / (n - 1) for i in range(n)]


def margins(scores: Field) -> Field:
    """From the classes' scores to how far each is ahead of the best of the others."""

    def ahead(a: Vector) -> Vector:
        *_, second, first = sorted(a)
        return [a_k - (second if a_k == first else first) for a_k in a]

    return lambda points: list(map(ahead, scores(points)))


def on_grid(field: Field, box: Box, n: int) -> tuple[Vector, Vector, list[Matrix]]:
    """The steps across and up, and a table for each of the field's numbers, as contours need."""
    if len(box) == 2:
        across, up = steps(*box[0], n), steps(*box[1], n)
        values = field([[a, b] for b in up for a in across])
    else:
        across, up = steps(*box[0], 4 * n), [-0.6, float(MOST_CLASSES)]
        values = list(field([[a] for a in across])) * 2
    return across, up, [in_rows(table, len(across)) for table in zip(*values)]


def draw_regions(
    axes: Any, field: Field, box: Box, n: int = 90, fills: Sequence[tuple[str, float]] = ()
) -> None:
    """Shades region k where the field's number k is above 0. One feature gives bands.

    `fills` has a colour and an opacity for each region, if they are not the classes'.
    """
    across, up, tables = on_grid(field, box, n)
    axes.set(xlim=box[0], ylim=box[-1])
    for k, table in enumerate(tables):
        shade, alpha = fills[k] if fills else (color(k), 0.2)
        if (top := max(map(max, table))) > 0:
            axes.contourf(across, up, table, levels=[0, 2 * top], colors=[shade], alpha=alpha)
        if min(map(min, table)) < 0 < top:
            axes.contour(across, up, table, levels=[0], colors="0.25", linewidths=0.7)


def draw_rows(
    axes: Any, X: Matrix, y: Sequence[Any], classes: Sequence[Any], names: Sequence[Any], title: str
) -> None:
    """With one feature, each class has a line of its own."""
    for k, label in enumerate(classes):
        points = [x if len(x) == 2 else [x[0], k] for x, own in zip(X, y) if own == label]
        name = f" {legible(label)}"  # a legend would leave out a name that starts with _
        style = {"color": color(k), "marker": MARKERS[k % len(MARKERS)], "edgecolors": "white"}
        axes.scatter(
            [p[0] for p in points],
            [p[1] for p in points],
            s=24,
            linewidths=0.4,
            label=name,
            **style,
        )
    if len(X[0]) == 1:
        axes.set_yticks(range(len(classes)), list(map(legible, classes)))
        axes.set_ylim(-0.6, len(classes) - 0.4)
    label_axes(axes, title, legible(names[0]), legible(names[1]) if len(X[0]) == 2 else "class")


def draw_ellipses(axes: Any, model: Any) -> None:
    """Two standard deviations around each mean of a Gaussian model."""
    for k, (mu, Sigma) in enumerate(zip(model.means_, model.covariances_)):
        circle: list[Vector] = [[2 * math.cos(t), 2 * math.sin(t)] for t in steps(0, math.tau, 90)]
        outline = [plus(mu, apply(cholesky(Sigma), z)) for z in circle]
        axes.plot(*zip(*outline), color=color(k), linewidth=1.8)


def draw_curves(axes: Any, x: Vector, curves: Mapping[str, Vector]) -> None:
    for k, (name, values) in enumerate(curves.items()):
        dashes = ["-", "--", "-.", ":"][k % 4]
        axes.plot(x[: len(values)], values, dashes, color=color(k), linewidth=2, label=name)


def logarithmic(axes: Any) -> None:
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter("{x:g}")  # the usual labels are TeX


def label_axes(axes: Any, title: str, across: str, up: str) -> None:
    """The legend goes underneath, where it covers nothing."""
    axes.set(title=title, xlabel=across, ylabel=up)
    names = axes.get_legend_handles_labels()[1]
    lines = 1 if sum(len(name) + 6 for name in names) < 44 else 2  # 44 characters fill a panel
    columns = math.ceil(len(names) / lines)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=columns, borderpad=0)
