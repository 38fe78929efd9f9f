"""Finds the statements that an edit may change, each with the names that are in scope there."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from .syntax import ParsedSource, get_variable_name

SIMPLE_STATEMENTS = ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Return, ast.Expr
LOOPS = ast.For, ast.While
INDEX_NAME = r"[cijk]|cls|label|\w*(idx|index)"
SHORT_EXPRESSION = r"[\w.]+(\[[^]\n]+\])*( ?[+-] ?[\w.]+(-\d+|\[[^]\n]+\])?)?"


class Scope(NamedTuple):
    """The material from which the mutation operators build replacements."""

    read_counts: dict[str, int]  # for each variable that is assigned by this statement
    indices: list[str]  # loop variables, and variables that are used or named as an index
    expressions: list[str]  # short ones of the same function, such as `x - mu` and `mu[k]`
    functions: dict[str, bool]  # the program's unary functions, and whether each is called
    imports: dict[str, str]  # "numpy" → "np"
    keys: list[str]  # the string keys of dictionaries
    is_iterative: bool  # the model has no closed form
    is_in_loop: bool


class EditTarget(NamedTuple):
    node: ast.stmt | ast.expr  # a simple statement, or the header of an `if`, `for` or `while`
    statement: ast.stmt
    scope: Scope


def find_targets(source: ParsedSource, is_iterative: bool = False) -> Iterator[EditTarget]:
    nodes = source.nodes
    read_counts = _count_reads(source, nodes)
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    methods = {f"self.{function.name}" for function in functions}
    attributes = {
        name: read_counts[name]
        for name in filter(None, map(get_variable_name, nodes))
        if name.startswith("self.") and name not in methods
    }
    helpers = {name: name in read_counts for name in _find_unary_functions(source, functions)}
    imports, keys = dict(_find_imports(nodes)), list(dict.fromkeys(_find_string_keys(nodes)))

    for function, body in _group_by_outermost_function(source).items():
        first_lines, local_counts = _find_first_assignments(body), _count_reads(source, body)
        index_names, expressions = _find_index_names(body), _find_short_expressions(source, body)
        for statement in body:
            is_in_loop = any(isinstance(n, LOOPS) for n in source.iterate_ancestors(statement))
            if not _is_editable(statement, function, is_in_loop):
                continue
            node = getattr(statement, "iter", None) or getattr(statement, "test", statement)
            assigned = [name for name, line in first_lines.items() if line <= node.end_lineno]
            counts = {name: local_counts[name] for name in assigned} | attributes
            indices = [n for n in assigned if n in index_names or re.fullmatch(INDEX_NAME, n)]
            scope = Scope(
                counts, indices, expressions, helpers, imports, keys, is_iterative, is_in_loop
            )
            yield EditTarget(node, statement, scope)


def _group_by_outermost_function(source: ParsedSource) -> dict[ast.FunctionDef | None, list[Any]]:
    """Return the nodes of each outermost function, and under None those of the module."""
    groups: dict[ast.FunctionDef | None, list[ast.AST]] = {}
    for node in source.nodes:
        enclosing = [n for n in source.iterate_ancestors(node) if isinstance(n, ast.FunctionDef)]
        groups.setdefault(enclosing[-1] if enclosing else None, []).append(node)
    return groups


def _is_editable(node: ast.AST, function: ast.FunctionDef | None, is_in_loop: bool) -> bool:
    """Return whether `node` is a statement that neither prints nor sets a hyperparameter."""
    match node:
        case ast.Expr(value=ast.Constant() | ast.Call(func=ast.Name(id="print"))):
            return False
        case ast.Assign(value=ast.Name()) if function and function.name == "__init__":
            return False
        case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value) if not function:
            return is_in_loop or any(isinstance(part, ast.Name) for part in ast.walk(value))
    return isinstance(node, (*SIMPLE_STATEMENTS, *LOOPS, ast.If))


def _find_unary_functions(source: ParsedSource, functions: list[ast.FunctionDef]) -> Iterator[str]:
    """Yield the helpers with one required argument, as they are called: `f` or `self.f`."""
    for function in functions:
        parameters = [parameter for parameter in function.args.args if parameter.arg != "self"]
        is_unary = len(parameters) - len(function.args.defaults) == 1
        if is_unary and not re.search("__|predict|fit", function.name):
            is_method = isinstance(source.parent[function], ast.ClassDef)
            yield f"self.{function.name}" if is_method else function.name


def _find_index_names(nodes: list[ast.AST]) -> set[str | None]:
    targets = [node.target for node in nodes if isinstance(node, ast.For | ast.comprehension)]
    subscripts = [node.slice for node in nodes if isinstance(node, ast.Subscript)]
    loop_variables = [part for target in targets for part in ast.walk(target)]
    return set(map(get_variable_name, [*loop_variables, *subscripts]))


def _find_short_expressions(source: ParsedSource, nodes: list[ast.AST]) -> list[str]:
    texts = (source.get_text(node) for node in nodes if isinstance(node, ast.BinOp | ast.Subscript))
    return [text for text in dict.fromkeys(texts) if re.fullmatch(SHORT_EXPRESSION, text)]


def _find_first_assignments(nodes: list[Any]) -> dict[str, int]:
    """Return the first line that binds each parameter or variable."""
    lines: dict[str, int] = {}
    for node in nodes:
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
        name = node.arg if isinstance(node, ast.arg) else is_stored and get_variable_name(node)
        if name and name not in ("self", "_"):
            lines[name] = min(node.lineno, lines.get(name, node.lineno))
    return lines


def _count_reads(source: ParsedSource, nodes: list[ast.AST]) -> Counter[str]:
    """Count each variable's reads. `priors[k] = …` and `priors.append(…)` are writes."""

    def is_read(node: Any) -> bool:
        parent = source.parent[node]
        if isinstance(parent, ast.Subscript) and parent.value is node:
            return is_read(parent)
        return isinstance(node.ctx, ast.Load) and getattr(parent, "attr", "") != "append"

    return Counter(name for node in nodes if (name := get_variable_name(node)) and is_read(node))


def _find_imports(nodes: list[ast.AST]) -> Iterator[tuple[str, str]]:
    """Yield each imported dotted path with its local name, which is "" for `import *`."""
    for node in nodes:
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            path = [getattr(node, "module", None), alias.name.strip("*")]
            yield ".".join(filter(None, path)), alias.asname or alias.name.strip("*")


def _find_string_keys(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        for key in [node.slice] if isinstance(node, ast.Subscript) else getattr(node, "keys", ()):
            if isinstance(key, ast.Constant) and isinstance(key.value, str):
                yield key.value
