"""Chooses the call: by the file's own use and by names, and never by which one agrees."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import product

from ..evidence import CallEvidence, Observation, observe
from ..execution.candidates import Candidate
from ..execution.loading import find_missing_imports
from ..execution.plans import (
    CANDIDATE,
    FALLBACK_METHOD,
    KEEP_MODEL,
    CallPlan,
    Code,
    Container,
    LabelShape,
    Meaning,
    Output,
)
from ..execution.targets import Shape
from ..reference import Reference
from ..source.names import find_bound_names, find_calls, get_called_name
from ..source.outline import Outline
from ..source.program import Program, Segment
from ..source.selection import list_statements
from . import Invocation
from .description import describe_call, format_code, format_outputs
from .guessed import propose_guessed_calls
from .hints import Coding, documents_signed_labels, find_numbers, read_hints
from .naming import Promise, is_trainer, mentions_model, name_matches
from .observed import propose_observed_calls
from .offerings import MethodSurvey, find_stray_globals
from .parameters import MODEL_OPTIONS, Context, assign, load_name
from .proposals import Proposal
from .trials import Calibrator, Trial

MAX_PROPOSALS = 24
MAX_SHAPE_PROPOSALS = 3  # that are tried again in other shapes
DOCUMENTED_METHODS = {
    "predict_log_proba": Meaning.LOG_PROBA,
    "predict_proba": Meaning.PROBA,
    "discriminants": Meaning.DISCRIMINANTS,
}
EMPTY_PROGRAM = Program("", "", (Segment(""),))


def find_invocation(candidate: Candidate, reference: Reference) -> Invocation:
    """Return how to call the candidate. Its `plan` is None if no way was found."""
    if not candidate.is_python:
        return Invocation(CallPlan())
    if failure := candidate.info.load_failure:
        return Invocation(
            None, None, notes=[observe("not-loaded", None, failure.line, error=failure.message)]
        )
    context = Context(
        Outline(candidate.program or EMPTY_PROGRAM),
        reference.name,
        reference.model_options,
        candidate.options,
    )
    calibrator = Calibrator(candidate, reference)
    named = _propose_documented_call(context, candidate, reference)
    failed: list[tuple[Proposal, Trial]] = []
    base_names: set[str] = set()  # the routines of a binary classifier
    for proposal, shapes in _iterate_attempts(context, calibrator, named):
        if proposal.predictor and proposal.predictor.name in base_names and proposal.affinity <= 0:
            continue
        trial = calibrator.find_trial(proposal, shapes)
        if _is_base_classifier(context, proposal, trial):
            base_names |= proposal.definitions | {getattr(proposal.predictor, "name", "")}
            continue
        if trial.runs and (trial.is_plausible or _is_surely_the_classifier(proposal)):
            return _build_invocation(context, calibrator, proposal, trial, failed)
        failed.append((proposal, trial))
        if calibrator.is_exhausted or (proposal is named and trial.response.timed_out):
            break
    if not failed:
        return Invocation(None, None, notes=[observe("not-called")])
    proposal, trial = failed[0]
    for other, other_trial in failed:  # of the ways to the likeliest predictor, the furthest
        if other.predictor == proposal.predictor and other_trial.is_better_than(trial):
            proposal, trial = other, other_trial
    return _build_invocation(context, calibrator, proposal, trial, [])


def _propose_documented_call(
    context: Context, candidate: Candidate, reference: Reference
) -> Proposal | None:
    """Return the call that the manual gives for a named estimator or function."""
    if candidate.info.shape == Shape.OTHER:
        return None
    is_absolute = reference.family.absolute
    prediction = Meaning.LABELS_OR_DISCRIMINANTS if is_absolute else Meaning.LABELS_OR_PROBA
    X, y, X_test = map(load_name, ("$X", "$y", "$X_test"))
    if candidate.info.shape == Shape.FUNCTION:
        plan = CallPlan(
            outputs=(Output(Code(ast.Call(load_name(CANDIDATE), [X, y, X_test])), prediction),)
        )
    else:
        constructor = ast.Call(load_name(CANDIDATE))
        steps = (
            assign("model", ast.Call(load_name(KEEP_MODEL), [constructor])),
            ast.Expr(_call_method("fit", X, y)),
        )
        meanings = DOCUMENTED_METHODS | {
            "predict": prediction,
            FALLBACK_METHOD: Meaning.DISCRIMINANTS,
        }
        outputs = [
            Output(Code(_call_method(name, X_test)), meaning, is_optional=True)
            for name, meaning in meanings.items()
        ]
        plan = CallPlan(
            tuple(map(Code, steps)), (), tuple(outputs), constructor=Code(constructor), refits=True
        )
    name = candidate.info.name.partition(".")[0]
    own = context.outline.find_reachable([load_name(name)])
    hints = read_hints(context.outline, list(own.values()), [])
    if not documents_signed_labels(own.get(name)):
        hints = hints._replace(codings=tuple(dict.fromkeys([Coding(), *hints.codings])))
    return Proposal(
        plan._replace(is_named=True), CallEvidence.DOCUMENTED, hints, definitions=frozenset(own)
    )


def _call_method(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(load_name("model"), name, ast.Load()), list(arguments))


def _iterate_attempts(
    context: Context, calibrator: Calibrator, named: Proposal | None
) -> Iterator[tuple[Proposal, Sequence[tuple[int, int]]]]:
    """Yield each proposal with the usual shapes. The likeliest are also tried in other shapes."""
    if named:
        yield named, calibrator.shapes
    proposals = [*filter(None, [named]), *rank_proposals(context, calibrator.candidate)]
    for index, proposal in enumerate(proposals):
        if proposal is not named:
            yield proposal, calibrator.shapes
        terms, hints = calibrator.reference.check_options, proposal.hints
        feature_counts = dict.fromkeys(
            [len(hints.feature_columns) or 4, *hints.integers[:6], 4, 2, 3, 1]
        )
        class_counts = (
            [2]
            if calibrator.reference.binary
            else dict.fromkeys([3, 2, *(K for K in hints.integers[:6] if K <= 10)])
        )
        shapes = product(
            [terms.features] if terms.features else feature_counts,
            [terms.classes] if terms.classes else class_counts,
        )
        if index < MAX_SHAPE_PROPOSALS and _is_surely_the_classifier(proposal):
            layout_count = 0
            for shape in shapes:
                if shape not in calibrator.shapes and layout_count < 12:
                    layout_count += 1
                    yield proposal, [shape]


def rank_proposals(context: Context, candidate: Candidate) -> list[Proposal]:
    """Return the proposals for the one classifier that the file uses, or that is best named."""
    name = candidate.info.name.partition(".")[0]
    if name and name not in context.outline.definitions:
        return []
    observed = propose_observed_calls(context) if candidate.info.is_file else []
    observed = [each for each in observed if not name or name in each.definitions]
    proposals = [*observed, *propose_guessed_calls(context, name)]
    helpers = {
        helper
        for each in proposals
        if each.predictor
        for helper in context.outline.find_reachable([each.predictor.node])
        if helper != each.predictor.owner
    }

    def get_rank(proposal: Proposal) -> tuple[int, ...]:
        predictor = proposal.predictor
        is_used = proposal.evidence == CallEvidence.OBSERVED and proposal.promise == Promise.LABELS
        return (
            max(0, -proposal.affinity),
            not (is_used or (proposal.affinity > 0 and proposal.promise == Promise.LABELS)),
            not is_used,
            proposal.promise != Promise.LABELS and bool(predictor and is_trainer(predictor.name)),
            -proposal.affinity,
            proposal.promise != Promise.LABELS,
            proposal.evidence != CallEvidence.OBSERVED,
            bool(predictor and (predictor.name in helpers or predictor.owner in helpers)),
            proposal.promise != Promise.SCORES,
        )

    unique = {
        (each.plan.fit_steps, each.plan.query_steps, ast.dump(each.expressions[0])): each
        for each in reversed(proposals)
    }
    ranked = sorted(
        (
            each
            for each in proposals
            if each.affinity > -2 and any(each is kept for kept in unique.values())
        ),
        key=get_rank,
    )
    return [each for each in ranked if _is_same_classifier(ranked[0], each)][:MAX_PROPOSALS]


def _is_same_classifier(first: Proposal, other: Proposal) -> bool:
    """If the likeliest classifier cannot be called, no other is checked in its place."""
    if first.promise != Promise.LABELS:
        return other.affinity >= min(first.affinity, 0)
    owners = [each.predictor.owner if each.predictor else "" for each in (first, other)]
    return owners[0] == owners[1] and other.affinity >= min(first.affinity, 0)


def _is_base_classifier(context: Context, proposal: Proposal, trial: Trial) -> bool:
    """Return whether this is a binary classifier, where a multiclass reduction is asked for."""
    is_multiclass = context.model in ("ovr", "ovo") and "classes" not in context.model_options
    return (
        is_multiclass and trial.is_binary and proposal.affinity <= 0 and not proposal.plan.is_named
    )


def _may_be_another_model(context: Context, proposal: Proposal) -> bool:
    """Return whether the call's names are another model's, while the file also names this one."""
    sites = context.outline.main_sites
    names = [name for site in sites for name in sorted(find_bound_names(site.node))]
    return proposal.affinity < 0 and mentions_model(context.model, names)


def _is_surely_the_classifier(proposal: Proposal) -> bool:
    """Return whether its names leave little doubt, even if its answers are poor."""
    is_documented = proposal.evidence == CallEvidence.DOCUMENTED
    return proposal.promise == Promise.LABELS or is_documented or proposal.plan.is_named


def _build_invocation(
    context: Context,
    calibrator: Calibrator,
    proposal: Proposal,
    trial: Trial,
    failed: list[tuple[Proposal, Trial]],
) -> Invocation:
    plan, faults, notes = trial.plan, [], list(_observe_omissions(context, proposal, trial.plan))
    if trial.case and not plan.is_named:
        survey = MethodSurvey(context, calibrator, proposal, trial)
        plan, faults, notes = (
            survey.plan._replace(constructor=_find_constructor(plan)),
            survey.faults,
            notes + survey.notes,
        )
        faults += find_stray_globals(context, plan, proposal.definitions)
    for other, other_trial in failed[:1]:
        if (
            other.predictor
            and name_matches("pred|classif", other.predictor.name)
            and other.promise == Promise.LABELS
            and other.predictor != proposal.predictor
            and other.predictor.name not in proposal.definitions
        ):
            error = other_trial.response.failure
            faults.append(
                observe(
                    "method-fails" if error else "method-fails/invalid",
                    name=other.predictor.name,
                    error=error and error.message,
                )
            )
    _, option = MODEL_OPTIONS.get(context.model, (None, ""))
    value = plan.parameters.get(f"${option}")
    nodes = [
        node
        for name in sorted(proposal.definitions)
        for node in ast.walk(context.outline.definitions[name])
    ]
    nodes += [node for step in (*plan.fit_steps, *plan.query_steps) for node in ast.walk(step.node)]
    shape = trial.case and (len(trial.case.X[0]), trial.case.K)
    name = calibrator.candidate.info.name.rpartition(".")[2]
    is_ambiguous = _is_ambiguous(proposal, trial) or _may_be_another_model(context, proposal)
    return Invocation(
        plan,
        CallEvidence.GUESSED
        if is_ambiguous or _is_layout_guessed(proposal, trial)
        else proposal.evidence,
        code="\n".join(
            [
                *(format_code(plan, step) for step in (*plan.fit_steps, *plan.query_steps)),
                *format_outputs(plan),
            ]
        ),
        description=describe_call(plan, name if name.isidentifier() else "candidate"),
        declared_options={option: value} if isinstance(value, int | float) else {},
        literal_options={option: find_numbers(nodes)} if option else {},
        shape=None if shape in calibrator.shapes else shape,
        events_per_number=calibrator.max_event_count / (len(trial.case.X) * len(trial.case.X[0]))
        if trial.case
        else 0,
        is_ambiguous=is_ambiguous,
        is_failing=not (trial.runs or plan.is_named),
        faults=faults,
        notes=notes,
    )


def _is_ambiguous(proposal: Proposal, trial: Trial) -> bool:
    """Return whether poor answers may come from a choice that the text left open."""
    is_lone_score = (
        trial.plan.outputs[0].meaning in (Meaning.SCORES, Meaning.TARGET)
        and trial.case is not None
        and trial.case.K == 2
        and trial.failure_count > 0
    )
    layout = trial.plan.layout
    has_other_coding = (
        bool(layout.labels or layout.first_label) or proposal.hints.codings[0] != Coding()
    )
    gives_labels = proposal.affinity > 0 and trial.plan.outputs[0].meaning == Meaning.LABELS
    is_doubtful = not (_is_surely_the_classifier(proposal) or gives_labels)
    return not trial.is_plausible and (is_lone_score or has_other_coding or is_doubtful)


def _is_layout_guessed(proposal: Proposal, trial: Trial) -> bool:
    layout = trial.plan.layout
    is_usual = not layout.is_transposed and layout.label_shape in (
        LabelShape.FLAT,
        *proposal.hints.label_shapes,
    )
    is_documented = (
        is_usual
        and layout.label_index is None
        and layout.container not in (Container.TEXTS, Container.TOKENS)
    )
    if proposal.evidence == CallEvidence.DOCUMENTED:
        return not is_documented
    return not (is_usual or trial.is_plausible)


def _find_constructor(plan: CallPlan) -> Code | None:
    """Return the constructor call, if the fit is that and one call of `fit` on the plain data."""
    texts = [format_code(plan, step) for step in plan.fit_steps]
    layout = plan.layout
    is_plain = layout == type(layout)(
        layout.container, label_column=layout.label_column
    ) and "_ones_" not in str(plan.fit_steps)
    constructors = [
        call.args[0]
        for step in plan.fit_steps
        for call in ast.walk(step.node)
        if isinstance(call, ast.Call) and ast.unparse(call.func) == KEEP_MODEL
    ]
    fits_once = bool(texts) and re.search(r"\.fit\(\w+, \w+\)$", texts[-1]) is not None
    return Code(constructors[0]) if is_plain and fits_once and len(constructors) == 1 else None


def _observe_omissions(
    context: Context, proposal: Proposal, plan: CallPlan
) -> Iterator[Observation]:
    """Yield a note for each thing that the checker supplied, lowered or left unchecked."""
    outline = context.outline
    if plan.is_named:
        return
    for name in find_missing_imports(
        list(list_statements(site.node for site in outline.main_sites))
    ):
        yield observe("note-call/import", name=name)
    if "$iterations" in plan.parameters:
        yield observe("note-call/iterations", count=plan.parameters["$iterations"])
    called = {get_called_name(call) for step in plan.fit_steps for call in find_calls(step.node)}
    methods = outline.get_methods(proposal.predictor.owner) if proposal.predictor else {}
    called |= {get_called_name(call) for each in methods.values() for call in find_calls(each.node)}
    for name in filter(is_trainer, methods):
        if name not in called and not name.startswith("_"):
            yield observe("note-call/not-checked", name=name)
    for name, node in outline.definitions.items():
        if name not in proposal.definitions and not outline.is_in_sibling(node):
            methods = outline.get_methods(name)
            is_classifier = any(map(is_trainer, methods)) and any(
                "predict" in each or "classif" in each for each in methods
            )
            if is_classifier or (
                is_trainer(name)
                and not methods
                and not outline.find_reachable([node]).keys()
                & {getattr(proposal.predictor, "name", "")}
            ):
                yield observe("note-call/not-checked", name=name)
