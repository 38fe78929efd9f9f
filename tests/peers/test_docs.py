"""Runs what the docs show.

A `pycon` block is a doctest. In a `console` block, each line of output must appear; "…" stands
for anything, and figures after the point may differ. A block after <!-- file: NAME --> is saved
under that name. One after <!-- from: PATH --> must be that file, or with `within`, a part of it.
The `console` blocks are written for bash, so Windows leaves them out.
"""

import doctest
import os
import re
import subprocess
import sys

import pytest
import sklearn

from ..conftest import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# The docs show what scikit-learn 1.10 does. Before it, commands that judge it need only run.
OLDER_SKLEARN = tuple(map(int, sklearn.__version__.split(".")[:2])) < (1, 10)
BLOCK = re.compile(r"(?:<!-- (file|from|within): (\S+) -->\n)?```(\w*)\n(.*?)```", re.S)


def run(command):
    functions = (
        f'python3() {{ "{sys.executable}" "$@"; }}; refclf() {{ python3 -m refclf "$@"; }}; '
    )
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    env = os.environ | {"PYTHONPATH": str(ROOT), "PATH": path}
    done = subprocess.run(
        ["bash", "-c", functions + command], env=env, capture_output=True, encoding="utf-8"
    )
    assert done.returncode in (0, 1) or "refclf: " in done.stderr, done.stderr
    assert "Traceback" not in done.stderr
    return done.returncode, " ".join((done.stdout + done.stderr).split())


def pattern(line):
    escaped = re.escape(" ".join(line.split())).replace("…", ".*")
    return re.sub(r"\d+\\\.\d(?=\\ (digits|ms))", r"[\\d.]+", escaped)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_and_links(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, scope = page.read_text(encoding="utf-8"), {}
    uses_sklearn = False
    for kind, name, language, body in BLOCK.findall(text):
        if kind == "file":
            uses_sklearn |= "sklearn" in body
            (tmp_path / name).write_text(body, encoding="utf-8")
        elif kind == "from":
            assert body == (ROOT / name).read_text(encoding="utf-8")
        elif kind == "within":
            assert body in (ROOT / name).read_text(encoding="utf-8")
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, scope, page.name, None, 0)
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert not doctest.DocTestRunner(optionflags=flags).run(test, clear_globs=False).failed
            scope = test.globs
        elif language == "console" and os.name == "posix":
            for command, *shown in (
                part.splitlines() for part in re.split(r"^\$ ", body, flags=re.M)[1:]
            ):
                status, output = run(command)
                assert status == 0 or shown, output
                if not (OLDER_SKLEARN and (uses_sklearn or "sklearn." in command)):
                    assert all(re.search(pattern(line), output) for line in shown), output
    assert text.startswith("# ")
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", BLOCK.sub("", text)):
        assert (page.parent / target).exists()
