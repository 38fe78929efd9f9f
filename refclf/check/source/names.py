"""Which names a piece of code binds and reads, and where its statements stand."""

import ast
from collections.abc import Iterator
from functools import lru_cache

# The field and index that lead from a module to a statement, one pair for each nested block.
type StatementPath = tuple[tuple[str, int], ...]

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
MAX_CACHED_NODES = 4096
LOADER_PREFIXES = ("read", "load", "fetch", "make_", "genfrom", "open", "input", "parse_")


@lru_cache(maxsize=MAX_CACHED_NODES)
def find_bound_names(node: ast.AST) -> frozenset[str]:
    """Return the names that a statement defines, or whose parts it assigns to."""
    return frozenset(_collect_bound_names(node))


def _collect_bound_names(node: ast.AST) -> set[str]:
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Import(aliases) | ast.ImportFrom(names=aliases):
            return {(alias.asname or alias.name).partition(".")[0] for alias in aliases}
        case ast.Name(name, ast.Store()):
            return {name}
        case ast.Attribute(value, ctx=ast.Store()) | ast.Subscript(value, ctx=ast.Store()):
            return {get_base_name(value)}
        case _ if isinstance(node, (ast.Lambda, *COMPREHENSIONS)):
            return set()
    return {name for child in ast.iter_child_nodes(node) for name in _collect_bound_names(child)}


def find_free_names(node: ast.AST) -> set[str]:
    """Return the names that the code reads before it binds them itself.

    >>> sorted(find_free_names(ast.parse("for i in rows: a = i + b; b = a").body[0]))
    ['b', 'rows']
    """
    bound: set[str] = set()
    free: set[str] = set()
    for name, is_binding in _iterate_names(node):
        if is_binding:
            bound.add(name)
        elif name not in bound:
            free.add(name)
    return free


def _iterate_names(node: ast.AST) -> Iterator[tuple[str, bool]]:
    """Yield each name in the order of evaluation, with whether it is being bound."""
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name(name, context):
            yield name, isinstance(context, ast.Store)
        case ast.arg():  # its annotation is never evaluated
            return
        case ast.AugAssign(ast.Name(name)):
            yield name, False
        case ast.Assign() | ast.AnnAssign() | ast.NamedExpr():
            children.reverse()
        case ast.For(iter=iterable) | ast.comprehension(iter=iterable):
            children = [iterable, *(child for child in children if child is not iterable)]
        case _ if isinstance(node, (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)):
            local_names = _find_local_names(node)
            inner = (name for child in children for name, _ in _iterate_names(child))
            yield from ((name, False) for name in inner if name not in local_names)
            return
    for child in children:
        yield from _iterate_names(child)


def _find_local_names(scope: ast.AST) -> set[str]:
    parameters = {node.arg for node in ast.walk(scope) if isinstance(node, ast.arg)}
    assigned = {
        node.id
        for node in ast.walk(scope)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    return (parameters | assigned) - find_global_declarations(scope)


def find_global_declarations(scope: ast.AST) -> set[str]:
    declarations = [node for node in ast.walk(scope) if isinstance(node, ast.Global)]
    return {name for declaration in declarations for name in declaration.names}


def get_base_name(node: ast.AST) -> str:
    """Return "data" for `data[:, 0].T.copy()`, and "" where no variable is at the base."""
    match node:
        case ast.Attribute(value) | ast.Subscript(value) | ast.Call(ast.Attribute(value)):
            return get_base_name(value)
    return getattr(node, "id", "")


def get_called_name(node: ast.AST) -> str:
    """Return "inv" for `np.linalg.inv(S)`, and "" for anything but a call."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", getattr(function, "id", ""))


def find_calls(node: ast.AST) -> list[ast.Call]:
    """Return the calls within `node`, the outermost first."""
    return [part for part in ast.walk(node) if isinstance(part, ast.Call)]


def loads_data(node: ast.AST) -> bool:
    """Return whether the code seems to read a file, a data set or the command line."""
    return any(get_called_name(call).startswith(LOADER_PREFIXES) for call in find_calls(node))


def is_main_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and "__name__" in find_free_names(node.test)


def defines_callable(node: ast.AST) -> bool:
    return isinstance(node, DEFINITIONS) or isinstance(getattr(node, "value", None), ast.Lambda)


def get_statement(tree: ast.AST, path: StatementPath) -> ast.stmt:
    for field, index in path:
        tree = getattr(tree, field)[index]
    assert isinstance(tree, ast.stmt)
    return tree
