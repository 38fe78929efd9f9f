"""Proposes calls from the signatures alone, for a program that does not call its classifier."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from ..evidence import CallEvidence
from ..execution.plans import InputKind
from ..source.names import DEFINITIONS, find_calls, find_free_names, get_called_name
from ..source.outline import Routine, Site
from ..source.roles import Role, split_words
from .dataflow import Script
from .hints import expects_ones, find_ones_position, has_own_intercept
from .naming import AUXILIARY, Promise, get_promise, is_trainer, name_matches, returns_statistic
from .parameters import (
    DESCENT_MODELS,
    FALLBACK_VALUES,
    INPUT_KINDS,
    Context,
    assign,
    load_name,
    refer_to,
)
from .proposals import Proposal, build_proposal
from .slicing import VALIDATION_ROLES, SliceError, Slicer

MAX_ROUTINES = 12  # of one kind, that are tried as the predictor or the trainer

RETURNED_FUNCTION = "predict$"  # the name for a function that a trainer returns

type Wiring = tuple[Routine, Routine | None, list[Routine], int | None]


def propose_guessed_calls(context: Context, target_name: str = "") -> list[Proposal]:
    """Return the proposals through the definition `target_name`, or through any if it is ""."""
    outline, proposals = context.outline, []
    used_names = {name for site in outline.main_sites for name in find_free_names(site.node)}
    names = [
        name
        for name, node in outline.definitions.items()
        if name in used_names or not outline.is_in_sibling(node)
    ]
    routines = [routine for name in names if (routine := outline.get_routine(name))]
    for wiring in (*_wire_classes(context, routines), *_wire_functions(context, routines)):
        predictor, _, trainers, _ = wiring
        members = [routine.owner or routine.name for routine in (predictor, *trainers)]
        if not target_name or target_name in members:
            for ones in _list_ones_positions(context, members):
                with suppress(SliceError):
                    proposals.append(CallBuilder(context, ones).build(*wiring))
    return [each for each in proposals if {InputKind.ROWS, InputKind.QUERIES} <= each.input_kinds]


def _select_useful(routines: list[Routine]) -> list[Routine]:
    """Return those that may train or predict: plain names first, and private ones last."""
    useful = [
        each
        for each in routines
        if not name_matches(AUXILIARY, each.name) and each.name != "__init__"
    ]
    return sorted(
        useful,
        key=lambda each: (each.name.startswith("_"), each.name not in ("fit", "train", "predict")),
    )


def _select_predictors(routines: list[Routine]) -> list[Routine]:
    predictors = [
        each
        for each in routines
        if not returns_statistic(each) and each.name not in ("fit", "train")
    ]
    return sorted(predictors, key=lambda each: get_promise(each.name) == Promise.UNKNOWN)[
        :MAX_ROUTINES
    ]


def _select_trainers(context: Context, routines: list[Routine]) -> list[Routine]:
    """Return those named as trainers, or else any that could be. One that another calls is last."""
    able = [each for each in routines if not name_matches("pred[ic]", each.name)]
    if context.model in DESCENT_MODELS[:-1]:  # one step, or a gradient, would pass for weights
        able = [each for each in able if _iterates(context, each)]
    called = {get_called_name(call) for each in able for call in find_calls(each.node)}
    named = [each for each in able if is_trainer(each.name)]
    return sorted(named or able, key=lambda each: each.name in called)[:MAX_ROUTINES]


def _iterates(context: Context, routine: Routine) -> bool:
    nodes = [routine.node, *context.outline.find_reachable([routine.node]).values()]
    return any(
        re.search(r"\b(for|while) |minimize|fmin|self\.\w+\(", ast.unparse(node)) for node in nodes
    )


def _wire_functions(context: Context, routines: list[Routine]) -> Iterator[Wiring]:
    """Yield each predictor with no constructor, its trainer, and the part of that one's result."""
    static_methods = [
        method
        for routine in routines
        for method in context.outline.get_methods(routine.owner).values()
        if method.is_static
    ]
    functions = _select_useful([*(each for each in routines if not each.owner), *static_methods])
    for trainer in functions:  # one may return the function that predicts
        nested = {
            node.name: node for node in ast.walk(trainer.node) if isinstance(node, ast.FunctionDef)
        }
        for part, name in trainer.name_results().items():
            if name in nested and name != trainer.name and not isinstance(part, str):
                yield Routine(RETURNED_FUNCTION, nested[name]), None, [trainer], part
    for predictor in _select_predictors(functions):
        yield predictor, None, [], None
        for trainer in _select_trainers(context, [each for each in functions if each != predictor]):
            yield from ((predictor, None, [trainer], part) for part in (None, 0))


def _wire_classes(context: Context, routines: list[Routine]) -> Iterator[Wiring]:
    for constructor in [each for each in routines if each.owner]:
        methods = _select_useful(list(context.outline.get_methods(constructor.owner).values()))
        inner_names = {
            get_called_name(call) for method in methods for call in find_calls(method.node)
        }
        for predictor in _select_predictors(methods):
            others = [method for method in methods if method != predictor]
            trainers = [
                method for method in _select_trainers(context, others) if is_trainer(method.name)
            ]
            setters = [
                method
                for method in others
                if method.name not in inner_names and get_promise(method.name) != Promise.LABELS
                if re.search(
                    r"self\.\w+(\[.*\])* [-+]?= |self\.\w+\.append", ast.unparse(method.node)
                )
            ]
            sequences = [*([trainer] for trainer in trainers), *([setters] if setters else []), []]
            yield from ((predictor, constructor, sequence, None) for sequence in sequences)


def _list_ones_positions(context: Context, names: list[str]) -> list[tuple[str, str]]:
    """Return where a column of ones may go, in the training rows and in the queries."""
    outline = context.outline
    own = list(outline.find_reachable(map(load_name, names)).values())
    others = [
        site.node
        for site in outline.main_sites
        if site.node not in own and not isinstance(site.node, ast.ClassDef)
    ]
    position = find_ones_position(others) or ("first" if expects_ones(outline, own) else "")
    if not position or context.model not in DESCENT_MODELS:
        return [("", "")]
    return (
        [("", ""), ("", position)]
        if has_own_intercept(outline, own)
        else [(position, position), ("", "")]
    )


class CallBuilder:
    """Writes the statements that fit and predict, working back from each parameter's name."""

    def __init__(self, context: Context, ones: tuple[str, str]) -> None:
        self.context, self.outline = context, context.outline
        self._training_ones, self._query_ones = ones
        self._statements: list[ast.stmt] = []
        self._results: dict[str, ast.expr] = {}  # the variable with each routine's result
        self._top_level = Script(context, self.outline.main_sites)
        self._trainer: Routine | None = None
        self._receiver = ""  # the variable that holds the model, if there is one
        self._is_plain = not any(ones)  # it is the documented call, on the documented data

    def build(
        self,
        predictor: Routine,
        constructor: Routine | None,
        trainers: list[Routine],
        part: int | None,
    ) -> Proposal:
        self._trainer, self._part = next(reversed(trainers), None), part
        if constructor:
            self._receiver = "model"
            self._statements.append(
                assign("model", self._call(constructor, takes_data=not trainers))
            )
        for trainer in trainers:
            self._store_result(trainer)
        expression = self._call(
            predictor, is_predictor=True, has_fit=bool(trainers) or self._has_data()
        )
        uses_results = any(
            each.id.startswith("fitted")
            for each in ast.walk(expression)
            if isinstance(each, ast.Name)
        )
        sets_globals = any("global " in ast.unparse(each.node) for each in trainers)
        if (trainers and not constructor and not (uses_results or sets_globals)) or (
            part is not None and not uses_results
        ):
            raise SliceError
        if not uses_results:
            self._statements = list(map(_discard_result, self._statements))
        script = Script(self.context, [*self.outline.main_sites, *map(Site, self._statements)])
        found = Slicer(script, self._training_ones).compute_slice([expression])
        drivers = [
            site.node for site in self.outline.main_sites if not isinstance(site.node, DEFINITIONS)
        ]
        is_named_so = predictor.name.startswith("predict") or (
            not constructor and get_promise(predictor.name) != Promise.SCORES
        )
        is_documented = (
            is_named_so
            and self._is_plain
            and not uses_results
            and [each.name for each in trainers] == ["fit"] * bool(constructor)
        )
        evidence = CallEvidence.DOCUMENTED if is_documented else CallEvidence.GUESSED
        return build_proposal(
            self.context,
            found._replace(label_sources=drivers),
            evidence,
            predictor,
            get_promise(predictor.name),
        )

    def _has_data(self) -> bool:
        return any("$X" in ast.unparse(statement) for statement in self._statements)

    def _store_result(self, routine: Routine) -> ast.expr:
        """Return the variable that holds the routine's result, after calling it if need be."""
        if routine.name not in self._results:
            name = f"fitted{len(self._results) + 1 if self._results else ''}"
            self._results[routine.name] = load_name(name)
            call = self._call(routine, is_predictor=self._wants_queries(routine))
            self._statements.append(assign(name, call))
        return self._results[routine.name]

    def _wants_queries(self, routine: Routine) -> bool:
        """Return whether this is a step of the prediction, such as the search for neighbours."""
        return routine != self._trainer and Role.QUERIES in map(
            self.context.get_role, routine.required
        )

    def _call(
        self,
        routine: Routine,
        *,
        takes_data: bool = True,
        is_predictor: bool = False,
        has_fit: bool = False,
    ) -> ast.Call:
        roles = self.context.assign_data_roles(routine, is_predictor, has_fit)
        for name in [name for name in roles if self.context.get_role(name) == Role.UNKNOWN]:
            self._is_plain = False
            if any(self._list_producers(routine, name)):
                del roles[name]
        if routine.is_constructor:  # its parameters take data only if their names say so
            roles = {
                name: role
                for name, role in roles.items()
                if self.context.get_role(name) == role and (takes_data or name in routine.required)
            }
        self._is_plain &= not (routine.is_constructor and roles)
        values: dict[str, ast.expr] = {}
        for name in routine.parameters:
            role = roles.get(name)
            if role:
                self._is_plain &= role != Role.QUERY_LABELS
                role = (
                    role
                    if is_predictor or routine.is_constructor
                    else VALIDATION_ROLES.get(role, role)
                )
                ones = {Role.ROWS: self._training_ones, Role.QUERIES: self._query_ones}.get(
                    role, ""
                )
                values[name] = refer_to(role, ones)
            elif name in routine.required or _needs_value(
                routine, name, self.context.get_role(name)
            ):
                values |= (
                    {name: value}
                    if (value := self._find_value(routine, name, is_predictor))
                    else {}
                )
        missing = [name for name in routine.required if name not in values]
        if missing:
            values |= self._unpack_trainer(
                routine, missing, {ast.dump(value) for value in values.values()}
            )
        positional = [
            values.pop(name)
            for name in routine.required
            if name not in {each.arg for each in routine.node.args.kwonlyargs}
        ]
        function: ast.expr = load_name(routine.name)
        if routine.name == RETURNED_FUNCTION:
            function = _select_part(load_name("fitted"), self._part)
        if routine.owner and not routine.is_constructor:
            function = ast.Attribute(
                load_name(self._receiver or routine.owner), routine.name, ast.Load()
            )
        return ast.Call(
            function, positional, [ast.keyword(name, value) for name, value in values.items()]
        )

    def _find_value(self, routine: Routine, name: str, is_predictor: bool) -> ast.expr | None:
        role = self.context.get_role(name)
        if role in FALLBACK_VALUES or name in self.context.given or "batch" in name:
            constant = self._top_level.evaluate_constant(
                load_name(name), len(self._top_level.sites)
            )
            fallback = FALLBACK_VALUES.get(role)
            value = constant if isinstance(constant, int | float) else fallback
            return (
                refer_to(Role.ROW_COUNT)
                if value is None and "batch" in name
                else ast.Constant(value)
            )
        self._is_plain &= role in (Role.CLASS_COUNT, Role.FEATURE_COUNT)
        if role in (Role.WEIGHTS, Role.INTERCEPT) and not is_predictor:
            return (
                refer_to(role, self._training_ones) if role == Role.WEIGHTS else ast.Constant(0.0)
            )
        if role in INPUT_KINDS and role not in (Role.WEIGHTS, Role.ROWS, Role.LABELS, Role.QUERIES):
            return refer_to(role, self._training_ones if role == Role.FEATURE_COUNT else "")
        return self._find_result_named(routine, name) or (
            refer_to(Role.ROW_COUNT) if name in ("m", "N") and not is_predictor else None
        )

    def _find_result_named(self, consumer: Routine, name: str) -> ast.expr | None:
        for routine, part in self._list_producers(consumer, name):
            return _select_part(self._store_result(routine), part)
        return None

    def _list_producers(
        self, consumer: Routine, name: str
    ) -> Iterator[tuple[Routine, int | str | None]]:
        """Yield each routine that returns something of this name, with that part."""
        routines = [self._trainer]
        trained_names = set(
            map(split_words, self._trainer.name_results().values() if self._trainer else ())
        )
        if self.context.get_role(name) not in (Role.WEIGHTS, Role.INTERCEPT):
            routines += map(self.outline.get_routine, self.outline.definitions)
        for routine in filter(None, routines):
            parts = {split_words(text): part for part, text in routine.name_results().items()}
            is_rival = routine != self._trainer and not trained_names.isdisjoint(parts)
            if split_words(name) in parts and routine != consumer and not is_rival:
                yield routine, parts[split_words(name)]

    def _unpack_trainer(
        self, routine: Routine, missing: list[str], taken: set[str]
    ) -> dict[str, ast.expr]:
        """Fill `missing` with the trainer's result: whole, or its parts by role or order."""
        if (
            self._trainer is None
            or self._trainer == routine
            or self._trainer.name not in self._results
        ):
            raise SliceError
        result, parts = self._results[self._trainer.name], self._trainer.name_results()
        free = [
            part
            for part in parts
            if part is not None and ast.dump(_select_part(result, part)) not in taken
        ]
        if len(missing) == 1 and self._part is None and not 0 < len(free) < len(parts):
            return {missing[0]: result}
        order: list[int | str] = free or [*range(len(missing))]
        values = {}
        for name in missing:
            role = self.context.get_role(name)
            alike = [
                part
                for part in order
                if role != Role.UNKNOWN and self.context.get_role(parts.get(part, "")) == role
            ]
            if len(alike) == 1:
                order.remove(alike[0])
                values[name] = _select_part(result, alike[0])
        remaining = [name for name in missing if name not in values]
        if len(remaining) > len(order):
            raise SliceError
        return values | {name: _select_part(result, part) for name, part in zip(remaining, order)}


def _select_part(value: ast.expr, part: int | str | None) -> ast.expr:
    return value if part is None else ast.Subscript(value, ast.Constant(part), ast.Load())


def _discard_result(statement: ast.stmt) -> ast.stmt:
    is_result = isinstance(statement, ast.Assign) and ast.unparse(statement).startswith("fitted")
    return (
        ast.Expr(statement.value) if isinstance(statement, ast.Assign) and is_result else statement
    )


def _needs_value(routine: Routine, name: str, role: Role) -> bool:
    """Return whether the default is None, and the code computes with it and never tests for it."""
    text = ast.unparse(routine.node)
    computes = re.search(rf"[-+*/] {name}\b|(?<![\w.]){name} [-+*/]|range\({name}\)", text)
    tests = re.search(rf"\b(if|not|and) {name}\b|\b{name} (is|or|[=!]?=) ", text)
    is_none = ast.unparse(routine.defaults[name]) == "None"
    return role in FALLBACK_VALUES and is_none and bool(computes) and not tests
