"""Runs each lesson at every stop of its slider. The page only chooses which frame to show."""

from typing import NamedTuple

from ...guard import progress
from .. import plot
from ..lessons import LESSONS
from ..lessons.lesson import Outcome


class Frame(NamedTuple):
    setting: dict[str, float]  # the slider's parameter and its value; empty if there is no slider
    outcome: Outcome
    pictures: list[tuple[str, str]]  # each panel's file and its alternative text


class Gallery:
    """Each panel is a picture of its own, so that a phone can stack them."""

    def __init__(self) -> None:
        self.frames: dict[str, list[Frame]] = {}
        self.files: dict[str, bytes] = {}

    def add(self, name: str) -> None:
        lesson, self.frames[name] = LESSONS[name], []
        settings = [{key: v} for key, p in lesson.parameters.items() for v in p.frames] or [{}]
        for n, setting in enumerate(settings, 1):
            progress.note(f"frame {n} of {len(settings)}")
            outcome = lesson(**setting)
            pictures = [
                self._picture(panel, f"{name}-{n}-{k}.webp")
                for k, panel in enumerate(outcome.panels, 1)
            ]
            self.frames[name].append(Frame(setting, outcome, pictures))

    def _picture(self, panel: plot.Panel, name: str) -> tuple[str, str]:
        """A panel that the slider leaves as it is keeps its first file."""
        canvas = plot.figure([panel])
        content = plot.encoded(canvas, "webp", dpi=190, pil_kwargs={"quality": 85, "method": 2})
        name = next((earlier for earlier, same in self.files.items() if same == content), name)
        self.files[name] = content
        return name, plot.described(canvas.axes[0])
