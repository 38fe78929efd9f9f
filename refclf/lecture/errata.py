"""Statements that are false as printed, each with a counter-example that runs.

These were found in text extracted from the slides, so a slip may be the extraction's.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..estimators.gaussian import LDA, GaussianNB
from ..estimators.least_squares import LeastSquares
from ..formula import BAYER, TALWALKAR, Lecture
from ..lists import diagonal
from ..models import asides, logistic, quadratic, softmax
from ..models.asides import bayes_rule, joint_1d
from ..numeric import exp, log_softmax
from ..numeric import softmax as normalize

Figures = dict[str, Any]


class Erratum(NamedTuple):
    id: str
    lecture: Lecture
    heading: str
    formulas: list[str]
    text: str
    counterexample: Callable[[], Figures]

    @property
    def slide(self) -> str:
        return self.lecture.cite(self.heading)


ERRATA: list[Erratum] = []


def erratum(lecture: Lecture, heading: str, *formulas: str) -> Callable[[Any], None]:
    """Enter a counter-example in the list. Its docstring states the erratum."""

    def enter(function: Any) -> None:
        text = " ".join((function.__doc__ or "").split())
        ERRATA.append(
            Erratum(f"E{len(ERRATA) + 1}", lecture, heading, list(formulas), text, function)
        )

    return enter


def _posterior(x: float, W: Any) -> Any:
    """Of softmax regression on one feature, with no intercepts."""
    return softmax.posterior(softmax.Parameters(W, [0.0] * len(W)), [x])


@erratum(BAYER, "Class conditionals", "lda-two-class-weights", "sigmoid")
def _sign_in_the_posterior() -> Figures:
    """The posterior is printed as (1 + exp(wᵀx + w₀))⁻¹. A minus sign seems to be lost from the
    exponent; w and w₀ are right as printed. Take means ±1, variance 1, equal priors and x = 1,
    so that wᵀx + w₀ = 2."""
    densities = [joint_1d(1.0, mu, 1.0, 1.0) for mu in (1.0, -1.0)]
    return {"by Bayes' rule": bayes_rule(densities, [0.5, 0.5])[0], "as printed": 1 / (1 + exp(2))}


@erratum(BAYER, "Idea: The outputs of our generative model", "sigmoid", "softmax-posterior")
def _sign_in_the_sigmoid() -> Figures:
    """The sigmoid is defined as 1 / (1 + exp(wᵀx)), which is σ(−wᵀx). The usual definition, and
    Talwalkar's, has exp(−wᵀx). Take wᵀx = 2."""
    return {"softmax of (2, 0)": normalize([2.0, 0.0])[0], "as printed": 1 / (1 + exp(2))}


@erratum(BAYER, "K > 2 classes", "linear-scores", "lda-intercept")
def _shared_bias() -> Figures:
    """aₖ(x) = wₖᵀx + w₀ should end in w₀ₖ, as the next line has it: a bias that all classes share
    would cancel. Take means 0, 2 and 4, variance 1, and x = 1.5."""
    model = LDA().fit([[-1], [1], [1], [3], [3], [5]], [0, 0, 1, 1, 2, 2])
    printed = _posterior(1.5, model.weights_)
    return {"posterior": model.predict_proba([[1.5]])[0], "as printed": printed}


@erratum(BAYER, "The learning problem", "softmax-cross-entropy", "log-softmax")
def _one_sum_too_many() -> Figures:
    """The log-likelihood sums over both j and k, where one index is meant. As printed, the first
    line ignores the label and the other two are K times too large. Take scores (1, 0, −1) and a
    row of the first class."""
    log_p = log_softmax([1.0, 0.0, -1.0])
    return {"log-likelihood": log_p[0], "first line": sum(log_p), "other lines": 3 * log_p[0]}


@erratum(BAYER, "The learning problem", "error-bound")
def _bound_on_the_error() -> Figures:
    """The mean cross-entropy bounds the misclassification rate when it is in bits. With natural
    logarithms it must first be divided by ln 2. Take one row whose true class gets 0.49."""
    E = softmax.cross_entropy([log_softmax([0.0, 0.04])], [0])
    return {"error rate": 1.0, "cross-entropy": E, "divided by ln 2": asides.error_bound(E, 1)}


@erratum(BAYER, "Gradient for logistic regression", "softmax-gradient")
def _gradient_of_what() -> Figures:
    """Σ (y − z) x is the gradient of the error −log L, and not of L; for the matrix W it is the
    outer product (y − z) xᵀ. Take one row, x = 1, of the first class, and W = 0."""
    h = 1e-6
    up, down = (
        asides.categorical_likelihood([_posterior(1.0, [[w], [0.0]])], [0]) for w in (h, -h)
    )
    printed = softmax.gradient([log_softmax([0.0, 0.0])], [[1.0]], [0])[0][0]
    return {"∂L/∂w₁, by differences": (up - down) / (2 * h), "as printed": printed}


@erratum(
    TALWALKAR,
    "Cross-entropy error function",
    "zero-sum-weights",
    "softmax-cross-entropy",
    "l2-penalty",
)
def _convex_is_not_unique() -> Figures:
    """Both lectures infer a unique optimum from convexity (Bayer on the slide "No closed-form").
    Convexity makes every local minimum global, and no more. Adding one vector to all softmax
    weights changes nothing, and for separable classes there is no minimum at all. Take x = −1
    and 1, of different classes."""
    return {
        "posterior at x = 1, w = (0, 1)": _posterior(1.0, [[0.0], [1.0]]),
        "posterior at x = 1, w = (5, 6)": _posterior(1.0, [[5.0], [6.0]]),
        "error at w = 1, 10, 30": [
            logistic.cross_entropy([w], [[-1.0], [1.0]], [0, 1]) for w in (1.0, 10.0, 30.0)
        ],
    }


@erratum(TALWALKAR, "Mini-summary", "boundary-1d", "variance", "pooled-variance")
def _naive_bayes_is_quadratic() -> Figures:
    """Naive Bayes with a diagonal covariance for each class is listed as linear. It is linear only
    if the classes share their variances. Take the classes {−1, 1} and {−2, 2}: no linear rule
    gives these labels."""
    model = GaussianNB().fit([[-1], [1], [-2], [2]], [0, 0, 1, 1])
    return {"labels at x = −3, 0, 3": model.predict([[-3], [0], [3]])}


@erratum(TALWALKAR, "Example of nonlinear decision boundary", "boundary")
def _any_conic() -> Figures:
    """A quadratic boundary is called parabolic. The picture may well look so, but in general it
    is an ellipse or a hyperbola: a parabola needs A to be singular. Take equal means, Σ₀ = I and
    a diagonal Σ₁."""

    def A(first: float, second: float) -> Any:
        Sigmas: Any = [[[1.0, 0.0], [0.0, 1.0]], [[first, 0.0], [0.0, second]]]
        return diagonal(asides.boundary([[0.0, 0.0]] * 2, Sigmas, [0.5, 0.5])[0])

    return {"A for Σ₁ = (4, 4), a circle": A(4, 4), "A for Σ₁ = (4, ½), a hyperbola": A(4, 0.5)}


@erratum(TALWALKAR, "Generative approach", "gaussian-joint-1d")
def _a_height() -> Figures:
    """The last height in the table, 5.7", is surely 5'7". Take the heights alone, in inches, and
    ask for p(y = 1) at 66."""

    def posterior(last: float) -> Any:
        model = GaussianNB().fit([[72], [62], [66], [74], [last]], [1, 0, 1, 1, 0])
        return model.predict_proba([[66]])[0][1]

    return {"with 67": posterior(67), "as printed": posterior(5.7)}


@erratum(BAYER, "What went wrong?", "least-squares-intercept", "squared-error")
def _outputs_do_sum_to_one() -> Figures:
    """Least-squares outputs are said not to sum to 1. With an intercept they always do, though they
    can indeed be negative. Take x = 1, 2, 3 with classes 0, 0, 1, and the query 10."""
    X, y = [[1], [2], [3]], [0, 0, 1]
    (a,), (b,) = (LeastSquares(intercept=i).fit(X, y).discriminants([[10]]) for i in (True, False))
    return {"outputs": a, "their sum": sum(a), "the sum without an intercept": sum(b)}


@erratum(TALWALKAR, "So what is the discriminative counterpart?", "quadratic-posterior")
def _which_class() -> Figures:
    """p(y | x) = σ(ax² + bx + c) is meant for y = 1 alone. Take a score of 2."""
    p = quadratic.posterior(quadratic.Parameters([[1.0]], [1.0], 0.0), [1.0])
    return {"p(y = 1)": p, "both classes together, as printed": 2 * p}


@erratum(BAYER, "LSQ, Generative, Logistic Regression", "softmax-posterior")
def _conditioning() -> Figures:
    """The last table gives logistic regression the assumption k ~ Cat(θ). It should be
    k | x ~ Cat(softmax(Wx)), since no one θ serves every x. Take w = 1."""
    theta = logistic.Parameters([1.0], 0.0)
    return {"p(y = 1) at x = −2 and 2": [logistic.posterior(theta, [x]) for x in (-2.0, 2.0)]}
