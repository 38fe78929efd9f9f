"""Works out a program's call as the checker does, and runs it on a few designed cases."""

from textwrap import dedent

import pytest

from refclf.check.cases.building import get_designed_cases
from refclf.check.execution.candidates import open_candidate
from refclf.check.findings import format_sentence
from refclf.check.pipeline import create_runner
from refclf.check.reference import Reference

CASE_NAMES = ("unequal-priors", "uncorrelated", "three-classes")


@pytest.fixture
def create_file_runner(tmp_path, monkeypatch):
    """create_file_runner(model, text) returns the runner for a file with that text."""
    monkeypatch.chdir(tmp_path)
    candidates = []

    def create(model, text, name="mine.py", given=None, **options):
        (tmp_path / name.partition(":")[0]).write_text(dedent(text), encoding="utf-8")
        candidates.append(open_candidate(name, given or {}))
        return create_runner(Reference(model, options), candidates[-1])

    yield create
    for candidate in candidates:
        candidate.close()


def get_cases(runner, max_class_count=3):
    cases = get_designed_cases(runner.reference)
    return [case for case in cases if case.name in CASE_NAMES and case.K <= max_class_count]


def describe_call(runner):
    return format_sentence(runner.invocation.description, runner.program)


def passes_cases(runner, max_class_count=3):
    return not any(each.failed for each in runner.run_cases(get_cases(runner, max_class_count)))


def measure_agreement(runner):
    """Return the share of labels that are the oracle's, on the first case."""
    (result,) = runner.run_cases(get_cases(runner)[:1])
    pairs = list(zip(result.labels(), result.expected.labels))
    return sum(actual == expected for actual, expected in pairs) / len(pairs)


def send_first_case(runner, **settings):
    return runner.send_requests(get_cases(runner)[:1], **settings)[0]


def list_fault_codes(runner):
    return [fault.code for fault in runner.invocation.faults]
