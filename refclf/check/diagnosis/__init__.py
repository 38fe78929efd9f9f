"""Finds why a candidate's answers differ from the reference's.

verification                        `Hypothesis`, and the one verifier
limits                              the numbers of classes and features that a program handles
explanation                         runs the searches for options
option_search, descent_recovery     those searches; `curve_fitting` has their numerical methods
neighbor_prefilter                  a fast test that shortens the search for knn's options
hyperparameters                     the values of k and alpha that the program declares
causes                              runs the searches for a fault or an early stop
*_hypotheses, invariances           the possible faults; `recovery` gives them the coefficients
early_stop                          the evidence that an iterative fit is right but unfinished
shrinking                           the counter-example
wording                             an observation for each option
"""
