"""What each test case varies, and the bug that it detects.

Saved answers name cases by id alone, so `DESIGNS` must never change within a format version.
"""

from typing import NamedTuple


class Design(NamedTuple):
    name: str
    description: str
    sizes: tuple[int, ...] = (5, 9)  # rows in each class, beyond those that the model needs
    D: int = 2
    query_count: int = 18
    spread_ratio: float = 1.0  # each class's standard deviation over that of the class before
    correlation: float = 0.4
    shift: float = 0.0  # added to every class mean
    separation: float = 1.0  # multiplies the distances between the class means
    transform: str = ""  # a key of TRANSFORMS; or "tails" or "far", which scale the queries
    amount: float = 0.0  # the transform's argument
    hard: bool = False
    variant_of: str = ""  # the design whose rows this metamorphic variant transforms
    families: str = ""  # the values of `Family.designs` that it applies to; empty for all


BASE = Design("three-classes", "more than two classes, of unequal size", sizes=(7, 3, 11))


def _define_variant(name: str, description: str, transform: str) -> Design:
    return Design(name, description, BASE.sizes, transform=transform, variant_of=BASE.name)


def _define_hard(
    name: str, description: str, transform: str, amount: float, families: str = ""
) -> Design:
    design = Design(name, description, (9, 5, 12), D=3, hard=True)
    return design._replace(transform=transform, amount=amount, families=families)


GAUSSIAN = "full shared diagonal shared-diagonal"
CLOSED_FORM = f"{GAUSSIAN} squares neighbors"
ITERATIVE = "linear quadratic"
REAL_VALUED = f"{CLOSED_FORM} {ITERATIVE}"

DESIGNS = [
    Design("tiny", "very few rows, where one row more or less matters most", sizes=(1, 2)),
    Design("one-feature", "a single feature, where a matrix may collapse to a vector", D=1),
    Design("balanced", "classes of equal size, where the priors cancel", sizes=(8, 8)),
    Design("unequal-priors", "one class far more common than the other", sizes=(22, 2)),
    Design("unequal-spreads", "classes of different spread", sizes=(10, 6), spread_ratio=2.2),
    Design("uncorrelated", "independent features", correlation=0.0, D=3, families=REAL_VALUED),
    Design(
        "correlated", "strongly correlated features", correlation=1.3, D=3, families=REAL_VALUED
    ),
    Design("off-centre", "data away from the origin, which needs the intercept", shift=3.0),
    BASE,
    _define_variant("rows-reversed", "the rows of three-classes in reverse order", "reversed"),
    _define_variant(
        "labels-renamed", "the rows of three-classes with the labels rotated", "renamed"
    ),
    _define_variant("one-query", "the first query of three-classes, asked alone", "one-query"),
    _define_variant(
        "second-fit", "three-classes again, on a model that was fitted before", "refitted"
    ),
    Design("sorted-rows", "rows that come grouped by class", sizes=(6, 9, 4), transform="sorted"),
    Design("repeated-rows", "rows that occur more than once", transform="repeated"),
    Design(
        "whole-numbers", "features sent as integers", transform="integers", families=REAL_VALUED
    ),
    Design("square", "as many classes as features and queries", (4, 8, 6), D=3, transform="square"),
    Design("five-classes", "five classes in one dimension", sizes=(4, 8, 3, 6, 5), D=1),
    Design("eleven-classes", "labels that sort otherwise as text", sizes=(3, 4) * 5 + (5,), D=1),
    Design("several-features", "seven features", sizes=(12, 20), D=7, query_count=24),
    Design("many-rows", "more rows than a usual batch", sizes=(190, 341)),
    Design("many-queries", "more queries than a usual batch", query_count=263),
    Design("tails", "queries in the tails", sizes=(9, 6, 7), spread_ratio=1.3, transform="tails"),
    _define_hard("offset", "features 100 times their spread from 0", "offset", 1e2, "quadratic"),
    _define_hard("offset", "features 1e3 times their spread from 0", "offset", 1e3, "linear"),
    _define_hard("offset", "features 1e4 times their spread from 0", "offset", 1e4, "squares"),
    _define_hard("offset", "features 1e5 times their spread from 0", "offset", 1e5, GAUSSIAN),
    _define_hard(
        "large-offset", "features near 1e9, as times are", "offset", 1e9, "full diagonal neighbors"
    ),
    _define_hard("tiny-units", "valid data in small units, near 1e-8", "units", 1e-8, CLOSED_FORM),
    _define_hard("tiny-units", "valid data in small units, near 1e-5", "units", 1e-5, "linear"),
    _define_hard("tiny-units", "valid data in small units, near 1e-3", "units", 1e-3, "quadratic"),
    _define_hard("huge-units", "valid data in large units, near 1e8", "units", 1e8, CLOSED_FORM),
    _define_hard("huge-units", "valid data in large units, near 1e5", "units", 1e5, "linear"),
    _define_hard("huge-units", "valid data in large units, near 1e3", "units", 1e3, "quadratic"),
    _define_hard(
        "mixed-units", "one feature near 1e-4 and one near 1e4", "mixed-units", 1e4, CLOSED_FORM
    ),
    _define_hard(
        "mixed-units", "one feature near 1e-3 and one near 1e3", "mixed-units", 1e3, "linear"
    ),
    _define_hard(
        "mixed-units", "one feature near 0.03 and one near 30", "mixed-units", 30, "quadratic"
    ),
    _define_hard(
        "nearly-collinear",
        "two features equal to 3 digits",
        "collinear",
        1e-3,
        f"{CLOSED_FORM} linear",
    ),
    _define_hard(
        "barely-independent", "two features equal to 5 digits", "collinear", 1e-5, "full shared"
    ),
    _define_hard(
        "far-queries", "far queries, where densities underflow and exp overflows", "far", 0
    ),
    _define_hard(
        "duplicate-feature",
        "a feature that occurs twice",
        "duplicate",
        0,
        f"full shared squares {ITERATIVE}",
    ),
    _define_hard("constant-feature", "a feature that never varies", "constant", 0, GAUSSIAN),
    _define_hard("separable", "classes that a plane separates", "separable", 30, REAL_VALUED),
    _define_hard(
        "zero-counts", "words that some class never saw: 0 log 0", "zero-counts", 0, "counts"
    ),
    Design(
        "many-features",
        "24 features near 1e-8, whose determinant underflows",
        D=24,
        query_count=6,
        correlation=0.05,
        transform="units",
        amount=1e-8,
        hard=True,
        families="full shared",
    ),
    Design(
        "many-features",
        "600 features, whose product of probabilities underflows",
        D=600,
        query_count=3,
        correlation=0.0,
        hard=True,
        families="diagonal shared-diagonal counts",
    ),
]

# Not in format 1: only a live candidate is given these.
LIVE_DESIGNS = [
    _define_hard("unseen-word", "a word that no training row has", "unseen-word", 0, "counts"),
]
