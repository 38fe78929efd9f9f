"""Finds what a program offers beside the chosen call, so that nothing is dropped in silence."""

import ast
from collections.abc import Iterator
from copy import deepcopy

from ...numeric import argmax
from ..evidence import Observation, observe
from ..execution.plans import CallPlan, Code, Meaning, Output, QueryMode
from ..source.names import find_free_names
from ..source.outline import Routine
from ..source.roles import DATA_ROLES, Role
from .naming import Promise, get_promise, is_trainer, name_matches
from .parameters import Context
from .proposals import Proposal
from .readings import Reading, get_scores, is_rounded
from .trials import Calibrator, Trial

PROBABILITY_NAMES = r"^predict_?(log_?)?prob(a|as|s|abilit\w+)?$"
SCORE_TOLERANCE = 1e-9  # a class within this of the best score is tied with it


class MethodSurvey:
    """Calls each other prediction method, and holds it to the labels of the chosen one.

    Probabilities that are consistent with those labels join the plan, to be compared on all cases.
    """

    def __init__(
        self, context: Context, calibrator: Calibrator, proposal: Proposal, trial: Trial
    ) -> None:
        assert trial.case
        self.context, self.calibrator, self.proposal = context, calibrator, proposal
        self.plan, self.case = trial.plan, trial.case
        self.faults: list[Observation] = []
        self.notes: list[Observation] = []
        primary = self.plan.outputs[0]
        assert isinstance(primary.expression.node, ast.expr)
        _, readings = calibrator.read(self.plan, primary.expression.node, self.case)
        own = [
            each._replace(meaning=primary.meaning) for each in readings if each.part == primary.part
        ]
        self._labels = list(map(argmax, get_scores(own[0], self.case.K))) if own else []
        if proposal.predictor:
            self._survey(proposal.predictor.name, proposal.expressions[0])
            for routine in self._list_other_predictors(proposal.predictor):
                self._survey(routine.name, self._build_call(routine))

    def _list_other_predictors(self, predictor: Routine) -> Iterator[Routine]:
        outline = self.context.outline
        functions = [
            outline.get_routine(name)
            for name, node in outline.definitions.items()
            if not outline.is_in_sibling(node)
        ]
        for routine in (
            outline.get_methods(predictor.owner).values() if predictor.owner else functions
        ):
            if (
                not routine
                or routine == predictor
                or routine.name.startswith("_")
                or routine.owner != predictor.owner
            ):
                continue
            is_named = name_matches(PROBABILITY_NAMES, routine.name)
            is_alike = sorted(routine.required) == sorted(predictor.required) or (
                bool(routine.owner) and len(routine.required) == len(predictor.required) == 1
            )
            if is_alike and (is_named or get_promise(routine.name) == Promise.SCORES):
                yield routine
            elif is_named:
                self.notes.append(observe("note-call/not-checked", name=routine.name))

    def _build_call(self, routine: Routine) -> ast.expr:
        """Return the chosen call, made to `routine` with the same arguments."""
        call, predictor = deepcopy(self.proposal.expressions[0]), self.proposal.predictor
        assert isinstance(call, ast.Call) and predictor
        arguments = predictor.match_arguments(call)
        if len(predictor.required) == 1 and predictor.required[0] in arguments:
            arguments[routine.required[0]] = arguments[predictor.required[0]]
        if set(routine.required) <= arguments.keys():
            call.args = [arguments[name] for name in routine.required]
        call.keywords = [
            ast.keyword(name, arguments[name]) for name in routine.defaults if name in arguments
        ]
        setattr(call.func, "attr" if isinstance(call.func, ast.Attribute) else "id", routine.name)
        return call

    def _survey(self, name: str, expression: ast.expr) -> None:
        is_named = name_matches(PROBABILITY_NAMES, name)
        own_mode = self.plan.layout.query_mode
        responses, readings = [], list[Reading]()
        for mode in dict.fromkeys(
            [own_mode, QueryMode.ALL, QueryMode.EACH_ROW] if is_named else [own_mode]
        ):
            plan = self.plan._replace(layout=self.plan.layout._replace(query_mode=mode))
            response, readings = self.calibrator.read(plan, expression, self.case)
            responses.append(response)
            if readings:
                break
        consistent = [
            each
            for each in readings
            if each.meaning != Meaning.LABELS and self._is_consistent(each)
        ]
        expected = Meaning.LOG_PROBA if "log" in name.lower() and is_named else Meaning.PROBA
        usable = [
            each
            for each in consistent
            if each.meaning == expected or (each.meaning == Meaning.LOG_PROBA and not is_named)
        ]
        if usable and mode == own_mode:
            self._add_output(expression, usable[0])
        elif is_named and not usable and not any(is_rounded(each.rows) for each in consistent):
            self._report(
                name, responses[0].failure and responses[0].failure.message, readings, consistent
            )

    def _is_consistent(self, reading: Reading) -> bool:
        scores = get_scores(reading, self.case.K)
        return all(row[k] >= max(row) - SCORE_TOLERANCE for row, k in zip(scores, self._labels))

    def _add_output(self, expression: ast.expr, reading: Reading) -> None:
        is_new = all(output.meaning != reading.meaning for output in self.plan.outputs)
        if is_new and self.calibrator.reference.probabilistic:
            output = Output(Code(expression), reading.meaning, reading.part, reading.is_transposed)
            self.plan = self.plan._replace(outputs=(*self.plan.outputs, output))

    def _report(
        self, name: str, error: str | None, readings: list[Reading], consistent: list[Reading]
    ) -> None:
        if not readings:
            key = "method-fails" if error else "method-fails/invalid"
            self.faults.append(observe(key, name=name, error=error))
        elif not consistent and any(each.meaning != Meaning.LABELS for each in readings):
            self.faults.append(observe("inconsistent/method", "decision-rule", name=name))
        elif self.calibrator.reference.probabilistic and not self.calibrator.reference.combines:
            is_logarithm = "log" in name.lower()
            self.faults.append(
                observe("sum/log-method" if is_logarithm else "sum/method", "softmax", name=name)
            )


def find_stray_globals(
    context: Context, plan: CallPlan, definitions: frozenset[str]
) -> Iterator[Observation]:
    """Yield each read of global data in a routine that has a parameter for the same data."""
    assigned = {
        ast.unparse(target)
        for step in (*plan.fit_steps, *plan.query_steps)
        for target in getattr(step.node, "targets", [])
    }
    data_names = {name for name in assigned if context.get_role(name) in DATA_ROLES}
    for owner in sorted(definitions):
        function = context.outline.get_routine(owner)
        routines = list(context.outline.get_methods(owner).values()) or list(
            filter(None, [function])
        )
        roles = {context.get_role(name) for routine in routines for name in routine.parameters}
        for routine in (
            routines if {Role.ROWS, Role.LABELS} <= roles or Role.QUERIES in roles else ()
        ):
            for name in sorted(find_free_names(routine.node) & data_names):
                role = context.get_role(name)
                if role in roles and (
                    is_trainer(routine.name) or role != Role.ROWS or Role.LABELS in roles
                ):
                    line = min(
                        node.lineno
                        for node in ast.walk(routine.node)
                        if isinstance(node, ast.Name) and node.id == name
                    )
                    yield observe("stray-global", None, line, name=name, routine=routine.name)
