"""What the generative models share: p(Cₖ), a class's mean, and Bayes' rule in logarithms."""

from refclf.formula import BAYER, TALWALKAR, formula
from refclf.lists import sum_of_rows
from refclf.numeric import Matrix, Real, Vector, like, log, total

HOW_EASY = "How easy for our Gaussian discriminant analysis?"


@formula("class-priors", TALWALKAR, HOW_EASY)
def class_priors(sizes: Vector) -> Vector:
    """pₖ = Nₖ / N, where Nₖ of the N training samples are in class k.

    >>> class_priors([1.0, 3.0])
    [0.25, 0.75]
    """
    N = total(sizes)
    return [N_k / N for N_k in sizes]


@formula("uniform-priors", BAYER, "Model for the class priors")
def uniform_priors(sizes: Vector) -> Vector:
    """p(Cₖ) = 1 / K, whatever the sizes of the classes. Equal priors drop out of the decision.

    >>> uniform_priors([1.0, 3.0])
    [0.5, 0.5]
    """
    return [like(N_k, 1) / len(sizes) for N_k in sizes]


@formula("mean", TALWALKAR, HOW_EASY)
def mean(X_k: Matrix) -> Vector:
    """μₖ = Σₙ xₙ / Nₖ, over the samples of class k.

    >>> mean([[1.0, 10.0], [2.0, 20.0], [6.0, 60.0]])
    [3.0, 30.0]
    """
    return [total_d / len(X_k) for total_d in sum_of_rows(X_k)]


@formula("log-joint", BAYER, "This will prove convenient later on")
def log_joint(log_density: Real, p_k: Real) -> Real:
    """aₖ(x) = ln p(x | Cₖ) p(Cₖ), from ln p(x | Cₖ). The softmax of these scores is Bayes' rule.

    >>> log_joint(-2.0, 1.0)
    -2.0
    """
    return log_density + log(p_k)
