"""When no optimum exists. tests/peers holds the verdict to a linear programme on many more sets."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refclf
from refclf.data import load

from ..samples import overlapping

SEPARABLE = {
    "complete": ([[0], [1], [2], [3]], [0, 0, 1, 1]),
    "quasi-complete": ([[0], [1], [1], [2]], [0, 0, 1, 1]),
    "by neither feature alone": (
        [[0, 4], [4, 0], [2, 1], [1, 5], [5, 1], [3, 4]],
        [0, 0, 0, 1, 1, 1],
    ),
    "by an indicator": ([[1, 0], [2, 0], [3, 0], [4, 0], [2, 1], [3, 1]], [0, 1, 0, 1, 1, 1]),
    "but for rounding": ([[0], [0.1 + 0.2], [0.3], [1]], [0, 0, 1, 1]),
    "on a rounded line": (
        [[0.1 * n, 0.7 - 0.1 * n] for n in range(8)] + [[0, 0], [1, 1]],
        [0, 1] * 5,
    ),
}


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-10, 0), (1e10, 0), (1, 1e10)])
@pytest.mark.parametrize("how", SEPARABLE)
@pytest.mark.parametrize("name", ["logistic", "softmax", "ovr"])
def test_separable_classes_are_refused_in_any_units(name, how, unit, offset):
    X, y = SEPARABLE[how]
    X = [[x[0] * unit + offset, *x[1:]] for x in X]
    with pytest.raises(refclf.SeparableError) as refusal:
        refclf.create(name).fit(X, y)
    assert refusal.value.remedy == ("base__l2=1" if name == "ovr" else "l2=1")


@given(st.lists(st.integers(0, 5), min_size=2, max_size=9), st.integers(1, 8))
def test_on_a_line_the_verdict_is_whether_the_ranges_overlap(xs, split):
    first, second = xs[:split], xs[split:]
    if second and len(set(xs)) > 1:
        try:
            refclf.LogisticRegression().fit([[x] for x in xs], [0] * len(first) + [1] * len(second))
            refused = False
        except refclf.SeparableError:
            refused = True
        assert refused == (max(first) <= min(second) or max(second) <= min(first))


def test_the_message_names_the_class_and_the_ways_out_work():
    iris = load("iris")
    for solver in "newton", "gd":
        with pytest.raises(refclf.SeparableError, match=r"'setosa' from the rest.*l2=1.*steps=10"):
            refclf.SoftmaxRegression(solver=solver).fit(iris.X, iris.y)
    for way_out in {"l2": 1}, {"steps": 10}:
        assert refclf.SoftmaxRegression(**way_out).fit(iris.X, iris.y).score(iris.X, iris.y) > 0.97


def test_two_groups_of_overlapping_classes_are_separable():
    """No one class stands apart."""
    with pytest.raises(refclf.SeparableError, match="class 0 from class 2"):
        refclf.SoftmaxRegression().fit(
            [[x] for x in (0, 1, 2, 3, 6, 7, 8, 9)], [0, 1, 0, 1, 2, 3, 2, 3]
        )


def test_groups_are_refused_by_a_plane_and_not_by_the_linear_programme(monkeypatch):
    """That would take minutes here. Three groups of classes lie far apart on a line."""
    monkeypatch.delattr("refclf.guard.separation.separating_direction")
    X, y, _ = overlapping(K=6, D=5, each=30)
    with pytest.raises(refclf.SeparableError, match="class 0 from class 2"):
        refclf.SoftmaxRegression().fit([[x[0] + 20 * (k // 2), *x[1:]] for x, k in zip(X, y)], y)


def test_a_redundant_column_among_many_rows_is_named_and_a_rare_one_is_not():
    X, y, _ = overlapping(K=2, D=3, each=200)
    rare = [[*x, n in (1, 2)] for n, x in enumerate(X)]
    assert len(refclf.LogisticRegression().fit(rare, y).weights_) == 4
    with pytest.raises(refclf.SingularError, match=r"singular: column 5.* 1 .* 3 \(index 2\)\. M"):
        refclf.LogisticRegression().fit([[*map(float, x), x[0] + x[2]] for x in rare], y)


def test_a_circle_is_separable_only_for_the_quadratic_model():
    X, y = [[-3], [-1], [0], [1], [2.5]], [1, 0, 0, 0, 1]
    assert len(refclf.LogisticRegression().fit(X, y).predict(X)) == 5
    with pytest.raises(refclf.SeparableError):
        refclf.QuadraticLogisticRegression().fit(X, y)
