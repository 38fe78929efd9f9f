"""A statement that may hold the bug, with the observation that points to it."""

import ast
from typing import NamedTuple

from ...estimators.text import show
from ..evidence import Observation, observe
from .dataflow import Value
from .quantities import Quantity

MAX_QUOTE_LENGTH = 60  # characters of an expression
MAX_SHOWN_COUNT = 4  # numbers of a value


class Location(NamedTuple):
    statement: ast.stmt
    observation: Observation


def locate_value(value: Value, key: str, formula: str | None = None, **fields: object) -> Location:
    """Return the location of `value`. The field `code` quotes its expression, unless it is given.

    In a statement of several lines, an operator is on the line of its right operand.
    """
    line = getattr(getattr(value.node, "right", value.node), "lineno", None)
    fields = {"code": quote_code(value.node)} | fields
    return Location(value.statement, observe(key, formula, line, **fields))


def observe_quantity(id: str) -> Observation:
    return observe(f"quantity/{id or 'unnamed'}")


def observe_bug(value: Value, bug: Quantity) -> Observation:
    """Return the observation, with no line, that `value` is the known incorrect variant `bug`."""
    fields = {"term": observe_quantity(bug.term)} if bug.term else {}
    return observe(f"look-alike/{bug.id}", bug.formula, code=quote_code(value.node), **fields)


def quote_code(node: ast.AST) -> str:
    code, half = ast.unparse(node), MAX_QUOTE_LENGTH // 2
    return f"`{code}`" if len(code) <= MAX_QUOTE_LENGTH else f"`{code[:half]} … {code[-half:]}`"


def format_numbers(numbers: list[float]) -> str:
    text = show(numbers[0] if len(numbers) == 1 else numbers[:MAX_SHOWN_COUNT], 5)
    return text[:-1] + ", …]" if len(numbers) > MAX_SHOWN_COUNT else text
