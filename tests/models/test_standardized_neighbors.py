"""`knn` with `standardize`. The expected values come from a brute-force search in 120 digits."""

import pickle
from decimal import Decimal, localcontext
from random import Random

import pytest

import refclf


def sort_by_distance(X, query, metric):
    """Return (distance, row index) pairs. Distances that agree to 90 decimals are equal."""
    with localcontext(prec=120):
        deviations = []
        for column in zip(*([Decimal(value) for value in x] for x in X)):
            mean = sum(column) / len(X)
            deviations.append((sum((value - mean) ** 2 for value in column) / len(X)).sqrt() or 1)
        distances = []
        for x in X:
            z = [abs(Decimal(a) - Decimal(b)) / s for a, b, s in zip(x, query, deviations)]
            distance = sum(z) if metric == "manhattan" else sum(z_d * z_d for z_d in z).sqrt()
            distances.append(round(distance, 90))
    return sorted(zip(distances, range(len(X))))


def sample_grid(random, row_count):
    """Small integers in several units, which tie often; and a constant column."""
    return [
        [random.randrange(3), 1e9 + 1000 * random.randrange(4), random.randrange(3) / 8, 5]
        for _ in range(row_count)
    ]


def sample_reals(random, row_count):
    return [[random.gauss(0, 1e-6), random.gauss(1e9, 50)] for _ in range(row_count)]


@pytest.mark.parametrize("sample", [sample_grid, sample_reals])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("k", [1, 4])
def test_votes_and_labels_are_those_of_a_brute_force_search(sample, metric, k):
    random = Random(k)
    X, y, queries = sample(random, 18), [0, 1, 2] * 6, sample(random, 20)
    model = refclf.NearestNeighbors(k, metric=metric, standardize=True).fit(X, y)
    for query, label, votes in zip(queries, model.predict(queries), model.discriminants(queries)):
        classes = [y[n] for _, n in sort_by_distance(X, query, metric)[:k]]
        assert votes == [classes.count(c) for c in range(3)]
        assert label == max(classes, key=classes.count)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_distance_weights_use_the_z_scores(metric):
    random = Random(0)
    X, y, queries = sample_reals(random, 12), [0, 1] * 6, sample_reals(random, 5)
    model = refclf.NearestNeighbors(3, weights="distance", metric=metric, standardize=True)
    model = pickle.loads(pickle.dumps(model.fit(X, y)))
    for query, shares in zip(queries, model.discriminants(queries)):
        nearest = sort_by_distance(X, query, metric)[:3]
        expected = sum(y[n] / d for d, n in nearest) / sum(1 / d for d, _ in nearest)
        assert shares[1] == pytest.approx(float(expected), abs=1e-12)


@pytest.mark.parametrize(
    ("metric", "X", "query"),
    [
        # The variances are 2/3 and 6. Rows 0 and 1 are each 1 / √(2/3) from the query.
        ("manhattan", [[1, 0], [0, 3], [2, 6]], [0, 0]),
        # The variances are 2/3 and 2, and 1² · 3/2 + 1² / 2 = 0² · 3/2 + 2² / 2.
        ("euclidean", [[1, 0], [0, 3], [2, 3]], [0, 1]),
    ],
)
def test_equal_distances_go_to_the_earlier_row(metric, X, query):
    model = refclf.NearestNeighbors(metric=metric, standardize=True)
    assert model.fit(X, ["a", "b", "c"]).predict([query]) == ["a"]
    assert model.fit([X[1], X[0], X[2]], ["b", "a", "c"]).predict([query]) == ["b"]
