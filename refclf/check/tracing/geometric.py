"""The quantities of least squares and of nearest neighbours."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import sqrt
from operator import mul

from ...lists import apply, flat, minus, plus, plus_diagonal, with_constant
from ...models import least_squares, neighbors
from ...models.linear import one_of_k
from ...numeric import Matrix, dot, times
from ..reference import Reference
from .dataflow import DataFlow, Value
from .quantities import Kind, Quantity, QuantityTable, map_nested

MIN_ORDERED_COUNT = 3  # fewer indices or labels could be in the expected order by chance


def build_least_squares_tables(flow: DataFlow, reference: Reference) -> Iterator[QuantityTable]:
    """Yield one table with the constant feature, and one without."""
    X, y, queries = flow.case.X, flow.case.y, flow.case.X_test
    l2, formula = reference.core.get_params().get("l2", 0), "normal-equations"
    for has_intercept in (True, False):
        table, rows = QuantityTable(), list(with_constant(X)) if has_intercept else X
        theta = least_squares.fit(X, y, has_intercept, l2)
        XtX, XtZ = least_squares.normal_equations(rows, [one_of_k(k, flow.case.K) for k in y])
        W = [[w_0k, *w_k] for w_0k, w_k in zip(theta.intercepts, theta.weights)]
        table.scores = [least_squares.scores(theta, x) for x in queries]
        table.add_named("gram", formula, XtX, misnomer="inv")
        table.add_named("inverse", formula, theta.inverse)
        table.add_named("pseudo-inverse", "pseudo-inverse", [apply(theta.inverse, x) for x in rows])
        table.add_named("weights", formula, W, required_as=("weights",))
        table.add_named("scores", "linear-scores", table.scores)
        table.add_step(XtZ, "class-sums")
        table.add_steps(plus_diagonal(XtX, [l2] * len(XtX)), X, queries)
        table.add_step([apply(theta.weights, x) for x in queries])
        if flow.case.K == 2:  # targets of ±1
            table.add_steps(minus(XtZ[1], XtZ[0]), minus(W[1], W[0]))
            table.add_step([a_1 - a_0 for a_0, a_1 in table.scores], "scores")
        yield table


def build_neighbor_tables(flow: DataFlow, reference: Reference) -> Iterator[QuantityTable]:
    """Yield the one table of nearest neighbours."""
    X, queries, table, formula = flow.case.X, flow.case.X_test, QuantityTable(), "squared-distance"
    squared = [[neighbors.squared_distance(x_n, x) for x_n in X] for x in queries]
    distances = map_nested(sqrt, squared)
    differences = [minus(x_n, x) for x in queries for x_n in X]
    absolute = map_nested(abs, differences)
    table.add_named("squared-distances", formula, squared, factors=(1,))
    table.add_named("distances", formula, distances, required_as=("distances", "squared-distances"))
    table.add_steps(differences, absolute, map_nested(mul, differences, differences), X, queries)
    table.add_step(map_nested(lambda distance: 1 / distance, distances))

    # The steps of ‖a‖² + ‖b‖² − 2aᵀb, in any order.
    row_norms, query_norms = ([dot(x, x) for x in rows] for rows in (X, queries))
    table.add_steps(map_nested(mul, X + queries, X + queries), [row_norms, query_norms])
    table.add_steps([apply(X, x) for x in queries], [times(a, b) for a in X for b in queries])
    table.add_step([a + b for a in row_norms for b in query_norms])
    table.add_step([minus(row, row_norms) for row in squared])
    table.add_step([[d - norm for d in row] for row, norm in zip(squared, query_norms)])

    table.add_bug("query-added", formula, [plus(x_n, x) for x in queries for x_n in X])
    table.add_bug("unsquared-differences", formula, list(map(sum, differences)))
    table.add_bug("manhattan", formula, list(map(sum, absolute)))
    table.neighbor_count = reference.core.get_params().get("k", 1)
    theta = neighbors.fit(X, flow.case.y, table.neighbor_count)
    table.scores = [one_of_k(neighbors.predict(theta, x), flow.case.K) for x in queries]
    table.identify_selection = _build_order_matcher(flow, squared)
    yield table


def _build_order_matcher(flow: DataFlow, squared: Matrix) -> Callable[[Value], Quantity | None]:
    """Return a function that identifies a list of rows in order of their `squared` distances."""
    X, y = flow.case.X, flow.case.y
    orders = [sorted(range(len(X)), key=row.__getitem__) for row in squared]
    distance_rows = {
        f"{distance:.9g}": n
        for row in squared
        for n, d in enumerate(row)
        for distance in (d, sqrt(d))
    }

    @cache
    def identify_order(numbers: tuple[float, ...]) -> Quantity | None:
        """Rows may be listed by their distances, by their features or by their indices."""
        by_distance = [distance_rows[key] for x in numbers if (key := f"{x:.9g}") in distance_rows]
        by_feature = [flow.row_indices[x] for x in numbers if x in flow.row_indices][:: len(X[0])]
        rows: Sequence[float] = by_distance or by_feature or list(numbers)
        if len(rows) < MIN_ORDERED_COUNT:
            return None
        if rows in (*orders, flat(orders)):
            is_bare = len(by_distance) == len(numbers)  # sorted distances do not identify the rows
            return Quantity(Kind.STEP if is_bare else Kind.NAMED, "row-order", "neighbor-votes")
        for covers_all_queries in (False, True):
            k = len(rows) // len(orders) if covers_all_queries else len(rows)
            for kind, id, selections in (
                (Kind.STEP, "neighbors", [order[:k] for order in orders]),
                (Kind.STEP, "neighbors", [order[:k][::-1] for order in orders if k < len(X)]),
                (Kind.STEP, "neighbors", [[y[n] for n in order[:k]] for order in orders]),
                (Kind.BUG, "farthest-first", [order[::-1][:k] for order in orders]),
                (Kind.BUG, "farthest-rows", [order[-k:] for order in orders]),
                (Kind.BUG, "nearest-skipped", [order[1 : k + 1] for order in orders]),
            ):
                if rows in ([flat(selections)] if covers_all_queries else selections):
                    return Quantity(kind, id, "neighbor-votes")
        return None

    return lambda value: (
        identify_order(tuple(value.numbers)) if value.uses_query and not value.produced else None
    )
