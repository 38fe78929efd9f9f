"""Locates bugs that give no wrong number on their own line, and show only in a later value."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..execution.recorder import is_variable
from .dataflow import Value, find_ancestors, get_called_name
from .location import Location, locate_value, observe_bug, observe_quantity, quote_code
from .matching import Matching
from .quantities import Form, Kind

SPREAD_IDS = {
    "variances",
    "variances-unbiased",
    "pooled-variances",
    "pooled-variances-unbiased",
    "standard-deviations",
}


class Symptom(NamedTuple):
    """A wrong value, and what its statement reads from other statements."""

    value: Value
    sources: list[Value]  # those that produced the numbers that it reads, earliest first
    stores: list[
        tuple[Value, Value]
    ]  # each variable with such numbers and its source, latest first


def find_earlier_causes(matching: Matching, value: Value) -> Iterator[Location]:
    """Yield the earlier statements to suspect, given that `value` is wrong."""
    local = find_ancestors([value], lambda other: other.statement is value.statement)
    external = {source for other in local for source in other.inputs} - local
    producers = {x: v for v in sorted(external, key=lambda v: v.time) for x in v.produced}
    read = {x for other in local for x in other.numbers if x in producers}
    stores = [
        (other, producers[next(x for x in other.numbers if x in read)])
        for other in reversed(matching.values)
        if other.name and other.time < value.time and other.statement is not value.statement
        if not read.isdisjoint(other.numbers)
    ]
    symptom = Symptom(value, sorted({producers[x] for x in read}, key=lambda v: v.time), stores)
    for find_locations in (
        _find_overwritten_sums,
        _find_short_source_loops,
        _find_misnamed_variables,
        _find_unexpected_factors,
        _find_mixed_scales,
        _find_swapped_spreads,
        _find_constant_indices,
        _find_missing_bias,
        _find_wrong_row_selections,
    ):
        yield from find_locations(matching, symptom)


def _find_overwritten_sums(matching: Matching, symptom: Symptom) -> Iterator[Location]:
    """`=` for `+=`: a loop stores many values, and only the last one is read."""
    flow = matching.flow
    upstream = {x for value in find_ancestors([symptom.value]) for x in value.numbers}
    stored: dict[ast.stmt, list[Value]] = defaultdict(list)
    for value in matching.values:
        is_assigned = value.name and isinstance(value.statement, ast.Assign)
        if is_assigned and value.uses_data and flow.has_distinctive(value):
            stored[value.statement].append(value)
    for statement, values in stored.items():
        used = [v for v in values if flow.variable_reads[v.name].issuperset(v.numbers)]
        # An entry per class overwrites nothing, and a crash leaves entries unread.
        is_entry = (len(values) == flow.case.K or flow.crash) and "] =" in ast.unparse(statement)
        is_lost = len(used) <= len(values) / 2 and not is_entry
        if is_lost and any(upstream.issuperset(value.numbers) for value in used):
            counts = {"stored_count": len(values), "read_count": len(used)}
            yield locate_value(values[0], "overwritten", None, name=values[0].name, **counts)


def _find_short_source_loops(matching: Matching, symptom: Symptom) -> Iterator[Location]:
    return find_short_loops(matching, [symptom.value, *(store for store, _ in symptom.stores)])


def find_short_loops(matching: Matching, values: list[Value]) -> Iterator[Location]:
    """Yield each loop around `values` that covers all rows, classes or features but one."""
    flow, case = matching.flow, matching.flow.case
    D, statements = len(case.X[0]), {value.statement for value in values}
    sizes = {D, len(case.X), case.K, len(case.X_test), *flow.class_sizes}
    enclosing = {node for statement in statements for node in flow.get_enclosing_nodes(statement)}
    ranges = {v.node: v for v in matching.values if get_called_name(v.node) == "range"}
    for node, value in ranges.items():
        count = len(value.numbers)
        is_short = count + 1 in sizes and count != D  # 1 … D skips a bias
        skips_index = re.search(r"^range\(1, |- 1\)$", ast.unparse(node))
        if is_short and skips_index and value.statement in enclosing:
            yield locate_value(value, "short-loop", count=count, expected_count=count + 1)


def _find_misnamed_variables(matching: Matching, symptom: Symptom) -> Iterator[Location]:
    """`std = X.var()` is a quantity of the lecture, and only its name shows the bug."""
    flow, statement = matching.flow, symptom.value.statement
    # A name that the wrong statement also assigns may get its final value only there.
    reassigned = {value.name for value in matching.values if value.statement is statement}
    reassigned = set() if isinstance(statement, ast.Return) else reassigned - {""}
    reassigned.update(re.findall("sigm|softm", flow.get_function_name(statement)))
    for store, source in reversed(symptom.stores):
        quantity = matching.get_quantity(source)
        is_misnomer = re.compile(quantity.misnomer or "^$", re.IGNORECASE).search
        if is_misnomer(store.name) and not any(map(is_misnomer, reassigned)):
            statements = {flow.producers.get(x, source).statement for x in store.numbers}
            if statements == {source.statement}:
                actual = observe_quantity(quantity.id)
                yield locate_value(
                    store, "misnamed", quantity.formula, name=store.name, quantity=actual
                )


def _find_unexpected_factors(matching: Matching, symptom: Symptom) -> Iterator[Location]:
    """A separate line multiplies a quantity by a factor, but not by the one that it needs."""
    value = symptom.value
    for source in filter(matching.matches.__contains__, symptom.sources):
        quantity, factor = matching.matches[source]
        coefficient = quantity.coefficient or (quantity.kind is Kind.NAMED)
        # If a sum with no factors of its own counts a term twice, the term has lost its ½.
        is_plain_sum = not re.search("[*/]", ast.unparse(value.statement))
        needs_coefficient = (
            quantity.form is Form.LOGARITHM and is_plain_sum and matching.is_bug(value)
        )
        expected = {coefficient, coefficient if needs_coefficient else 1}
        expected.add(-coefficient if value.has_operator(ast.Sub) else coefficient)
        if coefficient and factor not in expected:
            yield locate_value(
                source,
                "odd-factor/missing" if factor == 1 else "odd-factor/present",
                quantity.formula,
                factor=factor,
                quantity=observe_quantity(quantity.id),
                consumer=quote_code(value.node),
            )


def _find_mixed_scales(matching: Matching, symptom: Symptom) -> Iterator[Location]:
    """Logarithms add and probabilities multiply. A term of the other scale lacks a log or exp."""
    flow, value = matching.flow, symptom.value
    if not value.has_operator(ast.Add, ast.Sub, ast.Mult, ast.Div):
        return
    producers = (flow.producers.get(source.numbers[0]) for source in value.inputs if source.numbers)
    if len({matching.get_quantity(producer).form for producer in producers if producer}) < 2:
        return  # the operands agree, so the operator is wrong
    keys = {Form.SQUARED_FACTOR: "suspect-line/squared-factor"}
    if value.has_operator(ast.Mult, ast.Div):
        keys[Form.LOGARITHM] = "suspect-line/logarithm-multiplied"
    else:
        keys[Form.PROBABILITY] = "suspect-line/probability-added"
    operands = {x for source in value.inputs if is_variable(source.node) for x in source.numbers}
    function_name = flow.get_function_name(value.statement)
    for store, source in symptom.stores:
        form = matching.get_quantity(source).form
        is_operand = store.name != value.name and not operands.isdisjoint(store.numbers)
        if form in keys and is_operand and flow.get_function_name(store.statement) == function_name:
            yield locate_value(store, keys[form], name=store.name, consumer=quote_code(value.node))


def _find_swapped_spreads(matching: Matching, symptom: Symptom) -> Iterator[Location]:
    """A variance is used as a standard deviation, or the reverse, and its name says neither."""
    bug = matching.get_quantity(symptom.value)
    for store, source in symptom.stores if bug.form is Form.WRONG_SPREAD else ():
        is_spread = store is source and matching.get_id(source) in SPREAD_IDS
        if is_spread and not re.search("var|std|dev", store.name.lower()):
            yield locate_value(
                store,
                "suspect-line/spread",
                quantity=observe_quantity(matching.get_id(source)),
                bug=observe_bug(symptom.value, bug),
            )


def _find_constant_indices(matching: Matching, symptom: Symptom) -> Iterator[Location]:
    """`mu[0]` for `mu[k]`: what is computed for the other classes is never used."""
    if matching.descent:
        return
    operands = {source for value in matching.values if value.produced for source in value.inputs}
    used = {x for operand in operands for x in operand.numbers}
    for source in (source for source in symptom.sources if not source.uses_query):
        produced = {x for v in matching.values if v.node is source.node for x in v.produced}
        if len(produced & used) <= len(produced) / 2:
            reads = [
                value
                for value in matching.values
                if value.time < symptom.value.time and is_variable(value.node)
                if not set(source.produced).isdisjoint(value.numbers)
                if re.search(r"\[[01]\b", ast.unparse(value.node))
            ]
            yield from (locate_value(value, "suspect-line/constant-index") for value in reads[-1:])


def _find_missing_bias(matching: Matching, symptom: Symptom) -> Iterator[Location]:
    """wᵀx goes into the sigmoid or the softmax, with no bias added."""
    consumer = quote_code(symptom.value.node)
    may_add_bias = symptom.value.has_operator(ast.Add, ast.Sub) and "max" not in consumer
    if matching.descent and matching.descent.layout.has_bias and not may_add_bias:
        for source in symptom.sources:
            if matching.get_id(source) == "scores-without-bias":
                yield locate_value(source, "suspect-line/missing-bias", consumer=consumer)


def _find_wrong_row_selections(matching: Matching, symptom: Symptom) -> Iterator[Location]:
    """A statistic has the wrong rows because of an earlier mask, or of its function's caller."""
    flow, value, bug = matching.flow, symptom.value, matching.get_quantity(symptom.value)
    if bug.form is not Form.WRONG_ROWS:
        return
    N = len(flow.case.y)
    masks = find_ancestors([value], lambda v: len(v.numbers) == N and not flow.has_distinctive(v))
    selections = [
        mask
        for mask in sorted(masks, key=lambda mask: mask.time)
        if mask.name and mask.statement is not value.statement and "=" in ast.unparse(mask.node)
    ]
    stack = [value]
    while name := flow.get_function_name(stack[-1].statement):
        later = flow.values[stack[-1].time + 1 :]
        call = next((other for other in later if get_called_name(other.node) == name), None)
        if not call or sum(other.node is call.node for other in flow.values) == 1:
            break  # the function is not called once per class
        if any(v.numbers == flow.case.y for v in flow.values if v.statement is call.statement):
            break  # it is given the labels, to select the rows itself
        stack.append(call)
    for cause in (*selections, *stack[:0:-1]):
        yield locate_value(cause, "look-alike/selection", bug.formula, bug=observe_bug(value, bug))


def find_duplicated_variables(matching: Matching) -> Iterator[Location]:
    """`X0` equals `X1`: a line was copied for another class, and not fully edited."""
    flow, originals = matching.flow, dict[tuple[str, tuple[float, ...]], Value]()
    for value in matching.values:
        if value.name[-1:].isdigit() and flow.has_distinctive(value) and not value.uses_query:
            original = originals.setdefault((value.name[:-1], tuple(value.numbers)), value)
            if original.name != value.name and original.uses_data:
                numbers = {x for source in find_ancestors([value]) for x in source.numbers[:1]}
                rows = (flow.row_indices[x] for x in numbers if x in flow.row_indices)
                is_named_correctly = {str(flow.case.y[n]) for n in rows} == {value.name[-1]}
                suspect = original if is_named_correctly else value
                names = {"first": original.name, "second": value.name}
                yield locate_value(suspect, "suspect-line/duplicate", None, **names)


def find_vote_faults(matching: Matching) -> Iterator[Location]:
    """Yield the locations where nearest neighbours lose their order or miscount their votes."""
    k, N = matching.table.neighbor_count, len(matching.flow.case.y)
    constant_stores = []
    for value in matching.values if k else ():
        if get_called_name(value.node) == "argsort" and value.numbers == list(range(N)):
            yield locate_value(value, "suspect-line/already-sorted", "neighbor-votes")
        match value.statement:
            case ast.AugAssign(ast.Subscript(), ast.Add(), ast.Constant(1)):
                if value.is_statement_result and value.uses_query and value.numbers == [k + 1]:
                    yield locate_value(value, "suspect-line/excess-votes", "neighbor-votes", k=k)
            case ast.Assign([ast.Subscript()], ast.Constant() | ast.UnaryOp()):
                constant_stores += [value] if value.name and value.numbers == [1] else []
    # `votes[label] = 1` is correct for a label's first vote, if another statement adds to it.
    incremented = {value.name for value in matching.values if value.has_operator(ast.Add)}
    for value in sorted(constant_stores, key=lambda v: isinstance(v.node, ast.Constant)):
        if value.name not in incremented:
            yield locate_value(
                value, "suspect-line/constant-vote", "neighbor-votes", name=value.name
            )
