"""Many files, and the flags for CI. The verdicts follow from how each program is written."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from refclf import InputError
from refclf.check import many
from refclf.testing import assert_agrees

from ..conftest import ROOT

BAYES = """\
import math


def classify(X, y, X_test):
    table = []
    for k in sorted(set(y)):
        rows = [x for x, label in zip(X, y) if label == k]
        counts = [sum(column) + 1 for column in zip(*rows)]
        logs = [math.log(count / sum(counts)) for count in counts]
        table.append((math.log(len(rows) / len(X)), logs))
    answers = []
    for x in X_test:
        a = [prior + math.fsum(n * w for n, w in zip(x, logs)) for prior, logs in table]
        total = max(a) + math.log(sum(math.exp(a_k - max(a)) for a_k in a))
        answers.append([a_k - total for a_k in a])
    return answers
"""
WRONG = BAYES.replace("prior + math", "-prior + math")
HALF = BAYES.replace("sum(column) + 1", "sum(column) + 0.5")
ROUNDED = BAYES.replace("[a_k - total for", "[round(a_k - total, 8) for")
NARROW = BAYES.replace("    table = []", "    table = [] if len(X[0]) < 100 else None")
CHECK = "check multinomial-nb --set alpha=1"


def write(**files):
    for name, text in files.items():
        path = Path(name.replace("__", "/") + ".py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return [name.replace("__", "/") + ".py:classify" for name in files]


def function(text):
    exec(text, names := {})
    return names["classify"]


@pytest.mark.slow
@pytest.mark.parametrize("start", sorted({many.START_METHOD, "spawn"}))
def test_each_file_gets_its_own_row(cli, monkeypatch, start):
    monkeypatch.setattr(many, "START_METHOD", start)
    hangs = "def classify(X, y, X_test):\n    while True: pass\n"
    exits = "import os\nos._exit(3)\n"
    impls = write(a=BAYES, b="def classify(:", c=hangs, d=WRONG, e=exits, f=HALF)
    out = cli(f"{CHECK} --json --timeout 1 --impl", *impls[:3], "--impl", *impls[3:], status=1)
    verdicts = ["agrees", "inconclusive", "inconclusive", "wrong", "inconclusive", "convention"]
    assert [(r["impl"], r["verdict"]) for r in json.loads(out)] == list(zip(impls, verdicts))


def test_a_directory_gives_its_scripts_and_notebooks(tmp_path):
    kept = ["a.ipynb", "b.py", "bo/b.py"]
    others = [
        "a.csv",
        "__init__.py",
        ".ipynb_checkpoints/a.ipynb",
        "env/pyvenv.cfg",
        "env/lib/x.py",
    ]
    for name in kept + others:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert many.find_programs([str(tmp_path), "m:C"]) == [*(str(tmp_path / n) for n in kept), "m:C"]
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="has no"):
        many.find_programs([str(tmp_path / "empty")])


@pytest.mark.slow
def test_reports_keep_text_as_text_and_lose_nothing(cli):
    impls = write(ann__hw=BAYES, bo__hw=HALF, **{"=1+1": BAYES})
    table = cli(f"{CHECK} --reports out --accept convention --impl", *impls)
    assert "3 files: 2 agrees, 1 convention" in table
    with open("out/summary.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["file"] for row in rows] == [*impls[:2], "'" + impls[2]]
    assert rows[1]["options"] == "alpha=0.5"
    reports = [Path("out", row["report"]) for row in rows]
    for report, impl, row in zip(reports, impls, rows):
        assert report.read_text("utf-8").startswith(f"{impl}\n{row['verdict']}")

    cli(f"{CHECK} --reports out --impl", *impls, status=1)  # its own reports it may replace
    reports[0].write_text("Well done, Ann.")
    assert "would be lost" in cli(f"{CHECK} --reports out --impl", *impls, status=2)
    assert reports[0].read_text() == "Well done, Ann."


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "verdict", "keywords"),
    [
        (HALF, "convention", {"accept": "fragile,convention"}),
        (NARROW, "fragile", {"skip": "multinomial-nb/many-features"}),
        (ROUNDED, "wrong|convention", {"require": 6}),
    ],
    ids=["accept", "skip", "require"],
)
def test_an_accepted_deviation_passes_and_a_new_one_fails(cli, text, verdict, keywords):
    known, new = write(known=text, new=text.replace("prior + math", "-prior + math"))
    flags = [word for key, value in keywords.items() for word in (f"--{key}", value)]
    cli(f"{CHECK} --impl", known, *flags)
    cli(f"{CHECK} --impl", new, *flags, status=1)
    assert_agrees("multinomial-nb", function(text), alpha=1, **keywords)
    with pytest.raises(AssertionError, match=f"^({verdict})"):
        assert_agrees("multinomial-nb", function(text), alpha=1)


def test_the_model_may_follow_the_impl(cli):
    report = json.loads(cli("check --set alpha=1 --json --impl", *write(a=BAYES), "multinomial-nb"))
    assert (report["impl"], report["patch"]) == ("a.py:classify", None)
    assert all(set(r) == {"id", "hard", "passed", "digits", "due"} for r in report["results"])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("multinomial-nb --impl a:B --accept conventoin", "Did you mean convention?"),
        ("multinomial-nb --impl a:B c:D --skip tinny", "Did you mean tiny?"),
        ("multinomial-nb --impl a:B --require nan", "digits above 0"),
        ("multinomial-nb --impl a:B c:D --set alfa=1", "alpha"),
        ("multinomial-nb --cmd x --fix", "go with --impl"),
        ("--formula softmax --impl a:B --fix", "go with a model"),
        ("--formula softmix --impl a:B c:D", "Did you mean softmax"),
    ],
)
def test_refusals(cli, line, words):
    assert words in cli(f"check {line}", status=2)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGINT"])
def test_the_pool_ends_with_the_checker(tmp_path, monkeypatch, ending):
    monkeypatch.chdir(tmp_path)
    impls = write(a="while True: pass", b="while True: pass")
    command = [sys.executable, "-m", "refclf", *CHECK.split(), "--impl", *impls]
    checker = subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(ROOT)})

    def children(pid):
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        return [child for path in lists for child in path.read_text().split()]

    def is_running(pid):
        try:
            return " Z " not in Path(f"/proc/{pid}/stat").read_text()
        except OSError:
            return False

    def wait_for(condition):
        assert any(condition() or time.sleep(0.05) for _ in range(600))

    wait_for(lambda: sum(bool(children(pid)) for pid in children(checker.pid)) == 2)
    family = [pid for child in children(checker.pid) for pid in (child, *children(child))]
    checker.send_signal(getattr(signal, ending))
    checker.wait(30)
    try:
        wait_for(lambda: not any(map(is_running, family)))
    finally:
        for pid in filter(is_running, family):
            os.kill(int(pid), signal.SIGKILL)
