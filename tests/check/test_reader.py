"""Reading scripts, notebooks and sibling modules."""

import ast
import json
from pathlib import Path

import pytest

from refclf import InputError
from refclf.check.findings import format_sentence
from refclf.check.source.program import SEPARATOR, Segment
from refclf.check.source.reader import MAX_SIBLINGS, read_program
from refclf.check.source.siblings import resolve_import

# Each cell, and the Python that it runs in the notebook's namespace.
CELLS = [
    ("%matplotlib inline\nx = 1  # enough?", "pass\nx = 1  # enough?"),
    ("!echo it's \\\n   long \\\n   (\nx = 1", "pass\n\n\nx = 1"),
    ("for n in [1]:\n    !echo $n\nx = 1", "for n in [1]:\n    pass\nx = 1"),
    ("%pwd\nx = (7\n% 4\n!= 2)", "pass\nx = (7\n% 4\n!= 2)"),
    ("%pwd\nx = 7 \\\n% 4", "pass\nx = 7 \\\n% 4"),
    ('%pwd\nx = """\n%d\n!why?\n"""', 'pass\nx = """\n%d\n!why?\n"""'),
    ("%pwd\ny = 1\nx = f'{y=!r} (' + 'a=%d'", "pass\ny = 1\nx = f'{y=!r} (' + 'a=%d'"),
    ("len?\n??len\nstr.join??\nx = '?'", "pass\npass\npass\nx = '?'"),
    ("_files = !echo it's\n_path = %pwd\nx = 1", "_files = None\n_path = None\nx = 1"),
    ("%time x = 1\ny = %time x + 1", "x = 1\ny = x + 1"),
    ("%timeit -n1 -r1 x = 1", "pass"),
    ("\ncd .\n", "\npass\n"),
    ("time = 3", "time = 3"),
    ("\n    def f():\n        return 1\n    x = f()", "\ndef f():\n    return 1\nx = f()"),
    (">>> if 1:\n...     x = 1", "if 1:\n    x = 1"),
    ("In [3]: if 1:\n   ...:     x = 1", "if 1:\n    x = 1"),
    ("\n%%time\nx = 1\n!echo", "\n\nx = 1\npass"),
    ("%%capture\n%%time\nx = 1", "\n\nx = 1"),
    ("%%script false --no-raise-error\nx = 1", ""),
    ("%%markdown\nx = 1", ""),
    ("%%writefile other.py\nx = 1", ""),
    ("%%timeit -n1 -r1\nx = 1", ""),
    (
        "x = 1\nimport asyncio\nawait asyncio.sleep(0)",
        "x = 1\nimport asyncio\nawait asyncio.sleep(0)",
    ),
]


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    (tmp_path / "a/b/c/d").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "a/b/c/d")


def read_cells(*sources):
    cells = [{"cell_type": "code", "source": source.splitlines(True)} for source in sources]
    notebook = {"cells": [{"cell_type": "markdown", "source": "Title"}, *cells]}
    Path("main.ipynb").write_text(json.dumps(notebook))
    return read_program("main.ipynb")


def write_files(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(("cell", "expected"), CELLS)
def test_a_cell_is_converted_line_by_line(cell, expected):
    program = read_cells(cell)
    assert (program.text, program.problems) == (expected + "\n", ())


def test_add_to_attaches_methods():
    namespace = {}
    exec(read_cells("class A: pass", "%%add_to A\ndef f(self):\n    return 3").text, namespace)
    assert namespace["A"]().f() == 3


def test_directives_in_later_cells_compile():
    future = "from __future__ import (annotations,\n    division); y = 'é'\nz = 2"
    program = read_cells(f"x = 1\n{SEPARATOR}", future, "global x")
    compile(program.text, "main", "exec")
    assert program.locate(program.text.split("\n").index("z = 2") + 1) == ("main.ipynb", 3, 3)


@pytest.mark.parametrize(
    ("cell", "line", "defines", "is_python2"),
    [
        ("class A:\n    def f(self)\n        pass", 2, True, False),
        ("x = (1,\n!ls", 1, False, False),
        ("x = 1\nreturn x", 2, False, False),
        ("x = '\0'", 1, False, False),
        ("x = '\ud800'", 1, False, False),
        ("def f():\n    print 'a', 1\n    raise ValueError, 'b'", 2, True, True),
        ("print >>out, 1\nx = 10L <> `2`", 2, False, True),
        ("print 'a'\nif x\n    pass", 1, False, False),
    ],
)
def test_a_cell_that_does_not_compile_is_omitted_and_recorded(cell, line, defines, is_python2):
    program = read_cells("a = 1", cell, "b = 2")
    assert ast.unparse(ast.parse(program.text)) == "a = 1\nb = 2"
    (problem,) = program.problems
    assert problem.code == "syntax-error" and problem.fields["location"].cell == 3
    assert (problem.fields["defines"], problem.fields["is_python2"]) == (defines, is_python2)
    if not is_python2 and "print" not in cell:  # which error comes first depends on the version
        assert f"cell 3, line {line}" in format_sentence(problem)


def test_a_script_that_does_not_compile_is_empty():
    write_files({"main.py": "x = 1\n\nif x\n    pass\n"})
    program = read_program("main.py")
    assert program.text == "" and program.problems[0].fields["location"] == ("main.py", 3, None)


def test_a_script_is_decoded_by_its_declaration():
    Path("main.py").write_bytes(b"# coding: latin-1\r\nx = '\xe9'")
    assert read_program("main.py").text == "# coding: latin-1\nx = 'é'"


def test_a_notebook_of_format_three_is_read():
    cell = {"cell_type": "code", "input": ["x = 1\n", "y = 2"]}
    write_files({"main.ipynb": json.dumps({"worksheets": [{"cells": [cell]}]})})
    assert read_program("main.ipynb").text == "x = 1\ny = 2\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.py", None),
        ("a.py", b"x = '\xe9'"),
        ("a.ipynb", None),
        ("a.ipynb", b"[]"),
        ("a.ipynb", b""),
    ],
)
def test_an_unreadable_file_is_an_input_error(name, content):
    if content is not None:
        Path(name).write_bytes(content)
    with pytest.raises(InputError):
        read_program(name)


def test_sibling_modules_are_followed_transitively():
    main = "import random, pytest, helpers, too_far\ndef f():\n    from package.model import A"
    followed = {
        "helpers.py": "import main, shared",
        "../package/__init__.py": "",
        "../package/model.py": "from . import maths\nA = 1",
        "../../shared.py": "",
        "../package/maths.py": "",
    }
    ignored = dict.fromkeys(["random.py", "../pytest.py", "unused.py", "../../../too_far.py"], "")
    write_files({"main.py": main} | followed | ignored)
    program = read_program("main.py")
    assert program.segments[1:] == tuple(Segment(str(Path(p)), is_sibling=True) for p in followed)
    line = program.text.split("\n").index("A = 1") + 1
    assert program.locate(line)[:2] == (str(Path("../package/model.py")), 2)
    absolute = read_program(str(Path("main.py").absolute()))
    assert absolute.segments[1].path == resolve_import("main.py", "helpers", 0)
    assert resolve_import("main.py", "package", 2) == str(Path("../package/__init__.py").resolve())


def test_the_number_of_siblings_is_limited():
    write_files({f"m{n}.py": f"import m{n + 1}" for n in range(MAX_SIBLINGS + 5)})
    assert len(read_program("m0.py").segments) == 1 + MAX_SIBLINGS
