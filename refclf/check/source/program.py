"""A candidate's source as one Python text, with the map from its lines to the user's files."""

import os
from bisect import bisect
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ..evidence import Observation

# The line between two segments. The map is derived from it, so it survives an edit of the text.
SEPARATOR = "# ---- next cell or module ----"


class Segment(NamedTuple):
    """A script, or one code cell of a notebook."""

    path: str
    cell: int | None = None  # counted from 1, over cells of every kind
    is_sibling: bool = False  # a module that the main file imports


class Location(NamedTuple):
    path: str
    line: int  # within the cell, if there is one
    cell: int | None = None

    def __str__(self) -> str:
        cell = f"cell {self.cell}, " if self.cell else ""
        return f"{os.path.basename(self.path)}, {cell}line {self.line}"


@dataclass(frozen=True)
class Program:
    text: str  # the segments, the main file's first, joined by SEPARATOR lines
    filename: str  # under which `text` is compiled
    segments: tuple[Segment, ...]
    problems: tuple[Observation, ...] = ()  # the parts that do not parse; `text` omits them

    def __hash__(self) -> int:
        return hash((self.text, self.filename))

    @property
    def path(self) -> str:
        """The main file, as the user named it."""
        return self.segments[0].path

    def replace_text(self, text: str) -> "Program":
        return replace(self, text=text)

    def get_line(self, line: int) -> str:
        return self.text.split("\n")[line - 1]

    def get_segment(self, line: int) -> Segment:
        return self.segments[bisect(self._separator_lines, line)]

    def locate(self, line: int) -> Location:
        """Return the location in the user's files of a line of `text`."""
        index = bisect(self._separator_lines, line)
        offset = self._separator_lines[index - 1] if index else 0
        return Location(self.segments[index].path, line - offset, self.segments[index].cell)

    def get_real_path(self, line: int) -> str:
        """Return the resolved path of the file that has a line, whatever the working directory."""
        relative_path = os.path.relpath(self.get_segment(line).path, self.path)
        return os.path.realpath(os.path.normpath(os.path.join(self.filename, relative_path)))

    def describe_line(self, line: int) -> str:
        """Return "line 3" or "cell 2, line 3", with the file's name only for a sibling module."""
        location = str(self.locate(line))
        main_file = f"{os.path.basename(self.path)}, "
        return location if self.get_segment(line).is_sibling else location.removeprefix(main_file)

    @cached_property
    def _separator_lines(self) -> list[int]:
        lines = enumerate(self.text.split("\n"), 1)
        return [number for number, text in lines if text == SEPARATOR][: len(self.segments) - 1]
