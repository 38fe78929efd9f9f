"""Diffs, applied by `git apply` and `patch`. The expected file is written from the edited text."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from refclf.check.repair.diff import find_change, format_diff
from refclf.check.source.reader import read_program

pytestmark = pytest.mark.skipif(
    not (shutil.which("patch") and shutil.which("git")), reason="needs `patch` and `git`"
)


def build_notebook(code, split, **layout):
    cells = [
        ("markdown", code),
        ("code", "%pylab\nx = '\"source\": []'"),
        ("code", code),
    ]
    cells = [
        {"cell_type": kind, "metadata": {}, "source": text.splitlines(True) if split else text}
        for kind, text in cells
    ]
    return json.dumps({"cells": cells, "nbformat": 4}, **layout)


CODE = "# é\x0c\ndef f(a):\n    b = a < 1  # é\n    return b - 1"
FILES = {
    "lf.py": lambda code: (code + "\n").encode(),
    "no last newline.py": str.encode,
    "crlf.py": lambda code: (code + "\n").replace("\n", "\r\n").encode(),
    "crlf-bom.py": lambda code: code.replace("\n", "\r\n").encode("utf-8-sig"),
    "latin.py": lambda code: f"# coding: latin-1\n{code}\n".encode("latin-1"),
    "cr.py": lambda code: code.replace("\n", "\r").encode(),
    "bom.ipynb": lambda code: build_notebook(code, False, indent=1).encode("utf-8-sig"),
    "jupyter.ipynb": lambda code: build_notebook(
        code.replace("\x0c", ""), True, indent=1, ensure_ascii=False
    ).encode(),
    "windows.ipynb": lambda code: (
        build_notebook(code.replace("\x0c", ""), True, indent=2).replace("\n", "\r\n").encode()
    ),
    "one-line.ipynb": lambda code: build_notebook(code, False).encode(),
}


TOOLS = ["git apply", "patch -p1", "patch FILE"]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def create_diff(path, old, new):
    program = read_program(str(path))
    return format_diff(program, find_change(program.text, program.text.replace(old, new)))


def apply_diff(tool, path, diff):
    command = [path if word == "FILE" else word for word in tool.split()]
    content = diff.encode(errors="surrogateescape")
    subprocess.run(command, input=content, check=True, capture_output=True)


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("old", "new"),
    [("b - 1", "b + 1"), ("a < 1", "(a >\n        1)"), ("    b = a < 1  # é\n", "")],
)
def test_the_diff_applies_in_each_file_format(tool, name, old, new):
    path, original, expected = Path(name), FILES[name](CODE), FILES[name](CODE.replace(old, new))
    path.write_bytes(original)
    diff = create_diff(path, old, new)
    assert path.read_bytes() == original
    apply_diff(tool, path, diff)
    if name.endswith(".ipynb"):  # the markdown cell has the same text, and must not change
        cells = [json.loads(text)["cells"] for text in (original, expected)]
        assert json.loads(path.read_bytes())["cells"] == [*cells[0][:2], cells[1][2]]
    else:
        assert path.read_bytes() == expected


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize(
    "name", ["./x.py", "a/x.py", "a/../x.py", "{cwd}/a/x.py", "a b/é 3.py", 'a/"x\\y".py']
)
def test_the_diff_applies_from_the_working_directory(tool, name):
    if '"' in name and sys.platform == "win32":
        pytest.skip("Windows allows no quotation mark in a file name")
    name = name.format(cwd=Path.cwd())
    for directory in "a", "a b":
        Path(directory).mkdir()
    Path(name).write_bytes(b"\xef\xbb\xbfx = 1\n")
    apply_diff(tool, name, create_diff(name, "1", "2"))
    assert Path(name).read_bytes() == b"\xef\xbb\xbfx = 2\n"


def test_git_applies_the_diff_in_a_subdirectory_of_a_repository(monkeypatch):
    subprocess.run(["git", "init"], check=True, capture_output=True)
    Path("week").mkdir()
    monkeypatch.chdir("week")
    Path("x.py").write_bytes(b"x = 1\n")
    apply_diff("git apply", "x.py", create_diff("x.py", "1", "2"))
    assert Path("x.py").read_bytes() == b"x = 2\n"


def test_patch_applies_the_diff_of_a_file_outside_the_working_directory(monkeypatch):
    Path("x.py").write_bytes(b"x = 1\n")
    Path("other").mkdir()
    monkeypatch.chdir("other")
    apply_diff("patch FILE", "../x.py", create_diff("../x.py", "1", "2"))
    assert Path("../x.py").read_bytes() == b"x = 2\n"


def test_the_diff_names_the_sibling_module_that_has_the_line():
    Path("main.py").write_bytes(b"import helpers\n")
    Path("helpers.py").write_bytes(b"y = 0\nx = 1\n")
    apply_diff("git apply", None, create_diff("main.py", "x = 1", "x = 2"))
    assert Path("helpers.py").read_bytes() == b"y = 0\nx = 2\n"


def test_no_diff_for_a_file_that_has_changed():
    Path("a.py").write_text("x = 1\n")
    program = read_program("a.py")
    Path("a.py").write_text("x = 3\n")
    assert format_diff(program, find_change(program.text, "x = 2\n")) is None
