"""What each statement of a script reads and changes, and where a variable's value comes from."""

import ast
import re
from collections.abc import Iterator, Sequence

from ..source.names import (
    defines_callable,
    find_bound_names,
    find_calls,
    find_free_names,
    find_global_declarations,
    get_base_name,
    get_called_name,
    loads_data,
)
from ..source.outline import Routine, Site
from ..source.roles import DATA_ROLES, Role
from .naming import PREPROCESSES, Promise, get_promise, is_trainer, name_matches
from .parameters import Context

MUTATING_METHODS = {"append", "extend", "insert", "sort", "update", "add", "setdefault", "pop"}
# In a name, these words mark values that an algorithm derives from its data.
DERIVED_WORDS = r"cent|diff|dev(?!_)|class(?!_label)|pos|neg|sort|dist|batch|near|_[0-9ck]$|^t$"
LISTS_CLASSES = r"(sorted\(|list\()*((np\.)?(unique|a?range)|set)\(|.*\.unique\(\)$"
COMPUTING_CALLS = {"dot", "matmul", "mean", "sum", "exp", "log", "argmax", "unique", "zeros", "cov"}


class Script:
    """The statements that run before some point, in order. An index is a position among them."""

    def __init__(self, context: Context, sites: Sequence[Site]) -> None:
        self.context, self.outline, self.sites = context, context.outline, sites

    def find_definition(self, name: str, before: int) -> int | None:
        """Return the index of the last statement before this one that assigns to `name`."""
        indices = range(before - 1, -1, -1)
        return next((i for i in indices if name in find_bound_names(self.sites[i].node)), None)

    def find_value(self, name: str, before: int) -> tuple[ast.expr | None, int]:
        """Return the expression last assigned to `name`, if there is one, and its index."""
        index = self.find_definition(name, before)
        match None if index is None else self.sites[index].node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = zip(map(ast.unparse, targets), values)
                return next((value for target, value in pairs if target == name), None), index or 0
            case ast.Assign(value=value) | ast.AnnAssign(value=value):
                return value, index or 0
        return None, index or 0

    def evaluate_constant(self, node: ast.expr | None, before: int) -> object:
        """Return the value of a literal, or of a variable that holds one; otherwise None."""
        match node:
            case ast.Name(name):
                return self.evaluate_constant(*self.find_value(name, before))
            case ast.Call(ast.Name("int"), [argument]):
                value = self.evaluate_constant(argument, before)
                return int(value) if isinstance(value, float) else value
            case ast.expr() if re.fullmatch(
                r"[-+*/\d.e ]{1,16}|True|False|'\w*'", ast.unparse(node)
            ):
                is_small = not re.search(
                    r"\*\* \d\d|\*\*.*\*\*|/ 0\b(?!\.)|^e$|\be\b", ast.unparse(node)
                )
                return eval(ast.unparse(node), {"__builtins__": {}}) if is_small else None
        return None

    def resolve_call(self, call: ast.Call, before: int) -> Routine | None:
        """Return the program's function, constructor or method that `call` runs."""
        if routine := self.outline.resolve_function(call):
            return routine
        if isinstance(call.func, ast.Attribute):
            return self.outline.get_methods(self._find_class(call.func.value, before)).get(
                call.func.attr
            )
        return self.outline.get_methods(self._find_class(call.func, before)).get("__call__")

    def _find_class(self, node: ast.expr | None, before: int) -> str:
        match node:
            case ast.Name(name):
                return self._find_class(*self.find_value(name, before))
            case ast.Call() if routine := self.resolve_call(node, before):
                return routine.owner  # of a constructor, or of a method that returns `self`
        return ""

    def find_changed_names(self, index: int) -> set[str]:
        """Return the variables that a statement assigns to, or changes through a call."""
        node = self.sites[index].node
        if node not in self.context.changed_names:
            self.context.changed_names[node] = self._compute_changed_names(node, index)
        return self.context.changed_names[node]

    def _compute_changed_names(self, node: ast.stmt, index: int) -> set[str]:
        names = set(find_bound_names(node))
        for call in find_calls(node):
            routine, receiver = self.resolve_call(call, index), get_base_name(call.func)
            if routine is None:
                is_method = (
                    isinstance(call.func, ast.Attribute) and receiver not in self.outline.imports
                )
                names |= (
                    {receiver}
                    if is_method and get_called_name(call) in MUTATING_METHODS | {"fit"}
                    else set()
                )
            elif routine.owner and not routine.is_constructor:
                names |= {receiver} if _modifies_object(routine) else set()
            else:
                reached = self.outline.find_reachable([call.func]).values()
                names |= {name for each in reached for name in find_global_declarations(each)}
                if (
                    is_trainer(routine.name)
                    and getattr(node, "value", None) is call
                    and isinstance(node, ast.Expr)
                ):
                    arguments = map(get_base_name, call.args)  # it can only update them in place
                    names |= {
                        name for name in arguments if self.context.get_role(name) not in DATA_ROLES
                    }
        return names

    def find_read_names(self, node: ast.AST) -> set[str]:
        """Return the variables that code reads, itself or in the functions that it calls."""
        definitions = self.outline.find_reachable([node]).values()
        names = {
            name for each in (node, *definitions) for name in self.outline.find_used_names(each)
        }
        return names - self.outline.definitions.keys() - self.outline.type_aliases

    def find_upstream(self, node: ast.AST, before: int) -> list[ast.stmt]:
        """Return the statements and definitions from which the value of `node` is computed."""
        names, found = find_free_names(node), []
        for index in range(before - 1, -1, -1):
            statement = self.sites[index].node
            if self.find_changed_names(index) & (names - self.outline.imports.keys()):
                found.append(statement)
                names |= find_free_names(statement)
        definitions = self.outline.find_reachable([node, *found]).values()
        return [*definitions, *reversed(found)]

    def get_data_role(self, name: str, before: int) -> Role | None:
        """Return the role of a variable that holds the data itself, and not a part of one class."""
        role, (value, index) = self.context.get_role(name), self.find_value(name, before)
        if role not in DATA_ROLES or name_matches(DERIVED_WORDS, name):
            return None
        lists_classes = (
            role == Role.LABELS and value and re.match(LISTS_CLASSES, ast.unparse(value))
        )
        is_binarized = (
            self.context.model in ("ovr", "ovo") and value and " == " in ast.unparse(value)
        )
        is_list_of_names = value and re.match(r"[\[(]'", ast.unparse(value)) and role != Role.LABELS
        if (
            lists_classes
            or is_binarized
            or is_list_of_names
            or (value and (_selects_class(value) or self._calls_algorithm(value, index)))
        ):
            return None
        return role

    def get_expression_role(self, node: ast.expr, before: int) -> Role | None:
        """Return the role of a key, as in `a["X_test"]`, or else of the base variable."""
        keys = re.findall(r"\['(\w+)'\]", ast.unparse(node))
        roles = [self.context.get_role(key) for key in keys if name_matches("train|test", key)]
        key_role = next((role for role in roles if role in DATA_ROLES), None)
        return key_role or self.get_data_role(get_base_name(node), before)

    def depends_on_data(self, node: ast.expr, before: int) -> bool:
        """Return whether `node` is computed from the data, directly or through other variables."""
        sources = [each for each in self.find_upstream(node, before) if not defines_callable(each)]
        names = {name for each in (node, *sources) for name in find_free_names(each)}
        return any(self.context.get_role(name) in DATA_ROLES for name in names)

    def is_raw(self, node: ast.expr | None, before: int) -> bool:
        """Return whether `node` is data that has at most been loaded, split and preprocessed."""
        match node:
            case ast.Name(name):
                return bool(self.get_data_role(name, before)) or self.is_raw(
                    *self.find_value(name, before)
                )
            case ast.Subscript(value) | ast.Attribute(value):
                return not _selects_class(node) and self.is_raw(value, before)
            case ast.expr() if self.context.model in ("ovr", "ovo") and " == " in ast.unparse(node):
                return False  # the targets of one binary classifier
            case ast.Call():
                return loads_data(node) or not (
                    self._calls_algorithm(node, before)
                    or get_called_name(node) in COMPUTING_CALLS
                    or re.match(LISTS_CLASSES, ast.unparse(node))
                )
        return not isinstance(node, ast.BinOp | ast.Constant)

    def _calls_algorithm(self, node: ast.expr, before: int) -> bool:
        """Return whether `node` passes data to a function that does more than preprocess it."""
        for call in find_calls(node):
            routine = self.resolve_call(call, before)
            if routine and not name_matches(f"{PREPROCESSES}|data|sample|prepar", routine.name):
                is_named = get_promise(routine.name) != Promise.UNKNOWN or is_trainer(routine.name)
                if is_named or name_matches("neighbo|separat|group|sigmoid|softmax", routine.name):
                    return True
        return False


def _selects_class(node: ast.expr) -> bool:
    """Return whether `node` is like X[y == k], or groups the rows."""
    return any(True for _ in _find_selections(node)) or "groupby" in ast.unparse(node)


def _find_selections(node: ast.expr) -> Iterator[ast.AST]:
    for part in ast.walk(node):
        conditions = [part.slice] if isinstance(part, ast.Subscript) else getattr(part, "ifs", [])
        yield from (
            each for test in conditions for each in ast.walk(test) if isinstance(each, ast.Eq)
        )


def _modifies_object(method: Routine) -> bool:
    if get_promise(method.name) != Promise.UNKNOWN and method.name_results():
        return is_trainer(method.name)
    stores = re.search(
        r"self\.\w+(\[.*\])* [-+*/]?= |self\.\w+(\[.*\])*\.append", ast.unparse(method.node)
    )
    return is_trainer(method.name) or bool(stores and not name_matches(PREPROCESSES, method.name))
