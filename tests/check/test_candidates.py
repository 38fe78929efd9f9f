"""Each way of reaching a candidate, and each way in which one misbehaves."""

import json
import shlex
import sys
from pathlib import Path

import pytest

import refclf
from refclf.check import check
from refclf.testing import assert_agrees, cases

from ..conftest import ROOT, python
from ..zoo.generative import GNB, LDA, variant
from .program import Misbehaving

PROGRAM = [sys.executable, "-m", "tests.check.program"]
ERROR_MESSAGES = {"hang": "timed out", "crash": "exit status 3", "garble": "garbled reply"}


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


def fails_only_huge_units(report, expected_text):
    first = report.findings[0].text
    return (
        report.verdict == "fragile"
        and "huge-units" in first
        and expected_text in first
        and "same" not in first
    )


def test_a_correct_command_agrees(cli):
    assert cli("check lda --cmd", shlex.join(PROGRAM)).startswith("agrees")


@pytest.mark.parametrize("how", [["hang"], ["crash"], ["garble"], ["crash", "buffered"]], ids=str)
def test_a_commands_failure_is_reported_for_its_case_alone(how):
    selected_cases = [
        example.case
        for example in cases("lda")
        if "units" in str(example) or "tiny" in str(example)
    ]
    assert fails_only_huge_units(
        check("lda", PROGRAM + how, cases=selected_cases, timeout=3), ERROR_MESSAGES[how[0]]
    )


@pytest.mark.parametrize("how", ["hang", "crash"])
def test_a_python_objects_failure_is_reported_for_its_case_alone(how):
    report = check("lda", "tests.check.program:Misbehaving", with_options={"how": how}, timeout=2)
    assert fails_only_huge_units(report, ERROR_MESSAGES[how])


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGALRM")
def test_a_hang_in_this_process_is_interrupted():
    assert fails_only_huge_units(check("lda", Misbehaving("hang"), timeout=1), "timed out")


def test_a_candidate_that_never_answers_is_inconclusive():
    assert check("lda", lambda X, y, X_test: 1 / 0).verdict == "inconclusive"
    assert check("knn", [sys.executable, "-c", "print('hello')"]).verdict == "inconclusive"


def test_a_file_with_options_and_a_pinned_convention(cli):
    Path("mine.py").write_text("from tests.zoo.generative import GNB\nmodel = GNB()\n")
    line = "check gnb --impl mine.py:model --with ddof=1"
    report = json.loads(cli(f"{line} --json", status=1))
    assert (report["verdict"], report["options"]) == ("convention", {"divisor": "unbiased"})
    assert cli(f"{line} --set divisor=unbiased").startswith("agrees")
    assert "--set divisor=unbiased" in cli(f"{line} --data wine", status=1)


def test_on_a_users_table(cli):
    line = "check lda --impl refclf:LDA --with priors=0.3,0.7 --data penguin-sex"
    assert "priors are fixed at [0.3, 0.7]" in cli(line, status=1)
    Path("m.tsv").write_text("c\tm\n" + "ham\thi you\nspam\twin\nham\thi\n" * 4)
    assert "agrees" in cli("check multinomial-nb --impl refclf:MultinomialNB --data m.tsv --text m")


def test_saved_answers(cli):
    replies = python(*PROGRAM[1:], input=cli("cases lda")).stdout
    Path("replies").write_text(replies)
    assert cli("check lda --answers replies").startswith("agrees")
    assert "divisor=mle" in cli("check lda --answers replies --set divisor=unbiased", status=1)
    Path("replies").write_text(replies.replace('lda/huge-units"', "lda/huge-units"))
    assert "no reply in the file" in cli("check lda --answers replies", status=1)


def test_the_assertion_fails_with_the_report():
    assert assert_agrees("lda", variant(LDA, ddof=1), divisor="unbiased").digits > 12
    with pytest.raises(AssertionError, match=r"^convention  lda(.|\n)*--set divisor=unbiased"):
        assert_agrees("lda", variant(LDA, ddof=1))


@pytest.mark.parametrize("example", cases("gnb")[::8], ids=str)
def test_cases_for_parametrize(example):
    example.assert_agrees(GNB)
    with pytest.raises(AssertionError):
        example.assert_agrees(variant(GNB, half=1))


def test_literal_iterates_can_be_checked():
    options = {"solver": "gd", "step": 0.01, "steps": 5}
    assert check("logistic", refclf.LogisticRegression(**options), options).verdict == "agrees"
    report = check("logistic", refclf.LogisticRegression(**options | {"steps": 6}), options)
    assert (report.verdict, report.options["steps"]) == ("convention", 6)
