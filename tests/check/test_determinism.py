"""A report depends on neither the speed of the machine nor the order of hashed strings."""

import json

import pytest

from ..conftest import python
from .test_repair import DESCENT, GAUSSIAN, NEIGHBOURS

# As sitecustomize.py, this makes the checker and its workers see a machine 20 times slower.
FAST_CLOCK = """\
import time

for name in "monotonic", "perf_counter", "time", "process_time":
    for function_name in name, f"{name}_ns":
        read_clock = getattr(time, function_name)
        setattr(time, function_name, lambda read_clock=read_clock: 20 * read_clock())
"""
CHECKS = {  # the arguments, the program, its verdict, and whether it gets a patch
    "closed-form-correct": ("gnb --set divisor=unbiased", GAUSSIAN, "agrees", False),
    "closed-form-wrong": ("knn", NEIGHBOURS.replace("[:k]", "[1:k]"), "wrong", False),
    "closed-form-patched": ("gnb --fix", GAUSSIAN.replace("0.5 * log", "log"), "wrong", True),
    "descent-correct": ("logistic", DESCENT, "convention", False),
    "descent-wrong": ("logistic", DESCENT.replace("self.b -=", "self.b +="), "wrong", False),
}


@pytest.mark.slow
@pytest.mark.parametrize(("arguments", "text", "verdict", "has_patch"), CHECKS.values(), ids=CHECKS)
def test_the_report_is_a_function_of_the_input(
    tmp_path, monkeypatch, arguments, text, verdict, has_patch
):
    (tmp_path / "mine.py").write_text(text)
    (clock_directory := tmp_path / "clock").mkdir()
    (clock_directory / "sitecustomize.py").write_text(FAST_CLOCK)
    command = f"-m refclf check {arguments} --impl mine.py --timeout 6000 --json".split()
    outputs = []
    for hash_seed, path in ("1", []), ("2", [clock_directory]):
        monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
        outputs.append(python(*command, path=path, cwd=tmp_path).stdout)
    report = json.loads(outputs[0])
    assert (report["verdict"], bool(report["patch"])) == (verdict, has_patch)
    assert outputs[1] == outputs[0]


def test_the_fast_clock_takes_effect(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(FAST_CLOCK)
    code = (
        "import time; start = time.monotonic(); time.sleep(0.05); print(time.monotonic() - start)"
    )
    assert float(python("-c", code, path=[tmp_path]).stdout) > 0.9
