"""What a lesson is, and what lessons share."""

import inspect
from base64 import b64encode
from collections.abc import Callable, Sequence
from html import escape
from importlib.util import find_spec
from numbers import Integral, Real
from random import Random
from typing import Any, NamedTuple

from ...errors import InputError, unknown
from ...estimators.text import indented, paragraph, show, table
from ...formula import Lecture
from ...guard.simulation import normal
from ...numeric import Matrix, Vector
from .. import plot

SIMULATED = "simulated"


class Outcome(NamedTuple):
    """One run of a lesson."""

    data: str
    claim: str
    figures: dict[str, Any]
    panels: Sequence[plot.Panel]
    slide: str = ""
    parameters: dict[str, float] | None = None

    def figure(self) -> Any:
        """The panels as one matplotlib figure."""
        return plot.figure(self.panels, f"{self.slide}. Data: {self.data}.")

    def __repr__(self) -> str:
        settings = ", ".join(f"{k}={show(v)}" for k, v in (self.parameters or {}).items())
        heading = [f"({self.slide})", f"Data: {self.data}", settings and f"Parameters: {settings}"]
        figures = indented(table(self.figures.items(), digits=5, left=2))
        return "\n\n".join(["\n".join(filter(None, heading)), paragraph(self.claim), figures])

    def _repr_html_(self) -> str:
        html = f"<pre>{escape(repr(self))}</pre>"
        if find_spec("matplotlib"):
            canvas = self.figure()
            png, words = b64encode(plot.encoded(canvas)), " ".join(map(plot.described, canvas.axes))
            html += f'<img src="data:image/png;base64,{png.decode()}" alt="{escape(words)}">'
        return html


class Parameter(NamedTuple):
    meaning: str
    least: float
    most: float
    frames: Sequence[float] = ()  # the stops of its slider in the book


class Lesson:
    """A demonstration for a slide. Call it with any of its parameters to run it."""

    def __init__(self, lecture: Lecture, heading: str, parameters: dict[str, Parameter], run: Any):
        self.lecture, self.heading, self.parameters, self.run = lecture, heading, parameters, run
        self.summary: str = run.__doc__
        self.defaults = {name: p.default for name, p in inspect.signature(run).parameters.items()}

    def __call__(self, /, **settings: Any) -> Outcome:
        values = self.defaults | {name: self._read(name, v) for name, v in settings.items()}
        outcome: Outcome = self.run(**values)
        return outcome._replace(slide=self.lecture.cite(self.heading), parameters=values)

    def _read(self, name: str, value: Any) -> Any:
        if name not in self.parameters:
            hint = "" if self.parameters else "This lesson has none."
            raise unknown("parameter", name, self.parameters, hint)
        meaning, least, most, _ = self.parameters[name]
        whole = isinstance(self.defaults[name], int)
        number: Any = Integral if whole else Real
        if isinstance(value, bool) or not isinstance(value, number) or not least <= value <= most:
            raise InputError(
                f"The parameter {name}, {meaning}, must be a {'whole ' * whole}number "
                f"from {least:g} to {most:g}, and it is {value!r}."
            )
        return int(value) if whole else float(value)


def lesson(lecture: Lecture, heading: str, **parameters: Parameter) -> Callable[[Any], Lesson]:
    """Makes a lesson of a function, whose arguments hold the parameters' defaults."""
    return lambda run: Lesson(lecture, heading, parameters, run)


class Cloud(NamedTuple):
    """A simulated class."""

    label: Any
    mean: Vector
    spread: Vector
    correlation: float = 0.0  # between each feature and the first


def simulate(clouds: Sequence[Cloud], each: int, random: Random) -> tuple[list[Vector], list[Any]]:
    X: list[Vector] = []
    for _, mean, spread, r in clouds:
        for _ in range(each):
            first, *rest = (normal(random) for _ in mean)
            z = [first, *(r * first + (1 - r * r) ** 0.5 * v for v in rest)]
            X.append([m + s * v for m, s, v in zip(mean, spread, z)])
    return X, [cloud.label for cloud in clouds for _ in range(each)]


def errors(model: Any, X: Matrix, y: Sequence[Any]) -> int:
    return sum(guess != label for guess, label in zip(model.predict(X), y))


def fitted(
    title: str,
    model: Any,
    X: Matrix,
    y: Sequence[Any],
    names: Sequence[str] = ("x₁", "x₂"),
    box: plot.Box | None = None,
    ellipses: bool = False,
) -> plot.Panel:
    """A panel of a model's regions, the rows that it was fitted on, and its errors on them."""

    def panel(axes: Any) -> None:
        plot.draw_regions(axes, plot.margins(model.discriminants), box or plot.limits(X))
        if ellipses:
            plot.draw_ellipses(axes, model)
        count = f"{errors(model, X, y)} of {len(y)} training rows wrong"
        plot.draw_rows(axes, X, y, model.classes_, names, f"{title}\n{count}")

    return panel
