"""The commands, as users type them. Fisher's iris has 3 LDA errors in every textbook."""

import csv
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from refclf.cli import COMMANDS

from ..conftest import ROOT, python
from ..samples import MODELS


@pytest.mark.parametrize("command", COMMANDS)
def test_help(cli, command):
    assert f"usage: refclf {command}" in cli(f"{command} --help")


def test_fit_json(cli):
    report = json.loads(cli("fit lda iris --test iris --json"))
    assert report["classes"] == ["setosa", "versicolor", "virginica"]
    confusion = [[50, 0, 0], [0, 48, 2], [0, 1, 49]]
    assert report["train"] == report["test"] == {"rows": 150, "errors": 3, "confusion": confusion}
    assert report["parameters"]["means"][0] == pytest.approx([5.006, 3.428, 1.462, 0.246])
    long = json.loads(cli("fit lda iris --digits 30 --json"))
    assert long["parameters"]["priors"][0] == "0." + "3" * 32 and long["test"] is None


@pytest.mark.parametrize("name", MODELS)
def test_every_model_prints_its_fit_and_its_work(cli, name):
    text = cli(f"fit {name} penguin-sex --show-work")
    assert "[decision-rule]" in text and "true \\ predicted" in text
    assert (
        json.loads(cli(f"fit {name} penguin-sex --features 2,4 --digits 14 --json"))["model"]
        == name
    )


def test_the_work_can_be_checked_on_paper(cli):
    Path("t.csv").write_text("x,c\n0,a\n2,a\n10,b\n13,b\n16,b\n")
    text = " ".join(cli("fit lda t.csv --show-work").split())
    for step in (
        "Nₖ a 2 b 3",
        "p(Cₖ) a 0.4 b 0.6",
        "μₖ x a 1 b 13",
        "[pooled-covariance]",
        "Σ x x 4",
    ):
        assert step in text


@pytest.mark.parametrize("name", ["logistic", "softmax"])
def test_the_work_shows_newtons_first_gradient_and_hessian(cli, name):
    """At w = 0 every σ is ½, so H = ¼ Σ xxᵀ and the gradient is Σ (½ − y) x."""
    Path("t.csv").write_text("x,c\n0,a\n4,a\n2,b\n6,b\n")
    text = " ".join(cli(f"fit {name} t.csv --show-work").split())
    assert "H for update 1 1 3 3 14 H" in text and "[0, -2]" in text


def test_compare(cli):
    rows = json.loads(cli("compare --json"))["models"]
    assert [row["model"] for row in rows if not row["refused"]][:12] == MODELS
    text = cli("compare iris --test iris")
    assert "separable, shown with l2=1" in text and "Not suited to this data: logistic" in text
    assert "3/150" in next(line for line in text.splitlines() if line.startswith("lda"))


def test_compare_takes_the_options_of_a_base(cli):
    assert "ovr" in cli("compare iris --models ovr --set base=lda --set base__divisor=unbiased")


def test_a_refusal_fills_its_row_and_the_table_goes_on(cli):
    Path("t.csv").write_text("a,b,c\n" + "".join(f"{n},{n % 2},{n % 2}\n" for n in range(2, 22)))
    lines = {line.split()[0]: line for line in cli("compare t.csv").splitlines() if line}
    assert "singular" in lines["qda"] and "0/20" in lines["least-squares"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fit lad iris", "Did you mean lda"),
        ("fit lda irs", "Did you mean iris"),
        ("fit lda iris --set prior=uniform", "Did you mean priors"),
        ("fit lda iris --set priors", "KEY=VALUE"),
        ("fit lda iris --lable 1", "Did you mean --label"),
        ("fit lda iris --digits 0", "digits must be"),
        ("fit lda iris --encoding", "expected one argument"),
        ("fit lda .", "Cannot read"),
        ("fit logistic iris", "column 'species'; --label"),
        ("check logistic --impl refclf:LDA --data iris", "column 'species'; --label"),
        ("fit lda iris --ignore 1-4", "1 column left"),
        ("fit softmax iris", "add --set l2=1"),
        ("fit lda iris --predictions no/where.csv", "folder does not exist"),
        ("compare iris --set l3=1", "Did you mean l2"),
        ("compare iris --set l2=-1", "l2 must be"),
        ("--json list", "no command '--json'"),
        ("check lda --impl refclf:LDA --set priors=0.3,0.3", "sum of 1"),
        ("fit logistic penguin-sex --set step=3 --set steps=20", "Change step"),
        ("comapre", "Did you mean compare"),
        ("explain sigmiod", "Did you mean sigmoid"),
        ("lesson outlier", "Did you mean outliers"),
        ("check lda --impl nowhere:X", "Cannot load"),
        ("check lda --impl math:pi", "not a class"),
        ("check lda --cmd ./nothing", "Cannot run"),
        ("check --impl math:exp", "Name a model"),
    ],
)
def test_mistakes_get_a_message_and_status_two(cli, line, words):
    assert words in cli(line, status=2)


def test_predictions(cli):
    Path("t.csv").write_text("x,c\n0,=1+1\n2,=1+1\n10,@b\n13,@b\n")
    Path("new.csv").write_text("x\n1\n12\n")
    cli("fit lda t.csv --test new.csv --predictions out.csv")
    header, first, second = csv.reader(Path("out.csv").read_text().splitlines())
    assert header == ["line", "predicted", "p(=1+1)", "p(@b)"]
    assert (first[:2], second[:2]) == (["2", "'=1+1"], ["3", "'@b"])

    os.link("t.csv", "alias.csv")
    assert "is an input" in cli("fit lda t.csv --predictions alias.csv", status=2)
    before = Path("out.csv").read_text()
    cli("fit logistic t.csv --predictions out.csv", status=2)
    assert Path("out.csv").read_text() == before
    assert sorted(os.listdir()) == ["alias.csv", "new.csv", "out.csv", "t.csv"]


@pytest.mark.parametrize("label", ["a;=1+1", "＝1+1", "a\t@b", 'a;"=1'])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_however_a_spreadsheet_splits_the_lines(cli, label, separator):
    with open("t.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(
            zip("x0259", ["c", label, label, "b", "b"])
        )
    cli("fit lda t.csv --predictions out.csv")
    rows = csv.reader(Path("out.csv").read_text("utf-8").splitlines(), delimiter=separator)
    cells = [cell.lstrip('"') for row in rows for cell in row]
    assert len(cells) >= 5 and not any(cell.startswith(("=", "＝", "@")) for cell in cells)


def test_spam(cli):
    Path("m.csv").write_text("kind,message\n" + 'ham,"lunch, anyone?"\nspam,win a prize\n' * 5)
    Path("new.csv").write_text("message\nA PRIZE for you\n")
    assert "predicted [spam]" in cli("fit multinomial-nb m.csv --text message --test new.csv")


def test_standard_input():
    done = python("-m", "refclf", "fit", "lda", "-", input="1 a\n2 a\n5 b\n7 b\n")
    assert "whitespace-separated, no header" in done.stdout and "0 of 4 rows wrong" in done.stdout


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_progress_shows_on_a_terminal_and_ctrl_c_ends_quietly():
    terminal, stderr = os.openpty()
    words = ["fit", "logistic", "penguin-sex", "--set", "solver=gd", "--set", "steps=100000000"]
    with subprocess.Popen(
        [sys.executable, "-m", "refclf", *words], stderr=stderr, cwd=ROOT
    ) as child:
        os.close(stderr)
        shown = os.read(terminal, 200)
        child.send_signal(signal.SIGINT)
        assert child.wait(30) == 130
    os.close(terminal)
    assert b"fitting logistic: update" in shown


def test_redirected_output_is_utf_8_in_any_locale():
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}
    words = [sys.executable, "-m", "refclf", "explain", "sigmoid"]
    assert "σ(a)".encode() in subprocess.check_output(words, cwd=ROOT, env=env)


def test_a_closed_pipe_ends_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", "refclf", "explain"], cwd=ROOT, **pipes) as child:
        child.stdout.close()
        assert child.stderr.read() == b"" and child.wait() == 141
