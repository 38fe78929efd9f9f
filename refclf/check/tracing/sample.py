"""The small case that is traced. All its numbers and sizes differ, so each one is identifiable."""

from random import Random

from ...guard.simulation import normal, shuffled
from ..cases.case import Case
from ..families import Family
from ..reference import Reference

SHAPES = ((3, 5), (2, 4), (2, 2))  # classes and features; a program may accept only two of either
MAX_FEATURE_COUNT = 7  # the smallest class must still have a regular covariance
CLASS_SIZES = (9, 16, 13)  # none is K or D, and no two are adjacent integers
DESCENT_CLASS_SIZES = (7, 12, 4)  # smaller, since every step visits every row
CLASS_SPREAD = 16  # so large that an ε added to a variance changes no match
QUERY_COUNT = 7
DESCENT_QUERY_COUNT = 41  # larger, since a descent's labels are compared with its own weights


def list_shapes(reference: Reference) -> list[tuple[int, int]]:
    """Return each number of classes and of features to try, the most informative first."""
    check_options, is_binary = reference.check_options, reference.binary or reference.combines
    shapes = [
        (2 if is_binary else check_options.classes or K, check_options.features or D)
        for K, D in SHAPES[is_binary:]
    ]
    shapes = [(K, D) for K, D in shapes if K <= len(CLASS_SIZES) and D <= MAX_FEATURE_COUNT]
    return list(dict.fromkeys(shapes))


def build_generic_case(family: Family, K: int, D: int) -> Case:
    """Return a pseudo-random case with K classes and D features."""
    random = Random(f"{K} classes, {D} features")
    sizes = (DESCENT_CLASS_SIZES if family.iterative else CLASS_SIZES)[:K]
    y = shuffled([k for k, size in enumerate(sizes) for _ in range(size)], random)
    y_test = [n % K for n in range(DESCENT_QUERY_COUNT if family.iterative else QUERY_COUNT)]
    if family.counts:  # above N, so that no count equals an index; queries must not underflow
        small = iter(shuffled(range(40, 40 + len(y_test) * D), random))
        large = iter(shuffled(range(100, 600), random))
        X = [[next(large) for _ in range(D)] for _ in y]
        return Case("generic", "", X, y, [[next(small) for _ in range(D)] for _ in y_test])
    scale, separation = (1, 0.2) if family.iterative else (CLASS_SPREAD, 0.6)  # a descent overlaps
    means = [[0.4 + separation * normal(random) for _ in range(D)] for _ in sizes]
    rows = [[scale * (mu_d + normal(random)) for mu_d in means[k]] for k in y + y_test]
    return Case("generic", "", rows[: len(y)], y, rows[len(y) :])
