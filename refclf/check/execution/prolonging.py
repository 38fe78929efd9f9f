"""Makes a descent run longer: by a parameter or an attribute if it has one, or else by its loop."""

import ast
import inspect
from collections.abc import Callable, Mapping

from ..source.names import find_calls, get_called_name
from ..source.roles import Role, guess_role

PROLONGER = "__prolonger__"  # the global under which rewritten code finds the Prolonger
MIN_LITERAL_COUNT = 10  # a shorter literal range is more likely over classes or features


class Prolonger:
    """Multiplies one iteration count, and no more than one, by `factor`."""

    def __init__(self, factor: int) -> None:
        self.factor, self.has_prolonged = factor, False

    def call(
        self, function: Callable[..., object], /, *arguments: object, **keywords: object
    ) -> object:
        """Call `function`, with its iteration count or that of its object multiplied."""
        try:
            bound = inspect.signature(function).bind(*arguments, **keywords)
        except (TypeError, ValueError):
            return function(*arguments, **keywords)
        bound.apply_defaults()
        if not isinstance(function, type):  # what a constructor is given shows in its attributes
            bound.arguments.update(self._scale_settings(bound.arguments))
        attributes = getattr(getattr(function, "__self__", None), "__dict__", {})
        attributes.update(self._scale_settings(attributes))
        return function(*bound.args, **bound.kwargs)

    def scale_bound(self, count: int) -> int:
        self.has_prolonged = True
        return count * self.factor

    def _scale_settings(self, values: Mapping[str, object]) -> dict[str, float]:
        """Return the parameters or attributes that change: tolerances, and iteration counts."""
        changes: dict[str, float] = {}
        may_prolong = not self.has_prolonged
        for name, value in values.items():
            if type(value) in (int, float) and isinstance(value, int | float) and value > 0:
                if guess_role(name) == Role.TOLERANCE:
                    changes[name] = value / self.factor**2
                elif guess_role(name) == Role.ITERATIONS and may_prolong:
                    changes[name], self.has_prolonged = value * self.factor, True
        return changes


def prolong_calls[Node: ast.AST](node: Node) -> Node:
    """Rewrite each `f(a)` as `prolonger.call(f, a)`, in place."""
    for call in find_calls(node):
        call.args = [call.func, *call.args]
        call.func = ast.Attribute(ast.Name(PROLONGER, ast.Load()), "call", ast.Load())
    return node


def prolong_loops(text: str) -> str:
    """Rewrite the bound `n` of each descent's loop as `prolonger.scale_bound(n)`, on its line."""
    lines = text.encode().split(b"\n")  # `ast` counts columns in bytes
    bounds = [node for node in _find_bounds(ast.parse(text)) if node.lineno == node.end_lineno]
    for node in sorted(bounds, key=lambda node: -node.col_offset):
        line, start, end = lines[node.lineno - 1], node.col_offset, node.end_col_offset
        call = b"%s.scale_bound(%s)" % (PROLONGER.encode(), line[start:end])
        lines[node.lineno - 1] = line[:start] + call + line[end:]
    return b"\n".join(lines).decode()


def _find_bounds(node: ast.AST) -> list[ast.expr]:
    """Return the bounds of the outermost loops that seem to count a descent's iterations."""
    bounds: list[ast.expr] = []
    if isinstance(node, ast.For):
        ranges = [call for call in find_calls(node.iter) if get_called_name(call).endswith("range")]
        bounds = [call.args[:2][-1] for call in ranges if call.args]
    elif isinstance(node, ast.While):
        tests = [part for part in ast.walk(node.test) if isinstance(part, ast.Compare)]
        bounds = [
            test.comparators[0] for test in tests if isinstance(test.ops[0], ast.Lt | ast.LtE)
        ]
    if bounds and _counts_iterations(node, bounds[0]):
        return bounds[:1]
    return [bound for child in ast.iter_child_nodes(node) for bound in _find_bounds(child)]


def _counts_iterations(loop: ast.AST, bound: ast.expr) -> bool:
    """The bound is named so; or it is a large literal, or the counter is unused in a descent."""
    nodes, counter = list(ast.walk(loop)), ast.unparse(getattr(loop, "target", ast.Pass()))
    names = [getattr(part, "id", getattr(part, "attr", "")) for part in ast.walk(bound)]
    indices = {ast.unparse(node.slice) for node in nodes if isinstance(node, ast.Subscript)}
    is_large = ast.unparse(bound).isdecimal() and int(ast.unparse(bound)) >= MIN_LITERAL_COUNT
    is_unused = [getattr(node, "id", None) for node in nodes].count(counter) == 1
    subtracts = any(isinstance(getattr(node, "op", None), ast.Sub) for node in nodes)
    return (
        Role.ITERATIONS in map(guess_role, names)
        or (is_large and counter not in indices)
        or (is_unused and subtracts and "len" not in names)
    )
