"""The marker that ties a function to its slide, and the table of marked functions."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


class Lecture(NamedTuple):
    lecturer: str
    title: str

    def cite(self, heading: str) -> str:
        return f'{self.lecturer.split()[-1]}, "{heading}"' if self.lecturer else self.title


TALWALKAR = Lecture(
    "Ameet Talwalkar", "Gaussian and Linear Discriminant Analysis; Multiclass Classification"
)
BAYER = Lecture("Justin Bayer", "Machine Learning I: Probabilistic Linear Classification")
NEITHER = Lecture("", "In neither lecture")  # for what an option adds


class Formula(NamedTuple):
    id: str
    lecture: Lecture
    heading: str
    added: bool  # the slide needs this formula and does not print it
    function: Callable[..., Any]

    @property
    def slide(self) -> str:
        return self.lecture.cite(self.heading)


FORMULAS: dict[str, Formula] = {}


def formula(
    id: str, lecture: Lecture, heading: str, *, added: bool = False
) -> Callable[[Function], Function]:
    """Enter a function in the table. It is left as it is, and a reader's copy displaces nothing."""

    def enter(function: Function) -> Function:
        FORMULAS.setdefault(id, Formula(id, lecture, heading, added, function))
        return function

    return enter
