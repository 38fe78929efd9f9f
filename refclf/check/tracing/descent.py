"""Compares each recorded step of a descent with the true gradient at the program's own weights."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from ...lists import apply, flat, minus, scaled, with_constant, zeros
from ...models import logistic, softmax
from ...numeric import Matrix, Vector, dot, norm
from .dataflow import DataFlow, Value, find_ancestors, get_called_name, list_ancestors_since
from .quantities import TOLERANCE
from .weight_layouts import Layout, WeightIndex

MAX_STEP_COUNT = 4  # a start at 0 hides most bugs for one step, and a penalty needs two more
MAX_BATCH_COUNT = 5  # sets of rows that are tried for one step
COVERING_EPOCHS = 6  # after so many, random sampling has seldom missed a row
ROUNDED_TOLERANCE = 3e-3  # a step within this may be correct, and rounded to single precision
MAX_WEIGHT = 1e50  # beyond this, products overflow
OTHER_METHOD_CALLS = {"inv", "pinv", "solve", "lstsq", "clip", "sign", "norm"}

type Batch = tuple[int, ...]  # indices of rows
type Rate = tuple[float, int]  # a learning rate, and the size of the batch that it goes with


class Step(NamedTuple):
    start_time: int  # that of the previous step's last update
    updates: list[Value]
    indices: list[WeightIndex]
    before: Vector  # for each of `indices`, like `change` and each gradient
    change: Vector
    weights: list[Matrix]  # several, if the program uses each new weight at once
    gradients: dict[Batch, list[float]]  # for each batch that it may have used; all rows first


class Descent:
    """The first steps of the recorded descent, if its weights have this `layout`."""

    def __init__(self, flow: DataFlow, layout: Layout) -> None:
        self.flow, self.layout = flow, layout
        self.X, self.y = list(with_constant(flow.case.X)), flow.case.y
        self.updates = {update for series in layout.series for update in series.updates}
        self.final_weights = layout.build_matrix([series.final for series in layout.series])
        self.writes = layout.list_writes()
        self.steps = list(self._recover_steps())
        self.rates = self._fit_all_steps(TOLERANCE)
        self.follows_gradient = self._check_gradient() if len(self.steps) > 1 else None
        is_newton = self.steps and layout.shape[0] == 1 and all(map(self._is_newton, self.steps))
        self.is_correct = bool(self.follows_gradient or is_newton)

    def _recover_steps(self) -> Iterator[Step]:
        W, start_time = self.layout.build_matrix([s.initial for s in self.layout.series]), 0
        for step_index in range(MAX_STEP_COUNT):
            writes = [write for write in self.writes if write.step_index == step_index]
            after = {index: w for write in writes for index, w in write.weights.items()}
            is_complete = len(after) == sum(map(len, self.layout.indices))
            if not (is_complete and is_bounded([*W, list(after.values())])):
                return
            initial, updates = W, [write.update for write in writes]
            points: list[Matrix] = []  # the weights at which each component's gradient is taken
            for update, _, written in writes:
                inputs = list_ancestors_since(update.inputs, start_time)
                points += [initial if set(updates).isdisjoint(inputs) else W] * len(written)
                W = [[written.get((k, d), w) for d, w in enumerate(row)] for k, row in enumerate(W)]
            distinct = [V for n, V in enumerate(points) if V not in points[:n]]
            gradients = {}
            for batch in self._list_batches(list_ancestors_since(updates, start_time)):
                G = [self._compute_gradient(V, batch) for V in distinct]
                gradients[batch] = [G[distinct.index(V)][k][d] for V, (k, d) in zip(points, after)]
            before = [initial[k][d] for k, d in after]
            change = minus(list(after.values()), before)
            yield Step(start_time, updates, list(after), before, change, distinct, gradients)
            start_time = updates[-1].time

    def _list_batches(self, inputs: list[Value]) -> list[Batch]:
        """Return all rows; the rows that `inputs` hold one by one; and those held together."""
        row_indices = {x[1]: n for n, x in enumerate(self.X)}  # by the first feature
        reads = [
            (value.node, tuple(row_indices[x] for x in value.numbers if x in row_indices))
            for value in reversed(inputs)
        ]
        singles = [(node, rows[0]) for node, rows in reads if len(rows) == 1]
        sampled = tuple(n for node, n in singles if node is singles[0][0])  # a row may repeat
        groups = (rows for _, rows in reads if len(rows) > 1)
        batches = dict.fromkeys([tuple(range(len(self.X))), tuple(set(sampled)), sampled, *groups])
        return list(filter(None, batches))[:MAX_BATCH_COUNT]

    def _compute_gradient(self, W: Matrix, batch: Batch) -> Matrix:
        X, y = [self.X[n] for n in batch], [self.y[n] for n in batch]
        if len(W) == 1:
            return [logistic.gradient(W[0], X, y)]
        return softmax.gradient(softmax.log_posteriors(W, X), X, y)

    def _fit_all_steps(self, tolerance: float, penalty_sign: int = 1) -> list[Rate]:
        """Return one rate for each step, or none if some step is no multiple of a gradient."""
        rates = [_fit_rates(step, step.indices, tolerance, penalty_sign) for step in self.steps]
        return [candidates[0] for candidates in rates] if all(rates) else []

    def fit_constant_rate(self, indices: Sequence[WeightIndex]) -> float | None:
        """Return the learning rate of these weights, of either sign, if all steps share one."""
        for rates in product(*(_fit_rates(step, indices, TOLERANCE) for step in self.steps)):
            if any(max(eta) - min(eta) <= TOLERANCE * abs(eta[0]) for eta in _rescale_rates(rates)):
                return rates[0][0]
        return None

    def _check_gradient(self) -> bool | None:
        """Return whether the steps go down the gradient, or None if that cannot be decided."""
        if not self.rates:
            has_negative_penalty = self._fit_all_steps(TOLERANCE, penalty_sign=-1)
            is_rounded = self._fit_all_steps(ROUNDED_TOLERANCE) and not has_negative_penalty
            return None if is_rounded or self._is_other_method() else False
        if min(self.rates)[0] < 0:
            return False
        never_grows = any(
            all(later <= earlier * (1 + TOLERANCE) for earlier, later in pairwise(eta))
            for eta in _rescale_rates(self.rates)
        )
        return (never_grows and self._visits_every_row()) or None

    def _visits_every_row(self) -> bool:
        """A loop that skips a row still follows the true gradient of the other rows."""
        N, row_indices = len(self.y), self.flow.row_indices
        if all(batch_size == N for _, batch_size in self.rates):
            return True
        reads = (
            {row_indices[x] for x in value.numbers if x in row_indices}
            for value in find_ancestors(self.updates)
        )
        visited = {n for rows in reads if len(rows) < N for n in rows}
        sample_count = len(self.writes) / len(self.steps[0].updates) * self.rates[0][1]
        batches_vary = len({frozenset(step.gradients) for step in self.steps}) > 1
        return len(visited) == N or (batches_vary and sample_count < COVERING_EPOCHS * N)

    def _is_other_method(self) -> bool:
        """Return whether a step solves a system, clips, or uses a momentum or derived features."""
        first_update_time = self.steps[0].updates[0].time
        for value in find_ancestors(self.steps[-1].updates, lambda v: v not in self.updates):
            has_effect = all(source.numbers != value.numbers for source in value.inputs)
            if get_called_name(value.node) in OTHER_METHOD_CALLS and has_effect:
                return True
            if value.produced and value.uses_data and value.time < first_update_time:
                return True
        return False

    def _is_newton(self, step: Step) -> bool:
        """Return whether H Δw is a negative multiple of the gradient."""
        X, w = [[x[d] for _, d in step.indices] for x in self.X], step.before
        H, g = logistic.hessian(w, X), logistic.gradient(w, X, self.y)
        return norm(g) < TOLERANCE or fit_multiple(apply(H, step.change), g, zeros(g)) > 0


def _rescale_rates(rates: Sequence[Rate]) -> tuple[Vector, Vector]:
    """Return the learning rates for a summed gradient, and those for a mean gradient."""
    return [eta for eta, _ in rates], [eta * batch_size for eta, batch_size in rates]


def _fit_rates(
    step: Step, indices: Sequence[WeightIndex], tolerance: float, penalty_sign: int = 1
) -> list[Rate]:
    """Return a rate for each batch whose gradient explains the change in these weights."""
    positions = [n for n, index in enumerate(step.indices) if index in indices]
    slopes = [w if d else 0.0 for w, (_, d) in zip(step.before, step.indices)]
    penalized = (slopes, step.before, zeros(slopes))
    rates = {}
    for (batch, gradient), weights in product(step.gradients.items(), penalized):
        change, g, w = ([v[n] for n in positions] for v in (step.change, gradient, weights))
        if eta := fit_multiple(change, g, scaled(penalty_sign, w), tolerance):
            rates[batch] = eta, len(batch)
    return list(rates.values())


def fit_multiple(change: Vector, g: Vector, w: Vector, tolerance: float = TOLERANCE) -> float:
    """Return η if `change` is −ηg − λw by least squares, with λ of η's sign; otherwise 0."""
    gg, gw, ww = dot(g, g), dot(g, w), dot(w, w)
    determinant = gg * ww - gw * gw
    decay = (gw * dot(g, change) - gg * dot(w, change)) / determinant if determinant > 0 else 0
    eta = -(dot(g, change) + decay * gw) / gg if gg else 0
    residual = [c + eta * g_i + decay * w_i for c, g_i, w_i in zip(change, g, w)]
    is_penalty = decay * eta >= 0 and abs(decay) < 1  # a larger decay reverses the weights
    return eta if is_penalty and norm(residual) <= tolerance * abs(eta) * norm(g) else 0


def is_bounded(W: Matrix) -> bool:
    return all(abs(w) < MAX_WEIGHT for w in flat(W))
