"""Cases of a given shape, the calibration case, and the cases that only live candidates get."""

from collections import Counter
from fractions import Fraction
from math import log, prod

import pytest

import refclf
from refclf.check.cases.building import (
    adapt_cases,
    build_calibration_case,
    build_table_cases,
    get_designed_cases,
    get_live_cases,
)
from refclf.check.comparison.oracle import compute_quick_expected
from refclf.check.reference import Reference

from ..samples import overlapping


def adapt_designed_cases(model, live=True, **options):
    reference = Reference(model, options)
    return reference, adapt_cases(get_designed_cases(reference), reference, live)


@pytest.mark.parametrize(
    ("model", "D", "K"),
    [
        ("gnb", 4, 3),
        ("lda", 1, 2),
        ("multinomial-nb", 9, 4),
        pytest.param("qda", 13, 3, marks=pytest.mark.slow),
        pytest.param("logistic", 8, 2, marks=pytest.mark.slow),
        pytest.param("softmax", 4, 3, marks=pytest.mark.slow),
    ],
)
def test_a_live_candidate_gets_a_full_set_of_its_shape(model, D, K):
    reference, cases = adapt_designed_cases(model, features=D, classes=K)
    assert {(len(x), len(set(case.y))) for case in cases for x in case.X + case.X_test} == {(D, K)}
    ordinary = [case for case in cases if not case.hard]
    assert len(ordinary) >= 15 and len(cases) > len(ordinary)
    known = get_designed_cases(reference) + get_live_cases(reference)
    assert {case.id for case in cases} <= {case.id for case in known}
    for case in ordinary:
        labels = compute_quick_expected(reference, case, 0).labels
        assert len(set(labels)) > 1 or case.name == "one-query"


@pytest.mark.parametrize("options", [{"features": 4, "classes": 3}, {"units": 1e6}, {"k": 15}, {}])
def test_adapting_is_idempotent(options):
    reference, cases = adapt_designed_cases("knn" if "k" in options else "gnb", **options)
    assert adapt_cases(cases, reference) == cases


def test_a_rebuilt_variant_has_the_rows_of_its_original():
    cases = {case.name: case for case in adapt_designed_cases("gnb", features=4, classes=2)[1]}
    assert cases["three-classes"].X[::-1] == cases["rows-reversed"].X
    assert cases["labels-renamed"].y == [1 - k for k in cases["three-classes"].y]


def test_saved_answers_and_tables_are_only_filtered():
    reference, cases = adapt_designed_cases("gnb", live=False, features=2, classes=3)
    assert cases and all(case in get_designed_cases(reference) for case in cases)
    table = build_table_cases(reference, *overlapping(3, 2)[:2])
    assert adapt_cases(table, reference) == table
    assert adapt_cases(table, reference.changed({"features": 4})) == []


@pytest.mark.parametrize("k", [15, 25])
def test_every_case_has_enough_rows_for_a_large_k(k):
    _, cases = adapt_designed_cases("knn", k=k)
    assert len(cases) >= 25 and min(len(case.X) for case in cases) >= 2 * k


@pytest.mark.parametrize("options", [{"features": 0}, {"features": 65}, {"classes": 3}])
def test_an_impossible_shape_is_refused(options):
    with pytest.raises(refclf.InputError):
        Reference("logistic", options)


@pytest.mark.parametrize(
    ("model", "D", "K"),
    [
        ("qda", 4, 3),
        ("logistic", 3, 2),
        ("softmax", 13, 3),
        ("multinomial-nb", 5, 2),
        ("knn", 2, 3),
    ],
)
def test_the_calibration_case_has_distinct_dimensions(model, D, K):
    reference = Reference(model, {})
    case = build_calibration_case(reference, D, K)
    assert (case.D, case.K, len(case.X_test)) == (D, K, 19)
    assert min(Counter(case.y).values()) >= 12 and len(case.X) not in (D, K, 19)
    assert len(set(compute_quick_expected(reference, case, 0).labels)) > 1


def test_only_the_full_set_of_a_live_candidate_gains_the_unseen_word():
    reference, cases = adapt_designed_cases("multinomial-nb", alpha=1)
    designed = get_designed_cases(reference)
    assert [case.name for case in cases if case not in designed] == ["unseen-word"]
    assert adapt_cases(cases, reference) == cases
    assert adapt_cases(designed, reference, live=False) == designed
    assert adapt_cases(designed[:3], reference) == designed[:3]
    assert adapt_cases(designed, reference.changed({"alpha": 0})) == designed


def test_dropping_the_unseen_word_gives_the_expected_posterior():
    """The expected values are Laplace smoothing over the seen words, in fractions."""
    reference = Reference("multinomial-nb", {"alpha": 1})
    (case,) = get_live_cases(reference)
    assert not any(x[-1] for x in case.X) and any(x[-1] for x in case.X_test)
    for query, actual in zip(case.X_test, compute_quick_expected(reference, case, 0).log_proba):
        joint = []
        for k in range(case.K):
            rows = [x[:-1] for x, label in zip(case.X, case.y) if label == k]
            counts = [sum(column) + 1 for column in zip(*rows)]
            likelihood = prod(Fraction(c, sum(counts)) ** n for c, n in zip(counts, query))
            joint.append(len(rows) * likelihood)
        assert actual == pytest.approx([log(p / sum(joint)) for p in joint], abs=1e-10)
