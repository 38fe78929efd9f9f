"""The lectures' demonstrations, run again. Each gives its claim and the numbers that bear it out.

The lectures supply no data. Where no bundled set fits, the data is simulated from a fixed seed.

>>> LESSONS["newton"](step=0.2).figures["updates to within 1e-6, descent"]
'not in 500'
"""

from . import applications, generative, multiclass, scores, training

LESSONS = {
    "sigmoid": scores.sigmoid_and_softmax,
    "newton": training.descent_against_newton,
    "height-weight": generative.height_and_weight,
    "covariances": generative.four_covariances,
    "learning-curves": generative.learning_curves,
    "spam": applications.spam,
    "ambiguous-regions": multiclass.ambiguous_regions,
    "outliers": multiclass.outliers,
    "three-classes": multiclass.three_classes,
    "semg": applications.gestures,
    "priority-inbox": applications.priority_inbox,
    "steepness": scores.steepness,
    "taylor": training.newtons_quadratic,
    "separate-sigmoids": scores.sigmoids_against_softmax,
    "wide-class": multiclass.wide_class,
}
