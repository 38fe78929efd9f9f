"""The recorder sees every value, changes none, and stays within its limits."""

import ast

import pytest

from refclf.check.execution.recorder import MAX_BURST_SIZE, Recorder, list_nodes

PROGRAM = """
half = lambda x: x / 2

class Base:
    def __init__(self):
        self.__w = [1.0, 2.0]

    def step(self, j):
        self.__w[j] -= half(self.__w[j])
        return self.__w[:]

class Model(Base):
    def fit(self, steps):
        for t in range(steps):
            last = super().step(t % 2)
        return sorted((w for w in last), key=lambda w: -w)

def count(steps):
    total = 0.5
    for _ in range(steps):
        total = total + half(2)
    return total

class Grid:
    def __getitem__(self, index):
        return index

def odd_syntax(x: float) -> list:
    "A docstring."
    def pairs(n: int):
        nonlocal x
        x += 1
        yield from ((m := i, f"{i:>{n}}") for i in range(n))
    match x:
        case 1 | -2:
            first, *rest = pairs(2)
    return [first, *rest, {**{"x": x}}, Grid()[1:, ::-x]]

def fail(x):
    return half(x) / 0
"""


def load_program(text=PROGRAM):
    """Return the recorder and the namespace of the instrumented `text`."""
    recorder, tree, namespace = Recorder("program.py"), ast.parse(text), {"__name__": "program"}
    recorder.instrument(tree)
    exec(recorder.compile(tree), namespace)
    return recorder, namespace


def get_values(recorder, code, kind="value", text=PROGRAM):
    """Return the numbers of each entry for the expression whose source is `code`."""
    nodes = list_nodes(ast.parse(text))
    entries = [entry for entry in recorder.entries if entry[0] == kind]
    return [numbers for _, site, numbers in entries if ast.unparse(nodes[site]) == code]


def test_values_are_recorded_and_unchanged():
    recorder, namespace = load_program()
    assert namespace["Model"]().fit(3) == [1.0, 0.25]
    assert get_values(recorder, "x / 2") == [[0.5], [1.0], [0.25]]
    assert get_values(recorder, "self.__w[j] -= half(self.__w[j])") == [[0.5], [1.0], [0.25]]


def test_a_long_loop_is_skipped_except_for_its_last_results():
    recorder, namespace = load_program()
    namespace["count"](50_000)
    namespace["odd_syntax"](1)
    assert len(recorder.entries) < MAX_BURST_SIZE
    assert get_values(recorder, "total + half(2)", "late")[-1] == [50_000.5]
    assert get_values(recorder, "x += 1") == [[2.0]]


def test_an_exception_is_recorded_with_its_line():
    recorder, namespace = load_program()
    with pytest.raises(ZeroDivisionError) as caught:
        namespace["fail"](1)
    recorder.record_exception(caught.value)
    line = PROGRAM.splitlines().index("    return half(x) / 0") + 1
    assert recorder.entries[-1][:2] == ("raised", line)


def test_less_common_syntax_keeps_its_meaning():
    _, namespace = load_program()
    expected = [(0, " 0"), (1, " 1"), {"x": 2}, (slice(1, None), slice(None, None, -2))]
    assert namespace["odd_syntax"](1) == expected


def test_statements_keep_their_indices_and_run_one_by_one():
    text = "w = 3.0\nw = 5.0\nw -= 0.5\ndef double(x):\n    x *= 2\n    return x\ndouble(w)"
    recorder, tree, namespace = Recorder("program.py"), ast.parse(text), {}
    expressions = {node for node in ast.walk(tree) if isinstance(node, ast.expr)}
    recorder.instrument(tree)
    assert (len(tree.body), len(tree.body[3].body)) == (5, 2)
    assert expressions <= set(ast.walk(tree))
    for index in (0, 2, 3):
        exec(recorder.compile(ast.Module([tree.body[index]], [])), namespace)
    assert eval(recorder.compile(ast.Expression(tree.body[4].value)), namespace) == 5.0
    assert get_values(recorder, "w -= 0.5", text=text) == [[2.5]]
