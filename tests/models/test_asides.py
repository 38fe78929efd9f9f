"""Each aside, held to the model that it illustrates."""

import math
from itertools import islice

import pytest

import refclf
from refclf.formula import FORMULAS
from refclf.lists import apply, flat, minus, quadratic_form, with_constant
from refclf.models import asides, lda, least_squares, logistic, multiclass, qda, softmax, solvers
from refclf.models.generative import mean
from refclf.numeric import dot, log, sigmoid

from ..samples import close, differences, overlapping

X, y, QUERIES = overlapping(K=2)
X3, y3, _ = overlapping()
LINE = [x[:1] for x in X]
x = QUERIES[0]
HELD = {}


def holds(*ids):
    """The test gives pairs of numbers or lists: from the aside, and from the model."""
    return lambda test: HELD.update(dict.fromkeys(ids, test))


def log_odds(a):
    return a[1] - a[0]


@holds("bernoulli-likelihood")
def _():
    w, b = logistic.fit(X, y)
    L = math.prod(asides.bernoulli_likelihood(x_n, y_n, b, w) for x_n, y_n in zip(X, y))
    yield -log(L), logistic.cross_entropy([b, *w], with_constant(X), y)


@holds("taylor-model")
def _():
    w = [0.3, -0.2]
    g, H = logistic.gradient(w, X, y), logistic.hessian(w, X)
    _, after = islice(solvers.newton(w, lambda _: g, lambda _: H), 2)
    yield differences(lambda d: asides.taylor_model(5.0, g, H, d), minus(after, w)), [0, 0]


@holds("conditional-log-likelihood", "categorical-likelihood", "error-bound")
def _():
    theta = softmax.fit(X3, y3)
    W = [[b, *w] for w, b in zip(*theta)]
    E = softmax.cross_entropy(softmax.log_posteriors(W, with_constant(X3)), y3)
    yield asides.conditional_log_likelihood([softmax.scores(theta, x) for x in X3], y3), -E
    yield log(asides.categorical_likelihood([softmax.posterior(theta, x) for x in X3], y3)), -E
    wrong = sum(softmax.predict(theta, x) != k for x, k in zip(X3, y3))
    yield 0 < wrong / len(y3) <= asides.error_bound(E, len(y3)), True


@holds("joint-log-likelihood")
def _():
    priors, (first, second) = qda.fit(LINE, y)

    def likelihood(moments):
        theta = qda.Parameters(priors, [qda.gaussian(moments[:1], [moments[1:]]), second])
        return asides.joint_log_likelihood([qda.scores(theta, x) for x in LINE], y)

    yield differences(likelihood, [*first.mean, *first.covariance[0]]), [0, 0]


@holds("gaussian-joint-1d", "boundary-1d", "bayes-rule")
def _():
    p, gaussians = theta = qda.fit(LINE, y)
    mu, var = [G.mean[0] for G in gaussians], [G.covariance[0][0] for G in gaussians]
    yield [log(asides.joint_1d(0.7, *each)) for each in zip(mu, var, p)], qda.scores(theta, [0.7])
    a, b, c = asides.boundary_1d(mu, var, p)
    yield a * 0.7**2 + b * 0.7 + c, log_odds(qda.scores(theta, [0.7]))
    densities = [math.exp(qda.log_density([0.7], G)) for G in gaussians]
    yield asides.bayes_rule(densities, p), qda.posterior(theta, [0.7])


@holds("boundary")
def _():
    p, gaussians = theta = qda.fit(X, y)
    A, b, c = asides.boundary([G.mean for G in gaussians], [G.covariance for G in gaussians], p)
    yield quadratic_form(A, x) + dot(b, x) + c, log_odds(qda.scores(theta, x))


@holds("lda-two-class-weights", "lda-two-class-intercept")
def _():
    theta = lda.fit(X, y)
    w = asides.two_class_weights(*theta.means, theta.covariance)
    w_0 = asides.two_class_intercept(*theta.means, w, *theta.priors)
    yield sigmoid(dot(w, x) + w_0), lda.posterior(theta, x)[0]


@holds("parameter-count")
def _():
    forms = {"qda": (0, 0), "gnb": (0, 1), "lda": (1, 0), "gnb-shared": (1, 1)}
    for name, form in forms.items():
        yield (
            asides.gaussian_parameters(3, 2, *form),
            refclf.create(name).fit(X3, y3).parameter_count(),
        )


@holds("classifier-count")
def _():
    labels = list(range(5))
    fits = multiclass.fit_one_vs_rest, multiclass.fit_one_vs_one
    yield asides.classifier_counts(5), [len(f(lambda *_: None, labels, labels)) for f in fits]


@holds("separate-sigmoids")
def _():
    thetas = multiclass.fit_one_vs_rest(logistic.fit, X3, y3)
    sigmoids = asides.separate_sigmoids([1, *x], [[b, *w] for w, b in thetas])
    yield sigmoids, [logistic.posterior(theta, x) for theta in thetas]
    yield abs(sum(sigmoids) - 1) > 1e-3, True


@holds("softmax-two-classes")
def _():
    yield asides.softmax_as_sigmoid(softmax.fit(X, y).weights[::-1]), logistic.fit(X, y).weights


@holds("squared-error", "least-squares-intercept")
def _():
    W, w_0, _ = least_squares.fit(X, y)
    Z, rows = [[1 - k, k] for k in y], [[1, *x] for x in X]
    best = flat([[b, *w] for w, b in zip(W, w_0)])
    yield differences(lambda w: asides.squared_error([w[:3], w[3:]], rows, Z), best), [0] * 6
    yield asides.least_squares_intercepts(W, mean(X), mean(Z)), w_0
    yield sum(apply(W, x)) + sum(w_0), 1


@pytest.mark.parametrize(
    "id", [id for id, f in FORMULAS.items() if "asides" in f.function.__module__]
)
def test_the_aside_holds_for_its_model(id):
    pairs = list(HELD[id]())
    assert pairs and all(close(aside, model, 1e-7) for aside, model in pairs)
