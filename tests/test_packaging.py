"""A wheel, and a git URL, each installed in a new environment and run from elsewhere;
and the source distribution, from which packagers run the tests."""

import os
import re
import shutil
import subprocess
import tarfile
import venv

import pytest

from .conftest import ROOT, python

pytestmark = pytest.mark.slow


def test_tox_tries_the_lowest_version_of_every_extra():
    declared = re.findall(r"([\w-]+)>=([\d.]+)", (ROOT / "setup.cfg").read_text())
    tried = (ROOT / "tox.ini").read_text().partition("[testenv:lowest]")[2].split()
    pins = [f"{name}=={version}" + ".0" * (2 - version.count(".")) for name, version in declared]
    assert pins and set(pins) <= set(tried)


@pytest.fixture
def copy(tmp_path):
    ignore = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    return shutil.copytree(ROOT, tmp_path / "copy", ignore=ignore)


def test_the_sdist_holds_the_tests_and_all_that_they_read(copy, tmp_path):
    wanted = {"tox.ini", "pyproject.toml", "README.md"} | {
        path.relative_to(copy).as_posix()
        for folder in ("refclf", "tests", "docs")
        for path in (copy / folder).rglob("*")
        if path.is_file()
    }
    build = "import setuptools.build_meta as backend; backend.build_sdist('..')"
    python("-c", build, cwd=copy, check=True)
    with tarfile.open(next(tmp_path.glob("refclf-*.tar.gz"))) as sdist:
        assert not wanted - {name.partition("/")[2] for name in sdist.getnames()}


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_runs_outside_the_checkout(way, copy, tmp_path):
    if way == "wheel":
        python("-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, copy, check=True)
        (requirement,) = tmp_path.glob("refclf-*.whl")
    elif (ROOT / ".git").exists() and shutil.which("git"):
        requirement = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    env = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}

    def run(*words):
        return subprocess.check_output(
            [scripts / words[0], *words[1:]], cwd=tmp_path, env=env, text=True
        )

    run("pip", "install", requirement)
    assert "quadratic-logistic   35/333" in run("refclf", "compare")
    assert run("refclf", "check", "lda", "--impl", "refclf:LDA").startswith("agrees")
    assert "def sigmoid" in run("refclf", "explain", "sigmoid")
    assert list(tmp_path.glob("env/**/refclf/py.typed"))
