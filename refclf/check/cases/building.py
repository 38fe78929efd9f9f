"""Builds the cases of a model from their designs, or from a user's table.

Format 1's cases depend on the model and not on its options, so saved answers can be compared under
any options. `adapt_cases` then fits them to the options.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from random import Random

from ...errors import Error, InputError
from ...estimators.inputs import Reader
from ...estimators.labels import read_classes, read_labels
from ...guard import progress
from ...guard.simulation import shuffled
from ..reference import Fitted, Reference
from .case import Case
from .designs import DESIGNS, LIVE_DESIGNS, Design
from .queries import PortableFit, interpolate, select_queries
from .sampling import sample_case
from .shapes import adapt_to_binary_model, add_rows, set_class_count, set_feature_count
from .transforms import TRANSFORMS, scale_features

MAX_TABLE_QUERIES = 200
MAX_SAMPLING_ATTEMPTS = 60
MAX_TRAINING_SCORE = 9  # below this, an undamped Newton iteration from 0 converges
MIN_LARGE_K, MAX_LARGE_K = 8, 200  # for these numbers of neighbours, small designs get more rows
CALIBRATION_QUERY_COUNT = 19


def get_designed_cases(reference: Reference) -> list[Case]:
    """Return the cases of format 1."""
    return [_build_case(reference, design) for design in _select_designs(reference, DESIGNS)]


def get_live_cases(reference: Reference) -> list[Case]:
    """Return the cases that only a live candidate is given. Format 1 does not have them."""
    return [_build_case(reference, design) for design in _select_designs(reference, LIVE_DESIGNS)]


def build_calibration_case(reference: Reference, feature_count: int, class_count: int) -> Case:
    """Return a small well-posed case of this shape, with no queries on the boundary.

    Each class has at least 12 rows. The row count differs from every other dimension.
    """
    design = Design("calibration", "a small case that shows how to call the program", (10, 13, 9))
    shaped = set_class_count(design, class_count)
    shaped = shaped and set_feature_count(shaped, reference.family, feature_count)
    if not shaped:
        raise InputError(f"feature_count must be 1 or more, and it is {feature_count}.")
    shaped = add_rows(shaped, _get_large_k(reference))
    case = _build_case(reference, shaped._replace(query_count=CALIBRATION_QUERY_COUNT, hard=True))
    return case._replace(hard=False)


def _select_designs(reference: Reference, designs: Sequence[Design]) -> list[Design]:
    """Return the designs that apply to the model, in the shapes that format 1 gives them."""
    family, selected = reference.family, []
    for design in designs:
        if design.families and family.designs not in design.families.split():
            continue
        if family.max_features:
            design = design._replace(D=min(design.D, family.max_features[design.hard]))
        selected.append(adapt_to_binary_model(design) if reference.binary else design)
    return list(filter(None, selected))


def _build_case(reference: Reference, design: Design) -> Case:
    return _build_cached_case(reference.name, reference.base_name, design)


@cache
def _build_cached_case(model_name: str, base_name: str | None, design: Design) -> Case:
    progress.begin(f"designing the case {design.name}")
    if design.variant_of:
        original = design._replace(name=design.variant_of, variant_of="", transform="")
    else:
        original = design
    case = _sample_well_posed_case(model_name, base_name, original._replace(description=""))
    if design.transform in TRANSFORMS:
        case = TRANSFORMS[design.transform](case, design.amount)
    return case._replace(id=f"{model_name}/{design.name}", description=design.description)


@cache
def _sample_well_posed_case(model_name: str, base_name: str | None, design: Design) -> Case:
    """Return the first sample that has a moderate estimate and enough usable queries."""
    reference = Reference(model_name, {"base": base_name} if base_name else {})
    for attempt in range(MAX_SAMPLING_ATTEMPTS):
        random = Random(f"{design.name} {attempt}")
        case = sample_case(design, reference.family, random)
        try:
            fitted = PortableFit(reference, case)
        except Error:
            continue
        if _has_moderate_estimate(case, fitted, reference):
            queries = select_queries(design, case, fitted, random)
            if len(queries) >= design.query_count * 2 // 3:
                return case._replace(X_test=queries)
    return case._replace(X_test=case.X_test[: design.query_count])


def _has_moderate_estimate(case: Case, fitted: Fitted, reference: Reference) -> bool:
    """Return whether every class has every word, or every training score is small."""
    if reference.family.counts:
        classes = [[x for x, label in zip(case.X, case.y) if label == k] for k in range(case.K)]
        return all(any(counts) for rows in classes for counts in zip(*rows))
    if reference.iterative:
        return all(abs(a_k) < MAX_TRAINING_SCORE for a in fitted.log_odds(case.X) for a_k in a)
    return True


def adapt_cases(cases: Sequence[Case], reference: Reference, live: bool = True) -> list[Case]:
    """Return the cases that suit the check's options. Adapting them again changes nothing.

    For a `live` candidate, a designed case of another shape is rebuilt under the same id, and the
    full designed set gains the live cases. Any other case of another shape is left out.
    """
    check_options = reference.check_options
    if live:
        cases = _add_live_cases(cases, reference)
        cases = list(filter(None, (_reshape_case(case, reference) for case in cases)))
    return [
        _apply_units(case, check_options.units)
        for case in cases
        if check_options.min_features <= case.D
        and check_options.features in (None, case.D)
        and check_options.classes in (None, case.K)
        and (check_options.integers or case.name != "whole-numbers")
    ]


def _add_live_cases(cases: Sequence[Case], reference: Reference) -> list[Case]:
    if not reference.params.get("alpha"):  # the posterior of a query with an unseen word is 0 / 0
        return list(cases)
    names = {case.name for case in cases}
    if any(design.name not in names for design in _select_designs(reference, DESIGNS)):
        return list(cases)
    return [*cases, *(case for case in get_live_cases(reference) if case.name not in names)]


def _reshape_case(case: Case, reference: Reference) -> Case | None:
    """Return the case in the shape that the options ask for, where it can be rebuilt so."""
    check_options, k = reference.check_options, _get_large_k(reference)
    has_shape = check_options.features in (None, case.D) and check_options.classes in (None, case.K)
    if has_shape and len(case.X) >= 2 * k:
        return case
    designs = _select_designs(reference, DESIGNS + LIVE_DESIGNS)
    design = next((design for design in designs if design.name == case.name), None)
    if design is None:  # a user's table
        first_two_classes = [n for n, label in enumerate(case.y) if label < 2]
        return case.select_rows(first_two_classes) if check_options.classes == 2 else case
    design = set_class_count(design, check_options.classes)
    design = design and set_feature_count(design, reference.family, check_options.features)
    return design and _build_case(reference, add_rows(design, k))


def _get_large_k(reference: Reference) -> int:
    """Return knn's `k` if a small case would have too few rows for it, and otherwise 0."""
    k: int = 0 if reference.family.degree else reference.core.k
    return k if MIN_LARGE_K <= k <= MAX_LARGE_K else 0


def _apply_units(case: Case, units: float) -> Case:
    if case.hard or case.units == units:
        return case
    return scale_features(case, units / case.units)._replace(units=units)


def build_table_cases(reference: Reference, X: object, y: object) -> list[Case]:
    """Return the user's table as a case, and two subsets of it on which to verify a hypothesis."""
    rows = [list(map(float, row)) for row in Reader().training(X)]
    labels = read_labels(y, len(rows))
    class_indices = {label: k for k, label in enumerate(read_classes(labels))}
    if len(rows) < 3:
        raise InputError("The table needs at least three rows.")
    order = shuffled(range(len(rows)), Random(0))
    queries = [rows[n] for n in order[: MAX_TABLE_QUERIES // 2]]
    if not reference.family.counts:  # interpolated counts may be impossible in every class
        queries += [interpolate(a, b, 0.37) for a, b in pairwise(queries)]
    indices = [class_indices[label] for label in labels]
    table = Case(f"{reference.name}/table", "your table", rows, indices, queries)
    cases = [table]
    for part in (1, 2):
        subset = table.select_rows(sorted(set(order) - set(order[part::3])))
        if set(subset.y) == set(table.y):
            cases.append(
                subset._replace(id=f"{table.id}-part-{part}", description="most of your table")
            )
    return cases
