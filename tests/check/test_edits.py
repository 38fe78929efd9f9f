"""Edit generation. A bug is seeded in a correct program, and some edit must revert it."""

import ast
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refclf.check.repair.edits import generate_edits
from refclf.check.repair.syntax import ParsedSource
from refclf.check.repair.targets import find_targets
from refclf.check.source.program import SEPARATOR

CORRECT_PROGRAM = """\
import numpy as np
from math import log


def squash(z):
    return 1 / (1 + np.exp(-z))


class Model:
    def fit(self, X, y, alpha):
        n, d = X.shape
        total = 0
        for k in range(n):
            rows = X[y == k]  # é, which is two bytes
            self.μ[k] = rows.mean(axis=0)
            self.prior[k] = len(rows) / n
            self.θ = (rows + alpha) / (n + alpha * d)
            total += np.sum((rows - self.μ[k]) ** 2, axis=1)
        self.cov = total / (n - 1)
        self.w -= squash(X @ self.w) - y

    def score(self, x, k):
        nearest = sorted(x)[:k]
        gap = ((x - y) ** 2).sum()
        q = x @ np.linalg.inv(self.cov) @ x
        a = -0.5 * q - 0.5 * np.log(np.linalg.det(self.cov))
        a = a + np.log(self.prior[k])
        return np.argmax(a, nearest)
"""
BUGS = [
    ("np.exp(-z)", "np.exp(z)"),
    ("1 / (1 + np.exp(-z))", "1 / 1 + np.exp(-z)"),
    ("n, d =", "d, n ="),
    ("range(n)", "range(1, n)"),
    ("range(n)", "range(n - 1)"),
    ("y == k", "y != k"),
    ("rows.mean", "X.mean"),
    ("mean(axis=0)", "mean()"),
    ("mean(axis=0)", "sum(axis=0)"),
    ("len(rows) / n", "n / len(rows)"),
    ("len(rows) / n", "len(rows) // n"),
    ("(n + alpha * d)", "(n + alpha)"),
    ("total +=", "total ="),
    ("- self.μ[k]", "- self.μ[0]"),
    ("- self.μ[k]", "- self.μ"),
    ("np.sum((rows - self.μ[k]) ** 2, axis=1)", "np.sum((rows - self.μ[k]), axis=1) ** 2"),
    ("** 2, axis", "* 2, axis"),
    ("((x - y) ** 2).sum()", "(x - y).sum() ** 2"),
    ("axis=1", "axis=0"),
    ("        self.cov = total", "            self.cov = total"),
    ("            total +=", "        total +="),
    ("squash(X @ self.w)", "X @ self.w"),
    ("[:k]", "[-k:]"),
    ("[:k]", "[1 : k + 1]"),
    ("np.linalg.inv(self.cov) @", "self.cov @"),
    ("-0.5 * q", "-q"),
    (" - 0.5 * np.log(np.linalg.det(self.cov))", ""),
    ("np.log(self.prior[k])", "self.prior[k]"),
    ("a + np.log(self.prior[k])", "a"),
    ("argmax", "argmin"),
]
MAX_RANK = 200  # among the some thousands of edits of one statement


@pytest.mark.parametrize(("correct", "bug"), BUGS)
def test_the_reverting_edit_has_a_low_rank(correct, bug):
    assert CORRECT_PROGRAM.count(correct) == 1
    text, line = (
        CORRECT_PROGRAM.replace(correct, bug),
        CORRECT_PROGRAM[: CORRECT_PROGRAM.index(correct)].count("\n") + 1,
    )
    program = ParsedSource(text)
    (target,) = [target for target in find_targets(program) if target.node.lineno == line]
    expected = ast.dump(ast.parse(CORRECT_PROGRAM))
    first_edits = islice(generate_edits(program, target), MAX_RANK)
    assert any(ast.dump(ast.parse(edit.apply_to(text))) == expected for edit in first_edits)


def test_only_redundant_parentheses_are_removed():
    text = "def f(a, b):\n    return a + b  # (why)\n"
    program = ParsedSource(text)
    results = [
        e.remove_redundant_parentheses(text).apply_to(text)
        for e in islice(generate_edits(program, *find_targets(program)), 100)
    ]
    lines = {new.split("return ")[-1] for new in results}
    assert {"(a + b) ** 2  # (why)\n", "a + b ** 2  # (why)\n", "a - b  # (why)\n"} <= lines


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "2", "'(é'", "a.T", "b[1:]", "a[:, 0]"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                "{} - {}",
                "({}) / ({})",
                "max({},\n {})",
                "[{} for a in ({})]",
                "-{} ** ({})",
                "f(*{})",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=4,
)


@given(EXPRESSIONS)
def test_edits_parse_in_cost_order_and_keep_their_tree_without_redundant_parentheses(expression):
    text = f"def f(a, b):\n    c = 0; return {expression}\n"
    program = ParsedSource(text)
    edits = list(islice(generate_edits(program, list(find_targets(program))[-1]), 15))
    assert [edit.cost for edit in edits] == sorted(edit.cost for edit in edits)
    for edit in edits:
        tree = ast.dump(ast.parse(edit.apply_to(text)))
        assert (
            ast.dump(ast.parse(text))
            != tree
            == ast.dump(ast.parse(edit.remove_redundant_parentheses(text).apply_to(text)))
        )


SCRIPT = f"""\
rate = 0.1
shape = (2, -1)
total = rate * 2
for x in rows:
    total += x
{SEPARATOR}
print(total)
mean = total / len(rows)
def main():
    first = mean + 1
    second = first + 1
"""


def test_top_level_statements_are_targets_unless_they_are_constants_or_print():
    lines = {target.node.lineno for target in find_targets(ParsedSource(SCRIPT))}
    assert lines == {3, 4, 5, 8, 10, 11}


def test_no_edit_moves_a_top_level_statement_or_a_separator():
    def list_statement_lines(text):
        body = ast.parse(text).body
        return [statement.lineno for statement in (*body, *body[-1].body)]

    source = ParsedSource(SCRIPT)
    for target in find_targets(source):
        for edit in islice(generate_edits(source, target), MAX_RANK):
            text = edit.apply_to(SCRIPT)
            assert list_statement_lines(text) == list_statement_lines(SCRIPT)
            assert text.split("\n")[5] == SEPARATOR
