"""The formulas that can be checked alone: their signatures, and the arguments to try them on."""

import re
from collections.abc import Callable, Iterator
from itertools import permutations
from random import Random
from typing import Any, NamedTuple

from ... import matrix, numeric
from ...guard.simulation import normal
from ...models import generative, lda, logistic, qda, softmax
from ...numeric import Matrix, Vector


class FormulaCase(NamedTuple):
    description: str
    hard: bool
    arguments: list[Any]
    is_batch: bool = False  # the argument is a matrix, with the scores of one example in each row


class FormulaCheck(NamedTuple):
    parameters: str
    function: Callable[..., Any]
    generate_cases: Callable[[], Iterator[FormulaCase]]
    is_relative: bool = False  # even a small result must be right relative to its size

    def name_arguments(self, case: FormulaCase) -> dict[str, Any]:
        """Return the arguments by name, and other layouts of the same values."""
        arguments = dict(zip(self.parameters.split(", "), case.arguments))
        if "a" in arguments:
            arguments["rows"] = arguments["a"] if case.is_batch else [arguments["a"]]
        if {"W", "y"} <= set(arguments):
            arguments["one_hot"] = [
                [float(j == k) for j in range(len(arguments["W"]))] for k in arguments["y"]
            ]
        return arguments

    def list_calls(self) -> list[str]:
        """Return the calls that a reader's function `f` may take, the documented one first."""
        names, layouts = self.parameters.split(", "), [self.parameters]
        if names == ["a"]:
            layouts.append("rows")
        if names == ["W", "X", "y"]:
            layouts += ["W, X, one_hot", "W.T, X, y", "W.T, X, one_hot"]
        if names == ["w", "X", "y"]:
            layouts.append("w[:, None], X, y[:, None]")
        matrix = isinstance(self.function(*next(self.generate_cases()).arguments), list)
        return [
            f"f({', '.join(order)}){'.T' if matrix and 'W.T' in order else ''}"
            for layout in layouts
            for order in permutations(re.split(r", (?!None)", layout))
        ]


def _simulate_rows(
    N: int, D: int, scale: float = 1.0, shift: float = 0.0, seed: int = 0
) -> list[list[float]]:
    random = Random(f"{N} {D} {seed}")
    return [[round(normal(random), 2) * scale + shift for _ in range(D)] for _ in range(N)]


def _simulate_covariance(D: int, scale: float = 1.0, independence: float = 1.0) -> Matrix:
    """Return a covariance matrix. A small `independence` nearly repeats a feature."""
    X = [
        [*x[:-1], x[0] * (independence < 1) + independence * x[-1]]
        for x in _simulate_rows(2 * D + 3, D)
    ]
    columns = list(zip(*X))
    return [
        [float(f"{numeric.total(numeric.times(u, v)) / len(X) * scale:.15g}") for u in columns]
        for v in columns
    ]


def _generate_scalars() -> Iterator[FormulaCase]:
    yield from (
        FormulaCase("a moderate score", False, [a]) for a in (1.0, 0.0, -2.5, 0.3, 7.0, -9.0)
    )
    yield from (FormulaCase("a score far in a tail", True, [a]) for a in (-40.0, 40.0, -700.0))
    yield from (
        FormulaCase("a score whose exp overflows", True, [a]) for a in (-800.0, 800.0, -1e6)
    )


def _generate_scores() -> Iterator[FormulaCase]:
    for a in (
        [1.0, 2.0],
        [0.0, 0.0, 0.0],
        [0.5, -1.5, 3.0],
        _simulate_rows(1, 7)[0],
        [100.0, 50.0, -20.0],
    ):
        yield FormulaCase("moderate scores", False, [a])
    yield FormulaCase("scores whose exp overflows", True, [[1000.0, 500.0, -200.0]])
    yield FormulaCase("large scores close together", True, [[1001.0, 1000.0, 999.5]])
    yield FormulaCase("scores whose exp underflows", True, [[-1000.0, -1001.0, -1005.0]])


def _build_weight_generator(K: int, has_labels: bool = True) -> Callable[[], Iterator[FormulaCase]]:
    """Return a generator of (w, X, y) for a binary model, with K = 0, or of (W, X, y)."""

    def generate_cases() -> Iterator[FormulaCase]:
        sizes = [(2, 1, 1.0), (5, 2, 1.0), (3, 3, 0.5), (12, 4, 0.5), (6, 2, 60.0), (6, 2, 3000.0)]
        for N, D, scale in sizes:
            W = _simulate_rows(K or 1, D, scale, seed=1)
            y = [(n * n + 1) // 2 % (K or 2) for n in range(1, N + 1)]
            description = (
                "moderate weights"
                if scale <= 1
                else "weights for which probabilities round to 0 or 1"
            )
            yield FormulaCase(
                description,
                scale > 1,
                [W if K else W[0], _simulate_rows(N, D), y][: 2 + has_labels],
            )

    return generate_cases


def _generate_matrices() -> Iterator[FormulaCase]:
    yield from (FormulaCase(f"order {D}", False, [_simulate_covariance(D)]) for D in (2, 1, 3, 6))
    yield FormulaCase("entries near 1e-20", True, [_simulate_covariance(3, 1e-20)])
    yield FormulaCase("entries near 1e20", True, [_simulate_covariance(3, 1e20)])
    yield FormulaCase(
        "a nearly singular matrix", True, [_simulate_covariance(3, independence=1e-4)]
    )


def _generate_large_matrices() -> Iterator[FormulaCase]:
    yield from _generate_matrices()
    yield FormulaCase("a determinant that underflows", True, [_simulate_covariance(9, 1e-40)])


def _generate_density_arguments() -> Iterator[FormulaCase]:
    for description, hard, (Sigma,), _ in _generate_large_matrices():
        x, mu = _simulate_rows(2, len(Sigma), float(f"{numeric.sqrt(Sigma[0][0]):.1g}"))
        yield FormulaCase(description, hard, [x, mu, Sigma])
    yield FormulaCase(
        "a point where the density underflows",
        True,
        [[90.0, -70.0], [0.5, 1.0], _simulate_covariance(2)],
    )
    yield FormulaCase(
        "a mean near 1e8", True, [*_simulate_rows(2, 2, shift=1e8), _simulate_covariance(2)]
    )


def _generate_labelled_rows() -> Iterator[FormulaCase]:
    for N, D, K in (5, 1, 2), (7, 2, 2), (11, 3, 3):
        yield FormulaCase(
            "classes of unequal size",
            False,
            [_simulate_rows(N, D), [(n + 1) % K for n in range(N)]],
        )
    y = [1, 0, 1, 1, 0, 1, 0]
    yield FormulaCase("features near 1e8", True, [_simulate_rows(7, 2, shift=1e8), y])
    yield FormulaCase("features near 1e-10", True, [_simulate_rows(7, 2, scale=1e-10), y])


def _compute_pooled_covariance(X: Matrix, y: Vector) -> Matrix:
    groups = [[x for x, label in zip(X, y) if label == k] for k in sorted(set(y))]
    return lda.pooled_covariance(groups, list(map(generative.mean, groups)))


# For a function that takes a matrix. With one row, a sum over the wrong axis would pass.
BATCH_CASES = [
    FormulaCase(
        "several rows of scores", False, [[[1.0, 2.0, 0.5], [-1.5, 3.0, 0.0]]], is_batch=True
    )
]
FORMULA_CHECKS = {
    "sigmoid": FormulaCheck("a", numeric.sigmoid, _generate_scalars, is_relative=True),
    "log-sigmoid": FormulaCheck("a", numeric.log_sigmoid, _generate_scalars),
    "softmax": FormulaCheck("a", numeric.softmax, _generate_scores, is_relative=True),
    "log-softmax": FormulaCheck("a", numeric.log_softmax, _generate_scores),
    "log-sum-exp": FormulaCheck("a", numeric.log_sum_exp, _generate_scores),
    "cross-entropy": FormulaCheck("w, X, y", logistic.cross_entropy, _build_weight_generator(0)),
    "cross-entropy-gradient": FormulaCheck(
        "w, X, y", logistic.gradient, _build_weight_generator(0)
    ),
    "cross-entropy-hessian": FormulaCheck(
        "w, X", logistic.hessian, _build_weight_generator(0, has_labels=False)
    ),
    "softmax-cross-entropy": FormulaCheck(
        "W, X, y",
        lambda W, X, y: softmax.cross_entropy(softmax.log_posteriors(W, X), y),
        _build_weight_generator(3),
    ),
    "softmax-gradient": FormulaCheck(
        "W, X, y",
        lambda W, X, y: softmax.gradient(softmax.log_posteriors(W, X), X, y),
        _build_weight_generator(3),
    ),
    "softmax-hessian": FormulaCheck(
        "W, X",
        lambda W, X: softmax.hessian(softmax.log_posteriors(W, X), X),
        _build_weight_generator(3, has_labels=False),
    ),
    "gaussian-log-density": FormulaCheck(
        "x, mu, Sigma",
        lambda x, mu, Sigma: qda.log_density(x, qda.gaussian(mu, Sigma)),
        _generate_density_arguments,
    ),
    "pooled-covariance": FormulaCheck(
        "X, y", _compute_pooled_covariance, _generate_labelled_rows, is_relative=True
    ),
    "cholesky": FormulaCheck("A", matrix.cholesky, _generate_matrices, is_relative=True),
    "inverse": FormulaCheck("A", matrix.inverse, _generate_matrices, is_relative=True),
    "determinant": FormulaCheck("A", matrix.determinant, _generate_matrices, is_relative=True),
    "log-determinant": FormulaCheck("A", matrix.log_determinant, _generate_large_matrices),
}
