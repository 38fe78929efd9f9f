"""The rules of the design: who may import whom, and where verdicts and sentences come from."""

import ast
import re
import sys
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from refclf.check.catalog import TEMPLATES
from refclf.check.verdict import Verdict

from .conftest import ROOT, python

# Imports point down this list, never up.
LAYERS = [
    {"__main__", "cli", "lecture", "testing", "sklearn", "data"},
    {"check"},
    {"estimators"},
    {"guard"},
    {"models"},
    {"matrix"},
    {"lists", "numeric", "formula", "options", "registry", "errors"},
]
UPWARDS = {"refclf/matrix.py": {"guard"}}  # pseudo_inverse, when it is called
EXTRAS = {
    "refclf/sklearn.py": {"sklearn", "numpy"},
    "refclf/lecture/plot.py": {"matplotlib"},
    "refclf/lecture/book/__init__.py": {"jinja2"},
    "refclf/lecture/book/code.py": {"pygments"},
}
SOURCES = sorted(str(path.relative_to(ROOT).as_posix()) for path in ROOT.glob("refclf/**/*.py"))


def imports(source):
    package = source.rpartition("/")[0].replace("/", ".")
    for node in ast.walk(ast.parse((ROOT / source).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("source", SOURCES)
def test_only_the_standard_library_is_imported(source):
    outside = {name.split(".")[0] for name in imports(source)} - sys.stdlib_module_names
    assert outside <= {"refclf", *EXTRAS.get(source, ())}


@pytest.mark.parametrize("source", sorted(set(SOURCES) - {"refclf/__init__.py"}))
def test_imports_point_down(source):
    own = next(
        n for n, layer in enumerate(LAYERS) if source.split("/")[1].removesuffix(".py") in layer
    )
    used = {name.split(".")[1] for name in imports(source) if name.startswith("refclf.")}
    assert used - {"__version__"} <= set().union(*LAYERS[own:], UPWARDS.get(source, ()))


MODEL_FILES = [source for source in SOURCES if source.startswith("refclf/models/")]


@pytest.mark.parametrize("source", MODEL_FILES)
def test_models_use_no_floats_and_no_error_handling(source):
    """`math` would turn a Decimal into a float in silence, and so would a literal such as 0.5."""
    allowed = {"models", "matrix", "lists", "numeric", "formula", "errors"}
    plumbing = {"collections", "itertools", "typing"}
    for package, part, *_ in (f"{name}.".split(".") for name in imports(source)):
        assert part in allowed if package == "refclf" else package in plumbing
    text = (ROOT / source).read_text(encoding="utf-8")
    for node in ast.walk(ast.parse(text)):
        assert not isinstance(node, ast.Raise | ast.Try | ast.Assert)
        assert not (isinstance(node, ast.ImportFrom) and node.level), "a copy must run elsewhere"
        assert not (isinstance(node, ast.Constant) and isinstance(node.value, float))
    assert len(text.splitlines()) <= 125 or source.endswith("asides.py")


def test_the_commands_run_with_no_package_installed():
    for command in "compare", "lesson sigmoid", "explain lda":
        assert python("-S", "-m", "refclf", *command.split()).returncode == 0
    done = python("-S", "-m", "refclf", "lesson", "sigmoid", "--plot", "unused.png")
    assert done.returncode == 2 and "pip install matplotlib" in done.stderr


def test_the_test_helpers_do_not_import_pytest():
    assert (
        python("-c", "import refclf.testing, sys; sys.exit('pytest' in sys.modules)").returncode
        == 0
    )


# A module of refclf/check imports only from its own row and from those above it.
CHECK_STAGES = [
    {"evidence", "families"},
    {"source"},
    {"execution"},
    {"reference", "cases"},  # a reference fits a `Case`, and cases are designed with a reference
    {"invocation"},
    {"comparison"},
    {"diagnosis"},
    {"tracing"},
    {"repair"},
    {"verdict"},
    {"catalog", "findings", "report", "adapter"},
    {"assessment", "localization", "reporting", "gate", "formula_check", "pipeline", "many"},
    {"__init__"},
]
CHECK_SOURCES = [source for source in SOURCES if source.startswith("refclf/check/")]
TIMING_AND_PROCESS_IMPORTS = ("time", "datetime", "timeit", "sched", "subprocess")
TIMER_NAMES = {"alarm", "setitimer", "SIGALRM", "Timer"}
KEY_INDICES = {"observe": 0, "locate_value": 1}  # of the argument that names a template


@cache
def list_nodes(source):
    return list(ast.walk(ast.parse((ROOT / source).read_text(encoding="utf-8"))))


def get_stage_index(source):
    name = source.split("/")[2].removesuffix(".py")
    (index,) = [index for index, names in enumerate(CHECK_STAGES) if name in names]
    return index


def find_imported_check_sources(source):
    """Return the file of refclf/check that each import of `source` names."""
    found = set()
    for name in imports(source):
        path, parent = name.replace(".", "/"), name.rpartition(".")[0].replace(".", "/")
        candidates = f"{path}.py", f"{path}/__init__.py", f"{parent}.py", f"{parent}/__init__.py"
        found.update([each for each in candidates if each in CHECK_SOURCES][:1])
    return found


def test_no_stage_of_the_checker_imports_a_later_one():
    assert not [
        (source, imported)
        for source in CHECK_SOURCES
        for imported in find_imported_check_sources(source)
        if get_stage_index(imported) > get_stage_index(source)
    ]


def test_the_checker_has_no_import_cycle():
    graph = {source: find_imported_check_sources(source) for source in CHECK_SOURCES}
    assert "refclf/check/assessment.py" in graph["refclf/check/pipeline.py"]
    TopologicalSorter(graph).prepare()  # raises CycleError


def test_only_execution_has_clocks_timers_and_subprocesses():
    for source in CHECK_SOURCES:
        if not source.startswith("refclf/check/execution/"):
            paths = [name.split(".") for name in imports(source)]
            names = {getattr(node, "attr", None) for node in list_nodes(source)}
            assert not [path for path in paths if path[0] in TIMING_AND_PROCESS_IMPORTS], source
            assert TIMER_NAMES.isdisjoint(names | {path[-1] for path in paths}), source


def list_verdict_values(source):
    """Return the expressions that name a verdict, other than to compare with it."""
    nodes = list_nodes(source)
    exempt = {part for n in nodes if isinstance(n, ast.Compare) for part in ast.walk(n)}
    exempt.update(list_key_arguments(source))
    for node in nodes:  # a constant such as FAILING_VERDICTS, for a membership test
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).endswith("_VERDICTS"):
            exempt.update(ast.walk(node))
    members = [n for n in nodes if isinstance(n, ast.Attribute) and n.attr in Verdict.__members__]
    strings = [n for n in nodes if isinstance(n, ast.Constant) and n.value in list(Verdict)]
    calls = [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) == "Verdict"]
    return [ast.unparse(node) for node in (*members, *strings, *calls) if node not in exempt]


def test_only_one_module_assigns_a_verdict():
    verdict_index = get_stage_index("refclf/check/verdict.py")
    for source in CHECK_SOURCES:
        if get_stage_index(source) != verdict_index and not source.endswith("/catalog.py"):
            assert list_verdict_values(source) == [], source


def list_key_arguments(source):
    calls = [node for node in list_nodes(source) if isinstance(node, ast.Call)]
    names = [getattr(call.func, "id", "") for call in calls]
    return [call.args[KEY_INDICES[name]] for call, name in zip(calls, names) if name in KEY_INDICES]


def list_key_patterns(node, source):
    """Yield a regular expression for each string that `node` is seen to evaluate to."""
    match node:
        case ast.Constant(str() as text):
            yield re.escape(text)
        case ast.JoinedStr(parts):
            yield "".join(
                re.escape(part.value) if isinstance(part, ast.Constant) else "(.+)"
                for part in parts
            )
        case ast.IfExp(_, first, second):
            yield from list_key_patterns(first, source)
            yield from list_key_patterns(second, source)
        case ast.Name(name):
            for other in list_nodes(source):
                if isinstance(other, ast.Assign) and ast.unparse(other.targets[0]) == name:
                    yield from list_key_patterns(other.value, source)


def test_every_observed_key_has_a_template():
    patterns = [
        (source, pattern)
        for source in CHECK_SOURCES
        for argument in list_key_arguments(source)
        for pattern in list_key_patterns(argument, source)
    ]
    assert len(patterns) > 100
    assert not [each for each in patterns if not any(re.fullmatch(each[1], k) for k in TEMPLATES)]


def test_every_template_is_used():
    """A key is a literal, or an f-string's prefix followed by literals or names of options."""
    literals, prefixes = {"true", "false", "none", "other"}, set()
    for source in SOURCES:
        is_relevant = source.startswith(("refclf/check/", "refclf/estimators/"))
        for node in list_nodes(source) if is_relevant and "catalog" not in source else ():
            match node:
                case ast.Constant(str() as text):
                    literals.update(text.replace("_", "-").split())
                case ast.Constant(int() as number):
                    literals.add(str(number))
                case ast.JoinedStr([ast.Constant(str() as prefix), *_]):
                    prefixes.add(prefix)

    def is_built(key):
        key = key.replace("covariances-unbiased", "covariances")  # tracing appends the suffix
        suffixes = [key.removeprefix(prefix) for prefix in prefixes if key.startswith(prefix)]
        return any(literals.issuperset(suffix.split("/")) for suffix in suffixes)

    assert [key for key in TEMPLATES if key not in literals and not is_built(key)] == []
