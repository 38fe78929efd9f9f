"""The four Gaussian estimators. Each runs its model, applies the options, and judges the error."""

from collections.abc import Callable, Sequence
from typing import Any

from .. import options
from ..guard import singular
from ..guard.gaussians import (
    Spread,
    diagonal_spread,
    full_spread,
    linear_rules,
    quadric_rules,
    with_root,
)
from ..guard.rows import require_size
from ..guard.training import Data, Fit
from ..lists import diagonal, diagonal_matrix, over_both, plus_identity, scaled_rows
from ..matrix import inverse, log_determinant
from ..models import gaussian_nb, lda, qda
from ..numeric import Matrix, Real, Vector, log_product, over
from .attributes import read_only
from .covariance import (
    OwnCovariance,
    PooledCovariance,
    class_estimates,
    mean_variance,
    shrunk,
    varies,
)
from .priors import Generative


class Gaussian(OwnCovariance, Generative):
    """What the four assumptions about the covariance have in common.

    Each runs its model's `fit`, or where an option changes the covariance, the same formulas.
    """

    means_: Matrix

    def matrices(self) -> Sequence[Matrix]:
        """One covariance for each class, or one for all."""
        raise NotImplementedError

    @property
    def covariances_(self) -> Any:
        """A D × D matrix for each class. It is built on request, since most models need less."""
        matrices = self.shown("covariances_", self.matrices())
        copies = len(self.classes_) // len(matrices)
        return read_only(matrices * copies, matrices.about)

    def parameter_count(self) -> int:
        return len(self.classes_) * (1 + self.n_features_) - 1 + self.spread_parameters()

    def spread_parameters(self) -> int:
        raise NotImplementedError


class QDA(Gaussian):
    """Quadratic discriminant analysis: a Gaussian for each class, with its own covariance."""

    model = qda
    reg_param = options.share()

    def _parameters(self, data: Data, epsilon: Real) -> qda.Parameters:
        if self.is_lectures_estimate() and not self.reg_param:
            return qda.fit(data.summed, data.y, epsilon)
        p, mu, own = class_estimates(data, qda.covariance)
        Sigma = (
            shrunk(data, S, self.reg_param, 1) for S in map(scaled_rows, self.shares(data), own)
        )
        return qda.Parameters(
            p, [qda.gaussian(m, plus_identity(S, epsilon)) for m, S in zip(mu, Sigma)]
        )

    def estimate(self, data: Data) -> Fit:
        require_size(data.D, "the covariance", "Select fewer features, or use gnb.")
        priors, epsilon = self.given_priors(data), self.added(data, data.D, bool(self.reg_param))
        with singular.examined(data, self.pools(data), correlated=True):
            p, gaussians = self._parameters(data, epsilon)
            spreads = [
                full_spread(diagonal(G.covariance), G.inverse, G.covariance) for G in gaussians
            ]
            if not data.precision.guarded:  # as a sound program in so few digits would work
                gaussians = list(map(with_root, gaussians))
            unit = spreads[0].deviations
            theta = qda.Parameters(priors or p, gaussians)
            rule, plain = quadric_rules(
                data, theta, spreads, lambda G: log_determinant(over_both(G.covariance, unit))
            )
        means = [G.mean for G in gaussians]
        return Fit(rule=rule, plain=plain, priors_=theta.priors, means_=means, theta=theta)

    def matrices(self) -> Sequence[Matrix]:
        return [G.covariance for G in self.fitted.theta.gaussians]

    def spread_parameters(self) -> int:
        return len(self.classes_) * self.n_features_ * (self.n_features_ + 1) // 2


class GaussianNB(Gaussian):
    """Gaussian naive Bayes: a diagonal covariance for each class."""

    model = gaussian_nb

    variances_: Matrix

    def _parameters(self, data: Data, epsilon: Real) -> gaussian_nb.Parameters:
        if self.is_lectures_estimate():
            return gaussian_nb.fit(data.summed, data.y, epsilon)
        p, mu, own = class_estimates(data, gaussian_nb.variances)
        variances = [[c * v + epsilon for v in var] for c, var in zip(self.shares(data), own)]
        return gaussian_nb.Parameters(p, list(map(gaussian_nb.gaussian, mu, variances)))

    def estimate(self, data: Data) -> Fit:
        priors, epsilon = self.given_priors(data), self.added(data, 1)
        with singular.examined(data, self.pools(data), correlated=False):
            p, gaussians = self._parameters(data, epsilon)
            variances = [G.variances for G in gaussians]
            theta = gaussian_nb.Parameters(priors or p, gaussians)
            rule, plain = quadric_rules(
                data,
                theta,
                list(map(diagonal_spread, variances)),
                lambda G: log_product(over(G.variances, variances[0])),
            )
        means = [G.mean for G in gaussians]
        return Fit(
            rule=rule,
            plain=plain,
            priors_=theta.priors,
            means_=means,
            variances_=variances,
            theta=theta,
        )

    def matrices(self) -> Sequence[Matrix]:
        return list(map(diagonal_matrix, self.fitted.variances_))

    def spread_parameters(self) -> int:
        return len(self.classes_) * self.n_features_


def _linear_fit(data: Data, theta: Any, spread: Spread, with_means: Callable[[Matrix], Any]) -> Fit:
    rule, plain = linear_rules(data, theta, spread, with_means)
    fit = Fit(rule=rule, plain=plain, priors_=theta.priors, means_=theta.means, theta=theta)
    fit.weights_, fit.intercept_ = theta.weights, theta.intercepts
    return fit


class LDA(PooledCovariance, Gaussian):
    """Linear discriminant analysis: Gaussian classes that share one covariance."""

    model = lda
    shrinkage = options.share()

    weights_: Matrix
    intercept_: Vector

    def _parameters(self, data: Data, epsilon: Real) -> lda.Parameters:
        if self.is_lectures_estimate() and not self.shrinkage:
            return lda.fit(data.summed, data.y, epsilon)
        p, mu, own = class_estimates(data, qda.covariance)
        Sigma = self.pooled(data, own)
        Sigma = plus_identity(shrunk(data, Sigma, self.shrinkage, mean_variance(Sigma)), epsilon)
        return lda.parameters(p, mu, Sigma, inverse(Sigma))

    def estimate(self, data: Data) -> Fit:
        require_size(data.D, "the covariance", "Select fewer features, or use gnb.")
        priors = self.given_priors(data)
        epsilon = self.added(data, data.D, bool(self.shrinkage) and varies(data))
        with singular.examined(data, self.pools(data), correlated=True):
            theta = self._parameters(data, epsilon)
            p, mu, Sigma, Sigma_inverse, *_ = theta

            def with_means(means: Matrix) -> lda.Parameters:
                return lda.parameters(priors or p, means, Sigma, Sigma_inverse)

            theta = with_means(mu) if priors else theta
            return _linear_fit(data, theta, full_spread(diagonal(Sigma), Sigma_inverse), with_means)

    def matrices(self) -> Sequence[Matrix]:
        return [self.fitted.theta.covariance]

    def spread_parameters(self) -> int:
        return self.n_features_ * (self.n_features_ + 1) // 2


class SharedGaussianNB(PooledCovariance, Gaussian):
    """Gaussian naive Bayes with one diagonal covariance for all classes."""

    model = gaussian_nb

    weights_: Matrix
    intercept_: Vector

    def _parameters(self, data: Data, epsilon: Real) -> gaussian_nb.Shared:
        if self.is_lectures_estimate():
            return gaussian_nb.fit_shared(data.summed, data.y, epsilon)
        p, mu, own = class_estimates(data, gaussian_nb.variances)
        (variances,) = self.pooled(data, [[var] for var in own])
        return gaussian_nb.shared(p, mu, [v + epsilon for v in variances])

    def estimate(self, data: Data) -> Fit:
        priors, epsilon = self.given_priors(data), self.added(data, 1)
        with singular.examined(data, self.pools(data), correlated=False):
            theta = self._parameters(data, epsilon)
            p, mu, variances, *_ = theta

            def with_means(means: Matrix) -> gaussian_nb.Shared:
                return gaussian_nb.shared(priors or p, means, variances)

            theta = with_means(mu) if priors else theta
            fit = _linear_fit(data, theta, diagonal_spread(variances), with_means)
        fit.variances_ = [variances] * data.K
        return fit

    def matrices(self) -> Sequence[Matrix]:
        return [diagonal_matrix(self.fitted.variances_[0])]

    def spread_parameters(self) -> int:
        return self.n_features_
