"""Selects the top-level statements that must run for a file's definitions to work."""

import ast
from collections.abc import Iterable, Iterator
from copy import copy
from typing import NamedTuple

from .names import (
    IMPORTS,
    defines_callable,
    find_bound_names,
    find_calls,
    find_free_names,
    get_called_name,
    is_main_guard,
    loads_data,
)
from .roles import DATA_ROLES, guess_role


class Statement(NamedTuple):
    node: ast.stmt
    binds: frozenset[str]
    reads: frozenset[str]


def list_statements(body: Iterable[ast.stmt], enters_main: bool = True) -> Iterator[Statement]:
    """Yield the statements of a module, with an import statement for each imported name."""
    for node in body:
        if isinstance(node, ast.If) and is_main_guard(node):
            yield from list_statements(node.body) if enters_main else ()
        elif isinstance(node, IMPORTS):
            for alias in node.names:
                single_import = copy(node)
                single_import.names = [alias]
                yield Statement(
                    single_import, frozenset(find_bound_names(single_import)), frozenset()
                )
        else:
            yield Statement(
                node, frozenset(find_bound_names(node)), frozenset(find_free_names(node))
            )


def select_definitions(statements: list[Statement], needed: Iterable[str]) -> list[Statement]:
    """Return the functions, classes and constants, the `needed` names, and what they use.

    Nothing that loads data, trains or plots is among them, nor an import that nothing uses.
    """
    callables = _find_callables(statements)
    inert = [each for each in statements if _is_inert(each.node, callables)]
    names = {"*", *needed, *callables - {"main"}}
    names |= {name for each in inert if isinstance(each.node, ast.Assign) for name in each.binds}
    search_path_changes = [each for each in inert if not each.binds]
    names |= {name for each in search_path_changes for name in each.reads}
    names = _close_over_reads(names, inert)
    return [each for each in inert if each.binds & names or not each.binds]


def select_for_object(statements: list[Statement], name: str) -> list[Statement]:
    """Return every statement but those that only use the file's own code and that `name` can do
    without. So settings such as a default dtype hold, and the file's own experiments do not run."""
    callables = _find_callables(statements)
    needed = _close_over_reads({name}, statements)
    return [
        each
        for each in statements
        if each.binds & needed or _is_inert(each.node, callables) or not each.reads & callables
    ]


def _find_callables(statements: list[Statement]) -> set[str]:
    return {name for each in statements if defines_callable(each.node) for name in each.binds}


def _close_over_reads(names: set[str], statements: list[Statement]) -> set[str]:
    while (
        more := {name for each in statements if each.binds & names for name in each.reads} - names
    ):
        names = names | more
    return names


def _is_inert(node: ast.stmt, callables: set[str]) -> bool:
    """Return whether the statement only defines something, or changes the module search path."""
    if defines_callable(node) or isinstance(node, (*IMPORTS, ast.TypeAlias, ast.Pass)):
        return True
    match node:
        case ast.Try(body):
            return any(isinstance(part, IMPORTS) or defines_callable(part) for part in body)
        case ast.If(_, body, orelse):
            parts = [
                part for part in (*body, *orelse) if not isinstance(part, ast.Expr | ast.Raise)
            ]
            return bool(parts) and all(_is_inert(part, callables) for part in parts)
        case ast.Expr(ast.Call(ast.Attribute(ast.Attribute(ast.Name("sys"), "path")))):
            return True
        case ast.Assign(value=ast.Name(name)) if name in callables:  # an alias, or an added method
            return True
        case ast.Assign() | ast.AnnAssign():
            calls = find_calls(node)
            called = {name for call in calls for name in find_free_names(call.func)}
            fits = any(get_called_name(call).startswith("fit") for call in calls)
            names = find_bound_names(node) | find_free_names(node)
            handles_data = any(guess_role(name) in DATA_ROLES for name in names)
            is_constant = all(name.isupper() and len(name) > 1 for name in find_bound_names(node))
            runs_own_code = called & callables and not is_constant
            return not (handles_data or fits or runs_own_code or loads_data(node))
    return False
