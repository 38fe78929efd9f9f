"""The steps that the slides skip, and answers to the questions that the lecturers put to the class.

A step's docstring is its title and its argument. Its code reaches one quantity in two ways, so the
two figures that it gives must be equal.
"""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

from ..formula import BAYER, TALWALKAR, Lecture
from ..lists import apply, flat, in_rows, minus, plus, with_constant
from ..models import asides, gaussian_nb, lda, least_squares, logistic, multiclass, qda, softmax
from ..models.linear import one_of_k
from ..numeric import Vector, argmax, dot, exp, log, product, sigmoid
from ..numeric import softmax as normalize

Figures = dict[str, Any]


class Step(NamedTuple):
    id: str
    lecture: Lecture
    heading: str
    title: str
    text: str
    check: Callable[[], Figures]


STEPS: list[Step] = []


def step(id: str, lecture: Lecture, heading: str) -> Callable[[Any], None]:
    def enter(check: Any) -> None:
        title, _, text = (inspect.getdoc(check) or "").partition("\n\n")
        STEPS.append(Step(id, lecture, heading, title.rstrip("."), text, check))

    return enter


# The checks' data: two classes, or three, a query, and some weights.
X = [[0.0, 1.0], [1.0, 3.0], [3.0, 2.0], [2.0, 0.0], [4.0, 3.0], [5.0, 1.0], [1.0, 2.0]]
y, y_3, x, w = [0, 0, 0, 1, 1, 1, 1], [0, 0, 1, 1, 2, 2, 2], [3.0, 1.0], [0.5, -1.0]


def slopes(f: Callable[[Vector], float], at: Vector) -> Vector:
    """The gradient of f by central differences, to the six decimals that they are good for."""
    nudges = ([1e-5 * (i == d) for i in range(len(at))] for d in range(len(at)))
    return [round((f(plus(at, h)) - f(minus(at, h))) / 2e-5, 6) + 0 for h in nudges]


@step("derive-gradient", TALWALKAR, "Numerical optimization")
def _gradient() -> Figures:
    """Where the gradient comes from.

    Write aₙ = wᵀxₙ and σₙ = σ(aₙ). Since σ′ = σ(1 − σ), the slope of log σₙ is 1 − σₙ, and that of
    log(1 − σₙ) is −σₙ. So

        ∂E/∂aₙ = −yₙ(1 − σₙ) + (1 − yₙ)σₙ = σₙ − yₙ.

    The chain rule multiplies that by ∂aₙ/∂w = xₙ, and the rows add up:

        ∇E = Σₙ (σₙ − yₙ) xₙ."""
    differences = slopes(lambda w: logistic.cross_entropy(w, X, y), w)
    return {"the formula": logistic.gradient(w, X, y), "finite differences of E": differences}


@step("derive-hessian", TALWALKAR, "Update Rules")
def _hessian() -> Figures:
    """The Hessian, and why the error is convex.

    In the gradient only σₙ depends on w, and its own gradient is σₙ(1 − σₙ) xₙ. So

        H = Σₙ σₙ(1 − σₙ) xₙxₙᵀ.

    In any direction v the curvature is then a sum of squares, which is never negative:

        vᵀHv = Σₙ σₙ(1 − σₙ) (vᵀxₙ)² ≥ 0."""

    def row(d: int) -> Vector:
        return slopes(lambda w: logistic.gradient(w, X, y)[d], w)

    return {"the formula": logistic.hessian(w, X), "finite differences of ∇E": [row(0), row(1)]}


@step("what-to-learn", TALWALKAR, "Model of the joint distribution (1D)")
def _parameters() -> Figures:
    """Which numbers must be learned?

    A prior, a mean and a variance for each class. That makes six, of which five are free, because
    p₀ = 1 − p₁."""
    theta = gaussian_nb.fit([row[:1] for row in X], y)
    fitted = [*theta.priors[1:], *flat([[*G.mean, *G.variances] for G in theta.gaussians])]
    return {"in a fit": len(fitted), "by the count": asides.gaussian_parameters(2, 1, False, False)}


@step("derive-estimates", TALWALKAR, "How easy for our Gaussian discriminant analysis?")
def _estimates() -> Figures:
    """Why these estimates are the likeliest.

    Set each slope of the log-likelihood to 0. The sums run over the N₁ rows of class 1.

        Σₙ (xₙ − μ₁) / σ₁² = 0
        Σₙ (xₙ − μ₁)² / σ₁³ − N₁ / σ₁ = 0
        N₁ / p₁ − N₀ / (1 − p₁) = 0

    The first gives the mean, the second the variance with its divisor N₁, and the third the
    share N₁ / N."""
    (_, p_1), (G_0, G_1) = gaussian_nb.fit([row[:1] for row in X], y)

    def log_likelihood(v: Vector) -> float:
        classes = [(G_0.mean[0], G_0.variances[0], 1 - v[2]), v]
        return sum(log(asides.joint_1d(row[0], *classes[k])) for row, k in zip(X, y))

    at = [*G_1.mean, *G_1.variances, p_1]
    return {"slopes in μ₁, σ₁² and p₁": slopes(log_likelihood, at), "at a maximum": [0, 0, 0]}


@step("derive-logistic-form", TALWALKAR, "Generative versus discriminative: which one to use?")
def _naive_bayes_is_logistic() -> Figures:
    """Naive Bayes with shared variances implies the logistic form.

    The densities multiply, so the log-odds a have a term for each feature i:

        a = ln(p₁ / p₀) + Σᵢ [(xᵢ − μ₀ᵢ)² − (xᵢ − μ₁ᵢ)²] / (2σᵢ²).

    Both classes divide by the same σᵢ², so xᵢ² cancels, and a = b + wᵀx with

        wᵢ = (μ₁ᵢ − μ₀ᵢ) / σᵢ²
        b = ln(p₁ / p₀) + Σᵢ (μ₀ᵢ² − μ₁ᵢ²) / (2σᵢ²).

    Any probability is the sigmoid of its log-odds, so p(y = 1 | x) = σ(b + wᵀx). The converse
    fails: two Poisson classes also have linear log-odds."""
    p, mu, var, *_ = gaussian_nb.fit_shared(X, y)
    densities = [exp(gaussian_nb.log_density(x, gaussian_nb.gaussian(mu_k, var))) for mu_k in mu]
    w = [(m_1 - m_0) / v for m_0, m_1, v in zip(*mu, var)]
    b = log(p[1] / p[0]) + sum((m_0**2 - m_1**2) / (2 * v) for m_0, m_1, v in zip(*mu, var))
    return {"Bayes' rule": asides.bayes_rule(densities, p)[1], "σ(b + wᵀx)": sigmoid(b + dot(w, x))}


@step("none-or-several", TALWALKAR, "Logistic regression for predicting multiple classes? Easy")
def _none_or_several() -> Figures:
    """What if no classifier says yes, or several do?

    Both happen. Compare their confidence instead of their verdicts: take the class with the
    largest σ(aₖ), which is the one with the largest score. The scores come from separate fits, so
    this is a sensible rule and no theorem. Take the scores (−3, −1, −2), and then (1, 2, 4)."""
    cases = [[-3.0, -1.0, -2.0], [1.0, 2.0, 4.0]]
    return {
        "the most confident": [argmax(list(map(sigmoid, a))) for a in cases],
        "one-vs-rest": [multiclass.predict_one_vs_rest(lambda a_k, _: a_k, a, x) for a in cases],
    }


@step("derive-two-classes", TALWALKAR, "Sanity check")
def _two_classes() -> Figures:
    """From the softmax to the sigmoid.

    Divide above and below by exp(a₁), where aₖ = wₖᵀx:

        exp(a₁) / (exp(a₁) + exp(a₂)) = 1 / (1 + exp(a₂ − a₁)) = σ(a₁ − a₂).

    Only w₁ − w₂ is left, so the data cannot fix w₁ and w₂ one by one."""
    W = [w, [0.25, 0.5]]
    difference = asides.softmax_as_sigmoid(W)
    return {"the softmax": normalize(apply(W, x))[0], "σ(wᵀx)": sigmoid(dot(difference, x))}


@step("derive-normal-equations", BAYER, "Least squares for classification")
def _normal_equations() -> Figures:
    """How are the weights found?

    The error is a sum over the K outputs, and each has its own weights. With the rows stacked in
    X, and the targets of output k in zₖ,

        ∂E/∂wₖ = Σₙ (wₖᵀxₙ − zₙₖ) xₙ = XᵀX wₖ − Xᵀzₖ.

    This is 0 at the minimum, which gives linear equations for wₖ."""
    theta, Z = least_squares.fit(X, y), [one_of_k(k, 2) for k in y]
    at = flat([[w_0k, *w_k] for w_k, w_0k in zip(theta.weights, theta.intercepts)])
    gradient = slopes(lambda v: asides.squared_error(in_rows(v, 3), with_constant(X), Z), at)
    return {"slopes of E at the solution": gradient, "at a minimum": [0] * 6}


@step("equal-priors", BAYER, "Model for the class priors")
def _equal_priors() -> Figures:
    """What do equal priors change?

    They leave nothing to learn about p(Cₖ), and 1 / K cancels in Bayes' rule:

        p(Cₖ | x) = p(x | Cₖ) / Σⱼ p(x | Cⱼ).

    The class that explains x best then wins, however rare it was in the training data."""
    densities = [0.02, 0.1, 0.08]
    return {
        "Bayes' rule": asides.bayes_rule(densities, [1 / 3] * 3),
        "the densities' shares": [p / sum(densities) for p in densities],
    }


@step("derive-sigmoid", BAYER, "Class conditionals")
def _bayes_to_sigmoid() -> Figures:
    """From Bayes' rule to σ(wᵀx + w₀).

    Divide Bayes' rule by its numerator. That gives 1 / (1 + e⁻ᵃ) = σ(a), with the log-odds

        a = ln p(x | C₁) − ln p(x | C₂) + ln(p(C₁) / p(C₂)).

    Multiply out each Gaussian's exponent:

        −½ (x − μₖ)ᵀΣ⁻¹(x − μₖ) = −½ xᵀΣ⁻¹x + μₖᵀΣ⁻¹x − ½ μₖᵀΣ⁻¹μₖ.

    With one Σ, the first term and the normalising factor are the same for both classes, and
    cancel in a. The second term leaves wᵀx. The third, with the priors, leaves w₀."""
    p, mu, Sigma, *_ = lda.fit(X, y)
    densities = [exp(qda.log_density(x, qda.gaussian(mu_k, Sigma))) for mu_k in mu]
    w = asides.two_class_weights(mu[0], mu[1], Sigma)
    a = dot(w, x) + asides.two_class_intercept(mu[0], mu[1], w, p[0], p[1])
    return {"Bayes' rule": asides.bayes_rule(densities, p)[0], "σ(wᵀx + w₀)": sigmoid(a)}


@step("quick-rule", BAYER, "K > 2 classes")
def _quick_rule() -> Figures:
    """Is there a shortcut to the decision, and when does it fall short?

    Take the largest score aₖ. The exponential keeps the order and the divisor is shared, so the
    softmax can be skipped. That falls short when the probabilities themselves are needed: to
    abstain when in doubt, or when some mistakes cost more than others."""
    theta = lda.fit(X, y_3)
    return {
        "the largest scores": [argmax(lda.scores(theta, row)) for row in X],
        "the largest posteriors": [argmax(lda.posterior(theta, row)) for row in X],
    }


@step("indicator-exponent", BAYER, "Likelihood of Logistic Regression")
def _indicator() -> Figures:
    """Why may the product run over every class?

    Each row has exactly one true class. Its probability is raised to the power 1, and every other
    to the power 0, which gives a factor of 1 and changes nothing."""
    P = [[0.5, 0.3, 0.2], [0.1, 0.3, 0.6]]
    powers = (p_ik ** (k == y_i) for p_i, y_i in zip(P, [0, 2]) for k, p_ik in enumerate(p_i))
    true = asides.categorical_likelihood(P, [0, 2])
    return {"over all classes": product(powers), "the true classes alone": true}


@step("derive-softmax-gradient", BAYER, "Gradient for logistic regression")
def _softmax_gradient() -> Figures:
    """Where the softmax's gradient comes from.

    The targets zᵢⱼ of a row sum to 1, so its error is log Σₗ exp(aₗ) − Σⱼ zᵢⱼ aⱼ. The slope of the
    log-sum-exp is the softmax itself:

        ∂E/∂aₖ = exp(aₖ) / Σₗ exp(aₗ) − zᵢₖ = yᵢₖ − zᵢₖ.

    The chain rule multiplies that by ∂aₖ/∂wₖ = xᵢ, and the rows add up."""

    def log_Y(w_1: Vector) -> Any:
        return softmax.log_posteriors([w_1, [0.25, 0.5], [0.0, 0.0]], X)

    return {
        "the formula, for w₁": softmax.gradient(log_Y(w), X, y_3)[0],
        "finite differences of E": slopes(lambda w: softmax.cross_entropy(log_Y(w), y_3), w),
    }
