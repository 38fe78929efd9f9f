"""Carries out a `CallPlan` on a request, in the process that holds the candidate."""

import ast
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from copy import copy, deepcopy
from functools import lru_cache, partial
from types import CodeType
from typing import Any

from ...errors import InputError
from ...registry import resolve
from ..source.names import find_free_names
from ..source.program import Program
from . import secondary
from .failures import build_failure
from .inputs import InputBuilder, convert
from .isolation import isolate_block
from .limits import BudgetExceeded, CandidateTimeout, EventCounter, enforce_timeout, seed_generators
from .loading import CompiledProgram, DefinitionLoader, compile_edit
from .messages import Plain, Request, Response
from .outputs import decode_output, list_parts, to_plain
from .plans import (
    CANDIDATE,
    CAPTURE,
    CAPTURED,
    FALLBACK_METHOD,
    INPUTS,
    KEEP_MODEL,
    Code,
    Meaning,
    Output,
    QueryMode,
)
from .prolonging import PROLONGER, Prolonger, prolong_calls, prolong_loops
from .recorder import Recorder
from .targets import Options, Target, create_model, find_global_name

type Namespace = dict[str, Any]

GET_INPUT = "$get_input"
MAX_CACHED_FITS = 48  # enough for one round over the cases
PREDICTION_METHODS = ("predict_log_proba", "predict_proba", "discriminants", "predict")


class Interpreter:
    def __init__(self, target: Target, options: Options) -> None:
        self.target, self.options = target, options
        self._fits: dict[object, Namespace] = {}  # by all that a fit depends on

    def execute(self, request: Request, timeout: float) -> Response:
        """Return the response. Whatever the candidate raises becomes its `failure`."""
        settings, program = request.settings, self.target.program
        if program and settings.program_text is not None:
            program = program.replace_text(settings.program_text)
        recorder = Recorder(program.filename) if program and settings.trace else None
        counter = EventCounter(program.filename if program else "", settings.event_budget)
        run = PlanRun(request, self.target, self.options)
        try:
            with ExitStack() as stack:
                stack.enter_context(warnings.catch_warnings(action="ignore"))
                if not request.plan.is_named or settings.program_text is not None:
                    stack.enter_context(isolate_block())
                stack.enter_context(enforce_timeout(timeout))
                response = self._fit_and_query(run, program, recorder, counter)
        except (Exception, SystemExit, CandidateTimeout, BudgetExceeded) as error:
            response = Response(failure=build_failure(error, program))
            if recorder:
                recorder.record_exception(error)
        trace = list(recorder.entries) if recorder else []
        return response._replace(
            trace=trace,
            event_count=counter.count,
            has_fitted=run.fit_event_count is not None,
            query_event_count=0
            if run.fit_event_count is None
            else counter.count - run.fit_event_count,
        )

    def _fit_and_query(
        self,
        run: "PlanRun",
        program: Program | None,
        recorder: Recorder | None,
        counter: EventCounter,
    ) -> Response:
        request, settings = run.request, run.request.settings
        key = _build_fit_key(request)
        is_reused = settings.reuse_fit and key in self._fits
        run.load(program, recorder, self._fits[key] if is_reused else None)
        with seed_generators(settings.seed), counter:
            if not is_reused:
                run.fit()
            if run.prolonger and not run.prolonger.has_prolonged and program and not is_reused:
                run.load(program.replace_text(prolong_loops(program.text)), None, None)
                counter.count = 0
                run.fit()
            run.fit_event_count = counter.count
            if settings.reuse_fit:
                self._fits[key] = run.namespace
            if len(self._fits) > MAX_CACHED_FITS:
                del self._fits[next(iter(self._fits))]
            return run.query()


def _build_fit_key(request: Request) -> object:
    plan = request.plan
    layout = plan.layout._replace(
        query_mode=QueryMode.ALL, labels_queries=False, unwraps_queries=False
    )
    settings = request.settings._replace(event_budget=None)
    data = repr((request.X, request.y, plan.parameters)) if settings.reuse_fit else ""
    return plan.fit_steps, plan.is_named, layout, settings, request.refit and plan.refits, data


class PlanRun:
    """One request's run of a plan: `load`, `fit`, then `query`."""

    def __init__(self, request: Request, target: Target, options: Options) -> None:
        self.request, self.plan, self.target, self.options = request, request.plan, target, options
        factor = request.settings.iteration_factor
        self.prolonger = Prolonger(factor) if factor else None
        self.fit_event_count: int | None = None  # once the fit has succeeded
        self._models: list[object] = []  # each that a constructor call gave in the first fit
        self._kept_models: Iterator[object] = iter(())

    def load(
        self, program: Program | None, recorder: Recorder | None, fit: Namespace | None
    ) -> None:
        """Set `namespace` to that of an earlier `fit`, or else to one with the definitions."""
        self.inputs = InputBuilder(self.request, self.plan.layout)
        if program and recorder:
            self.compiled = CompiledProgram(program, recorder)
        elif program:
            self.compiled = compile_edit(program, self.target.program)
        is_altered = program != self.target.program or recorder is not None
        self.namespace = fit or self._load_namespace(is_altered)
        self.prolonger = self.namespace.get(PROLONGER, self.prolonger) if fit else self.prolonger
        captured: list[object] = []

        def capture(value: object) -> object:
            captured.append(value)
            return value

        self.namespace |= {
            GET_INPUT: lambda name: self.inputs.build(INPUTS[name]),
            KEEP_MODEL: self._keep_model,
            CAPTURE: capture,
            CAPTURED: captured,
            PROLONGER: self.prolonger,
        }
        container = self.plan.layout.container
        for name, value in self.plan.parameters.items():
            self.namespace[name] = convert(value, container)

    def _load_namespace(self, is_altered: bool) -> Namespace:
        """Code that was found in a file starts afresh, since it may keep global state."""
        target, plan = self.target, self.plan
        is_found = target.is_file and not plan.is_named
        base = vars(target.module) if target.module and not is_found else {}
        value = target.value
        if not (is_altered or is_found):
            namespace = {} if plan.is_named else dict(base)
        else:
            needed = _find_needed_names(plan.fit_steps + plan.query_steps, plan.outputs)
            name = target.object_path.partition(".")[0]
            module = DefinitionLoader(self.compiled).load_main(needed | {name}, base)
            namespace = vars(module)
            value = self._find_reloaded_target(module) if plan.is_named else value
        is_estimator = plan.is_named and plan.fit_steps
        factory = partial(create_model, value, self.options) if is_estimator else None
        if callable(value) or factory:
            namespace[CANDIDATE] = factory or partial(value, **self.options)
        return namespace

    def _find_reloaded_target(self, module: object) -> object:
        """Return the counterpart of the named object in a reloaded copy of its module."""
        value, path = self.target.value, self.target.object_path
        if path and (isinstance(value, type) or not hasattr(value, "fit")):
            return resolve(module, path)
        class_name = find_global_name(type(value), self.target.module)
        if not class_name:
            raise InputError("only what is defined at the top level can be edited or traced")
        instance = copy(value)
        instance.__class__ = getattr(module, class_name)
        return instance

    def _keep_model(self, new_model: object) -> object:
        self._models.append(new_model)
        return next(self._kept_models, new_model)

    def fit(self) -> None:
        request = self.request
        if request.refit and self.plan.refits:
            X = [[2 * x_d + 1 for x_d in x] for x in request.X]
            y = [(k + 1) % self.inputs.class_count for k in request.y]
            self.inputs = InputBuilder(request._replace(X=X, y=y), self.plan.layout)
            self._run_fit_steps()
            with suppress(Exception):  # the answers are unused, but the model may cache them
                self.query()
            self.namespace[CAPTURED].clear()
            self._kept_models = iter(list(self._models))
            self.inputs = InputBuilder(request, self.plan.layout)
        self._run_fit_steps()

    def _run_fit_steps(self) -> None:
        results = [self._evaluate(step) for step in self.plan.fit_steps]
        if (
            self.plan.is_named
            and results
            and any(map(partial(hasattr, results[-1]), PREDICTION_METHODS))
        ):
            self.namespace["model"] = results[-1]  # `fit` returned the fitted model

    def query(self) -> Response:
        plan, is_per_query = self.plan, self.plan.layout.query_mode != QueryMode.ALL
        calls = []  # for each call: the value of each output's expression
        for queries in (
            [[x] for x in self.request.X_test] if is_per_query else [self.request.X_test]
        ):
            self.inputs.queries = queries
            for step in plan.query_steps:
                self._evaluate(step)
            calls.append(self._evaluate_outputs())

        def get_part(output: Output, part: int | str | None) -> Plain:
            values = [call[output.expression] for call in calls]
            parts = values if part is None else [value[part] for value in values]
            return to_plain(parts if is_per_query else parts[0])

        outputs: dict[str, object] = {}
        parts: list[tuple[int | str | None, Plain]] = []
        is_single = False
        for output in [output for output in plan.outputs if output.expression in calls[0]]:
            first_value = calls[0][output.expression]
            if output.meaning == Meaning.UNKNOWN:
                for part in list_parts(first_value):
                    with suppress(TypeError, LookupError, ValueError):
                        parts.append((part, get_part(output, part)))
            else:
                value = get_part(output, output.part)
                decoded = decode_output(
                    value, output.meaning, output.is_transposed, self.inputs.labels
                )
                is_single |= "labels" not in decoded and _is_single_precision(first_value)
                outputs = decoded | outputs
        return Response(
            outputs,
            parts=parts,
            secondary=self._call_secondary_methods(),
            was_prolonged=bool(self.prolonger and self.prolonger.has_prolonged),
            mutated_queries=self.inputs.were_queries_mutated(),
            is_single_precision=is_single,
        )

    def _evaluate_outputs(self) -> dict[Code, Any]:
        values = {}
        for expression, is_optional in {
            (o.expression, o.is_optional): 0 for o in self.plan.outputs
        }:
            if not is_optional:
                values[expression] = self._evaluate(expression)
            elif values and _get_method_name(expression) == FALLBACK_METHOD:
                continue
            elif hasattr(self.namespace["model"], _get_method_name(expression)):
                with suppress(NotImplementedError):
                    values[expression] = self._evaluate(expression)
        return values

    def _call_secondary_methods(self) -> dict[str, object]:
        """They are tried on a model that is fitted as scikit-learn's are: by one call of `fit`."""
        if not (self.request.settings.secondary and self.plan.constructor):
            return {}
        data = {"X": self.request.X, "y": self.request.y, "X_test": self.request.X_test}
        convert_data = partial(convert, container=self.plan.layout.container)
        return secondary.answer(partial(self._evaluate, self.plan.constructor), data, convert_data)

    def _evaluate(self, code: Code) -> Any:
        is_prolonged = bool(self.prolonger) and not hasattr(code.node, "body")
        if code.path and not (is_prolonged and self.request.settings.program_text is None):
            return eval(self.compiled.compile_path(code.path), self.namespace)
        return eval(_compile(code, is_prolonged), self.namespace)


@lru_cache(maxsize=64)
def _find_needed_names(steps: tuple[Code, ...], outputs: tuple[Output, ...]) -> frozenset[str]:
    codes = (*steps, *(output.expression for output in outputs))
    return frozenset(name for code in codes for name in find_free_names(code.node))


def _get_method_name(call: Code) -> str:
    assert isinstance(call.node, ast.Call) and isinstance(call.node.func, ast.Attribute)
    return call.node.func.attr


def _is_single_precision(value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return str(getattr(first, "dtype", "")).endswith("float32")


class _InputFetcher(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in INPUTS:
            return node
        return ast.Call(ast.Name(GET_INPUT, ast.Load()), [ast.Constant(node.id)])


@lru_cache(maxsize=512)
def _compile(code: Code, is_prolonged: bool) -> CodeType:
    """Compile a statement, or an expression so that `eval` returns its value."""
    node = deepcopy(code.node.value if isinstance(code.node, ast.Expr) else code.node)
    node = _InputFetcher().visit(prolong_calls(node) if is_prolonged else node)
    for part in ast.walk(node):
        ast.copy_location(part, ast.Pass(lineno=1, col_offset=0, end_lineno=1, end_col_offset=0))
    if isinstance(node, ast.expr):
        return compile(ast.Expression(node), "<call>", "eval", dont_inherit=True)
    return compile(ast.Module([node], []), "<call>", "exec", dont_inherit=True)
