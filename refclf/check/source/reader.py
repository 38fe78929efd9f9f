"""Reads a `Program` from a file, or from the definition of a live object."""

import ast
import inspect
import linecache
import os
import re
import tokenize
import warnings
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ..evidence import Observation, observe
from .notebooks import convert_cell, read_code_cells
from .program import SEPARATOR, Location, Program, Segment
from .python2 import is_python2
from .siblings import find_imported_files
from .siblings import is_user_file as is_user_file

SUFFIXES = (".py", ".ipynb")
MAX_SIBLINGS = 20
DEFINITION = re.compile(r"^[ \t]*(?:async +)?(?:def|class) +\w", re.MULTILINE)


class ParsedSegment(NamedTuple):
    segment: Segment
    text: str  # empty if there is a problem
    problem: Observation | None = None


def read_program(path: str) -> Program:
    """Return the script or notebook at `path`, with the sibling modules that it imports.

    A part that does not compile is left empty and listed in `problems`. If `path` cannot be read,
    raise InputError.
    """
    with warnings.catch_warnings(action="ignore"):  # such as those for invalid escape sequences
        parts = _read_notebook(path) if path.endswith(".ipynb") else [_read_script(Segment(path))]
        _append_siblings(parts)
    texts = [part.text.replace(SEPARATOR, f"{SEPARATOR} ") for part in parts]
    texts[:-1] = [text.removesuffix("\n") + "\n" for text in texts[:-1]]
    return Program(
        f"{SEPARATOR}\n".join(texts),
        os.path.abspath(path),
        tuple(part.segment for part in parts),
        tuple(part.problem for part in parts if part.problem),
    )


def _read_script(segment: Segment) -> ParsedSegment:
    try:
        with tokenize.open(segment.path) as file:
            return _parse_segment(segment, file.read())
    except OSError as error:
        raise InputError(f"Cannot read {segment.path}: {error.strerror}.") from None
    except (SyntaxError, UnicodeError, LookupError):
        raise InputError(f"Cannot read {segment.path}: save it as UTF-8.") from None


def _read_notebook(path: str) -> list[ParsedSegment]:
    try:
        cells = read_code_cells(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"Cannot read {path}: it is not a Jupyter notebook.") from None
    parts = [_parse_segment(Segment(path, n), convert_cell(source) + "\n") for n, source in cells]
    return parts or [ParsedSegment(Segment(path), "")]


def _append_siblings(parts: list[ParsedSegment]) -> None:
    """Append the modules that `parts` import, directly or not, in breadth-first order."""
    main_directory = os.path.dirname(parts[0].segment.path)
    visited = {os.path.abspath(parts[0].segment.path)}
    for part in parts:  # this also visits those that are appended
        for path in find_imported_files(part.segment.path, part.text):
            if path not in visited and len(visited) <= MAX_SIBLINGS:
                visited.add(path)
                shown_path = path if os.path.isabs(main_directory) else os.path.relpath(path)
                with suppress(InputError):  # the import will raise when the program runs
                    parts.append(_read_script(Segment(shown_path, is_sibling=True)))


def _parse_segment(segment: Segment, source: str) -> ParsedSegment:
    try:
        text = _remove_directives(source)
        compile(text, segment.path, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line, python2 = getattr(error, "lineno", None) or 1, is_python2(source)
        problem = observe(
            "syntax-error/python2" if python2 else "syntax-error",
            location=Location(segment.path, line, segment.cell),
            error=str(getattr(error, "msg", error)).rstrip(".?"),
            defines=bool(DEFINITION.search(source)),
            is_python2=python2,
        )
        return ParsedSegment(segment, "", problem)
    return ParsedSegment(segment, text)


def _remove_directives(source: str) -> str:
    """Replace top-level `from __future__` and `global` by `pass`: after other code, they raise."""
    lines = source.encode().split(b"\n")  # the nodes' columns count bytes
    for node in reversed(ast.parse(source).body):
        if isinstance(node, ast.Global) or getattr(node, "module", None) == "__future__":
            first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
            replaced = (
                lines[first][: node.col_offset] + b"pass" + lines[last][node.end_col_offset :]
            )
            lines[first : last + 1] = [replaced] + [b""] * (last - first)
    return b"\n".join(lines).decode()


def read_program_of(target: object) -> Program | None:
    """Return the user's file that defines a function, a class or an object's class, if any."""
    cls = target if isinstance(target, type) else type(target)
    members = [target, getattr(cls, "fit", None), *vars(cls).values()]
    for function in filter(inspect.isfunction, members):
        filename = inspect.unwrap(function).__code__.co_filename
        linecache.checkcache(filename)  # the file may have been edited and imported again
        text = "".join(linecache.getlines(filename)) if is_user_file(filename) else ""
        return Program(text, filename, (Segment(filename),)) if text else None
    return None
