"""Classifiers that combine binary models or neighbours."""

import collections
import itertools
import math
from fractions import Fraction

from .common import Posterior, Scorer, log_sigmoid, minus
from .discriminative import Logistic


class OneVsRest(Posterior):
    def __init__(self, base=Logistic):
        self.base = base

    def fit(self, X, y):
        self.models = [self.base().fit(X, [int(t == k) for t in y]) for k in range(max(y) + 1)]
        return self

    def _scores(self, x):
        return [log_sigmoid(model._scores(x)[1]) for model in self.models]

    def predict(self, X):
        rows = [[model._scores(x)[1] for model in self.models] for x in X]
        return [row.index(max(row)) for row in rows]


class SaturatingOneVsRest(OneVsRest):
    """Compares sigmoids, which tie at exactly 1 when two models are both very sure."""

    def predict(self, X):
        rows = [[math.exp(a) for a in self._scores(x)] for x in X]
        return [row.index(max(row)) for row in rows]


class RoundRobin(Scorer):
    """Ranks the classes by pairwise wins, then by summed margin."""

    def __init__(self, base=Logistic):
        self.base = base

    def fit(self, X, y):
        self.size = max(y) + 1
        self.pairwise_models = {}
        for pair in itertools.combinations(range(self.size), 2):
            rows = [x for x, t in zip(X, y, strict=True) if t in pair]
            self.pairwise_models[pair] = self.base().fit(
                rows, [pair.index(t) for t in y if t in pair]
            )
        return self

    def _scores(self, x):
        table = [[0, 0.0] for _ in range(self.size)]
        for (first, second), model in self.pairwise_models.items():
            margin = model._scores(x)[1]
            table[second if margin > 0 else first][0] += 1
            table[first][1] -= margin
            table[second][1] += margin
        return table


class Knockout(RoundRobin):
    """Compares each winner with the next class. That differs only where the wins form a cycle."""

    def predict(self, X):
        return [self._champion(x) for x in X]

    def _champion(self, x):
        champion = 0
        for challenger in range(1, self.size):
            if self.pairwise_models[champion, challenger]._scores(x)[1] > 0:
                champion = challenger
        return champion


class RationalNeighbours:
    """Shortlists in floating point, then ranks the shortlist by exact distances."""

    def __init__(self, k=1):
        self.k = k

    def fit(self, X, y):
        self.rows, self.labels = [list(x) for x in X], list(y)
        return self

    def _nearest(self, x):
        rough = [math.dist(x, row) for row in self.rows]
        reach = sorted(rough)[: self.k][-1] * (1 + 1e-9)
        point = [Fraction(a) for a in x]
        return sorted(
            (i for i, distance in enumerate(rough) if distance <= reach),
            key=lambda i: sum(a * a for a in minus(point, map(Fraction, self.rows[i]))),
        )[: self.k]

    def predict(self, X):
        votes = [collections.Counter(self.labels[i] for i in self._nearest(x)) for x in X]
        return [vote.most_common(1)[0][0] for vote in votes]


class RoundedNeighbours(RationalNeighbours):
    """Rounds squared distances to twelve places to steady ties, so tiny units all tie."""

    def _nearest(self, x):
        squares = [round(math.dist(x, row) ** 2, 12) for row in self.rows]
        return sorted(range(len(squares)), key=squares.__getitem__)[: self.k]


class LeafOnlyTree(RationalNeighbours):
    """Descends a k-d tree to the query's leaf and never looks across a split."""

    def _nearest(self, x):
        leaf, axes = list(range(len(self.rows))), itertools.cycle(range(len(x)))
        while len(leaf) > 30:
            axis, half = next(axes), len(leaf) // 2
            leaf = [i for _, i in sorted((self.rows[i][axis], i) for i in leaf)]
            leaf = leaf[:half] if x[axis] < self.rows[leaf[half]][axis] else leaf[half:]
        return sorted(leaf, key=lambda i: (math.dist(x, self.rows[i]), i))[: self.k]
