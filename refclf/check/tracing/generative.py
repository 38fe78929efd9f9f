"""The quantities that generative models share, and those of naive Bayes on counts."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from math import log

from ...lists import apply, by_class, divided, flat, minus, sum_of_rows, transpose
from ...models import multinomial_nb
from ...models.generative import class_priors, uniform_priors
from ...numeric import Vector, times
from ..reference import Reference
from .dataflow import DataFlow, Value
from .gaussian import add_gaussian_quantities
from .quantities import Form, Kind, Quantity, QuantityTable, exponentiate, map_nested
from .score_terms import LOG_NAME, PRIOR, add_term_sums

MAX_ALPHA_COUNT = 4  # constants of the program that are tried as its smoothing


def build_tables(flow: DataFlow, reference: Reference) -> Iterator[QuantityTable]:
    """Yield one table for each smoothing, or each divisor of a covariance, that may be in use."""
    options = reference.core.get_params()
    p = _get_priors(flow, options.get("priors"))
    alphas = [c for c in reversed(flow.constants) if 0 < c <= 2][:MAX_ALPHA_COUNT]
    smoothings = dict.fromkeys([options.get("alpha", 0), 1, 0, *alphas])
    for convention in smoothings if reference.family.counts else (0, 1):
        table = QuantityTable()
        _add_class_quantities(table, flow, p)
        if reference.family.counts:
            _add_word_quantities(table, flow, p, alpha=convention)
        else:
            add_gaussian_quantities(table, flow, reference.family, p, ddof=int(convention))
        yield table


def _get_priors(flow: DataFlow, option: object) -> Vector:
    sizes = [float(flow.case.y.count(k)) for k in range(flow.case.K)]
    if isinstance(option, list) and len(option) == len(sizes):
        return option
    if option == "uniform":  # perhaps written as 0.33
        written = [c for c in flow.constants if round(c * len(sizes), 1) == 1]
        return written[:1] * len(sizes) or uniform_priors(sizes)
    return class_priors(sizes)


def _add_class_quantities(table: QuantityTable, flow: DataFlow, p: Vector) -> None:
    X, y, K = flow.case.X, flow.case.y, flow.case.K
    N, classes = len(y), by_class(X, y)
    sizes = list(map(len, classes))
    table.add_named("priors", "class-priors", p, misnomer=LOG_NAME, form=Form.PROBABILITY)
    table.add_step(map_nested(log, p), "log-priors", coefficient=1, form=Form.LOGARITHM)
    table.add_step([1 / n for N_k in (N, *sizes) for n in (N_k, N_k - 1)] + [1 / (N - K)])
    table.add_steps(map_nested(log, [N, *sizes]), X)
    odds = [p_j / p_k for p_j, p_k in product(p, p)]
    table.add_step([odds, map_nested(log, odds)], "prior-odds")
    table.add_step(list(map(sum_of_rows, classes)), "class-sums", misnomer="mean|^mu")
    table.add_bug("inverted-prior", "class-priors", [N / N_k for N_k in sizes])
    table.add_bug("complement-prior", "class-priors", [1 - N_k / N for N_k in sizes])
    table.identify_selection = partial(_identify_class_complement, flow)


def _identify_class_complement(flow: DataFlow, value: Value) -> Quantity | None:
    """Return the bug of `X[y != k]`, if `value` has the rows of all classes but one."""
    y, K = flow.case.y, flow.case.K
    rows = {flow.row_indices[x] for x in value.numbers if x in flow.row_indices}
    labels = {y[n] for n in rows}
    if K > 2 and len(labels) == K - 1 and len(rows) == sum(map(y.count, labels)):
        return Quantity(Kind.BUG, "class-complement", "mean", form=Form.WRONG_ROWS)
    return None


def _add_word_quantities(table: QuantityTable, flow: DataFlow, p: Vector, alpha: float) -> None:
    X, y, Z = flow.case.X, flow.case.y, flow.case.X_test
    theta = multinomial_nb.fit([list(map(float, z)) for z in X], y, alpha, range(len(X[0])))
    P, W = ([list(row.values()) for row in A] for A in (theta.probabilities, theta.weights))
    counts = [sum_of_rows(X_k) for X_k in by_class(X, y)]
    smoothed = map_nested(lambda N_ki: N_ki + alpha, counts)
    totals = list(map(sum, smoothed))
    formula, ids = "word-probabilities", ("word-probabilities", "log-probabilities")
    table.add_named("word-probabilities", formula, P, misnomer=LOG_NAME, required_as=ids)
    table.add_named("log-probabilities", "naive-bayes-weights", W)
    for values in (smoothed, map_nested(log, smoothed)):
        table.add_step(values, "word-counts", misnomer="prob|theta|like")
    table.add_steps(totals, map_nested(log, totals), alpha * len(X[0]))
    table.add_steps(list(map(sum, counts)), list(map(sum, X)), minus(W[1], W[0]))
    products = [[times(z, w_k) for w_k in W] for z in Z]
    table.add_steps(products, [exponentiate(flat(row)) for row in products])
    table.add_bug("corpus-divisor", formula, divided(smoothed, sum(totals)))
    shares = [[N_ki / sum(word) for N_ki in word] for word in transpose(smoothed)]
    table.add_bug("word-divisor", formula, shares)
    table.add_bug("corpus-counts", "word-counts", sum_of_rows(X), form=Form.WRONG_ROWS)
    terms = {"word-term": [apply(W, z) for z in Z], PRIOR: [map_nested(log, p)] * len(Z)}
    add_term_sums(table, terms, set(terms), "naive-bayes-score")
