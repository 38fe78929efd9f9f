"""Generates the first-order AST mutants of a source file."""

import ast
import copy
from dataclasses import dataclass

OPERATOR_SWAPS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.Pow: ast.Mult,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.Gt: ast.LtE,
    ast.GtE: ast.Lt,
}
ATTRIBUTE_SWAPS = {
    "argmax": "argmin",
    "argmin": "argmax",
    "mean": "sum",
    "sum": "mean",
    "var": "std",
    "std": "var",
}


@dataclass(frozen=True)
class Mutant:
    source: str
    description: str


def replace_fields(node, **fields):
    replacement = copy.copy(node)
    vars(replacement).update(fields)
    return replacement


def swap_operator(node):
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in OPERATOR_SWAPS:
            yield replace_fields(node, op=OPERATOR_SWAPS[type(op)]())
        case ast.Compare(ops=[op]) if type(op) in OPERATOR_SWAPS:
            yield replace_fields(node, ops=[OPERATOR_SWAPS[type(op)]()])


def change_constant(node):
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield ast.Constant(node.value + 1)
        yield ast.Constant(node.value - 1)


def drop_call(node):
    """Replace f(x) with x, and x.f() with x."""
    match node:
        case ast.Call(args=[operand]) | ast.Call(func=ast.Attribute(value=operand), args=[]):
            yield operand


def drop_term(node):
    match node:
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.UnaryOp(operand=operand):
            yield operand


def swap_attribute(node):
    if isinstance(node, ast.Attribute) and node.attr in ATTRIBUTE_SWAPS:
        yield replace_fields(node, attr=ATTRIBUTE_SWAPS[node.attr])


def change_axis(node):
    """Reduce over all axes. change_constant covers the neighbouring axes."""
    if isinstance(node, ast.keyword) and node.arg == "axis":
        yield replace_fields(node, value=ast.Constant(None))


MUTATION_OPERATORS = (
    swap_operator,
    change_constant,
    drop_call,
    drop_term,
    swap_attribute,
    change_axis,
)


def generate_mutants(source):
    """Return the distinct mutants of `source`, in a deterministic order."""
    tree = ast.parse(source)
    mutants = {}
    for node in ast.walk(tree):
        for operator in MUTATION_OPERATORS:
            for replacement in operator(node):
                # deepcopy substitutes the entries of its memo argument.
                text = ast.unparse(copy.deepcopy(tree, {id(node): replacement})) + "\n"
                edit = f"{ast.unparse(node)} -> {ast.unparse(replacement)}"
                mutants.setdefault(text, Mutant(text, f"line {node.lineno}: {edit}"))
    return list(mutants.values())
