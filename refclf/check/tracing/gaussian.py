"""The quantities of the Gaussian models, computed by the functions of `refclf.models`."""

from collections.abc import Callable, Sequence
from math import log, pi, sqrt
from operator import mul, truediv

from ...lists import (
    apply,
    by_class,
    deviations,
    diagonal,
    diagonal_matrix,
    divided,
    flat,
    matrix_sum,
    minus,
    plus,
    quadratic_form,
    sum_of_outer_products,
    sum_of_rows,
    transpose,
)
from ...matrix import cholesky, inverse, log_determinant
from ...models import lda, qda
from ...models.generative import mean
from ...numeric import Matrix, Vector, dot, times
from ..families import Family
from .dataflow import DataFlow
from .quantities import TOLERANCE, Form, QuantityTable, map_nested
from .score_terms import CONSTANT, DETERMINANT, DISTANCE, PRIOR, add_term_sums

COVARIANCE_IDS = {
    "full": "covariances",
    "shared": "pooled-covariance",
    "diagonal": "variances",
    "shared-diagonal": "pooled-variances",
}


def add_gaussian_quantities(
    table: QuantityTable, flow: DataFlow, family: Family, p: Vector, ddof: int
) -> None:
    """Add all quantities for priors `p`. Each class takes `ddof` from its covariance's divisor."""
    X, classes = flow.case.X, by_class(flow.case.X, flow.case.y)
    queries: Matrix = flow.case.X_test
    mu = [mean(X_k) for X_k in classes]
    table.add_named("means", "mean", mu, required_as=("means",))
    table.add_bug("overall-mean", "mean", mean(X), form=Form.WRONG_ROWS)
    table.add_bug("overall-sum", "mean", sum_of_rows(X), form=Form.WRONG_ROWS)
    table.add_bug("row-means", "mean", mean(transpose(X)))
    table.add_bug("scalar-mean", "mean", [sum(mu_k) / len(mu_k) for mu_k in mu])
    table.add_bug("mean-divisor", "mean", divided(list(map(sum_of_rows, classes)), len(X)))
    Sigma = _add_covariances(table, flow, family, mu, ddof)

    differences = [[minus(x, mu_k) for mu_k in mu] for x in queries]
    table.add_steps(differences, queries)
    sums = [plus(x, mu_k) for x in (*X, *queries) for mu_k in mu]
    table.add_bug("mean-added", family.formulas.slopes, sums)
    if "diagonal" in family.designs:
        _add_feature_densities(table, differences, list(map(diagonal, Sigma)))
        Sigma = [diagonal_matrix(diagonal(Sigma_k)) for Sigma_k in Sigma]
    for origin in (mean(mu), mean(X)):  # a program may translate both the means and the queries
        if all(flow.has_produced(rows[0][0] - origin[0]) for rows in (mu, queries)):
            mu, queries = list(deviations(mu, origin)), list(deviations(queries, origin))
            table.add_steps(origin, mu, queries, list(deviations(X, origin)))
            break
    _add_discriminants(table, family, queries, p, mu, Sigma)


def _add_covariances(
    table: QuantityTable, flow: DataFlow, family: Family, mu: Matrix, ddof: int
) -> list[Matrix]:
    """Add the covariances, their steps and their bugs, and return one covariance per class."""
    X, classes, formula = flow.case.X, by_class(flow.case.X, flow.case.y), family.formulas.slopes
    N, K = len(X), len(classes)

    def select(*matrices: Matrix) -> list[object]:
        """Return the entries that the model uses."""
        return [diagonal(A) if "diagonal" in family.designs else A for A in matrices]

    centered = [list(deviations(X_k, mu_k)) for X_k, mu_k in zip(classes, mu)]
    scatters = list(map(sum_of_outer_products, centered))
    per_class = [divided(S_k, len(X_k) - ddof) for S_k, X_k in zip(scatters, classes)]
    pooled = divided(lda.pooled_covariance(classes, mu), 1 - ddof * K / N)
    Sigma = [pooled] * K if family.pooled else per_class
    id = COVARIANCE_IDS[family.designs] + "-unbiased" * ddof
    table.add_named(
        id,
        formula,
        select(*Sigma),
        misnomer="std|^sd|dev|inv|prec",
        required_as=(id, "standard-deviations", "inverse", "inverses", "scores"),
        coefficient=2,
        factors=(1, 2, -2),
    )
    table.add_steps(centered, select(*(sum_of_outer_products([c]) for C in centered for c in C)))
    for sums in (select(*scatters), select(matrix_sum(scatters))):
        table.add_step(sums, "scatter", misnomer="cov|var|sig", factors=(1,))
    if family.pooled:
        for n in (0, 1):
            covariances = [divided(S_k, len(X_k) - n) for S_k, X_k in zip(scatters, classes)]
            table.add_step(covariances, factors=(1,))
        table.add_step([divided(S_k, N - ddof * K) for S_k in scatters])
        table.add_bug("unweighted-pooling", formula, divided(matrix_sum(per_class), K))
    else:
        wrong = [divided(S_k, divisor) for S_k in scatters for divisor in (N, N - 1)]
        table.add_bug("covariance-divisor", formula, select(*wrong))
    for n in (0, 1):
        overall = divided(qda.covariance(X, mean(X)), 1 - n / N)
        table.add_bug("overall-covariance", formula, select(overall), form=Form.WRONG_ROWS)
        largest = max(diagonal(overall))  # libraries take their ε as a small fraction of this
        table.add_step([c * largest for c in flow.constants if 0 < c < TOLERANCE], factors=(1,))
    table.add_bug("overall-centering", formula, list(deviations(X, mean(X))))
    table.add_bug("uncentered", formula, select(*map(sum_of_outer_products, (X, *classes))))
    return Sigma


def _add_feature_densities(
    table: QuantityTable, differences: Sequence[Matrix], var: Matrix
) -> None:
    """Add the steps of one density per feature. `differences` is x − μₖ by query and class."""
    std, Q, formula = map_nested(sqrt, var), len(differences), "gaussian-log-density"
    table.add_named("standard-deviations", "variance", std, misnomer="var")
    z = map_nested(truediv, differences, [std] * Q)
    table.add_steps(z, map_nested(mul, differences, differences), map_nested(lambda s: 1 / s, std))
    table.add_steps(map_nested(lambda v: pi * v, var), map_nested(truediv, z, [std] * Q))
    exponents = map_nested(lambda z_d, s: [c * z_d**2 * s for c in (1, 0.5, -0.5)], z, [std] * Q)
    for bug, values in {
        "squared-variance": map_nested(mul, var, var),
        "variance-for-deviation": map_nested(lambda v: v * sqrt(2 * pi), var),
        "deviation-for-variance": [map_nested(lambda s: 2 * pi * s, std), exponents],
    }.items():
        table.add_bug(bug, formula, values, form=Form.WRONG_SPREAD)
    terms: dict[str, Matrix] = {
        DISTANCE: [[-z_d * z_d / 2 for z_d in flat(z_q)] for z_q in z],
        DETERMINANT: [[-log(s) for s in flat(std)]] * Q,
        CONSTANT: [[-log(2 * pi) / 2] * len(flat(std))] * Q,
    }
    add_term_sums(table, terms, set(), formula)


def _add_discriminants(
    table: QuantityTable,
    family: Family,
    queries: Matrix,
    p: Vector,
    mu: Matrix,
    Sigma: list[Matrix],
) -> None:
    """Add the scores, both as a log-density and expanded in powers of x."""
    K, D, inverses = len(mu), len(mu[0]), list(map(inverse, Sigma))
    W = list(map(lda.weights, mu, inverses))

    def tabulate[T](function: Callable[[Vector, int], T]) -> list[list[T]]:
        return [[function(x, k) for k in range(K)] for x in queries]

    id = "inverse" if family.pooled else "inverses"
    table.add_named(id, "inverse", inverses, coefficient=-0.5, factors=(1, 0.5, -0.5))
    if K > 2:
        table.add_named("weights", "lda-weights", W)
    else:  # there is one hyperplane, and each class's weights are only a step to it
        w_0 = list(map(lda.intercept, mu, W, p))
        table.add_step(W)
        table.add_named("weights", "lda-two-class-weights", minus(W[1], W[0]))
        table.add_named("intercept", "lda-two-class-intercept", w_0[1] - w_0[0])
    table.add_steps(list(map(cholesky, Sigma)), minus(mu[1], mu[0]), plus(mu[1], mu[0]))
    table.add_steps(list(map(times, mu, W)), tabulate(lambda x, k: apply(inverses[k], x)))
    differences = tabulate(lambda x, k: minus(x, mu[k]))
    solved = tabulate(lambda x, k: apply(inverses[k], minus(x, mu[k])))
    products = tabulate(lambda x, k: times(x, W[k]))
    table.add_steps(products, solved, map_nested(mul, solved, differences))
    if family.designs != "diagonal":
        table.add_bug("elementwise-inverse", "inverse", map_nested(lambda s: s and 1 / s, Sigma))

    log_determinants = list(map(log_determinant, Sigma))
    common: dict[str, Matrix] = {
        PRIOR: tabulate(lambda x, k: log(p[k])),
        DETERMINANT: tabulate(lambda x, k: -log_determinants[k] / 2),
    }
    optional = {CONSTANT, DETERMINANT, "quadratic-term"} if family.pooled else {CONSTANT}
    distances = tabulate(lambda x, k: -quadratic_form(inverses[k], minus(x, mu[k])) / 2)
    for dimension in (D, 1):  # a constant that is the same for all classes changes no answer
        constant = [[-dimension * log(2 * pi) / 2] * K] * len(queries)
        terms = {DISTANCE: distances, **common, CONSTANT: constant}
        add_term_sums(table, terms, set(terms) - optional, "gaussian-log-density")
    terms = {
        "linear-term": tabulate(lambda x, k: dot(x, W[k])),
        "mean-term": tabulate(lambda x, k: lda.intercept(mu[k], W[k], 1.0)),
        "quadratic-term": tabulate(lambda x, k: -quadratic_form(inverses[k], x) / 2),
        **common,
    }
    add_term_sums(table, terms, set(terms) - optional, family.formulas.constant)
