"""The properties of each family of models that the checker depends on."""

from typing import NamedTuple

from ..estimators.discriminative import LogisticRegression, SoftmaxRegression
from ..estimators.gaussian import LDA, QDA, GaussianNB, SharedGaussianNB
from ..estimators.least_squares import LeastSquares
from ..estimators.multinomial import MultinomialNB
from ..estimators.neighbors import NearestNeighbors
from ..estimators.quadratic import QuadraticLogisticRegression


class Formulas(NamedTuple):
    """The ids to cite for each part of a score."""

    slopes: str
    constant: str
    whole: str


class Family(NamedTuple):
    designs: str  # the name that `Design.families` uses for it
    formulas: Formulas
    rows: tuple[int, int, int] = (0, 0, 3)  # a class needs a·D² + b·D/2 + c rows to be well posed
    degree: int = 1  # of a boundary between two classes; 0 where classes win by votes
    counts: bool = False  # rows are word counts
    iterative: bool = False  # there is no closed form
    pooled: bool = False  # the classes share one covariance
    absolute: bool = False  # the scores are determined, and not only their differences
    all_vectors: bool = False  # every class has weights of its own, also where there are two
    max_features: tuple[int, int] | None = None  # in an ordinary case, and in a hard one

    def count_required_rows(self, D: int) -> int:
        """Return the rows that each class needs for a well-posed fit on `D` features."""
        a, b, c = self.rows
        return a * D * D + b * D // 2 + c


FAMILIES: dict[type, Family] = {
    QDA: Family(
        "full",
        Formulas("covariance", "gaussian-log-density", "gaussian-log-density"),
        rows=(0, 2, 2),
        degree=2,
    ),
    GaussianNB: Family(
        "diagonal", Formulas("variance", "gaussian-log-density", "gaussian-log-density"), degree=2
    ),
    LDA: Family(
        "shared",
        Formulas("pooled-covariance", "lda-intercept", "linear-scores"),
        rows=(0, 1, 3),
        pooled=True,
    ),
    SharedGaussianNB: Family(
        "shared-diagonal",
        Formulas("pooled-variance", "lda-intercept", "linear-scores"),
        pooled=True,
    ),
    MultinomialNB: Family(
        "counts",
        Formulas("word-probabilities", "naive-bayes-score", "naive-bayes-score"),
        counts=True,
    ),
    LeastSquares: Family(
        "squares",
        Formulas("normal-equations", "least-squares-intercept", "linear-scores"),
        rows=(0, 1, 3),
        absolute=True,
    ),
    LogisticRegression: Family(
        "linear",
        Formulas("cross-entropy-gradient", "linear-score", "logistic-posterior"),
        rows=(0, 4, 3),
        iterative=True,
    ),
    SoftmaxRegression: Family(
        "linear",
        Formulas("softmax-gradient", "linear-scores", "softmax"),
        rows=(0, 4, 3),
        iterative=True,
        all_vectors=True,
    ),
    QuadraticLogisticRegression: Family(
        "quadratic",
        Formulas("quadratic-features", "quadratic-posterior", "quadratic-posterior"),
        rows=(1, 6, 3),
        degree=2,
        iterative=True,
        max_features=(3, 2),
    ),
    NearestNeighbors: Family(
        "neighbors", Formulas("squared-distance", "neighbor-votes", "neighbor-votes"), degree=0
    ),
}
PLUGIN = Family("linear", Formulas("decision-rule", "decision-rule", "decision-rule"), (0, 4, 3))


def get_family(model: object) -> Family:
    """Return the family of `model`, or `PLUGIN` if it is of no built-in class."""
    return next((family for cls, family in FAMILIES.items() if isinstance(model, cls)), PLUGIN)
