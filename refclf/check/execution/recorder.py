"""Records the value of every expression while a candidate runs.

`Recorder.instrument` rewrites each expression `e` as `recorder.record(site, e)`. A site is the
index of a node in `list_nodes(tree)`, for the tree as it was parsed.
"""

import ast
import sys
from collections import defaultdict, deque
from collections.abc import ValuesView
from contextlib import suppress
from numbers import Number
from traceback import walk_tb
from types import CodeType
from typing import Any, cast

from .messages import TraceEntry

MAX_BURST_SIZE = 30_000  # numbers after each new site: a few steps of a descent in plain loops
MAX_TRACE_SIZE = 10 * MAX_BURST_SIZE  # numbers in a whole recording
MAX_VALUE_SIZE = 2_000  # numbers in one value; more than any quantity of a small case has
MAX_TAIL_LENGTH = 32  # last results of each operator: enough for weights updated one by one
MAX_DEPTH = 5  # of nested containers; a list may contain itself
PLACEHOLDER = "the recorder of refclf"  # a constant that `Recorder.compile` replaces
PURE_FUNCTIONS = {"int", "len", "range", "str"}


class Recorder:
    """Collects `entries`. It pauses in a long loop, and resumes when the run reaches a new site.

    ("value", site, numbers)    an expression was evaluated
    ("late", site, numbers)     one of an operator's last results during a pause
    ("raised", line, message)   an exception left the program's code from this line
    """

    def __init__(self, filename: str) -> None:
        self.filename = filename
        self.entries: list[TraceEntry] = []
        self._burst_budget, self._total_budget = MAX_BURST_SIZE, MAX_TRACE_SIZE
        self._seen_sites: set[int] = set()
        self._tails: dict[int, deque[object]] = defaultdict(lambda: deque(maxlen=MAX_TAIL_LENGTH))

    def instrument(self, tree: ast.Module) -> None:
        """Rewrite `tree` in place. It keeps its nodes, and each statement keeps its index."""
        ast.fix_missing_locations(_Instrumenter(tree).visit(tree))

    def compile(self, node: ast.Module | ast.Expression, flags: int = 0) -> CodeType:
        """Return the code of `node`, which is built from parts of an instrumented tree."""
        mode = "eval" if isinstance(node, ast.Expression) else "exec"
        ast.fix_missing_locations(node)
        code = compile(node, self.filename, mode, flags, dont_inherit=True)
        return cast(CodeType, self._bind(code))

    def record_exception(self, error: BaseException) -> None:
        """Record the last line of the program that `error` passed through, if there is one."""
        frames = walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == self.filename]
        if lines:
            with suppress(Exception):  # the candidate's `__str__` may raise
                self.entries.append(("raised", lines[-1], f"{type(error).__name__}: {error}"))

    def record[T](self, site: int, value: T) -> T:
        if site not in self._seen_sites:
            self._resume(site)
        if self._burst_budget > 0:
            self._append("value", site, value)
        return value

    def record_operation[T](self, site: int, value: T) -> T:
        """Like `record`, but keep the last results during a pause: they may be final weights."""
        if self._burst_budget > 0 or site not in self._seen_sites:
            return self.record(site, value)
        self._tails[site].append(value)
        return value

    def record_entry(self, site: int) -> None:
        """Resume when the checker itself first calls a function, which the fit may have used."""
        if site not in self._seen_sites and sys._getframe(2).f_code.co_filename != self.filename:
            self._resume(site)

    def _resume(self, site: int) -> None:
        self._seen_sites.add(site)
        while self._tails and self._total_budget > 0:
            operator_site, values = self._tails.popitem()
            for value in values:
                self._append("late", operator_site, value)
        self._burst_budget = min(MAX_BURST_SIZE, self._total_budget)

    def _append(self, kind: str, site: int, value: object) -> None:
        numbers = extract_numbers(value)
        self.entries.append((kind, site, numbers if len(numbers) <= MAX_VALUE_SIZE else []))
        self._burst_budget -= len(numbers) + 1
        self._total_budget -= len(numbers) + 1

    def _bind(self, constant: object) -> object:
        """Return a constant of compiled code, with this recorder in place of each placeholder."""
        if isinstance(constant, CodeType):
            return constant.replace(co_consts=tuple(map(self._bind, constant.co_consts)))
        return self if isinstance(constant, str) and constant == PLACEHOLDER else constant


def extract_numbers(value: Any, depth: int = MAX_DEPTH) -> list[float]:
    """Return the numbers of an array, a data frame or nested containers, in order.

    >>> extract_numbers({"a": (1, [2.5]), "b": "text"})
    [1.0, 2.5]
    """
    with suppress(Exception):  # any method of a candidate's object may raise
        if isinstance(value, int | float | Number):
            return [complex(value).real]  # type: ignore[arg-type]
        if hasattr(type(value), "size") and not callable(value.size):
            value = value if value.size <= MAX_VALUE_SIZE else []
        for method in ("to_numpy", "tolist"):
            value = getattr(value, method)() if hasattr(type(value), method) else value
        value = value.values() if isinstance(value, dict) else value
        if isinstance(value, int | float):
            return [float(value)]
        is_container = isinstance(value, list | tuple | set | deque | ValuesView | range)
        if is_container and depth and len(value) <= MAX_VALUE_SIZE:
            if all(type(item) is float for item in value):
                return list(value)
            return [x for item in value for x in extract_numbers(item, depth - 1)]
    return []


def list_nodes(tree: ast.AST) -> list[ast.AST]:
    """Return the nodes of `tree`, indexed by site."""
    return list(ast.walk(tree))


def is_variable(node: ast.AST) -> bool:
    """Return whether `node` is a variable or a part of one, such as `mu` or `self.mu[k].T`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return isinstance(node, ast.Name)


def get_mutated_target(statement: ast.AST) -> ast.expr | None:
    """Return the `w` of `w -= step` or `w.sort()`, if reading it again has no side effect."""
    match statement:
        case ast.AugAssign(target) | ast.Expr(ast.Call(ast.Attribute(target, "sort" | "reverse"))):
            calls = [node for node in ast.walk(target) if isinstance(node, ast.Call)]
            return target if {ast.unparse(call.func) for call in calls} <= PURE_FUNCTIONS else None
    return None


class _Instrumenter(ast.NodeTransformer):
    def __init__(self, tree: ast.AST) -> None:
        self.sites = {node: site for site, node in enumerate(list_nodes(tree))}
        self.unrecorded: set[ast.AST] = set()  # functions, and containers that are only indexed
        self.annotations: set[ast.AST | None] = set()
        for node in self.sites:
            self.annotations |= {getattr(node, "annotation", None), getattr(node, "returns", None)}
            if isinstance(node, ast.Call):
                self.unrecorded.add(node.func)
            if isinstance(node, ast.Attribute | ast.Subscript) and is_variable(node):
                self.unrecorded.add(node.value)
            if isinstance(node, ast.expr | ast.Expr):  # of constants, only the 0 of `total = 0`
                children = ast.iter_child_nodes(node)
                self.unrecorded |= {child for child in children if isinstance(child, ast.Constant)}
        for node in self.sites:  # but the `X` of `X.mean()` is an argument
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                self.unrecorded.discard(node.func.value)

    def visit(self, node: ast.AST) -> ast.AST:
        is_declaration = isinstance(node, ast.arguments | ast.TypeAlias | ast.type_param)
        is_literal = type(node).__name__ in ("JoinedStr", "TemplateStr")
        if (
            is_declaration
            or is_literal
            or isinstance(node, ast.pattern)
            or node in self.annotations
        ):
            return node
        if isinstance(node, ast.stmt) and (target := get_mutated_target(node)):
            return self._instrument_mutation(node, target)
        self.generic_visit(node)
        if isinstance(node, ast.FunctionDef):
            entry = ast.Expr(self._build_call("record_entry", node))
            node.body[0] = _build_block([entry, node.body[0]], node.body[0])
        if (
            not isinstance(node, ast.expr)
            or isinstance(node, ast.Starred | ast.Slice | ast.Lambda)
            or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
            or node in self.unrecorded
        ):
            return node
        method = "record_operation" if isinstance(node, ast.BinOp) else "record"
        return self._build_call(method, node, node)

    def _instrument_mutation(self, statement: ast.stmt, target: ast.expr) -> ast.stmt:
        """Record `w` before `w -= step` at the target's site, and after it at the statement's."""
        read = ast.parse(ast.unparse(target), mode="eval").body
        for node in ast.walk(read):
            ast.copy_location(node, statement)
        self.generic_visit(statement)
        body = [statement, ast.Expr(self._build_call("record_operation", statement, read))]
        if isinstance(statement, ast.AugAssign):
            body.insert(0, ast.Expr(self._build_call("record", target, read)))
        return _build_block(body, statement)

    def _build_call(self, method: str, node: ast.AST, *arguments: ast.expr) -> ast.expr:
        function = ast.Attribute(ast.Constant(PLACEHOLDER), method, ast.Load())
        call = ast.Call(function, [ast.Constant(self.sites[node]), *arguments], [])
        return ast.copy_location(call, node)


def _build_block(body: list[ast.stmt], original: ast.stmt) -> ast.stmt:
    """Return one statement that runs `body`, at the location of `original`."""
    return ast.copy_location(ast.If(ast.Constant(True), body, []), original)
