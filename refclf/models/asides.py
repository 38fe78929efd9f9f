"""Formulas that illustrate a slide, and that no algorithm runs.

tests/models/test_asides.py holds each of them to the model that it is about.
"""

from collections.abc import Sequence

from refclf.formula import BAYER, TALWALKAR, formula
from refclf.lists import apply, divided, minus, plus, quadratic_form
from refclf.matrix import inverse, log_determinant
from refclf.numeric import (
    Matrix, Real, Vector, dot, exp, like, log, log_softmax, log_two_pi, product, sigmoid, sqrt,
    times, total,
)  # fmt: skip


@formula("bernoulli-likelihood", TALWALKAR, "Likelihood function")
def bernoulli_likelihood(x_n: Vector, y_n: int, b: Real, w: Vector) -> Real:
    """p(yₙ | xₙ; b, w) = σ(b + wᵀxₙ)^yₙ · [1 − σ(b + wᵀxₙ)]^(1 − yₙ).

    1 − σ(a) is written σ(−a), which does not round to 0.

    >>> round(bernoulli_likelihood([1.0], 0, 0.5, [1.5]), 4)
    0.1192
    """
    a = b + dot(w, x_n)
    return sigmoid(a) ** y_n * sigmoid(-a) ** (1 - y_n)


@formula("taylor-model", TALWALKAR, "Intuition for Newton's method")
def taylor_model(error: Real, gradient: Vector, H: Matrix, d: Vector) -> Real:
    """E(w + d) ≈ E(w) + ∇E(w)ᵀ d + ½ dᵀ H d, the quadratic that a Newton step minimises.

    >>> taylor_model(1.0, [2.0], [[2.0]], [-1.0])
    0.0
    """
    return error + dot(gradient, d) + quadratic_form(H, d) / 2


@formula("conditional-log-likelihood", TALWALKAR, "Generative vs Discriminative")
def conditional_log_likelihood(A: Matrix, y: Sequence[int]) -> Real:
    """Σₙ log p(yₙ | xₙ), from the scores A. Discriminative models maximise it.

    >>> round(conditional_log_likelihood([[1.0, 0.0, -1.0]], [0]), 4)
    -0.4076
    """
    return total(log_softmax(a)[y_n] for a, y_n in zip(A, y))


@formula("joint-log-likelihood", TALWALKAR, "Parameter estimation")
def joint_log_likelihood(A: Matrix, y: Sequence[int]) -> Real:
    """log P(D) = Σₙ log p(xₙ, yₙ), from the log joints A. Generative models maximise it.

    >>> joint_log_likelihood([[-1.0, -2.0], [-3.0, -4.0]], [0, 1])
    -5.0
    """
    return total(a[y_n] for a, y_n in zip(A, y))


@formula("gaussian-joint-1d", TALWALKAR, "Model of the joint distribution (1D)")
def joint_1d(x: Real, mu: Real, var: Real, p: Real) -> Real:
    """p(x, y) = p_y · 1 / (√(2π) σ_y) · exp(−(x − μ_y)² / (2σ_y²)).

    The slide before it has a slip in its table of heights: erratum E10.

    >>> round(joint_1d(0.0, 0.0, 1.0, 0.5), 4)
    0.1995
    """
    two_pi = exp(log_two_pi(x))  # x only says whether a float or a Decimal is wanted
    return p / sqrt(two_pi * var) * exp(-((x - mu) ** 2) / (2 * var))


@formula("boundary-1d", TALWALKAR, "Decision boundary", added=True)
def boundary_1d(mu: Vector, var: Vector, p: Vector) -> tuple[Real, Real, Real]:
    """Class 1 wins where ax² + bx + c > 0, with

        a = 1/(2σ₀²) − 1/(2σ₁²)
        b = μ₁/σ₁² − μ₀/σ₀²
        c = μ₀²/(2σ₀²) − μ₁²/(2σ₁²) + ln(σ₀ p₁ / (σ₁ p₀)).

    Equal variances give a = 0, the linear special case. Unequal ones do not: erratum E8.

    >>> boundary_1d([-1.0, 1.0], [1.0, 1.0], [0.5, 0.5])
    (0.0, 2.0, 0.0)
    """
    a = 1 / (2 * var[0]) - 1 / (2 * var[1])
    b = mu[1] / var[1] - mu[0] / var[0]
    c = (mu[0] ** 2 / var[0] - mu[1] ** 2 / var[1] + log(var[0] / var[1])) / 2 + log(p[1] / p[0])
    return a, b, c


@formula("boundary", TALWALKAR, "Example of nonlinear decision boundary", added=True)
def boundary(mu: Matrix, Sigma: Sequence[Matrix], p: Vector) -> tuple[Matrix, Vector, Real]:
    """Class 1 wins where xᵀAx + bᵀx + c > 0, with

        A = ½ (Σ₀⁻¹ − Σ₁⁻¹)
        b = Σ₁⁻¹μ₁ − Σ₀⁻¹μ₀
        c = ½ (μ₀ᵀΣ₀⁻¹μ₀ − μ₁ᵀΣ₁⁻¹μ₁ + ln |Σ₀| − ln |Σ₁|) + ln(p₁ / p₀).

    In two dimensions this is any conic section, and seldom a parabola: erratum E9.

    >>> A, b, c = boundary([[0.0], [0.0]], [[[1.0]], [[4.0]]], [0.5, 0.5])
    >>> A, b, round(c, 4)
    ([[0.375]], [0.0], -0.6931)
    """
    P_0, P_1 = inverse(Sigma[0]), inverse(Sigma[1])
    w_0, w_1 = apply(P_0, mu[0]), apply(P_1, mu[1])
    A = divided([minus(row_0, row_1) for row_0, row_1 in zip(P_0, P_1)], 2)
    spread = log_determinant(Sigma[0]) - log_determinant(Sigma[1])
    return A, minus(w_1, w_0), (dot(mu[0], w_0) - dot(mu[1], w_1) + spread) / 2 + log(p[1] / p[0])


@formula("parameter-count", TALWALKAR, "Does this change how we estimate the parameters?")
def gaussian_parameters(K: int, D: int, shared: bool, diagonal: bool) -> int:
    """K − 1 priors, K means of D entries, and the free entries of one covariance or of K.

    For two classes on a line that is 5, against the 3 of σ(ax² + bx + c).

    >>> gaussian_parameters(K=2, D=1, shared=False, diagonal=False)
    5
    """
    return K - 1 + K * D + (1 if shared else K) * (D if diagonal else D * (D + 1) // 2)


@formula("classifier-count", TALWALKAR, "Contrast these two approaches")
def classifier_counts(K: int) -> tuple[int, int]:
    """One versus the rest trains K classifiers, and one versus one K(K − 1)/2: more from K = 4.

    >>> classifier_counts(3), classifier_counts(10)
    ((3, 3), (10, 45))
    """
    return K, K * (K - 1) // 2


@formula("separate-sigmoids", TALWALKAR, "First try")
def separate_sigmoids(x: Vector, W: Matrix) -> Vector:
    """σ(wₖᵀx) for each class. These need not sum to 1, so they are no distribution.

    >>> separate_sigmoids([0.0], [[1.0], [2.0], [3.0]])
    [0.5, 0.5, 0.5]
    """
    return [sigmoid(a_k) for a_k in apply(W, x)]


@formula("softmax-two-classes", TALWALKAR, "Sanity check")
def softmax_as_sigmoid(W: Matrix) -> Vector:
    """p(C₁ | x) = σ(wᵀx) and w = w₁ − w₂, for K = 2: binary logistic regression.

    >>> softmax_as_sigmoid([[3.0, 1.0], [1.0, 1.0]])
    [2.0, 0.0]
    """
    return minus(W[0], W[1])


@formula("squared-error", BAYER, "Least squares for classification")
def squared_error(W: Matrix, X: Matrix, Z: Matrix) -> Real:
    """E(W) = ½ Σₙ (zₙ − W xₙ)ᵀ (zₙ − W xₙ).

    >>> squared_error([[1.0], [0.0]], [[3.0]], [[1.0, 0.0]])
    2.0
    """
    residuals = [minus(z, apply(W, x)) for x, z in zip(X, Z)]
    return total(dot(r, r) for r in residuals) / 2


@formula("least-squares-intercept", BAYER, "Least squares for classification", added=True)
def least_squares_intercepts(W: Matrix, x_bar: Vector, z_bar: Vector) -> Vector:
    """w₀ₖ = z̄ₖ − wₖᵀx̄: the fitted plane passes through the mean row and the mean target.

    With this intercept, the K outputs always sum to 1: erratum E11.

    >>> least_squares_intercepts([[-0.5], [0.5]], [2.0], [0.5, 0.5])
    [1.5, -0.5]
    """
    return minus(z_bar, apply(W, x_bar))


@formula("bayes-rule", BAYER, "Probabilistic Generative Models")
def bayes_rule(densities: Vector, priors: Vector) -> Vector:
    """p(Cₖ | x) = p(x | Cₖ) p(Cₖ) / Σⱼ p(x | Cⱼ) p(Cⱼ).

    Far from the data this is 0 / 0 in floats, so the models take the softmax of the log joints.

    >>> bayes_rule([0.25, 0.75], [0.75, 0.25])
    [0.5, 0.5]
    """
    joints = times(densities, priors)
    return [joint / total(joints) for joint in joints]


@formula("lda-two-class-weights", BAYER, "Class conditionals")
def two_class_weights(mu_1: Vector, mu_2: Vector, Sigma: Matrix) -> Vector:
    """w = Σ⁻¹ (μ₁ − μ₂), so that p(C₁ | x) = σ(wᵀx + w₀).

    The slide's spelled-out sigmoid lacks a minus sign: erratum E1.

    >>> two_class_weights([1.0], [-1.0], [[4.0]])
    [0.5]
    """
    return apply(inverse(Sigma), minus(mu_1, mu_2))


@formula("lda-two-class-intercept", BAYER, "Class conditionals")
def two_class_intercept(mu_1: Vector, mu_2: Vector, w: Vector, p_1: Real, p_2: Real) -> Real:
    """w₀ = −½ μ₁ᵀΣ⁻¹μ₁ + ½ μ₂ᵀΣ⁻¹μ₂ + ln(p(C₁) / p(C₂)).

    The first two terms are large and cancel, so they are joined as −½ (μ₁ + μ₂)ᵀ w.

    >>> two_class_intercept([3.0], [1.0], [2.0], 0.5, 0.5)
    -4.0
    """
    return -dot(plus(mu_1, mu_2), w) / 2 + log(p_1 / p_2)


@formula("categorical-likelihood", BAYER, "Likelihood of Logistic Regression")
def categorical_likelihood(P: Matrix, y: Sequence[int]) -> Real:
    """L(W) = Πᵢ Πₖ p(yᵢ = Cₖ | xᵢ, W)^𝕀(yᵢ = Cₖ), without the factor p(xᵢ).

    >>> categorical_likelihood([[0.5, 0.5], [0.25, 0.75]], [0, 1])
    0.375
    """
    return product(p_i[y_i] for p_i, y_i in zip(P, y))


@formula("error-bound", BAYER, "The learning problem")
def error_bound(E: Real, N: int) -> Real:
    """R ≤ E / (N ln 2), where R is the misclassification rate.

    A wrong row has p(true class) ≤ ½. Without the ln 2 it is no bound: erratum E5.

    >>> round(error_bound(0.7, 1), 2)
    1.01
    """
    return E / (N * log(like(E, 2)))
