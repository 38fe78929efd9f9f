"""Recovers the step size, step count and penalty of a gradient descent from one probe case.

The probe's classes almost coincide, so the loss is a parabola in each weight, of known curvature
λ. After T steps of size h from 0, a weight has moved by [1 − (1 − hλ)ᵀ] / λ times its first
gradient: its displacement. Features of several scales give several λ, which determine h, T and
the penalty.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product

from ...numeric import Vector
from ..cases.case import Case
from ..comparison.boundary import narrow_segments
from ..comparison.results import CaseResult
from ..comparison.runner import CaseRunner
from ..reference import MAX_STEPS, Reference
from .curve_fitting import list_roundings, solve_by_gauss_newton
from .option_search import CHOICES, Options, list_combinations
from .verification import compare_alternative, run_case, select_answered, sort_by_size

FEATURE_SCALES = (0.5, 0.1, 0.02, 4e-3, 1e-3, 1e-4)
CLASS_SEPARATION = 1e-5  # σ is linear to within its square, and gradients keep 11 digits
ROW_COUNT = 8
# For each `loss` option: the factors that relate the step, and l2, to those of the mean loss.
LOSS_UNITS = {"mean": (1, 1), "sum": (ROW_COUNT, ROW_COUNT), "mean-of-both": (1, ROW_COUNT)}
MAX_RESIDUAL = 1e-6  # of the displacements, relative
RESIDUAL_NOISE = 1e-10  # step counts whose residuals differ by less fit equally well


def propose_descents(runner: CaseRunner, results: Sequence[CaseResult]) -> Iterator[Options]:
    """Yield the options of each descent that fits the probe and passes two small cases."""
    reference = runner.reference
    results = [each for each in sort_by_size(select_answered(results)) if len(each.case.X_test) > 9]
    is_linear_descent = reference.iterative and reference.family.degree == 1
    if not (results and is_linear_descent and runner.candidate.is_live):
        return
    results.sort(key=lambda result: (not result.boundary_points, result.case.name == "balanced"))
    labels_only = results[0].labels_only
    displacements = _measure_from_labels(runner) if labels_only else _measure_from_scores(runner)
    if not (displacements and min(displacements) > 0):
        return
    for descent in solve_descents(displacements, labels_only):
        for options in _list_equivalent_options(reference, *descent):
            changed = reference.changed(options)
            if all(compare_alternative(changed, result) > 0 for result in results[:2]):
                yield options


def _get_hadamard_entry(row: int, column: int) -> int:
    """Return ±1. The columns are orthogonal, and column 0 is all ones."""
    return -1 if (row & column).bit_count() % 2 else 1


def _build_probe(runner: CaseRunner, queries: list[list[float]]) -> Case:
    signs = [_get_hadamard_entry(n, 1) for n in range(ROW_COUNT)]
    X = [
        [
            scale * (_get_hadamard_entry(n, d + 2) + CLASS_SEPARATION * sign)
            for d, scale in enumerate(FEATURE_SCALES)
        ]
        for n, sign in enumerate(signs)
    ]
    y = [int(sign > 0) for sign in signs]
    return Case(f"{runner.reference.name}/descent", "the step", X, y, queries)


def _build_query(coefficients: dict[int, float]) -> list[float]:
    """Return the point whose log-odds are Σ coefficients[d] × (displacement of weight d)."""
    scales = enumerate(FEATURE_SCALES)
    return [2 * coefficients.get(d, 0.0) / CLASS_SEPARATION / scale for d, scale in scales]


def _measure_from_labels(runner: CaseRunner) -> Vector | None:
    """Return each weight's displacement relative to the first, from the decision boundary."""
    others = range(1, len(FEATURE_SCALES))
    segments = [(_build_query({0: 1e-3}), _build_query({0: 1e-3, d: -2e-3})) for d in others]
    (narrowed,) = narrow_segments(runner, [_build_probe(runner, [])], [segments], 14)
    ratios = [
        -x[0] * FEATURE_SCALES[0] / (x[d] * FEATURE_SCALES[d] or -1)
        for d, (x, _) in zip(others, narrowed)
    ]
    return [1.0, *ratios] if len(narrowed) == len(segments) else None


def _measure_from_scores(runner: CaseRunner) -> Vector | None:
    """Return each weight's displacement. The second request measures at log-odds near 1."""
    estimates = [1e4] * len(FEATURE_SCALES)
    for _ in range(2):
        case = _build_probe(runner, [_build_query({d: 1 / e}) for d, e in enumerate(estimates)])
        scores = run_case(runner, case, reuse_fit=True).scores()
        estimates = [estimate * (b - a) for estimate, (a, b) in zip(estimates, scores or [])]
        if not (estimates and all(1e-100 < estimate < 1e100 for estimate in estimates)):
            return None
    return estimates


def _predict_displacements(S: float, T: float, penalty: float) -> Vector:
    """Return the displacements after T steps whose sizes add up to S, on the mean loss."""
    curvatures = [scale * scale / 4 + penalty for scale in FEATURE_SCALES]
    rates = [min(S * curvature / T, 1 - 1e-15) for curvature in curvatures]
    return [-math.expm1(T * math.log1p(-rate)) / c for rate, c in zip(rates, curvatures)]


def solve_descents(displacements: Vector, is_relative: bool) -> Iterator[tuple[float, int, float]]:
    """Yield each h, T and penalty that give `displacements`, the roundest good T first."""

    def solve(T: int | None, start: Vector) -> tuple[Vector, float]:
        """Solve for log S; for S × penalty if `start` has it; and for 1/T unless T is given."""

        def compute_residuals(v: Vector) -> Vector:
            S = math.exp(max(-50, min(v[0], 50)))
            has_penalty = len(v) > (1 if T else 2)
            try:
                count = T or 1 / (v[-1] or 1e-12)
                predicted = _predict_displacements(S, count, v[1] / S if has_penalty else 0)
                logs = [math.log(p / q) for p, q in zip(displacements, predicted)]
            except (ArithmeticError, ValueError):
                return [math.inf] * len(displacements)
            return [value - logs[0] * is_relative for value in logs]

        return solve_by_gauss_newton(compute_residuals, start)

    guess = math.log(displacements[-1] * (8 if is_relative else 1))
    starts = [[guess, 1e-3], [guess - 4, 0.01], [guess, 0.1, 1e-3], [guess + 1, 2.0, 1e-3]]
    for v, residual in (solve(None, start) for start in starts):
        if residual < MAX_RESIDUAL and v[-1] > 1 / MAX_STEPS / 2:
            counts = dict.fromkeys(max(1, round(T)) for T in list_roundings(1 / v[-1], 6))
            solutions = [(T, *solve(T, v[:-1])) for T in counts if T <= MAX_STEPS]
            solutions.sort(key=lambda solution: solution[2] > 3 * residual + RESIDUAL_NOISE)
            for T, (log_S, *scaled_penalty), _ in solutions:
                yield math.exp(log_S) / T, T, sum(scaled_penalty) / math.exp(log_S)
            return


def _list_equivalent_options(
    reference: Reference, h: float, T: int, penalty: float
) -> Iterator[Options]:
    """Yield each set of options that gives this descent on the probe."""
    vector_count = 2 if reference.family.all_vectors else 1  # each one moves the log-odds
    choices = {name: CHOICES[name] for name in ("intercept", "class_weight")}
    choices |= {"penalize_intercept": [False, True]} if penalty else {}
    for variant, loss in product(list_combinations(reference, choices), LOSS_UNITS):
        step_unit, penalty_unit = LOSS_UNITS[loss]
        step = _round_to_literal(h / step_unit / vector_count)
        l2 = _round_to_literal(penalty * penalty_unit * vector_count)
        if step and l2 is not None and (l2 or loss != "mean-of-both"):
            named = {"solver": "gd", "step": step, "steps": T, "loss": loss, "l2": l2}
            options = {reference.key(name): value for name, value in named.items()}
            yield {key: v for key, v in options.items() if v != reference.params[key]} | variant


def _round_to_literal(value: float) -> float | None:
    """Return the non-negative number of up to 4 digits that equals `value`, or None."""
    if abs(value) < 1e-11:
        return 0
    return next((v for v in list_roundings(value, 4) if 0 < v and abs(v / value - 1) < 1e-5), None)
