"""Changes a design's numbers of features, classes and rows."""

from itertools import cycle, islice
from math import sqrt

from ..families import Family
from .designs import Design
from .transforms import FEATURE_APPENDING_TRANSFORMS, TWO_FEATURE_TRANSFORMS

# The designs whose purpose is their number of features, or of classes.
FIXED_FEATURE_DESIGNS = ("one-feature", "several-features", "many-features", "square")
FIXED_CLASS_DESIGNS = ("five-classes", "eleven-classes", "square")
MAX_UNSCALED_FEATURES = 7  # with more, a design's parameters would make the classes separable
MAX_SCALED_CORRELATION = 0.6


def adapt_to_binary_model(design: Design) -> Design | None:
    """Return the design that format 1 gives a model of two classes, or None if it gives none."""
    if len(design.sizes) > 3:
        return None
    design = _describe_two_classes(design)
    return design._replace(
        name=design.name.replace("three-classes", "two-classes"),
        description=design.description.replace("three-classes", "two-classes"),
        variant_of=design.variant_of and "two-classes",
        sizes=design.sizes[:2],
    )


def _describe_two_classes(design: Design) -> Design:
    return design._replace(description=design.description.replace("more than two", "two"))


def set_class_count(design: Design, class_count: int | None) -> Design | None:
    """Return the design with `class_count` classes, or None if its purpose needs another count."""
    if class_count is None or class_count == len(design.sizes):
        return design
    if design.name in FIXED_CLASS_DESIGNS:
        return None
    if class_count == 2:
        design = _describe_two_classes(design)
    # The widest class stays about as wide. Plain arithmetic is the same on every platform.
    spread_increase = (design.spread_ratio - 1) * (len(design.sizes) - 1) / (class_count - 1)
    sizes = tuple(islice(cycle(design.sizes), class_count))
    return design._replace(sizes=sizes, spread_ratio=1 + spread_increase)


def set_feature_count(design: Design, family: Family, feature_count: int | None) -> Design | None:
    """Return the design whose case has `feature_count` features, or None if it cannot have."""
    if feature_count is None:
        return design
    D = feature_count - family.counts - (design.transform in FEATURE_APPENDING_TRANSFORMS)
    if design.D == D:
        return design
    min_D = 1 + (design.transform in TWO_FEATURE_TRANSFORMS) - family.counts
    if design.name in FIXED_FEATURE_DESIGNS or min_D > D:
        return None
    design = design._replace(D=D, description=design.description.removesuffix(" in one dimension"))
    if D <= MAX_UNSCALED_FEATURES:
        return design
    # Each feature adds to the differences between the scores, so each one must add less.
    scale = 3 / D
    return add_rows(design, D)._replace(
        separation=scale,
        spread_ratio=1 + (design.spread_ratio - 1) * sqrt(scale),
        correlation=min(design.correlation, MAX_SCALED_CORRELATION),
    )


def add_rows(design: Design, rows_per_class: int) -> Design:
    return design._replace(sizes=tuple(size + rows_per_class for size in design.sizes))
