"""Turns a recording into a graph of which value was computed from which.

On a generic case no number arises twice by chance. So a number that is read comes from the
expression that first produced it, whatever containers and calls it has passed through since.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import isclose, isfinite, nan

from ...lists import flat
from ..cases.case import Case
from ..execution.messages import Response
from ..execution.recorder import get_mutated_target, is_variable, list_nodes

type Entry = tuple[str, int, list[float]]  # "value" or "late", a site, its numbers
type Crash = tuple[int, str]  # a line, and the exception's message

ARITHMETIC = ast.BinOp | ast.UnaryOp | ast.AugAssign
STATISTICS = {"mean", "sum", "var", "std", "cov"}  # their results count as new, even if repeated
COMMON_DENOMINATOR = 12  # halves, thirds and quarters arise from a start at 0, whatever the data


@dataclass(eq=False, slots=True)
class Value:
    """One evaluation of one expression."""

    time: int  # its index in `DataFlow.values`
    node: ast.AST
    statement: ast.stmt
    numbers: list[float]
    name: str  # under which its statement stores or returns it
    is_late: bool  # recorded during a pause, so its only input is the node's previous value
    produced: list[float] = field(default_factory=list)  # the distinctive numbers that are new
    inputs: list["Value"] = field(default_factory=list)
    uses_data: bool = False  # it depends on the rows or labels, and not only on their shape
    uses_query: bool = False

    @property
    def is_statement_result(self) -> bool:
        is_appended = bool(self.name) and isinstance(self.statement, ast.Expr)
        return is_appended or self.node in (self.statement, getattr(self.statement, "value", None))

    def has_operator(self, *operators: type[ast.operator]) -> bool:
        return isinstance(getattr(self.node, "op", None), operators)


def get_entries(response: Response) -> list[Entry]:
    """Return the recorded values of `response`. Every NaN is one object, so it can be a key."""
    return [
        (kind, site, [x if x == x else nan for x in map(float, numbers)])
        for kind, site, numbers in response.trace
        if kind != "raised"
    ]


class DataFlow:
    """The values of one run of `tree` on `case`, each linked to its inputs."""

    def __init__(self, tree: ast.AST, entries: list[Entry], case: Case, crash: Crash | None):
        self.case, self.nodes, self.crash = case, list_nodes(tree), crash
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self.row_indices = {x_d: n for n, x in enumerate(case.X) for x_d in x}
        self.query_numbers = set(flat(case.X_test))
        self.class_sizes = {case.y.count(k) for k in range(case.K)}
        self.values: list[Value] = []
        self.producers: dict[float, Value] = {}
        self._stored: dict[str | tuple[float, ...], Value] = {}  # the latest, by name and content
        self._max_index = len(case.y) + case.K
        self._literals = _find_float_literals(self.nodes)
        self._statistics = STATISTICS - {getattr(node, "name", "") for node in self.nodes}
        shapes = [node for node in self.nodes if getattr(node, "attr", "") in ("shape", "size")]
        dimensions = [node for node in map(self.parents.get, shapes) if hasattr(node, "slice")]
        self._shape_nodes = {*shapes, *dimensions}
        self._add_values(entries)

    def _add_values(self, entries: list[Entry]) -> None:
        recorded = {self.nodes[site] for _, site, _ in entries}
        contexts = {node: self._get_context(node, recorded) for node in recorded}
        operands: dict[ast.AST, list[Value]] = defaultdict(list)  # of expressions in progress
        latest: dict[ast.AST, Value] = {}
        for kind, site, numbers in entries:
            node = self.nodes[site]
            statement, name, consumer = contexts[node]
            value = Value(len(self.values), node, statement, numbers, name, kind == "late")
            self.values.append(value)
            if value.is_late:
                self._link_value(value, [latest[node]])
                continue
            self._link_value(value, operands.pop(node, []))
            latest[node] = value
            if consumer:
                operands[consumer].append(value)

    def is_distinctive(self, x: float) -> bool:
        """Return whether x is unlike an index, a size or a label, which arise everywhere."""
        return not (abs(x) <= self._max_index and x * COMMON_DENOMINATOR % 1 == 0)

    def has_distinctive(self, value: Value) -> bool:
        return any(map(self.is_distinctive, value.numbers))

    def has_produced(self, x: float) -> bool:
        return any(isclose(x, number) for number in self.producers)

    def get_enclosing_nodes(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield `node` and then its ancestors, innermost first."""
        yield node
        while node in self.parents:
            yield (node := self.parents[node])

    def get_function_name(self, node: ast.AST) -> str:
        """Return the name of the function that contains `node`, or "" at module level."""
        enclosing = self.get_enclosing_nodes(node)
        return next((outer.name for outer in enclosing if isinstance(outer, ast.FunctionDef)), "")

    def handles_all_classes(self) -> bool:
        """Return whether the last class is listed, counted, one-hot coded or scored."""
        K, y = self.case.K, self.case.y
        one_hot = [0] * (K - 1) * len(y) + [1] * len(y)
        patterns = (list(range(K)), [y.count(K - 1)], one_hot)
        computed = (value for value in self.values if value.name or not is_variable(value.node))
        score_count = K * len(self.case.X_test)
        return any(sorted(value.numbers) in patterns for value in computed) or any(
            len(value.produced) == score_count for value in self.values if value.uses_query
        )

    @cached_property
    def prediction_inputs(self) -> set[float]:
        """The numbers that are read in computing anything from a query."""
        inputs = {source for value in self.values if value.uses_query for source in value.inputs}
        return {x for source in inputs for x in source.numbers}

    @cached_property
    def variable_reads(self) -> dict[str, set[float]]:
        """The numbers that were read from each variable."""
        reads: dict[str, set[float]] = defaultdict(set)
        for value in (value for value in self.values if is_variable(value.node)):
            reads[get_variable_name(value.node)].update(value.numbers)
        return reads

    @cached_property
    def constants(self) -> list[float]:
        """The constants that the run used, such as a learning rate, in ascending order."""
        scalars = [value for value in self.values if len(value.numbers) == 1]
        read = {value.numbers[0] for value in scalars if not value.uses_data}
        executed = {value.node for value in self.values}
        operands = (node for node in self.nodes if self.parents.get(node) in executed)
        return sorted(filter(isfinite, read | _find_float_literals(operands)))

    def _get_context(
        self, node: ast.AST, recorded: set[ast.AST]
    ) -> tuple[ast.stmt, str, ast.AST | None]:
        """Return the statement of `node`, the name that its value gets, and the consuming node."""
        enclosing = list(self.get_enclosing_nodes(node))
        statement = next(outer for outer in enclosing if isinstance(outer, ast.stmt))
        within_statement = enclosing[1 : enclosing.index(statement) + 1]
        consumer = next((outer for outer in within_statement if outer in recorded), None)
        parent = self.parents[node]
        if isinstance(parent, ast.Dict) and node in parent.values:  # {"var": …} names its entry
            return statement, _get_string(parent.keys[parent.values.index(node)]), consumer
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(target, "append"), [item])) if item is node:
                return statement, get_variable_name(target), consumer
            case _ if consumer:
                return statement, "", consumer
            case ast.Assign([target, *_], result) | ast.For(target, result) if result is node:
                return statement, get_variable_name(target), consumer
            case ast.Return(result) if result is node:
                return statement, self.get_function_name(node), consumer
        return statement, get_variable_name(get_mutated_target(node)), consumer

    def _link_value(self, value: Value, operands: list[Value]) -> None:
        """Set the fields of `value` that describe its origin."""
        numbers, y = value.numbers, self.case.y
        distinctive = [x for x in filter(self.is_distinctive, numbers) if x not in self._literals]
        computed = [
            x for x in distinctive if x not in self.row_indices and x not in self.query_numbers
        ]
        if computed:
            known = self._get_known_numbers(value, operands)
            value.produced = [x for x in computed if x not in known]
        operands = self._select_operands(value, operands, computed)
        self.producers.update(dict.fromkeys(value.produced, value))
        producers = dict.fromkeys(self.producers[x] for x in computed if x in self.producers)
        value.inputs = [source for source in (*operands, *producers) if source is not value]

        has_query = not self.query_numbers.isdisjoint(distinctive)
        value.uses_query = has_query or any(source.uses_query for source in value.inputs)
        has_rows = len(computed) < len(distinctive)
        is_label_data = numbers == y or (bool(numbers) and self.class_sizes.issuperset(numbers))
        can_carry_data = bool(distinctive) or len(numbers) in (0, len(y))
        inherits_data = can_carry_data and any(source.uses_data for source in value.inputs)
        value.uses_data = has_rows or is_label_data or inherits_data
        if value.name:
            self._stored[value.name] = value
        is_read = isinstance(value.node, ast.Name | ast.Attribute)
        if len(numbers) > 1 and not computed and not is_read:
            self._stored[tuple(numbers)] = value

    def _get_known_numbers(
        self, value: Value, operands: list[Value]
    ) -> set[float] | dict[float, Value]:
        """Return the numbers that `value` does not produce: for arithmetic, only its operands'."""
        is_statistic = get_called_name(value.node) in self._statistics and any(
            x in self.row_indices for operand in operands for x in operand.numbers[:1]
        )
        if (is_statistic or isinstance(value.node, ARITHMETIC)) and not value.is_late:
            return {x for operand in operands for x in operand.numbers}
        return self.producers

    def _select_operands(
        self, value: Value, operands: list[Value], computed: list[float]
    ) -> list[Value]:
        """Return the inputs of `value` that `producers` cannot supply."""
        node = value.node
        if get_called_name(node).endswith(("len", "_like")) or node in self._shape_nodes:
            return []  # only the shape is used
        if computed and not value.produced:  # it passes numbers on, perhaps selected by an index
            is_finite = all(map(isfinite, computed))
            return [other for other in operands if not (is_finite and self.has_distinctive(other))]
        if not is_variable(node):
            return operands
        stored = self._stored.get(get_variable_name(node))  # `Sigma.I` computes from its variable
        if not computed and not (stored and set(value.numbers) <= set(stored.numbers)):
            stored = self._stored.get(tuple(value.numbers))
        return [*operands, stored] if stored else operands


def find_ancestors(
    values: Iterable[Value], is_included: Callable[[Value], bool] = lambda value: True
) -> set[Value]:
    """Return `values` and their transitive inputs, following only those that are included."""
    found = set(values)
    pending = list(found)
    while pending:
        for source in pending.pop().inputs:
            if source not in found and is_included(source):
                found.add(source)
                pending.append(source)
    return found


def list_ancestors_since(values: Iterable[Value], time: int) -> list[Value]:
    """Return `values` and their transitive inputs after `time`, in order of evaluation."""
    ancestors = find_ancestors(values, lambda value: value.time > time)
    return sorted(ancestors, key=lambda value: value.time)


def get_variable_name(node: ast.AST | None) -> str:
    """Return `mu` for `mu[k].T`, for `self.mu[k].T`, and for `theta["mu"]`."""
    attribute = key = ""
    while isinstance(node, ast.Attribute | ast.Subscript):
        attribute = getattr(node, "attr", attribute)
        key = key or _get_string(getattr(node, "slice", None))
        node = node.value
    name = getattr(node, "id", "")
    return key or (attribute if name == "self" else name)


def get_called_name(node: ast.AST) -> str:
    """Return `inv` for `np.linalg.inv(S)`, and "" for anything but a call."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", getattr(function, "id", ""))


def get_lines(statement: ast.stmt) -> range:
    """Return the lines of `statement`; for a compound statement, those of its header."""
    body = getattr(statement, "body", None)
    last = max(body[0].lineno - 1, statement.lineno) if body else statement.end_lineno
    return range(statement.lineno, (last or statement.lineno) + 1)


def _get_string(node: ast.AST | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _find_float_literals(nodes: Iterable[ast.AST]) -> set[float]:
    literals = (node.value for node in nodes if isinstance(node, ast.Constant))
    return {literal for literal in literals if isinstance(literal, float)}
