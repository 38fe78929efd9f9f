"""What the index knows of a slide."""

from typing import NamedTuple

from ...formula import Lecture


class Slide(NamedTuple):
    """Formulas, errata, steps and lessons name their slide themselves, by its heading."""

    lecture: Lecture
    heading: str
    point: str
    uses: str = ""  # the ids of formulas that other slides introduce
    models: str = ""  # whose whole algorithm belongs here
    lesson: str = ""  # one that stands at another slide, and bears on this one too
    words: str = ""  # what readers may call its subject, between commas
    again: bool = False  # an earlier slide has the same heading, and gets what names it

    @property
    def title(self) -> str:
        return self.heading or self.lecture.title
