"""Slices a script backwards from an expression that gives predictions, down to its data.

The statements that the expression depends on are kept. Where one of them would give the rows, the
labels or the queries, the slice is cut, and the case's data is assigned in its place.
"""

import ast
import builtins
from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

from ..execution.plans import INPUTS, KEEP_MODEL, CallPlan, Code, InputKind
from ..source.names import (
    DEFINITIONS,
    IMPORTS,
    find_bound_names,
    find_calls,
    find_free_names,
    loads_data,
)
from ..source.outline import Routine
from ..source.roles import DATA_ROLES, Role
from .dataflow import Script
from .hints import find_ones_position
from .naming import is_trainer, name_matches
from .parameters import DESCENT_MODELS, assign, load_name, refer_to

UNBOUND = "$unbound"  # the value of a parameter for which the program has none
SIZE_ROLES = (Role.CLASS_COUNT, Role.FEATURE_COUNT, Role.CLASSES)
VALIDATION_ROLES = {Role.QUERIES: Role.ROWS, Role.QUERY_LABELS: Role.LABELS}


class SliceError(Exception):
    """The predictions depend on something that the case's data cannot replace."""


class Slice(NamedTuple):
    plan: CallPlan  # with no outputs yet
    expressions: Sequence[ast.expr]  # for the predictions: as computed, then as post-processed
    label_sources: Sequence[ast.stmt]  # the statements that prepare the labels


class Slicer:
    def __init__(self, script: Script, ones: str | None = None) -> None:
        """`ones` is the position of a column of ones in the data, if it is known."""
        self.script, self.context, self._ones = script, script.context, ones
        self._steps: list[Code] = []  # in reverse order
        self._live_names: set[str] = set()
        self._parameters: dict[str, object] = {}
        self._label_sources: list[ast.stmt] = []

    def compute_slice(self, expressions: Sequence[ast.expr]) -> Slice:
        """Return the slice for expressions that are evaluated after the script's last statement."""
        end = len(self.script.sites)
        expressions = [self._rewrite_calls(deepcopy(each), end) for each in expressions]
        self._live_names = {
            name for each in expressions for name in self.script.find_read_names(each)
        }
        for index in reversed(range(end)):
            if not isinstance(self.script.sites[index].node, (*DEFINITIONS, *IMPORTS)):
                self._visit(index)
        for name in sorted(
            self._live_names - self.context.outline.imports.keys() - vars(builtins).keys()
        ):
            is_named_so = name_matches(r"^[xy]$|train|test", name) and not name.startswith("$")
            if is_named_so and self.context.get_role(name) in DATA_ROLES:
                self._steps.append(Code(assign(name, refer_to(self.context.get_role(name)))))
        fit_steps, query_steps = self._split_at_queries(self._steps[::-1])
        return Slice(
            CallPlan(fit_steps, query_steps, parameters=self._parameters),
            expressions,
            self._label_sources,
        )

    def _visit(self, index: int) -> None:
        site = self.script.sites[index]
        needed = sorted(self.script.find_changed_names(index) & self._live_names)
        replacements = {name: self._find_replacement(name, index) for name in needed}
        if all(replacements.values()) or not hasattr(site.node, "body"):
            for name, value in replacements.items():
                if value:
                    self._steps.append(Code(assign(name, value)))
                    self._live_names.remove(name)
        if not all(replacements.values()):
            self._keep(index)

    def _keep(self, index: int) -> None:
        site = self.script.sites[index]
        node = self._rewrite_calls(deepcopy(site.node), index)
        if loads_data(node) or UNBOUND in find_free_names(node):
            raise SliceError
        is_unchanged = ast.dump(node) == ast.dump(site.node)
        self._steps.append(Code(site.node, site.path) if is_unchanged else Code(node))
        self._live_names -= find_bound_names(node)
        self._live_names |= self.script.find_read_names(node)

    def _find_replacement(self, name: str, index: int) -> ast.expr | None:
        """Return what to assign to `name` in place of the statement at `index`, if anything."""
        script, role = self.script, self.context.get_role(name)
        if role == Role.LABELS and self._is_list_of_classes(name, index):
            return refer_to(Role.CLASSES)
        if script.get_data_role(name, index + 1):
            return self.build_input(role, load_name(name), index + 1)
        value, _ = script.find_value(name, index + 1)
        constant = script.evaluate_constant(load_name(name), index + 1)
        is_size = role in SIZE_ROLES and (len(name) > 1 or isinstance(constant, int))
        if role == Role.LABELS and value and not self.script.depends_on_data(value, index):
            return refer_to(Role.CLASSES)  # as in `labels = range(10)`
        if is_size and value and not isinstance(value, ast.List | ast.Tuple | ast.Dict):
            return None if self.script.depends_on_data(value, index) else refer_to(role)
        if value is None or (
            constant is None
            and self.script.depends_on_data(value, index)
            and role != Role.NEIGHBOR_COUNT
        ):
            return None
        return self.context.choose_hyperparameter(name, constant, self._parameters)

    def _is_list_of_classes(self, name: str, index: int) -> bool:
        """Return whether this is a parameter `labels` beside one that holds the training labels."""
        is_unbound = UNBOUND in find_free_names(self.script.sites[index].node)
        others = {each for step in self._steps for each in find_free_names(step.node)} - {name}
        return is_unbound and name == "labels" and Role.LABELS in map(self.context.get_role, others)

    def build_input(self, role: Role, original: ast.expr, index: int) -> ast.expr:
        """Return the input that replaces `original`, with the ones that the script adds."""
        upstream = [*self.script.find_upstream(original, index), ast.Expr(original)]
        if role in (Role.LABELS, Role.QUERY_LABELS):
            self._label_sources += upstream[:-1]
            return refer_to(role)
        # A linear discriminant may be fitted to plain rows, and applied to queries with ones.
        is_linear = self.context.model == "lda" and role == Role.QUERIES
        if self._ones is not None or not (self.context.model in DESCENT_MODELS or is_linear):
            return refer_to(role, self._ones or "")
        return refer_to(role, find_ones_position(upstream))

    def _rewrite_calls[Node: ast.AST](self, node: Node, index: int) -> Node:
        """Give the program's own routines the case's data and the chosen hyperparameters."""
        for call in find_calls(node):
            if routine := self.script.resolve_call(call, index):
                arguments = routine.match_arguments(call)
                is_in_loop = hasattr(node, "body") and isinstance(node, ast.stmt)
                changes = {} if is_in_loop else self._replace_data(routine, arguments, index)
                changes |= self._replace_hyperparameters(routine, arguments, index)
                _replace_arguments(call, arguments, changes)
                if routine.is_constructor and self._can_refit(routine):
                    call.func, call.args, call.keywords = (
                        load_name(KEEP_MODEL),
                        [deepcopy(call)],
                        [],
                    )
        return node

    def _can_refit(self, constructor: Routine) -> bool:
        methods = self.context.outline.get_methods(constructor.owner)
        takes_data = any(
            self.context.get_role(name) in DATA_ROLES for name in constructor.parameters
        )
        return not takes_data and any(map(is_trainer, methods))

    def _replace_data(
        self, routine: Routine, arguments: dict[str, ast.expr], index: int
    ) -> dict[str, ast.expr]:
        """Return inputs for the arguments that are raw data, and that no variable's cut covers."""
        script, changes = self.script, {}
        has_queries = any(_is_query(argument) for argument in arguments.values())
        roles = self.context.assign_data_roles(routine, has_queries, has_fit=False)
        takes_training_set = is_trainer(routine.name) or {Role.ROWS, Role.LABELS} <= {
            self.context.get_role(name) for name in roles
        }
        for name, argument in arguments.items():
            if any(each.startswith("$") for each in find_free_names(argument)):
                continue
            if self.context.get_role(name) in (Role.CLASS_COUNT, Role.FEATURE_COUNT):
                continue  # a size of the data, and not the data
            own_role = script.get_expression_role(argument, index)
            role = roles.get(name) if takes_training_set else None
            if (
                isinstance(argument, ast.Subscript)
                and not role
                and self.context.get_role(name) != Role.QUERIES
            ):
                role = (
                    Role.LABELS
                    if self.context.get_role(name) == Role.LABELS and own_role
                    else own_role
                )
            if is_trainer(routine.name) and own_role in VALIDATION_ROLES and not has_queries:
                changes[name] = self.build_input(VALIDATION_ROLES[own_role], argument, index)
            elif (
                role
                and script.is_raw(argument, index)
                and not (isinstance(argument, ast.Name) and own_role)
            ):
                changes[name] = self.build_input(
                    own_role if own_role in VALIDATION_ROLES else role, argument, index
                )
            elif is_trainer(routine.name) and self._is_fixed_start(name, argument, index):
                rows = [each for each in arguments.values() if script.is_raw(each, index)][:1]
                ones = find_ones_position(script.find_upstream(rows[0], index)) if rows else ""
                changes[name] = refer_to(Role.WEIGHTS, ones)
        return changes

    def _is_fixed_start(self, name: str, argument: ast.expr, index: int) -> bool:
        """Return whether these are initial weights of zero, in a shape that is written out."""
        value = (
            self.script.find_value(argument.id, index)[0]
            if isinstance(argument, ast.Name)
            else argument
        )
        text = ast.unparse(value or argument)
        is_fixed = (
            value is not None and find_free_names(value) <= self.context.outline.imports.keys()
        )
        return (
            self.context.get_role(name) == Role.WEIGHTS
            and is_fixed
            and ("zeros" in text or "[0" in text)
        )

    def _replace_hyperparameters(
        self, routine: Routine, arguments: dict[str, ast.expr], index: int
    ) -> dict[str, ast.expr]:
        changes: dict[str, ast.expr] = {}
        for name in routine.parameters:
            role, argument = (
                self.context.get_role(name),
                arguments.get(name, routine.defaults.get(name)),
            )
            if argument is None or any(each.startswith("$") for each in find_free_names(argument)):
                continue
            constant = self.script.evaluate_constant(argument, index)
            is_external = name in arguments and not isinstance(argument, ast.BinOp | ast.Constant)
            is_external &= (
                not self.script.depends_on_data(argument, index) or role == Role.NEIGHBOR_COUNT
            )
            if (
                role in (Role.CLASS_COUNT, Role.FEATURE_COUNT)
                and type(constant) is int
                and name not in self.context.given
            ):
                changes[name] = refer_to(role)
            elif constant is not None or name in self.context.given or is_external:
                value = self.context.choose_hyperparameter(name, constant, self._parameters)
                changes |= {name: value} if value else {}
        return changes

    def _split_at_queries(self, steps: list[Code]) -> tuple[tuple[Code, ...], tuple[Code, ...]]:
        """Return the steps before and from the first use of the queries, which is made as late
        as it can be."""
        fit_steps: list[Code] = []
        deferred: list[Code] = []  # assignments of the queries that no step has read yet
        for position, step in enumerate(steps):
            deferred_names = {name for each in deferred for name in find_bound_names(each.node)}
            if isinstance(step.node, ast.Assign) and _is_query(step.node.value):
                deferred.append(step)
            elif _reads_queries(step.node) or deferred_names & self.script.find_read_names(
                step.node
            ):
                return tuple(fit_steps), (*deferred, *steps[position:])
            else:
                fit_steps.append(step)
        return tuple(fit_steps), tuple(deferred)


def _is_query(node: ast.AST) -> bool:
    needed = INPUTS.get(getattr(node, "id", ""))
    return needed is not None and needed.kind in (InputKind.QUERIES, InputKind.QUERY_LABELS)


def _reads_queries(node: ast.AST) -> bool:
    return any(map(_is_query, ast.walk(node)))


def _replace_arguments(
    call: ast.Call, arguments: dict[str, ast.expr], changes: dict[str, ast.expr]
) -> None:
    for name, value in changes.items():
        if name not in arguments:
            call.keywords.append(ast.keyword(name, value))
        call.args = [value if each is arguments.get(name) else each for each in call.args]
        for keyword in call.keywords:
            keyword.value = value if keyword.arg == name else keyword.value
