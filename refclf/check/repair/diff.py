"""Formats a change to `Program.text` as a unified diff of the saved file."""

import difflib
import json
import re
import tokenize
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from ..source.program import Program

JSON_STRING = r'"(?:[^"\\]|\\.)*"'
CELL_SOURCE = rf'"source"\s*:\s*({JSON_STRING}|\[(?:\s*{JSON_STRING}\s*,?)*\s*\])'


class Change(NamedTuple):
    line: int  # the first that differs, counted from 1
    removed: list[str]
    added: list[str]


def find_change(before: str, after: str) -> Change:
    r"""Return the one run of lines in which two texts differ.

    >>> find_change("a\nb\nc\n", "a\nB\nc\n")
    Change(line=2, removed=['b'], added=['B'])
    """
    old, new = (re.split(r"\r?\n", text) for text in (before, after))
    first = next(index for index, (a, b) in enumerate(zip([*old, None], [*new, None])) if a != b)
    old, new = old[first:], new[first:]
    while old and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    return Change(first + 1, old, new)


def format_diff(program: Program, change: Change) -> str | None:
    """Return a diff for `git apply` and `patch`, or None if the file lacks `change.removed`.

    The diff has the file's own bytes. Those that are not UTF-8 are surrogate escapes.
    """
    path, line, cell = program.locate(change.line)
    change = change._replace(line=line)
    try:
        saved = Path(path).read_bytes()
        encoding, _ = tokenize.detect_encoding(BytesIO(saved).readline)
        text = saved.decode(encoding)
        patched = _apply_to_notebook(text, cell, change) if cell else _apply_change(text, change)
        old, new = _split_file(saved), _split_file(patched.encode(encoding))
    except (OSError, SyntaxError, ValueError, LookupError, StopIteration):
        return None
    lines = difflib.unified_diff(old, new, _format_path("a", path), _format_path("b", path))
    return "".join(s if s.endswith("\n") else s + "\n\\ No newline at end of file\n" for s in lines)


def _split_file(content: bytes) -> list[str]:
    """Split at line feeds only, as `patch` does."""
    return [line.decode(errors="surrogateescape") for line in BytesIO(content)]


def _split_lines(text: str) -> list[str]:
    """Split as Python's tokenizer does. `str.splitlines` also splits at a form feed."""
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def _format_path(prefix: str, path: str) -> str:
    """Return the name for a diff header: relative to the working directory, or else to the root."""
    resolved, working_directory = Path(path).resolve(), Path.cwd().resolve()
    base = working_directory if resolved.is_relative_to(working_directory) else resolved.anchor
    name = f"{prefix}/{resolved.relative_to(base).as_posix()}"
    escaped = re.sub(r'[\x00-\x1f"\\]', lambda match: f"\\{ord(match[0]):03o}", name)
    if escaped != name:
        return f'"{escaped}"'
    return f"{name}\t" if " " in name else name  # without the tab, a space ends the name


def _apply_change(text: str, change: Change) -> str:
    """Return the changed text. The added lines take the line ending of the removed ones."""
    lines, start = _split_lines(text), change.line - 1
    end = start + len(change.removed)
    if [line.rstrip("\r\n") for line in lines[start:end]] != change.removed:
        raise ValueError(f"line {change.line} of the file differs from the checked source")
    newline = re.findall(r"\r\n?|\n", "".join(lines[max(0, start - 1) : end]) + "\n")[0]
    last_ending = lines[end - 1].removeprefix(change.removed[-1])
    lines[start:end] = [newline.join(change.added) + last_ending] if change.added else []
    return "".join(lines)


def _apply_to_notebook(notebook: str, cell_number: int, change: Change) -> str:
    """Return the changed JSON text. All but the changed strings keep their layout and escapes."""
    matches = re.finditer(CELL_SOURCE, notebook)
    for cell in json.loads(notebook)["cells"][:cell_number]:
        source = next(match for match in matches if json.loads(match[1]) == cell["source"])
    text = _apply_change("".join(json.loads(source[1])), change)
    strings = list(re.finditer(JSON_STRING, source[1]))
    encoded = {json.loads(string[0]): string[0] for string in strings}
    opening, closing = source[1][: strings[0].start()], source[1][strings[-1].end() :]
    items = [
        encoded.get(item) or json.dumps(item, ensure_ascii=notebook.isascii())
        for item in (_split_lines(text) if opening else [text])  # a list of lines, or one string
    ]
    new_source = opening + f",{opening[1:]}".join(items) + closing
    return notebook[: source.start(1)] + new_source + notebook[source.end(1) :]
