"""Generates the small edits of one statement, in order of cost."""

import ast
import re
from collections.abc import Iterator
from heapq import merge
from itertools import pairwise, product
from typing import NamedTuple

from ..source.program import SEPARATOR
from .mutation_operators import Mutations, mutate_expression
from .mutation_tables import OPERATOR_REPLACEMENTS
from .syntax import CLOSE, OPEN, ParsedSource, dump_syntax_tree, expand_markers, get_variable_name
from .targets import LOOPS, EditTarget, Scope

UNUSED_VARIABLE_COST = 2.5  # added where an edit removes the only read of a variable
REPEATED_EDIT_COST = 0.5  # added where it changes every occurrence of an expression


class Edit(NamedTuple):
    cost: float
    start: int
    end: int
    replacement: str  # may have the markers of optional parentheses

    def apply_to(self, text: str) -> str:
        return text[: self.start] + expand_markers(self.replacement) + text[self.end :]

    def remove_redundant_parentheses(self, text: str) -> "Edit":
        """Return the equivalent edit of `text` with only the optional parentheses that it needs."""
        edit, tree = self, dump_syntax_tree(self.apply_to(text))
        while pair := re.search(f"{OPEN}([^{OPEN}{CLOSE}]*){CLOSE}", edit.replacement):
            before, after = edit.replacement[: pair.start()], edit.replacement[pair.end() :]
            edit = edit._replace(replacement=before + pair[1] + after)
            if dump_syntax_tree(edit.apply_to(text)) != tree:
                edit = edit._replace(replacement=f"{before}({pair[1]}){after}")
        return edit


def generate_edits(source: ParsedSource, target: EditTarget) -> Iterator[Edit]:
    """Yield the edits that parse and stay within one cell or module, the cheapest first."""
    moves = (
        move
        for move in _move_statement(source, target)
        if SEPARATOR not in source.text[move.start : move.end]
        and dump_syntax_tree(move.apply_to(source.text))
    )
    return merge(moves, _rewrite_target(source, target), key=lambda edit: edit.cost)


def _rewrite_target(source: ParsedSource, target: EditTarget) -> Iterator[Edit]:
    """Yield the edits within `target.node`, one for each distinct syntax tree."""
    text = source.get_text(target.node)
    seen_trees = {dump_syntax_tree(text), None}
    if len(seen_trees) == 1:  # a header of several lines, which does not parse alone
        return
    code = ParsedSource(text)
    root: ast.AST = code.tree.body[0]
    rewrites = [*_replace_operator(code, target.scope), *_change_parentheses(code)]
    mutations = [(cost, replacement, [root]) for cost, replacement in rewrites]
    mutations += _mutate_expressions(code, target.scope)
    for cost, replacement, nodes in sorted(mutations, key=lambda m: (m[0], len(m[1]))):
        new_text = code.substitute_nodes(root, dict.fromkeys(nodes, replacement))
        if (tree := dump_syntax_tree(expand_markers(new_text))) not in seen_trees:
            seen_trees.add(tree)
            yield Edit(cost, *source.get_span(target.node), new_text)


def _mutate_expressions(
    code: ParsedSource, scope: Scope
) -> Iterator[tuple[float, str, list[ast.AST]]]:
    """Yield each mutation with the nodes that it replaces.

    An expression that is repeated, as x − μ is in a quadratic form, is also replaced everywhere.
    """
    nodes = [node for node in code.nodes if isinstance(node, ast.expr)]
    for node in nodes:
        repeats: list[ast.AST] = [n for n in nodes if code.get_text(n) == code.get_text(node)]
        names = filter(None, map(get_variable_name, ast.walk(node)))
        read_once = [name for name in names if scope.read_counts.get(name) == 1]
        for cost, text in mutate_expression(code, node, scope):
            if any(name not in text for name in read_once):
                cost += UNUSED_VARIABLE_COST
            replacement = text if isinstance(node, ast.Tuple) else OPEN + text + CLOSE
            yield cost, replacement, [node]
            if len(repeats) > 1 and node is repeats[0]:
                yield cost + REPEATED_EDIT_COST, replacement, repeats


def _replace_operator(code: ParsedSource, scope: Scope) -> Mutations:
    assignment_cost = 0.5 if scope.is_in_loop else 3  # `=` for `+=` is a bug of loops
    for node in code.nodes:
        if isinstance(node, ast.BinOp | ast.BoolOp | ast.Compare | ast.Assign | ast.AugAssign):
            operands = [n for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)]
            for (_, start), (end, _) in pairwise(map(code.get_span, operands)):
                between = code.text[start:end]
                old = re.sub(r"#.*|[\s()\\]", "", between)
                for rank, new in enumerate(OPERATOR_REPLACEMENTS.get(old, "").split()):
                    cost = 1 + rank / 2 + (assignment_cost if old == "=" else 0)
                    yield cost, code.text[:start] + between.replace(old, new, 1) + code.text[end:]


def _change_parentheses(code: ParsedSource) -> Mutations:
    """Remove a pair of parentheses, insert a pair, or move one parenthesis of a pair."""
    text, unclosed, pairs = code.text, [], []
    for match in re.finditer("[()]", text):
        if match[0] == "(":
            unclosed.append(match.start())
        elif unclosed:
            pairs.append((unclosed.pop(), match.start()))
    operations = [node for node in code.nodes if isinstance(node, ast.BinOp | ast.UnaryOp)]
    operands = [n for n in code.nodes if isinstance(n, ast.expr) and code.parent[n] in operations]
    spans = list(map(code.get_span, [*operations, *operands]))
    starts, ends = sorted({start for start, _ in spans}), sorted({end for _, end in spans})

    def rewrite_text(removed: list[int], inserted: dict[int, str]) -> str:
        characters = ["" if index in removed else c for index, c in enumerate([*text, ""])]
        return "".join(inserted.get(index, "") + c for index, c in enumerate(characters))

    for left, right in pairs:
        yield from ((2.4, rewrite_text([right], {end: ")"})) for end in ends if end > left)
        if not re.search(r"[\w\])]$", text[:left]):  # otherwise the pair belongs to a call
            yield 2, rewrite_text([left, right], {})
            yield from ((2.6, rewrite_text([left], {s: "("})) for s in starts if s < right)
    for start, end in product(starts, ends):
        if start < end and text.count("(", start, end) == text.count(")", start, end):
            yield 2, rewrite_text([], {start: "(", end: ")"})


def _move_statement(source: ParsedSource, target: EditTarget) -> Iterator[Edit]:
    """Move a simple statement out of its block, into an adjacent one or down, or delete it."""
    statement, text, parent = target.statement, source.text, source.parent[target.statement]
    if statement is not target.node or _is_top_level_block(parent):
        return
    block = next(b for _, b in ast.iter_fields(parent) if isinstance(b, list) and statement in b)
    index, (start, end) = block.index(statement), source.get_line_span(statement)
    previous, following = [None, *block][index], [*block, None][index + 1]
    can_leave_block = not _is_top_level_block(source.parent[parent])

    def indent_like(other: ast.stmt) -> str:
        return f"{source.lines[other.lineno - 1][: other.col_offset]}{text[start:end].lstrip()}"

    if isinstance(parent, (*LOOPS, ast.If)) and can_leave_block and not following:
        yield Edit(2, start, end, indent_like(parent))
    if isinstance(previous, (*LOOPS, ast.If)):
        yield Edit(2, start, end, indent_like(previous.body[0]))
    if isinstance(parent, LOOPS) and can_leave_block and index < 3:
        loop_start, _ = source.get_line_span(parent)
        yield Edit(3, loop_start, end, f"{indent_like(parent)}\n{text[loop_start : start - 1]}")
    if isinstance(following, LOOPS):
        body_start, _ = source.get_line_span(following.body[0])
        header = text[end + 1 : body_start]
        yield Edit(3, start, body_start, f"{header}{indent_like(following.body[0])}\n")
    if following:
        _, following_end = source.get_line_span(following)
        yield Edit(4, start, following_end, f"{text[end + 1 : following_end]}\n{text[start:end]}")
    yield Edit(5, start, end + 1, "")


def _is_top_level_block(node: ast.AST) -> bool:
    """Return whether a call plan may select statements of `node` by index, so none may move."""
    is_main_guard = isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)
    return isinstance(node, ast.Module) or is_main_guard or getattr(node, "name", "") == "main"
