"""Classifiers written from the design alone, each with the verdict that it deserves.

`ENTRIES` holds `(name, model, candidate, verdict, options)`. The options are those that make the
reference match a `convention`, and are empty for every other verdict.
"""

from functools import partial

from . import discriminative as d
from . import generative as g
from . import voting as v
from .common import as_function

_AGREES = [
    ("vanishing-ridge-in-decimals", "least-squares", d.VanishingRidge),
    ("sphered-centroids", "lda", g.SpheredLDA),
    ("givens-factors", "qda", g.GivensQDA()),
    ("statistics-module-moments", "gnb", g.StatisticsNB),
    ("diagonal-sphering", "gnb-shared", as_function(g.DiagonalLDA, "predict_proba")),
    ("relative-entropy-scores", "multinomial-nb", g.EntropyNB),
    ("sphered-monomials", "quadratic-logistic", d.Quadratic),
    ("bfgs-with-baseline-class", "softmax", d.BaselineSoftmax),
    ("round-robin-table", "ovo", v.RoundRobin),
    ("rational-shortlist", "knn", v.RationalNeighbours),
]

_CONVENTIONS = [
    (
        "ridge-through-origin",
        "least-squares",
        partial(d.VanishingRidge, l2=2.5, intercept=False),
        {"l2": 2.5, "intercept": False},
    ),
    (
        "unbiased-equal-priors-labels",
        "qda",
        as_function(partial(g.GivensQDA, uniform=True, ddof=1), "predict"),
        {"priors": "uniform", "divisor": "unbiased"},
    ),
    (
        "smoothed-variances-equal-priors",
        "gnb",
        g.StatisticsNB(uniform=True, smoothing=0.003),
        {"priors": "uniform", "var_smoothing": 0.003},
    ),
    (
        "half-count-labels",
        "multinomial-nb",
        as_function(partial(g.EntropyNB, smoothing=0.5), "predict"),
        {"alpha": 0.5},
    ),
    ("wide-gaussian-prior", "logistic", partial(d.Logistic, l2=0.16), {"l2": 0.16}),
    ("penalised-members", "ovr", v.OneVsRest(partial(d.Logistic, l2=2.0)), {"base__l2": 2.0}),
    ("four-neighbours", "knn", as_function(partial(v.RationalNeighbours, 4), "predict"), {"k": 4}),
]

_UNCONVERGED = [
    ("twelve-bounded-steps", "logistic", d.FixedCurvatureLogistic),
    ("thirty-adagrad-epochs", "softmax", as_function(d.AdagradSoftmax, "predict_proba")),
    ("members-stopped-early", "ovr", partial(v.OneVsRest, d.FixedCurvatureLogistic)),
]

# Each stops by a test of its own, away from the optimum. The first is sound, and the second is not.
_INCONCLUSIVE = [
    ("momentum-until-plateau", "quadratic-logistic", d.PlateauQuadratic),
    ("softened-targets", "logistic", d.SmoothedTargets),
]

_FRAGILE = [
    ("floored-determinant", "qda", g.GuardedDeterminantQDA),
    ("isclose-constant-features", "gnb", g.IscloseNB),
    ("running-sums-of-squares", "gnb-shared", g.RunningSumsNB),
    ("unseen-words-skipped", "multinomial-nb", g.SkippingNB),
    ("batch-wide-maximum", "softmax", d.BatchMaximumSoftmax),
    ("saturated-sigmoids-tie", "ovr", v.SaturatingOneVsRest),
    ("rounded-distances", "knn", v.RoundedNeighbours),
]

_WRONG = [
    ("outputs-clipped", "least-squares", d.ClippedLeastSquares),
    ("queries-clamped-to-training-range", "lda", g.TrainingRangeLDA),
    ("repeated-rows-dropped", "lda", g.DeduplicatingLDA),
    ("determinant-from-diagonal", "qda", g.DiagonalDeterminantQDA),
    ("chunk-variances-averaged", "gnb", g.ChunkedNB),
    ("deviations-pooled", "gnb-shared", g.AveragedDeviations),
    ("document-shares-averaged", "multinomial-nb", g.DocumentAveragingNB),
    ("log-odds-cut-at-half", "logistic", d.HalfThreshold),
    ("adjacent-products-only", "quadratic-logistic", d.NeighbourProducts),
    ("cache-survives-refit", "softmax", d.MemoisedSoftmax),
    ("winner-stays-on", "ovo", v.Knockout),
    ("tree-without-backtracking", "knn", v.LeafOnlyTree),
]

ENTRIES = [
    *((*entry, "agrees", {}) for entry in _AGREES),
    *((*entry, "convention", options) for *entry, options in _CONVENTIONS),
    *((*entry, "unconverged", {}) for entry in _UNCONVERGED),
    *((*entry, "inconclusive", {}) for entry in _INCONCLUSIVE),
    *((*entry, "fragile", {}) for entry in _FRAGILE),
    *((*entry, "wrong", {}) for entry in _WRONG),
]
