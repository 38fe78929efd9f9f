"""Loads the definitions of a program as modules, without running its experiments."""

import __future__

import ast
import builtins
import os
import re
import sys
import sysconfig
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from inspect import CO_COROUTINE
from pathlib import Path
from types import CodeType, ModuleType, SimpleNamespace
from weakref import WeakKeyDictionary

from ..source.names import StatementPath, get_statement
from ..source.program import Program
from ..source.selection import Statement, list_statements, select_definitions, select_for_object
from ..source.siblings import is_user_file, resolve_import
from .recorder import Recorder
from .stubs import (
    DISPLAY_PACKAGES,
    REMOVED_METHODS,
    STUBBED_BUILTINS,
    NullObject,
    ProgressBar,
    accept_matrix_start,
    restore_removed_names,
)

LOAD_ERRORS = "__load_errors__"  # a global of each module: why a name is missing
CUSTOMARY_IMPORTS = {"np": "numpy", "pd": "pandas"}  # code cut from a notebook may lack them
# Annotations are deferred on every supported Python, and `await` is allowed as in IPython.
COMPILER_FLAGS = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT


class CompiledProgram:
    """A program's statements, each compiled at its first use. A `recorder` instruments them.

    An edit shares with the `original` program all the statements that it leaves unchanged.
    """

    def __init__(
        self,
        program: Program,
        recorder: Recorder | None = None,
        original: "CompiledProgram | None" = None,
    ) -> None:
        self.program, self.recorder = program, recorder
        self.tree = ast.parse(program.text, program.filename)
        self.bodies: dict[str, list[ast.stmt]] = {os.path.realpath(program.filename): []}
        self.statements: dict[str, list[Statement]] = {path: [] for path in self.bodies}
        self._selections: dict[tuple[str, frozenset[str]], list[Statement]] = {}
        self._codes: WeakKeyDictionary[ast.stmt, CodeType] = (
            original._codes if original else WeakKeyDictionary()
        )
        self._analyses: dict[object, tuple[ast.stmt, str, list[Statement]]] = {}
        known = original._analyses if original else {}
        lines = re.split(r"\r\n?|\n", program.text)
        for index, node in enumerate(self.tree.body):
            first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
            key = first, node.col_offset, *lines[first - 1 : node.end_lineno]
            self._analyses[key] = known.get(key) or self._analyze_statement(node)
            self.tree.body[index], path, statements = self._analyses[key]
            self.bodies.setdefault(path, []).append(self.tree.body[index])
            self.statements.setdefault(path, []).extend(statements)
        if recorder:
            recorder.instrument(self.tree)

    def _analyze_statement(self, node: ast.stmt) -> tuple[ast.stmt, str, list[Statement]]:
        """Return `node` with current method names, the path of its file, and its statements."""
        for part in ast.walk(node):
            if isinstance(part, ast.Attribute) and part.attr in REMOVED_METHODS:
                part.attr = REMOVED_METHODS[part.attr]
        return node, self.program.get_real_path(node.lineno), list(list_statements([node]))

    def select(self, path: str, needed: frozenset[str]) -> list[Statement]:
        if (path, needed) not in self._selections:
            self._selections[path, needed] = select_definitions(self.statements[path], needed)
        return self._selections[path, needed]

    def compile(self, node: ast.stmt) -> CodeType:
        if node not in self._codes:
            module, filename = ast.Module([node], []), self.program.filename
            self._codes[node] = (
                self.recorder.compile(module, COMPILER_FLAGS)
                if self.recorder
                else compile(module, filename, "exec", COMPILER_FLAGS, dont_inherit=True)
            )
        return self._codes[node]

    def compile_path(self, path: StatementPath) -> CodeType:
        return self.compile(get_statement(self.tree, path))


@lru_cache(maxsize=4)
def compile_program(program: Program) -> CompiledProgram:
    return CompiledProgram(program)


@lru_cache(maxsize=4)
def compile_edit(program: Program, original: Program) -> CompiledProgram:
    """Return `program`, compiled with the work that its unedited `original` has done."""
    return CompiledProgram(program, original=compile_program(original))


def add_to_search_path(directory: str) -> None:
    """Insert it after the standard library, which a student's random.py must not replace."""
    if directory not in sys.path:
        library_path = sysconfig.get_path("purelib")
        index = sys.path.index(library_path) if library_path in sys.path else len(sys.path)
        sys.path.insert(index, directory)


def load_for_object(program: Program, name: str) -> ModuleType:
    """Load the main script with real imports, for the object `name` that the user has named."""
    compiled = compile_program(program)
    module = _create_module(program.filename)
    body = compiled.bodies[os.path.realpath(program.filename)]
    statements = list(list_statements(body, enters_main=False))
    _execute(compiled, select_for_object(statements, name), module)
    return module


class DefinitionLoader:
    """Loads a fresh copy of the main file, and of each sibling module when it is imported."""

    def __init__(self, compiled: CompiledProgram) -> None:
        self.compiled = compiled
        self._modules: dict[str, ModuleType] = {}

    def load_main(self, needed: Iterable[str] = (), base: Mapping[str, object] = {}) -> ModuleType:
        """`needed` names are loaded even if no definition uses them. `base` has initial globals."""
        return self._load(os.path.realpath(self.compiled.program.filename), needed, base)

    def _load(self, path: str, needed: Iterable[str], base: Mapping[str, object]) -> ModuleType:
        if path not in self._modules:
            module = self._modules[path] = _create_module(path)
            namespace = vars(module)
            namespace |= {name: value for name, value in base.items() if not name.startswith("__")}
            hook = {"__import__": self._import}
            namespace["__builtins__"] = vars(builtins) | STUBBED_BUILTINS | hook
            statements = self.compiled.statements[path]
            for name in find_missing_imports(statements):
                with suppress(ImportError):
                    namespace.setdefault(name, self._import(CUSTOMARY_IMPORTS[name], namespace))
            _execute(self.compiled, self.compiled.select(path, frozenset(needed)), module)
        return self._modules[path]

    def _import(
        self,
        name: str,
        importer: Mapping[str, object] | None = None,
        _: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> object:
        package, fromlist = name.partition(".")[0], fromlist or ()
        if package == "tqdm":
            return ProgressBar()
        if package in DISPLAY_PACKAGES and "*" not in fromlist:
            return NullObject()
        importer_path = str((importer or {}).get("__file__", self.compiled.program.filename))
        if (level or not _is_installed(package)) and (
            sibling := self._import_sibling(importer_path, name, fromlist, level)
        ):
            return sibling
        module = __import__(name, None, None, fromlist, level)
        if name == "scipy.optimize" or (name == "scipy" and "optimize" in fromlist):
            optimize = accept_matrix_start(sys.modules["scipy.optimize"])
            if module.__name__ != "scipy":
                return optimize
            module = ModuleType("scipy")  # a copy, so that SciPy itself is not modified
            vars(module).update(vars(sys.modules["scipy"]) | {"optimize": optimize})
        return restore_removed_names(module) if module.__name__ == "numpy" else module

    def _import_sibling(
        self, importer_path: str, name: str, fromlist: Sequence[str], level: int
    ) -> object:
        def load(dotted_name: str) -> ModuleType | None:
            path = os.path.realpath(resolve_import(importer_path, dotted_name, level) or os.devnull)
            return self._load(path, fromlist, {}) if path in self.compiled.statements else None

        imported: object = load(name)
        for part in fromlist:
            if not hasattr(imported, part) and (submodule := load(f"{name}.{part}".lstrip("."))):
                imported = imported or SimpleNamespace()
                setattr(imported, part, submodule)
        for part in name.split(".")[:0:-1] if imported and not fromlist else ():
            imported = SimpleNamespace(**{part: imported})  # `import a.b` binds a
        return imported


def find_missing_imports(statements: list[Statement]) -> list[str]:
    """Return the customary names, such as np, that the statements use and never bind."""
    bound = {name for statement in statements for name in statement.binds}
    read = {name for statement in statements for name in statement.reads}
    return [name for name in CUSTOMARY_IMPORTS if name in read - bound]


def _create_module(filename: str) -> ModuleType:
    """Register it under its own name if that is free, by which a process pool can import it."""
    name = Path(filename).stem
    is_taken = getattr(sys.modules.get(name), "__file__", filename) != filename
    module = ModuleType("refclf_candidate" if is_taken or name in sys.stdlib_module_names else name)
    vars(module).update({"__file__": filename, LOAD_ERRORS: {}})
    return module


def _execute(compiled: CompiledProgram, statements: list[Statement], module: ModuleType) -> None:
    """Run each statement. One that fails costs only the names that it would have bound."""
    namespace = vars(module)
    errors = namespace[LOAD_ERRORS]
    previous = sys.modules.get(module.__name__)
    sys.modules[module.__name__] = module  # a dataclass looks there
    for statement in statements:
        for base in getattr(statement.node, "bases", []):
            if isinstance(base, ast.Name) and isinstance(errors.get(base.id), ImportError):
                namespace.setdefault(
                    base.id, type(base.id, (), {})
                )  # it may inherit nothing needed
        try:
            code = compiled.compile(statement.node)
            if not code.co_flags & CO_COROUTINE:
                exec(code, namespace)
        except (Exception, SystemExit) as error:
            errors |= dict.fromkeys(statement.binds, error)
    if previous and LOAD_ERRORS not in vars(previous):  # the user's own import stays as it is
        sys.modules[module.__name__] = previous


def _is_installed(package: str) -> bool:
    filename = getattr(sys.modules.get(package), "__file__", None)
    return package in sys.stdlib_module_names or bool(filename and not is_user_file(filename))
