"""The processes that a check starts."""

# ruff: noqa: F811 (the fixture is imported)

import io
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from refclf.check.execution import limits, process

from ..conftest import ROOT
from .calling import create_file_runner, send_first_case  # noqa: F401

CONSTANT = "def run(X, y, X_test):\n    return [1] * len(X_test)\n"
STUCK = """
import os, time
open('new', 'w').write(str(os.getpid()))
os.rename('new', 'pid')
time.sleep(60)
"""


def wait_until(condition):
    return any(condition() or time.sleep(0.05) for _ in range(400))


def has_ended(pid):
    try:
        os.kill(pid, 0)
        return ") Z" in Path(f"/proc/{pid}/stat").read_text()
    except OSError as trouble:
        return isinstance(trouble, ProcessLookupError)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
@pytest.mark.parametrize(
    "transport", [["--impl", "mine.py:run"], ["--cmd", f"'{sys.executable}' mine.py"]]
)
def test_no_child_outlives_the_checker(tmp_path, name, transport):
    (tmp_path / "mine.py").write_text(STUCK + CONSTANT)
    command = [sys.executable, "-m", "refclf", "check", "knn", *transport]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(getattr(signal, name), signal.SIG_DFL),
    ) as checker:
        assert wait_until(lambda: list(tmp_path.rglob("pid")))
        pid = int(next(tmp_path.rglob("pid")).read_text())
        checker.send_signal(getattr(signal, name))
    assert wait_until(lambda: has_ended(pid))


def test_only_the_start_of_endless_output_is_kept():
    reply = b'{"id": "' + b"a" * 3 * process.CHUNK_SIZE + b'"}\n'
    output, kept = process._read_lines(io.BytesIO(b"." * 9 * process.CHUNK_SIZE + b"\n" + reply))
    assert len(output) == process.CHUNK_SIZE and kept == reply


def test_a_random_py_in_the_directory_is_not_pythons(create_file_runner):
    for name in "random", "json", "secrets":
        Path(f"{name}.py").write_text("raise SystemExit")
    runner = create_file_runner("knn", "import secrets\n" + CONSTANT, "mine.py:run")
    assert set(send_first_case(runner).outputs["labels"]) == {1}


@pytest.mark.slow
def test_a_candidate_may_use_a_pool(create_file_runner):
    text = """
    from multiprocessing import get_context
    def label(x):
        return 1
    def run(X, y, X_test):
        with get_context("spawn").Pool(1) as pool:
            return pool.map(label, X_test)
    """
    assert set(
        send_first_case(create_file_runner("knn", text, "mine.py:run")).outputs["labels"]
    ) == {1}


def test_the_timeout_works_without_sigalrm(monkeypatch):
    monkeypatch.delattr(signal, "setitimer", raising=False)
    monkeypatch.delattr(signal, "SIGALRM", raising=False)
    with pytest.raises(limits.CandidateTimeout), limits.enforce_timeout(0.05):
        while True:
            pass
