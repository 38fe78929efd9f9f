import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from refclf.cli import main

ROOT = Path(__file__).parent.parent

# A shell's background job ignores Ctrl-C, and the children that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in a scratch folder. Gives its standard output and error together."""
    monkeypatch.chdir(tmp_path)

    def run(line, *words, status=0):
        try:
            code = main([*line.split(), *map(str, words)])
        except SystemExit as exit:
            code = exit.code
        out, err = capsys.readouterr()
        assert code == status, out + err
        return out + err

    return run


def python(*arguments, path=(), **options):
    """A fresh interpreter that sees the checkout, and any other folders given."""
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [ROOT, *path])), "PYTHONUTF8": "1"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, env=env, capture_output=True, encoding="utf-8", timeout=300, **options
    )
