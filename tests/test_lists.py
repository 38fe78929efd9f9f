"""The quick forms of lists.py and numeric.py, against the plain ones."""

from decimal import Decimal
from fractions import Fraction
from math import inf

from hypothesis import given
from hypothesis import strategies as st

from refclf.guard.sums import Tally
from refclf.lists import Squared, apply, from_columns, quadratic_form
from refclf.numeric import totals


def test_a_remembered_product_follows_a_vector_that_changes_in_place():
    X, v = from_columns([[1.0, 2.0], [10.0, 20.0]]), [1.0, 1.0]
    assert apply(X, v) == apply(X, v) == [11, 22]
    v[1] = 2.0
    assert apply(X, v) == [21, 42]


def test_a_quadratic_form_through_its_root():
    """R = (2 0; 1 3) has RᵀR = (5 3; 3 9)."""
    assert quadratic_form(Squared([[2], [1, 3]]), [1, 2]) == 5 + 2 * 3 * 2 + 9 * 4


def test_totals_are_exact_or_overflow():
    assert totals([[1e20, 1.0, -1e20]]) == [1] and totals([[1e308] * 2, [1.0]]) == [inf, 1]
    assert totals([[Decimal("0.1")] * 3]) == [Decimal("0.3")]


CELLS = st.just(0.0) | st.integers(-(10**20), 10**20) | st.floats(-1e30, 1e30)


@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=5))
def test_packed_sums_of_products_are_those_of_fractions(rows):
    tally, columns = Tally(rows), [[1] * len(rows), *zip(*rows)]
    for u, s, products in zip(columns, tally.whole[1], tally.products):
        for v, t, product in zip(columns, tally.whole[1], products):
            assert Fraction(product, s * t) == sum(Fraction(a) * Fraction(b) for a, b in zip(u, v))
