"""The least-squares estimator: the model, on centred columns that are independent."""

from contextlib import suppress

from .. import options
from ..guard.gaussians import full_spread, require_clearly_regular, weight_errors
from ..guard.least_norm import shared_out
from ..guard.rank import Dependencies, dependent_columns
from ..guard.rows import require_size
from ..guard.rules import linear_rule, origin_near
from ..guard.sums import picked
from ..guard.training import Data, Fit
from ..lists import (
    apply,
    by_class,
    deviations,
    diagonal,
    matrix_sum,
    minus,
    plus_diagonal,
    scaled,
    scaled_rows,
    sum_of_outer_products,
    sum_of_rows,
    sum_of_squares,
    with_constant,
    zeros,
)  # fmt: skip
from ..matrix import inverse
from ..models import generative, least_squares
from ..numeric import Matrix, Vector, dot, over, sqrt
from .base import FromModel


class LeastSquares(FromModel):
    """Least squares on 1-of-K targets; the largest output wins."""

    model = least_squares
    intercept = options.flag(True)
    l2 = options.amount(0)
    penalize_intercept = options.flag(False)
    class_weight = options.word("balanced")

    weights_: Matrix
    intercept_: Vector

    def estimate(self, data: Data) -> Fit:
        require_size(data.D, "XᵀX", "Select fewer features.")
        data.known.regular = bool(data.real(self.l2))
        if data.known.regular or not data.precision.working:
            return self._without(data, {})  # floats cannot judge rank, and fail if in doubt
        if data.precision.guarded:
            with suppress(ArithmeticError):  # most columns are clearly independent
                return self._without(data, {})
        data.known.regular, X = True, data.summed
        return self._without(data, dependent_columns([X], [X], self.intercept))

    def _without(self, data: Data, dependent: Dependencies) -> Fit:
        X, l2, constant = data.summed, data.real(self.l2), self.intercept
        free = constant and not (self.penalize_intercept and l2)  # to absorb a shift of x
        center = origin_near(generative.mean(X)) if free else [data.real(0)] * data.D
        X = deviations(X, center) if free else X
        X = picked(X, [d for d in range(data.D) if d not in dependent]) if dependent else X
        if len(dependent) == data.D:  # nothing varies, so only the intercept is left to fit
            W, w_0, errors = _from_labels_alone(data, constant, bool(self.class_weight))
        else:
            theta, squares = self._parameters(data, X, free)
            kept = [c for d, c in enumerate(center) if d not in dependent]
            (W, w_0, _), errors = theta, self._errors(data, squares, kept, theta)
            if dependent:
                W, growth = shared_out(W, dependent)
                errors = [errors[0], *[growth * max(errors[1:])] * data.D]
        if dependent:
            squares = sum_of_squares(deviations(data.summed, center))
        spreads = (sqrt(max(s - l2, s * 0)) for s in squares[-data.D :])
        data.precision.require(errors[0] + dot(errors[1:], spreads) / sqrt(data.real(data.N)))
        rule = linear_rule(lambda w_0: least_squares.Parameters(W, w_0, ()), W, w_0, center, errors)
        return Fit(rule=rule, weights_=W, intercept_=minus(w_0, apply(W, center)), center=center)

    def _parameters(
        self, data: Data, X: Matrix, free: bool
    ) -> tuple[least_squares.Parameters, Vector]:
        """Also the diagonal of the matrix that was inverted."""
        l2, constant, D = data.real(self.l2), self.intercept, len(X[0])
        if free == constant and not self.class_weight:
            squares = [data.real(data.N)] * constant + [s + l2 for s in sum_of_squares(X)]
            return least_squares.fit(X, data.y, constant, l2), squares
        # The normal equations again, class by class. Xᵀzₖ is the sum of the rows of class k.
        c = data.balancing_weights() if self.class_weight else [data.real(1)] * data.K
        classes = by_class(with_constant(X) if constant else X, data.y)
        XtX = matrix_sum(map(scaled_rows, c, map(sum_of_outer_products, classes)))
        XtX = plus_diagonal(XtX, [0 if free else l2] * constant + [l2] * D)
        XtX_inverse = inverse(XtX)
        W = [apply(XtX_inverse, scaled(c_k, sum_of_rows(X_k))) for c_k, X_k in zip(c, classes)]
        w_0 = [w[0] for w in W] if constant else zeros(c)
        return least_squares.Parameters([w[-D:] for w in W], w_0, XtX_inverse), diagonal(XtX)

    def _errors(
        self, data: Data, squares: Vector, center: Vector, theta: least_squares.Parameters
    ) -> Vector:
        """Of the intercept and each weight."""
        N, constant, spread = data.real(data.N), self.intercept, full_spread(squares, theta.inverse)
        offset = sqrt(N) * max(map(abs, over(center, spread.deviations[constant:])))
        require_clearly_regular(data, spread, offset)
        W = [[b] * constant + list(w) for w, b in zip(theta.weights, theta.intercepts)]
        return [N * 0] * (not constant) + list(weight_errors(spread, W, sqrt(N), data.blur(offset)))

    def parameter_count(self) -> int:
        return len(self.classes_) * (self.n_features_ + int(self.intercept))


def _from_labels_alone(data: Data, constant: bool, equal: bool) -> tuple[Matrix, Vector, Vector]:
    """Weights, intercepts and their errors. The mean 1-of-K target is the classes' shares."""
    shares = generative.class_priors([data.real(1 if equal else N_k) for N_k in data.class_sizes])
    none = [data.real(0)] * data.D
    return [none] * data.K, shares if constant else zeros(shares), [none[0], *none]
