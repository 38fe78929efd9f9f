"""Finds where a program makes its own predictions, and proposes the slice that leads there."""

import ast
import builtins
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

from ..evidence import CallEvidence
from ..execution.plans import CAPTURE, CAPTURED, Code, InputKind
from ..source.names import (
    DEFINITIONS,
    find_bound_names,
    find_calls,
    find_free_names,
    get_base_name,
    get_called_name,
)
from ..source.outline import Routine, Site, flatten_block
from ..source.roles import Role
from .dataflow import Script
from .naming import (
    AUXILIARY,
    PREDICTIONS,
    Promise,
    get_promise,
    is_trainer,
    measure_affinity,
    name_matches,
    returns_statistic,
)
from .parameters import Context, assign, load_name, refer_to
from .proposals import Proposal, build_proposal
from .slicing import UNBOUND, Slice, SliceError, Slicer

MAX_PROPOSALS = 20
POSTPROCESSING_CALLS = {
    *("argmax", "argmin", "where", "round", "rint", "sign", "int", "astype", "array", "asarray"),
    *("ravel", "flatten", "squeeze", "sigmoid", "softmax"),
}


class Point(NamedTuple):
    """A simple statement, or the head of a compound one, with all that runs before it."""

    node: ast.AST
    before: list[Site]
    after: list[Site]  # the rest of its block
    site: Site
    loop: tuple[list[Site], Site] | None  # the outermost loop around it, after what precedes that


type Proposer = Callable[[Context, Point], Proposal | None]


def propose_observed_calls(context: Context) -> list[Proposal]:
    """Return a proposal for each place where the program predicts, in the order of the source."""
    proposals: list[Proposal] = []
    for point in _iterate_points(context):
        indices = range(len(find_calls(point.node)))
        proposers: list[Proposer] = [
            partial(_propose_for_call, call_index=each) for each in indices
        ]
        for propose in (*proposers, _propose_for_variable, _propose_for_comparison):
            with suppress(SliceError):
                proposal = propose(context, point) if len(proposals) < MAX_PROPOSALS else None
                if proposal and {InputKind.ROWS, InputKind.QUERIES} <= proposal.input_kinds:
                    proposals.append(proposal)
    return proposals


def _iterate_points(context: Context) -> Iterator[Point]:
    """Yield the points of the top level, and of each function that does not return predictions."""
    sites = context.outline.main_sites
    yield from _walk_block(context, sites, [], None)
    for site in sites:
        routine = context.outline.get_routine(getattr(site.node, "name", ""))
        if routine and routine.node is site.node and isinstance(site.node, ast.FunctionDef):
            is_driver = name_matches("main|experiment|demo", routine.name) or returns_statistic(
                routine
            )
            if is_driver and not name_matches("plot|draw|visual|boundar", routine.name):
                parameters = [
                    Site(assign(name, _find_argument(context, routine, name)))
                    for name in routine.parameters
                ]
                body = list(flatten_block(site.node.body, site.path))
                yield from _walk_block(context, body, [*sites, *parameters], None)


def _find_argument(context: Context, routine: Routine, name: str) -> ast.expr:
    """Return the constant that the top level passes for a parameter, or its default."""
    script = Script(context, context.outline.main_sites)
    for index, site in enumerate(script.sites):
        for call in find_calls(site.node) if not isinstance(site.node, DEFINITIONS) else ():
            if get_called_name(call) == routine.name:
                value = script.evaluate_constant(routine.match_arguments(call).get(name), index)
                if isinstance(value, int | float | str):
                    return ast.Constant(value)
    return routine.defaults.get(name, load_name(UNBOUND))


def _walk_block(
    context: Context, block: list[Site], before: list[Site], loop: tuple[list[Site], Site] | None
) -> Iterator[Point]:
    for index, site in enumerate(block):
        node, earlier = site.node, before + block[:index]
        if isinstance(node, DEFINITIONS) or _is_training_loop(context, node):
            continue
        head = getattr(node, "test", getattr(node, "iter", node))
        yield Point(head, earlier, block[index + 1 :], site, loop)
        inner_loop = loop
        if isinstance(node, ast.For):  # outside the loop, its variable has its first value
            first = ast.Call(load_name("next"), [ast.Call(load_name("iter"), [node.iter])])
            inner_loop = loop or (earlier, site)
            earlier = [*earlier, Site(ast.copy_location(ast.Assign([node.target], first), node))]
        for field in ("body", "orelse") if isinstance(node, ast.For | ast.If) else ():
            inner = list(flatten_block(getattr(node, field), site.path, field))
            yield from _walk_block(context, inner, earlier, inner_loop)


def _is_training_loop(context: Context, node: ast.stmt) -> bool:
    """Predictions inside one come from weights that are not yet trained."""
    if not isinstance(node, ast.For):
        return isinstance(node, ast.While)
    header_names = find_free_names(node.iter) | find_bound_names(node.target)
    updated_names = find_bound_names(node) & find_free_names(node)
    return Role.ITERATIONS in map(context.get_role, header_names) or (
        Role.WEIGHTS in map(context.get_role, updated_names)
    )


def _propose_for_call(context: Context, point: Point, call_index: int) -> Proposal | None:
    """For one call at this point, if it runs a routine that may predict."""
    script = Script(context, point.before)
    routine = script.resolve_call(find_calls(point.node)[call_index], len(point.before))
    if not (routine and _may_predict(context, routine)):
        return None
    statement, slicer, promise = deepcopy(point.node), Slicer(script), get_promise(routine.name)
    call = find_calls(statement)[call_index]
    has_query = _replace_query(script, slicer, call, routine)
    is_named_so = any(name_matches(PREDICTIONS, name) for name in find_bound_names(statement))
    promise = Promise.LABELS if promise == Promise.UNKNOWN and is_named_so else promise
    found = slicer.compute_slice(_list_postprocessings(context, statement, call, point.after))
    is_clear = promise == Promise.LABELS or (has_query and promise == Promise.SCORES)
    evidence = CallEvidence.OBSERVED if is_clear else CallEvidence.GUESSED
    return build_proposal(context, found, evidence, routine, promise)


def _may_predict(context: Context, routine: Routine) -> bool:
    if routine.is_constructor or returns_statistic(routine):
        return False
    if get_promise(routine.name) == Promise.LABELS:
        return not name_matches("plot|report|print|show", routine.name)
    takes_queries = Role.QUERIES in map(context.get_role, routine.parameters)
    return not name_matches(AUXILIARY, routine.name) and (
        takes_queries or not is_trainer(routine.name)
    )


def _replace_query(script: Script, slicer: Slicer, call: ast.Call, routine: Routine) -> bool:
    """Replace the argument that holds the queries by the case's. Return whether there is one."""
    context, end, arguments = script.context, len(script.sites), routine.match_arguments(call)
    roles = context.assign_data_roles(routine, is_predictor=True, has_fit=bool(routine.owner))
    raw_names = [name for name in arguments if script.is_raw(arguments[name], end)]
    named = [
        name
        for name in raw_names
        if script.get_expression_role(arguments[name], end) == Role.QUERIES
    ]
    by_role = [name for name in raw_names if roles.get(name) == Role.QUERIES]
    if any(isinstance(each, ast.Starred) for each in call.args) and len(call.args) > 1:
        by_role, arguments = ["last"], arguments | {"last": call.args[-1]}
        by_role = [] if isinstance(call.args[-1], ast.Starred) or named else by_role
    for name in (named or by_role)[:1]:
        replacement = slicer.build_input(Role.QUERIES, arguments[name], end)
        call.args = [replacement if each is arguments[name] else each for each in call.args]
        for keyword in call.keywords:
            keyword.value = replacement if keyword.arg == name else keyword.value
        return True
    return False


def _list_postprocessings(
    context: Context, statement: ast.AST, call: ast.expr, after: Sequence[Site]
) -> list[ast.expr]:
    """Return `call`, and then each expression by which the script turns its result into labels."""
    expressions = [call, _extend_upwards(context, statement, call)]
    match statement:
        case ast.Assign([ast.Name(name)], value) if value is expressions[-1]:
            for site in after:
                copy = deepcopy(site.node)
                uses = [node for node in ast.walk(copy) if getattr(node, "id", "") == name]
                if name in find_free_names(copy) and not hasattr(copy, "body") and len(uses) <= 2:
                    extended = _extend_upwards(context, copy, uses[-1])
                    expressions.append(_Substitution(uses[-1], value).visit(extended))
    return list({ast.dump(each): each for each in expressions}.values())[:3]


class _Substitution(ast.NodeTransformer):
    def __init__(self, original: ast.AST, replacement: ast.AST) -> None:
        self.original, self.replacement = original, replacement

    def visit(self, node: ast.AST) -> Any:
        return self.replacement if node is self.original else self.generic_visit(node)


def _extend_upwards(context: Context, root: ast.AST, node: ast.AST) -> ast.expr:
    """Return the largest expression around `node` that only rounds, thresholds or reshapes it."""
    parents = {child: parent for parent in ast.walk(root) for child in ast.iter_child_nodes(parent)}
    library_names = (
        context.outline.imports.keys() | vars(builtins).keys() | {"np", "sigmoid", "softmax"}
    )
    allowed_names, result = find_free_names(node) | library_names, node
    while (node := parents.get(node, ast.Pass())) and find_free_names(node) <= allowed_names:
        match node:
            case ast.Compare(ops=[ast.Gt() | ast.GtE() | ast.Lt() | ast.LtE()]) if node is not root:
                result = node
            case ast.Call() if get_called_name(node) in POSTPROCESSING_CALLS:
                result = node
            case ast.IfExp() | ast.BinOp(op=ast.Add() | ast.Mult()):
                result = node
            case ast.Attribute() | ast.keyword():
                continue
            case _:
                break
    assert isinstance(result, ast.expr)
    return result


def _propose_for_variable(context: Context, point: Point) -> Proposal | None:
    """For a variable that is named as predictions are, once no statement changes it any more."""
    script = Script(context, [*point.before, point.site])
    changed = script.find_changed_names(len(point.before)) if point.loop is None else set()
    later = Script(context, [*script.sites, *point.after[:1]])
    pending = later.find_changed_names(len(script.sites)) if point.after else set()
    for name in sorted(
        sorted(changed - pending), key=lambda each: -measure_affinity(context.model, [each], [])
    ):
        if name_matches(rf"(?<!correct_)({PREDICTIONS})(?!.*(acc|err|count))", name):
            return _propose_inline(context, script, Slicer(script).compute_slice([load_name(name)]))
    return None


def _propose_for_comparison(context: Context, point: Point) -> Proposal | None:
    """For whatever the script compares with labels, to measure its accuracy."""
    for node in ast.walk(point.node):
        is_metric = isinstance(node, ast.Call) and name_matches(
            "accura|confusion", get_called_name(node)
        )
        is_equality = isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq)
        operands = node.args if is_metric else [node.left, *node.comparators] if is_equality else []  # type: ignore[attr-defined]
        roles = [_get_label_role(context, operand, point) for operand in operands]
        if len(operands) == 2 and roles[0] != roles[1]:
            prediction = operands[roles.index(None if None in roles else Role.LABELS)]
            if find_free_names(prediction) and (Role.QUERY_LABELS in roles or point.loop is None):
                return _propose_for_operand(context, point, prediction)
    return None


def _get_label_role(context: Context, node: ast.expr, point: Point) -> Role | None:
    """Return whether `node` holds test labels or other labels, following one loop variable."""
    role = context.get_role(get_base_name(node))
    if (
        point.loop
        and role != Role.QUERY_LABELS
        and not name_matches(PREDICTIONS, get_base_name(node))
    ):
        header = point.loop[1].node
        assert isinstance(header, ast.For)
        reads_tests = any(
            context.get_role(name) in (Role.QUERIES, Role.QUERY_LABELS)
            for name in find_free_names(header.iter)
        )
        is_label = role == Role.LABELS or re.search(
            r"\[-1\]$|^(true|actual|expected)", ast.unparse(node)
        )
        if reads_tests and is_label and get_base_name(node) in find_bound_names(header.target):
            return Role.QUERY_LABELS
    return role if role in (Role.LABELS, Role.QUERY_LABELS) else None


def _propose_for_operand(context: Context, point: Point, prediction: ast.expr) -> Proposal | None:
    if point.loop is None:
        script = Script(context, point.before)
        return _propose_inline(context, script, Slicer(script).compute_slice([prediction]))
    before, loop = point.loop
    copies: dict[int, ast.AST] = {}
    loop_copy = deepcopy(loop.node, copies)
    operand = copies[id(prediction)]
    assert isinstance(operand, ast.expr) and isinstance(loop_copy, ast.For)
    _Substitution(operand, ast.Call(load_name(CAPTURE), [operand])).visit(loop_copy)
    loop_copy.body.append(assign("$loop", ast.Constant(None)))  # so that the slice keeps the loop
    script = Script(context, [*before, Site(loop_copy)])
    found = Slicer(script).compute_slice([load_name("$loop")])
    return _propose_inline(context, script, found._replace(expressions=[load_name(CAPTURED)]))


def _propose_inline(context: Context, script: Script, found: Slice) -> Proposal:
    """The script computes the predictions in statements of its own."""
    proposal = build_proposal(context, found, CallEvidence.OBSERVED, None, Promise.LABELS)
    if any(map(context.outline.get_methods, proposal.definitions)):
        raise SliceError  # a class is called directly, and not through a library's pipeline
    if {InputKind.LABELS, InputKind.QUERIES} <= proposal.input_kinds:
        return proposal
    if (
        InputKind.QUERIES in proposal.input_kinds
    ):  # its rows and queries may be cut at different stages
        return proposal._replace(evidence=CallEvidence.GUESSED)
    return build_proposal(
        context, _query_last_use(script, found), CallEvidence.GUESSED, None, Promise.UNKNOWN
    )


def _query_last_use(script: Script, found: Slice) -> Slice:
    """For a script that predicts its training rows: their last reader gets the queries."""
    steps = found.plan.fit_steps
    row_inputs = {
        ast.unparse(step.node.targets[0]): getattr(step.node.value, "id", "")
        for step in steps
        if isinstance(step.node, ast.Assign)
        and re.fullmatch(r"\$X(_ones_\w+)?", ast.unparse(step.node.value))
    }
    readers = [*(step.node for step in steps), found.expressions[0]]
    for index in reversed(range(len(readers))):
        for name in sorted(find_free_names(readers[index]) & row_inputs.keys()):
            ones = row_inputs[name].partition("_ones_")[2]
            query_steps = (Code(assign(name, refer_to(Role.QUERIES, ones))), *steps[index:])
            return found._replace(
                plan=found.plan._replace(fit_steps=steps[:index], query_steps=query_steps)
            )
    raise SliceError
