"""Rerun a demonstration from the lectures: its claim, and the numbers that bear it out.

With no name, list the lessons and their parameters.

examples:
  refclf lesson outliers --plot outliers.png
  refclf lesson newton --set step=0.1
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from ..errors import InputError, unknown
from ..estimators.text import table, to_json
from ..lecture import plot
from ..lecture.lessons import LESSONS
from . import files
from .arguments import add_json, add_set, key_values


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="*", help="a lesson's name or number")
    add_set(parser, "one of the lesson's parameters")
    parser.add_argument("--plot", metavar="FILE", help="draw it: .png, .svg or .pdf")
    add_json(parser)


def run(arguments: Namespace) -> tuple[str, int]:
    if not arguments.name:
        if arguments.plot or arguments.set:
            raise InputError("Name the lesson. `refclf lesson` lists them.")
        return _listing(arguments.json), 0
    name = "-".join(arguments.name).lower()
    name = {str(n): name for n, name in enumerate(LESSONS, 1)}.get(name, name)
    if name not in LESSONS:
        raise unknown("lesson", name, LESSONS)
    if arguments.plot:
        plot.require_drawable(arguments.plot)
        files.require_writable(arguments.plot)
    outcome = LESSONS[name](**key_values(arguments.set))
    if arguments.plot:
        with files.replacing(arguments.plot) as scratch:
            plot.save(outcome.figure(), scratch)
    about = {"name": name} | {k: v for k, v in outcome._asdict().items() if k != "panels"}
    return to_json(about) if arguments.json else f"{name}  {outcome}", 0


def _listing(as_json: bool) -> str:
    if as_json:
        about = [
            {"name": k, "summary": v.summary, "parameters": v.defaults} for k, v in LESSONS.items()
        ]
        return to_json(about)
    rows: list[list[Any]] = []
    for n, (name, lesson) in enumerate(LESSONS.items(), 1):
        rows.append([n, name, lesson.summary])
        for key, parameter in lesson.parameters.items():
            rows.append(["", "", f"  --set {key}={lesson.defaults[key]:g}: {parameter.meaning}"])
    return table(rows, left=3)
