"""The functions, classes and top-level statements of a program, read without running it."""

import ast
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from .names import (
    IMPORTS,
    StatementPath,
    defines_callable,
    find_bound_names,
    find_calls,
    find_free_names,
    get_base_name,
    get_called_name,
    is_main_guard,
)
from .program import Program


class Site(NamedTuple):
    """A statement, with its path if it stands in the program just as it is."""

    node: ast.stmt
    path: StatementPath = ()


class Routine(NamedTuple):
    """A function, a method or a constructor."""

    name: str  # for a constructor, that of its class
    node: ast.FunctionDef | ast.Lambda
    owner: str = ""  # the class of a method or constructor

    @property
    def is_constructor(self) -> bool:
        return self.name == self.owner

    @property
    def is_static(self) -> bool:
        return "staticmethod" in map(get_base_name, getattr(self.node, "decorator_list", []))

    @property
    def parameters(self) -> list[str]:
        """Their names, without `self`."""
        arguments = self.node.args
        names = [
            each.arg for each in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)
        ]
        return names[1:] if self.owner and not self.is_static else names

    @property
    def defaults(self) -> dict[str, ast.expr]:
        arguments = self.node.args
        positional = zip(
            reversed([*arguments.posonlyargs, *arguments.args]), reversed(arguments.defaults)
        )
        pairs = (*positional, *zip(arguments.kwonlyargs, arguments.kw_defaults))
        return {parameter.arg: value for parameter, value in pairs if value}

    @property
    def required(self) -> list[str]:
        return [name for name in self.parameters if name not in self.defaults]

    def match_arguments(self, call: ast.Call) -> dict[str, ast.expr]:
        """Return what `call` passes for each parameter, up to the first starred argument."""
        positional = takewhile(lambda node: not isinstance(node, ast.Starred), call.args)
        keywords = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
        return dict(zip(self.parameters, positional)) | keywords

    def name_results(self) -> dict[int | str | None, str]:
        """Return the source of each part of the result, by index or key. None is the whole."""
        nodes = list(ast.walk(self.node))
        results = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
        if not results:
            return {}
        result = max(results, key=lambda node: node.lineno)
        for node in nodes:  # a dict that is named before it is returned
            match node:
                case ast.Assign([target], ast.Dict([_, *_]) as value):
                    result = value if ast.unparse(target) == ast.unparse(result) else result
        if isinstance(result, ast.Dict):
            return {
                str(key.value): str(key.value)
                for key in result.keys
                if isinstance(key, ast.Constant)
            }
        parts = (
            enumerate(result.elts) if isinstance(result, ast.Tuple | ast.List) else [(None, result)]
        )
        return {index: ast.unparse(part).removeprefix("self.") for index, part in parts}


EMPTY_CONSTRUCTOR = ast.FunctionDef(
    "__init__", ast.arguments(args=[ast.arg("self")]), [ast.Pass()], lineno=0
)


class Outline:
    def __init__(self, program: Program) -> None:
        self.program, self._lines = program, program.text.split("\n")
        sites = list(flatten_block(ast.parse(program.text).body, ()))
        self.main_sites = [site for site in sites if not self.is_in_sibling(site.node)]
        self.definitions: dict[str, ast.stmt] = {}  # the last of each name; the main file's win
        self.imports: dict[str, ast.stmt] = {}
        self._used_names: dict[ast.AST, set[str]] = {}
        self.type_aliases: set[str] = set()
        self._added_methods: list[tuple[str, str, str]] = []  # class, method, function
        for site in sorted(sites, key=lambda site: not self.is_in_sibling(site.node)):
            is_conditional = isinstance(site.node, ast.If)
            for node in [*site.node.body, *site.node.orelse] if is_conditional else [site.node]:  # type: ignore[attr-defined]
                self._index(node)

    def _index(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign([ast.Attribute(ast.Name(owner), method)], ast.Name(function)):
                self._added_methods.append((owner, method, function))
            case ast.TypeAlias(ast.Name(name)):
                self.type_aliases.add(name)
            case _ if defines_callable(node):
                self.definitions |= dict.fromkeys(find_bound_names(node), node)
            case _ if isinstance(node, IMPORTS):
                self.imports |= dict.fromkeys(find_bound_names(node), node)
                for alias in node.names:
                    if alias.asname and alias.name in self.definitions:
                        self.definitions[alias.asname] = self.definitions[alias.name]

    def is_in_sibling(self, node: ast.stmt) -> bool:
        return self.program.get_segment(node.lineno).is_sibling

    def get_routine(self, name: str) -> Routine | None:
        """Return the function, or the constructor of the class, with this name."""
        match self.definitions.get(name):
            case ast.FunctionDef() as node:
                return Routine(name, node)
            case ast.Assign(value=ast.Lambda() as function):
                return Routine(name, function)
            case ast.ClassDef():
                initializer = self.get_methods(name).get("__init__")
                return Routine(name, initializer.node if initializer else EMPTY_CONSTRUCTOR, name)
        return None

    def get_methods(self, class_name: str) -> dict[str, Routine]:
        """Return the methods of a class, with those that it inherits within the program."""
        definition = self.definitions.get(class_name)
        if not isinstance(definition, ast.ClassDef):
            return {}
        nodes: dict[str, ast.AST] = {}
        for base in reversed([ast.unparse(base).rpartition(".")[2] for base in definition.bases]):
            if getattr(self.definitions.get(base), "lineno", 0) != definition.lineno:
                nodes |= {name: method.node for name, method in self.get_methods(base).items()}
        nodes |= {getattr(node, "name", ""): node for node in definition.body}
        for owner, method, function in self._added_methods:
            if owner == class_name and function in self.definitions:
                nodes[method] = self.definitions[function]
        functions = {
            name: node for name, node in nodes.items() if isinstance(node, ast.FunctionDef)
        }
        return {name: Routine(name, node, class_name) for name, node in functions.items()}

    def find_reachable(self, nodes: Iterable[ast.AST]) -> dict[str, ast.stmt]:
        """Return the definitions that the code uses, directly or through others, by name."""
        found: dict[str, ast.stmt] = {}
        pending = list(nodes)
        while pending:
            for name in sorted(
                self.find_used_names(pending.pop()) & self.definitions.keys() - found.keys()
            ):
                found[name] = self.definitions[name]
                pending.append(found[name])
        return found

    def find_used_names(self, node: ast.AST) -> set[str]:
        """Return its free names, its calls into sibling modules, and methods added later."""
        if node in self._used_names:
            return self._used_names[node]
        names = find_free_names(node) | {
            get_called_name(call) for call in find_calls(node) if self._is_module_call(call)
        }
        names |= {function for owner, _, function in self._added_methods if owner in names}
        if defines_callable(node):  # other nodes may yet be rewritten
            self._used_names[node] = names
        return names

    def _is_module_call(self, node: ast.AST) -> bool:
        """Return whether this is `module.function(…)`, for a function of a sibling module."""
        definition = self.definitions.get(get_called_name(node))
        is_imported = get_base_name(getattr(node, "func", node)) in self.imports
        return bool(is_imported and definition and self.is_in_sibling(definition))

    def resolve_function(self, call: ast.Call) -> Routine | None:
        """Return the program's function or constructor that `call` names, if it names one."""
        name, owner = get_called_name(call), get_base_name(call.func)
        if isinstance(call.func, ast.Name) or self._is_module_call(call):
            return self.get_routine(name)
        method = self.get_methods(owner).get(name)
        return method if method and method.is_static else None

    def get_text(self, nodes: Iterable[ast.stmt]) -> str:
        """Return the source of these statements, each with the comments above it."""
        lines = []
        for node in nodes:
            first = node.lineno - 1
            while first > 0 and self._lines[first - 1].lstrip().startswith("#"):
                first -= 1
            lines += self._lines[first : node.end_lineno]
        return "\n".join(lines)


def flatten_block(body: list[ast.stmt], path: StatementPath, field: str = "body") -> Iterator[Site]:
    """Yield the statements of a block, with those of a main guard, `with` or `try` in its place."""
    for index, node in enumerate(body):
        own_path = (*path, (field, index))
        if is_main_guard(node) or isinstance(node, ast.With | ast.Try):
            yield from flatten_block(node.body, own_path)  # type: ignore[attr-defined]
        else:
            yield Site(node, own_path)
