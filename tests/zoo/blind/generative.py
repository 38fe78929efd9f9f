"""Gaussian and multinomial classifiers."""

import math
import statistics

from .common import Centre, Posterior, Sphere, by_class, centroid, columns, dot, minus


class Generative(Posterior):
    def __init__(self, uniform=False, ddof=0, smoothing=0.0):
        self.uniform, self.ddof, self.smoothing = uniform, ddof, smoothing

    def fit(self, X, y):
        groups = by_class(X, y)
        self.log_priors = [0.0 if self.uniform else math.log(len(g) / len(X)) for g in groups]
        self._estimate(X, groups)
        return self

    def _scores(self, x):
        return [prior + self._log_density(x, k) for k, prior in enumerate(self.log_priors)]


class SpheredLDA(Generative):
    """Spheres the pooled residuals, then scores against each centroid."""

    def _estimate(self, X, groups):
        self.centre = Centre(X)
        groups = [[self.centre(x) for x in group] for group in groups]
        means = [centroid(group) for group in groups]
        residuals = [[minus(x, m) for x in g] for g, m in zip(groups, means, strict=True)]
        self.sphere = self._pool(residuals, len(X) - self.ddof * len(groups))
        self.means = [self.sphere(mean) for mean in means]

    def _pool(self, residuals, divisor):
        return Sphere([row for group in residuals for row in group], divisor)

    def _log_density(self, x, k):
        mean = self.means[k]
        return dot(self.sphere(self.centre(x)), mean) - dot(mean, mean) / 2


class DiagonalLDA(SpheredLDA):
    def _pool(self, residuals, divisor):
        pooled = columns([row for group in residuals for row in group])
        lengths = [math.hypot(*column) for column in pooled]
        d = len(lengths)
        return Sphere([[lengths[i] * (i == j) for j in range(d)] for i in range(d)], divisor)


class AveragedDeviations(DiagonalLDA):
    """Pools standard deviations where it should pool variances."""

    def _pool(self, residuals, divisor):
        lengths = [
            [math.hypot(*column) * math.sqrt(len(group) / divisor) for column in columns(group)]
            for group in residuals
        ]
        return super()._pool([[[math.fsum(column) for column in columns(lengths)]]], divisor)


class RunningSumsNB(Generative):
    """Shared naive Bayes in raw coordinates, with variances from running sums of squares."""

    def _estimate(self, X, groups):
        self.means = [centroid(group) for group in groups]
        self.variances = [dot(column, column) / len(X) for column in columns(X)]
        for group, mean in zip(groups, self.means, strict=True):
            self.variances = minus(self.variances, [m * m * len(group) / len(X) for m in mean])

    def _log_density(self, x, k):
        gap = minus(x, self.means[k])
        return -math.fsum(g * g / v for g, v in zip(gap, self.variances, strict=True)) / 2


class TrainingRangeLDA(SpheredLDA):
    """Clamps each query to the box that holds the training rows."""

    def _estimate(self, X, groups):
        self.box = [(min(column), max(column)) for column in columns(X)]
        super()._estimate(X, groups)

    def _scores(self, x):
        inside = [min(max(a, low), high) for a, (low, high) in zip(x, self.box, strict=True)]
        return super()._scores(inside)


class DeduplicatingLDA(SpheredLDA):
    """Keeps one copy of each repeated training row."""

    def fit(self, X, y):
        unique = dict.fromkeys(zip(map(tuple, X), y, strict=True))
        return super().fit([list(x) for x, _ in unique], [label for _, label in unique])


class GivensQDA(Generative):
    """Never forms a covariance: each class keeps a triangular factor of its residuals."""

    def _estimate(self, X, groups):
        self.centres = [Centre(group) for group in groups]
        self.spheres = [
            Sphere([centre(x) for x in group], len(group) - self.ddof)
            for centre, group in zip(self.centres, groups, strict=True)
        ]

    def _log_volume(self, k):
        return math.fsum(map(math.log, self.spheres[k].pivots))

    def _log_density(self, x, k):
        z = self.spheres[k](self.centres[k](x))
        return -dot(z, z) / 2 - self._log_volume(k)


class GuardedDeterminantQDA(GivensQDA):
    """Keeps log(0) away with a floor under the determinant, which small units reach."""

    def _log_volume(self, k):
        return math.log(max(math.prod(p * p for p in self.spheres[k].pivots), 1e-40)) / 2


class DiagonalDeterminantQDA(GivensQDA):
    """Takes the determinant as the product of the covariance's diagonal, not its factor's."""

    def _log_volume(self, k):
        return math.fsum(math.log(math.hypot(*row)) for row in self.spheres[k].lower)


class StatisticsNB(Generative):
    """Gaussian naive Bayes on the exact rational sums of the statistics module."""

    def _estimate(self, X, groups):
        extra = self.smoothing and self.smoothing * max(map(statistics.pvariance, columns(X)))
        self.centres = [Centre(group) for group in groups]
        self.deviations = [
            [math.hypot(self._deviation(column), math.sqrt(extra)) for column in columns(group)]
            for group in groups
        ]

    def _deviation(self, column):
        unit = 2.0 ** math.frexp(max(map(abs, column)))[1]
        return unit * statistics.pstdev([a / unit for a in column])

    def _log_density(self, x, k):
        z = [a / s for a, s in zip(self.centres[k](x), self.deviations[k], strict=True)]
        return -dot(z, z) / 2 - math.fsum(map(math.log, self.deviations[k]))


class IscloseNB(StatisticsNB):
    """Calls a feature constant when its extremes are close, and gives it unit spread."""

    def _deviation(self, column):
        constant = math.isclose(min(column), max(column), rel_tol=1e-5, abs_tol=1e-8)
        return 1.0 if constant else super()._deviation(column)


class ChunkedNB(StatisticsNB):
    """Merges the variances of chunks of 32 rows, forgetting the spread between their means."""

    def _deviation(self, column):
        chunks = [column[i : i + 32] for i in range(0, len(column), 32)]
        return math.sqrt(sum(len(c) * statistics.pvariance(c) for c in chunks) / len(column))


class EntropyNB(Generative):
    """Scores a document by its length times its divergence from each class's word shares."""

    def _estimate(self, X, groups):
        counts = [[math.fsum(c) + self.smoothing for c in columns(group)] for group in groups]
        self.seen = [j for j, column in enumerate(columns(counts)) if any(column)]
        self.shares = [[c / math.fsum(row) for c in row] for row in counts]

    def _log_density(self, x, k):
        pairs = [(x[j], self.shares[k][j]) for j in self.seen if x[j]]
        if any(share == 0 for _, share in pairs):
            return -math.inf
        length = math.fsum(count for count, _ in pairs)
        return -math.fsum(count * math.log(count / length / share) for count, share in pairs)


class SkippingNB(EntropyNB):
    """Skips a word that the class never used, so that it counts as certain, not impossible."""

    def _log_density(self, x, k):
        return math.fsum(n * math.log(p) for n, p in zip(x, self.shares[k], strict=True) if p)


class DocumentAveragingNB(EntropyNB):
    """Averages the word shares of the documents, so short ones weigh as much as long ones."""

    def fit(self, X, y):
        return super().fit([[count / (sum(x) or 1) for count in x] for x in X], y)
