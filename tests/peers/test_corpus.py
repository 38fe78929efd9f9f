"""The checker's verdict on each program of tests/corpus is consistent with its truth."""

import pytest

from refclf.check import check
from tests.corpus.manifest import DEFAULT_MANIFEST, load_manifest

pytestmark = pytest.mark.slow

PROGRAMS = load_manifest()
NEED_ADAPTERS = {"ovr_three_classes.py"}  # its slice omits the column of ones


def parametrize_programs(truth):
    programs = [program for program in PROGRAMS if program.truth == truth]
    names = [program.file.removeprefix("programs/") for program in programs]
    return pytest.mark.parametrize("program", programs, ids=names)


@parametrize_programs("correct")
def test_correct_program_is_called_and_not_wrong(program):
    report = check(program.model, str(program.path), program.options)
    assert report.verdict != "wrong", str(report)
    assert (report.verdict == "inconclusive") == (program.path.name in NEED_ADAPTERS), str(report)


@parametrize_programs("faulty")
def test_faulty_program_does_not_agree(program):
    report = check(program.model, str(program.path), program.options)
    assert report.verdict != "agrees", str(report)


def test_manifest_lists_each_program_once():
    entries = (DEFAULT_MANIFEST.parent / "programs").glob("[a-z]*")
    listed_names = [program.file.split("/")[1] for program in PROGRAMS]
    assert sorted(listed_names) == sorted(entry.name for entry in entries)


def test_only_faulty_programs_have_fault_lines():
    for program in PROGRAMS:
        assert bool(program.fault_lines) == (program.truth == "faulty"), program.file
