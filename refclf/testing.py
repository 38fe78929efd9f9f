"""Assertions for test suites. Nothing here imports pytest.

@pytest.mark.parametrize("case", refclf.testing.cases("lda"), ids=str)
def test_lda(case):
    case.assert_agrees(MyLDA)
"""

import math
import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from types import ModuleType
from typing import Any, NamedTuple

from . import registry
from .check import Case, Report, check, gate
from .check.cases.building import get_designed_cases
from .check.comparison.oracle import compute_quick_expected
from .check.execution.candidates import TIMEOUT
from .check.execution.loading import DefinitionLoader, compile_program
from .check.reference import Reference
from .check.source.reader import read_program
from .errors import Error, InputError, NotFittedError
from .estimators.base import Classifier

SCORES = ("discriminants", "predict_log_proba", "predict_proba")


def assert_agrees(
    model: str,
    implementation: Any,
    *,
    with_options: dict[str, Any] | None = None,
    cases: Sequence[Case] | None = None,
    timeout: float = TIMEOUT,
    accept: str | Sequence[str] = (),
    skip: str | Sequence[str] = (),
    require: float | None = None,
    **options: Any,
) -> Report:
    """Fail with the checker's report unless the verdict is `agrees`, or one in `accept`.

    `accept`, `skip` and `require` are as the flags of those names, and `options` as for --set.
    """
    __tracebackhide__ = True
    passing = gate.parse_passing_verdicts(accept)
    report = check(
        model,
        implementation,
        options,
        with_options=with_options,
        cases=cases,
        timeout=timeout,
        skip=gate.split_names(skip),
        require=require,
    )
    if report.verdict not in passing:
        raise AssertionError(str(report))
    return report


def load_definitions(path: str | os.PathLike[str]) -> ModuleType:
    """Return a script or notebook as a module, with only its imports, definitions and constants.

    No statement that loads data, trains or plots is run. An adapter uses this to reach the code.
    """
    compiled = compile_program(read_program(os.fspath(path)))
    names = {
        name for statement in next(iter(compiled.statements.values())) for name in statement.binds
    }
    return DefinitionLoader(compiled).load_main(names)


class Example(NamedTuple):
    """One case, for a parametrised test."""

    model: str
    options: dict[str, Any]
    case: Case

    def __str__(self) -> str:
        return self.case.id

    def assert_agrees(self, implementation: Any, **with_options: Any) -> None:
        __tracebackhide__ = True
        assert_agrees(
            self.model, implementation, with_options=with_options, cases=[self.case], **self.options
        )


def cases(model: str, **options: Any) -> list[Example]:
    """The designed cases that have an estimate under these options."""
    reference = Reference(model, options)
    well_posed = [
        c
        for c in get_designed_cases(reference)
        if not compute_quick_expected(reference, c, 0).refusal
    ]
    return [Example(model, options, case) for case in well_posed]


def assert_contract(model: str | Callable[..., Any], **options: Any) -> None:
    """Fail unless a registered name, class or factory behaves as every built-in model does."""
    __tracebackhide__ = True

    def create_model() -> Any:
        return registry.create(model, **options) if isinstance(model, str) else model(**options)

    names = ["b", "a"] if getattr(create_model(), "binary", False) else ["c", "a", "b"]
    X = [[float(1 + n * 7 % 11), float(1 + n * 5 % 13)] for n in range(36)]
    y = [names[(n + n // 5) % len(names)] for n in range(36)]
    for clause in _check_labels, _check_outputs, _check_state, _check_refusals:
        for holds, requirement in clause(create_model, deepcopy(X), list(y)):
            if not holds:
                raise AssertionError(f"{model!r} breaks the contract: {requirement}.")
    if isinstance(create_model(), Classifier) and "digits" not in options:
        assert_contract(model, **options, digits=20)


Clauses = Iterator[tuple[bool, str]]


def _check_labels(create_model: Callable[[], Any], X: Any, y: Any) -> Clauses:
    model, given = create_model(), deepcopy((X, y))
    yield model.fit(X, y) is model, "fit returns the model"
    classes = getattr(model, "classes_", None)
    yield (
        isinstance(classes, list) and classes == sorted(set(y)),
        "classes_ is the list of sorted labels",
    )
    predicted = model.predict(X)
    yield (
        type(predicted) is list and len(predicted) == len(X),
        "predict gives a list, one for each row",
    )
    yield set(predicted) <= set(y), "predict gives the labels that fit was given"
    yield (
        [model.predict([x])[0] for x in X] == predicted,
        "a row's label does not depend on its batch",
    )
    yield given == (X, y), "inputs are never modified"


def _check_outputs(create_model: Callable[[], Any], X: Any, y: Any) -> Clauses:
    model = create_model().fit(X, y)
    chosen = [model.classes_.index(label) for label in model.predict(X)]
    for name in filter(lambda name: hasattr(model, name), SCORES):
        rows = getattr(model, name)(X)
        shape = [(type(row), len(row)) for row in rows]
        yield shape == [(list, len(model.classes_))] * len(X), f"{name} gives N lists of K numbers"
        yield all(max(a) - a[k] < 1e-9 for a, k in zip(rows, chosen)), f"predict maximises {name}"
    if hasattr(model, "predict_proba"):
        P = model.predict_proba(X)
        yield all(abs(sum(p) - 1) < 1e-9 and min(p) >= 0 for p in P), "probabilities sum to 1"
        logs = model.predict_log_proba(X) if hasattr(model, "predict_log_proba") else []
        gaps = [math.exp(log_p) - float(p) for a, b in zip(logs, P) for log_p, p in zip(a, b)]
        yield all(abs(gap) < 1e-9 for gap in gaps), "predict_log_proba is the log of predict_proba"


def _check_state(create_model: Callable[[], Any], X: Any, y: Any) -> Clauses:
    def collect_outputs(model: Any) -> Any:
        return [getattr(model, name)(X) for name in ("predict", *SCORES) if hasattr(model, name)]

    model = create_model().fit(X, y)
    yield (
        collect_outputs(create_model().fit([x[::-1] for x in X], y[::-1]).fit(X, y))
        == collect_outputs(model),
        "fit starts afresh",
    )
    yield (
        collect_outputs(pickle.loads(pickle.dumps(model))) == collect_outputs(model),
        "a fitted model pickles",
    )
    if hasattr(model, "get_params"):
        again = create_model().set_params(**model.get_params()).fit(X, y)
        yield (
            collect_outputs(again) == collect_outputs(model),
            "set_params takes what get_params gives",
        )


def _check_refusals(create_model: Callable[[], Any], X: Any, y: Any) -> Clauses:
    yield (
        _raises(NotFittedError, create_model().predict, X),
        "predict before fit raises NotFittedError",
    )
    faults: list[tuple[str, Any, Any]] = [
        ("ragged rows", [*X[1:], [1.0]], y),
        ("NaN", [*X[1:], [1.0, math.nan]], y),
        ("text", [*X[1:], [1.0, "2"]], y),
        ("no rows", [], []),
        ("one class", X, y[:1] * len(y)),
        ("too few labels", X, y[1:]),
    ]
    for what, rows, labels in faults:
        model = create_model().fit(X, y)
        yield _raises(InputError, model.fit, rows, labels), f"fit on {what} raises InputError"
        yield _raises(NotFittedError, model.predict, X), "a failed fit leaves the model unfitted"
    narrow = [[1.0]]
    yield (
        _raises(InputError, create_model().fit(X, y).predict, narrow),
        "a short query raises InputError",
    )


def _raises(expected: type[Error], function: Callable[..., Any], *arguments: Any) -> bool:
    try:
        function(*arguments)
    except Exception as error:
        return isinstance(error, expected)
    return False
