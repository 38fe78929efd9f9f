"""No command modifies the user's files, however the candidate is named."""

import json

import pytest

from refclf.check import check
from refclf.testing import cases

CLASSIFIER = """
import math, multiprocessing, os, shutil, socket, subprocess, sys
DIRECTORY = os.path.dirname(os.path.abspath(__file__))
RESULTS = os.path.join(DIRECTORY, "results.csv")

def truncate(path):
    open(path, "w").close()

def sigmoid(a):
    return 1 / (1 + math.exp(-a)) if a > 0 else math.exp(a) / (1 + math.exp(a))

class Nearest:
    def fit(self, X, y):
        IN_FIT
        self.rows = list(zip(X, y))
    def predict(self, X):
        return [min(self.rows, key=lambda row: math.dist(row[0], x))[1] for x in X]
"""
COMMANDS = [
    "check knn --impl hw.py",
    "check knn --impl hw.py:Nearest",
    "check knn --impl hw:Nearest",
    "check --formula sigmoid --impl hw.py:sigmoid",
]


@pytest.fixture
def write_candidate(tmp_path):
    """Write hw.py beside two files of the user's. Afterwards, assert that nothing has changed."""

    def read_files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    expected = {}

    def write(in_fit="pass", top_level=""):
        (tmp_path / "hw.py").write_text(CLASSIFIER.replace("IN_FIT", in_fit) + top_level)
        (tmp_path / "results.csv").write_text("1,2")
        (tmp_path / "out").mkdir()
        (tmp_path / "out" / "keep.txt").write_text("kept")
        expected.update(read_files())

    yield write
    assert read_files() == expected


@pytest.mark.parametrize("command", COMMANDS)
def test_the_top_level_reads_and_writes_copies(cli, write_candidate, command):
    write_candidate(
        top_level="assert open('out/keep.txt').read() == 'kept'\n"
        "shutil.rmtree('out')\ntruncate('results.csv')\n"
    )
    assert json.loads(cli(command, "--json"))["verdict"] == "agrees"


@pytest.mark.parametrize(
    "statement",
    [
        "truncate(RESULTS)",
        "os.remove(RESULTS)",
        "os.rename(RESULTS, 'moved')",
        "os.chdir(DIRECTORY); shutil.rmtree('out')",
        "os.system('echo')",
        "subprocess.run(['git', '--version'])",
        "subprocess.run([sys.executable, '-I', '-c', 'pass'])",
        "subprocess.run([sys.executable, '-c', 'pass'], env={})",
        "socket.socket().bind(('127.0.0.1', 0))",
    ],
)
def test_an_operation_outside_the_isolation_is_refused(cli, write_candidate, statement):
    write_candidate(in_fit=statement)
    assert "candidates may" in cli("check knn --impl hw.py:Nearest", status=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "statement",
    [
        *(
            f"with multiprocessing.get_context({method!r}).Pool(1) as pool: "
            "pool.apply(os.remove, [RESULTS])"
            for method in ("fork", "spawn", "forkserver")
        ),
        "raise OSError(subprocess.run([sys.executable, '-c', f'open({RESULTS!r}, \"w\")'], "
        "capture_output=True, text=True).stderr.splitlines()[-1])",
    ],
)
def test_a_python_child_inherits_the_isolation(tmp_path, write_candidate, statement):
    write_candidate(in_fit=statement)
    report = check("knn", f"{tmp_path}/hw.py:Nearest", cases=[cases("knn")[0].case])
    assert "cannot modify" in report.findings[0].text
