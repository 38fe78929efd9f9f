"""The reductions and nearest neighbours, on the slides' awkward cases."""

import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refclf

from ..samples import close, overlapping


def on_a_line(*classes):
    return [[x] for xs in classes for x in xs], [k for k, xs in enumerate(classes) for _ in xs]


def yeses(model, x):
    return [label for label, a in model.decisions([[x]])[0].items() if a > 0]


def test_nobody_says_yes_or_several_do():
    model = refclf.OneVsRest().fit(*on_a_line([-3, -1, 1], [-1, 0, 1], [-1, 1, 3]))
    assert yeses(model, 0) == [] and model.predict([[0]]) == [1]
    model = refclf.OneVsRest().fit(*on_a_line([-2, -1, 0], [3, -1, 3], [-1, 2, -2]))
    assert yeses(model, -6) == [0, 2] and model.predict([[-6]]) == [0]


def test_the_largest_score_wins_where_every_sigmoid_rounds_alike():
    model = refclf.OneVsRest().fit(*on_a_line([-2, -1, 0], [3, -1, 3], [-1, 2, -2]))
    for x in -1e5, 1e5:
        (a,) = model.discriminants([[x]])
        assert model.predict([[x]]) == [a.index(max(a))]
        assert close(sum(model.predict_proba([[x]])[0]), 1)


def test_a_cycle_of_votes_goes_to_the_larger_summed_margin():
    X, y = on_a_line([-2, 0, 1], [0, 3, 4], [-4, 1, 1])
    model = refclf.OneVsOne().fit(X, y)
    (duels,) = model.decisions([[1]])
    assert model.discriminants([[1]]) == [[1, 1, 1]]
    margins = [-duels[0, 1] - duels[0, 2], duels[0, 1] - duels[1, 2], duels[0, 2] + duels[1, 2]]
    assert model.predict([[1]]) == [margins.index(max(margins))] != [0]


@pytest.mark.parametrize("base", ["lda", "qda", "least-squares", "knn", "softmax"])
def test_any_model_with_a_score_can_be_the_base(base):
    X, y, queries = overlapping()
    model = refclf.OneVsRest(base).fit(X, y)
    alone = refclf.create(base).fit(X, [int(k == 2) for k in y])
    assert close(
        [a[2] for a in model.discriminants(queries)],
        [b - a for a, b in alone.discriminants(queries)],
    )
    assert model.models_[2].predict(queries) == alone.predict(queries)


class NearestMean:
    """Not a refclf.Classifier."""

    def fit(self, X, y):
        self.means = [sum(x[0] for x, k in zip(X, y) if k == c) / y.count(c) for c in (0, 1)]

    def predict_proba(self, X):
        return [
            [w / sum(row) for w in row]
            for row in ([math.exp(-abs(x[0] - m)) for m in self.means] for x in X)
        ]


def test_a_foreign_base():
    model = refclf.OneVsOne(NearestMean()).fit(*on_a_line([0, 2], [4, 6], [10, 12]))
    assert model.predict([[2.9], [3.1], [8.1]]) == [0, 1, 2]


@given(
    st.lists(st.lists(st.integers(-3, 3), min_size=2, max_size=2), min_size=6, max_size=12),
    st.integers(1, 5),
    st.sampled_from([1, 0.1, 1e-200, 1e200]),
    st.sampled_from([0, 1e9]),
)
def test_neighbours_against_exact_fractions(grid, k, unit, offset):
    query, *X = [[(v + offset) * unit for v in x] for x in grid]
    y = [n % 3 for n in range(len(X))]
    order = sorted(
        range(len(X)),
        key=lambda n: sum((Fraction(a) - Fraction(b)) ** 2 for a, b in zip(X[n], query)),
    )
    nearest = [y[n] for n in order[:k]]
    model = refclf.NearestNeighbors(k).fit(X, y)
    assert model.discriminants([query]) == [[nearest.count(c) for c in range(3)]]
    assert model.predict([query]) == [
        next(c for c in nearest if nearest.count(c) == max(map(nearest.count, nearest)))
    ]


def test_neighbours_that_floats_cannot_tell_apart():
    model = refclf.NearestNeighbors().fit([[10**18], [10**18 + 3]], ["a", "b"])
    assert model.predict([[10**18 + 1], [10**18 + 2], [Decimal(10**18) + Decimal("1.5")]]) == [
        "a",
        "b",
        "a",
    ]
    assert refclf.NearestNeighbors().fit([[0.0], [1e-30]], ["a", "b"]).predict([[1.0]]) == ["b"]
