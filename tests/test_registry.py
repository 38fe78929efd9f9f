"""The registry, with packages that pip has really installed."""

import json
import shutil
import zipfile

import pytest

import refclf

from .conftest import ROOT, python

PLAIN = '''
class Majority:
    """Always the commonest class."""
    def fit(self, X, y):
        self.a_ = 1
        self.label = max(sorted(set(y)), key=list(y).count)
    def predict(self, X):
        return [self.label for _ in X]

class Crashes(Majority):
    defaults = {}
    def fit(self, X, y):
        raise SystemExit("oops")

number = 3
'''

PACKAGES = {
    "plain": (PLAIN, "majority = plain:Majority\ncrashes = plain:Crashes\nnumber = plain:number"),
    "broken": ("raise SystemExit('no')", "broken = broken:Model"),
    "first": ("", "twice = plain:Majority\nlda = plain:Majority"),
    "second": ("", "twice = plain:Majority"),
    "neighbour": ("", "fine = plain:Majority"),
}


def wheel(folder, name, source, entry_points):
    path, info = folder / f"{name}-1-py3-none-any.whl", f"{name}-1.dist-info"
    files = {
        f"{name}.py": source,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[refclf.models]\n{entry_points}\n",
        f"{info}/RECORD": "",
    }
    with zipfile.ZipFile(path, "w") as archive:
        for inside, text in files.items():
            archive.writestr(inside, text)
    return path


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    example = shutil.copytree(ROOT / "tests" / "example_plugin", folder / "example")
    wheels = [wheel(folder, name, *contents) for name, contents in PACKAGES.items()]
    flags = "--no-index", "--no-build-isolation", "--target", folder / "site"
    python("-m", "pip", "install", *flags, example, *wheels, check=True)
    (folder / "site/neighbour-1.dist-info/entry_points.txt").write_text("[group]\nno equals sign\n")
    return folder / "site"


@pytest.fixture
def run(site):
    def command(line, status=0):
        done = python("-m", "refclf", *line.split(), path=[site], cwd=site)
        assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
        return " ".join((done.stdout + done.stderr).split())

    return command


def test_the_built_in_names_come_from_setup_cfg():
    names = "least-squares lda qda gnb gnb-shared multinomial-nb logistic quadratic-logistic"
    assert refclf.available()[:12] == [*names.split(), "softmax", "ovr", "ovo", "knn"]
    assert type(refclf.create("gnb-shared")) is refclf.SharedGaussianNB


def test_a_copied_folder_has_the_same_models(tmp_path):
    shutil.copytree(ROOT / "refclf", tmp_path / "refclf")
    script = "import refclf as r; print([r.create(n) for n in r.registry.built_in()], r.__file__)"
    models = [refclf.create(name) for name in refclf.registry.built_in()]
    assert python("-c", script, cwd=tmp_path).stdout.startswith(f"{models} {tmp_path}")
    assert list(refclf.registry.IN_A_COPY) == list(refclf.registry.built_in())


def test_nothing_is_discovered_or_loaded_until_it_is_asked_for(site):
    script = """
import sys, refclf
refclf.create("lda")
assert "importlib.metadata" not in sys.modules
assert "perceptron" in refclf.available() and "perceptron" not in sys.modules
refclf.testing.assert_contract("perceptron")
"""
    done = python("-c", script, path=[site])
    assert done.returncode == 0, done.stderr


def test_the_example_plugin_works_everywhere(run):
    assert "perceptron The multiclass perceptron" in run("list")
    report = json.loads(run("fit perceptron iris --set epochs=5 --json"))
    assert report["options"]["epochs"] == 5 and len(report["parameters"]["W"]) == 3
    assert "train:" in run("fit ovr iris --set base=perceptron --set base__epochs=2")
    assert run("check perceptron --impl perceptron:Perceptron").startswith("agrees")
    assert run("check perceptron --impl perceptron:Perceptron --with epochs=1", 1).startswith(
        "wrong"
    )


def test_a_plugin_needs_only_fit_and_predict(run):
    assert "100 of 150 rows wrong" in run("fit majority iris")
    assert run("check majority --impl plain:Majority").startswith("agrees")
    assert "gives no score" in run("fit ovr iris --set base=majority", 2)


def test_a_broken_plugin_breaks_nothing_else(run):
    assert "package broken failed to load" in run("fit broken iris", 2)
    assert "not a class or a function" in run("fit number iris", 2)
    assert "package plain failed: SystemExit: oops" in run("fit crashes iris", 2)
    table = run("compare iris")
    assert all(words in table for words in ("lda 3/150", "perceptron", "majority 100/150", "oops"))


def test_name_clashes(run):
    assert "first and second each register 'twice'" in run("fit twice iris", 2)
    assert "3 of 150 rows wrong" in run("fit lda iris")
    assert "first may not take the name 'lda'" in run("list")
