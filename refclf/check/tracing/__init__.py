"""Locates the faulty line of a Python program from the values that it computes.

analysis                                the whole procedure; start here
sample, scaling                         a generic case, and the program's standardisation of it
dataflow                                which recorded value was computed from which
quantities                              the search for a value among a model's quantities
generative, discriminative, geometric   the quantities of each kind of model
gaussian, score_terms                   those of Gaussian classes, and sums of a score's terms
weight_layouts, descent                 a descent's weights, and whether they follow the gradient
matching                                which values are correct, and which diverge
suspects, heuristics, descent_faults    the locations that may hold the bug
location, ranking                       one such location, and the lines in order of suspicion
stability                               a covariance that loses its digits at a large offset
"""

from .analysis import Trace, trace_program
from .stability import find_unstable_covariance

__all__ = ["Trace", "find_unstable_covariance", "trace_program"]
