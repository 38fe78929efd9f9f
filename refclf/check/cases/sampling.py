"""Simulates the rows of a design. They are the same on every Python and platform."""

from random import Random

from ...guard.simulation import normal, shuffled
from ..families import Family
from .case import Case, Rows
from .designs import ITERATIVE, Design


def sample_case(design: Design, family: Family, random: Random) -> Case:
    """Return shuffled training rows, and twice the design's queries from the same classes."""
    K, min_size = len(design.sizes), family.count_required_rows(design.D)
    y = shuffled([k for k, size in enumerate(design.sizes) for _ in range(size + min_size)], random)
    y.insert(0, y.pop(y.index(K - 1)))  # so the order of first appearance is not the sorted order
    labels = y + [n % K for n in range(2 * design.query_count)]
    if family.counts:
        rows = _sample_counts(design, labels, random)
    else:
        # Classes must overlap, or an iterative model has no estimate.
        separation = (0.7 if K < 5 else 0.3) if family.designs in ITERATIVE.split() else 1.5
        rows = _sample_gaussians(design, labels, separation * design.separation, random)
    return Case("", "", rows[: len(y)], y, rows[len(y) :], design.hard)


def _sample_gaussians(design: Design, labels: list[int], separation: float, random: Random) -> Rows:
    """Return a row for each label. Each feature is correlated with the one before it."""
    D, distributions, spread = design.D, [], 1.0
    for _ in design.sizes:
        mean = [design.shift + normal(random) * separation / min(D, 3) for _ in range(D)]
        scales = [spread * (0.7 + 0.6 * random.random()) for _ in range(D)]
        loadings = [design.correlation * (0.5 + random.random()) for _ in range(D)]
        distributions.append((mean, scales, loadings))
        spread *= design.spread_ratio
    rows = []
    for k in labels:
        mean, scales, loadings = distributions[k]
        z = [normal(random) for _ in range(D)]
        correlated = [z[0], *(z[d] + loadings[d] * z[d - 1] for d in range(1, D))]
        rows.append([round(m + s * v, 3) for m, s, v in zip(mean, scales, correlated)])
    return rows


def _sample_counts(design: Design, labels: list[int], random: Random) -> Rows:
    """Return documents of varied length. They have D + 1 words: one cannot discriminate."""
    rates = [[1 + 4 * random.random() for _ in range(design.D + 1)] for _ in design.sizes]
    rows = []
    for k in labels:
        length = 0.5 + 2 * random.random()
        counts = [int(rate * length * random.random() + 0.6) for rate in rates[k]]
        if design.separation < 1:  # with many words, documents are sparse so that they stay short
            counts = [count * (random.random() < 2 * design.separation) for count in counts]
        rows.append(counts)
    return rows
