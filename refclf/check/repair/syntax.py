"""Python source with its syntax tree, and the conversions between nodes and text."""

import ast
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

# Markers for a pair of parentheses that a patch omits where precedence does not need it.
OPEN, CLOSE = "\x00", "\x01"


class ParsedSource:
    def __init__(self, text: str) -> None:
        self.text, self.tree = text, ast.parse(text)
        self.nodes = list(ast.walk(self.tree))
        self.lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", text)
        self.line_offsets = [0, *accumulate(map(len, self.lines))]
        self.parent = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    def get_span(self, node: Any) -> tuple[int, int]:
        """Return the start and end of `node` as indices into `text`."""
        start = self._get_offset(node.lineno, node.col_offset)
        return start, self._get_offset(node.end_lineno, node.end_col_offset)

    def get_line_span(self, node: Any) -> tuple[int, int]:
        """Return the span of the whole lines that hold `node`, without the final newline."""
        last = node.end_lineno - 1
        end = self.line_offsets[last] + len(self.lines[last].rstrip("\r\n"))
        return self.line_offsets[node.lineno - 1], end

    def _get_offset(self, line: int, utf8_column: int) -> int:
        prefix = self.lines[line - 1].encode()[:utf8_column].decode()
        return self.line_offsets[line - 1] + len(prefix)

    def get_text(self, node: ast.AST) -> str:
        return self.text[slice(*self.get_span(node))]

    def get_operand(self, node: ast.AST) -> str:
        """Return the text of `node` in optional parentheses."""
        return OPEN + self.get_text(node) + CLOSE

    def substitute_nodes(self, node: ast.AST, replacements: dict[ast.AST, str]) -> str:
        """Return the text of `node` with new text for some of its descendants."""
        text, (origin, _) = self.get_text(node), self.get_span(node)
        for descendant in sorted(replacements, key=self.get_span, reverse=True):
            start, end = self.get_span(descendant)
            text = text[: start - origin] + replacements[descendant] + text[end - origin :]
        return text

    def iterate_ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parent:
            yield (node := self.parent[node])


def get_variable_name(node: ast.AST) -> str | None:
    """Return "x" or "self.x" for such a node, and None for any other."""
    match node:
        case ast.Name(id=name) if name != "self":
            return name
        case ast.Attribute(value=ast.Name(id="self"), attr=name):
            return f"self.{name}"
    return None


def expand_markers(text: str) -> str:
    """Return `text` with every optional parenthesis written out."""
    return text.replace(OPEN, "(").replace(CLOSE, ")")


def dump_syntax_tree(text: str) -> str | None:
    """Return a string that is equal for texts with equal trees, or None for a syntax error."""
    try:
        return ast.dump(ast.parse(text))
    except SyntaxError:
        return None
