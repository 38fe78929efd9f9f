"""Every slide of both lectures, in order: its heading, and its point in refclf's own words.

Slides that build up one page are one slide here. One without a heading is named by its first words.
"""

from ...formula import NEITHER
from . import bayer, talwalkar
from .slide import Slide

BEYOND = Slide(
    NEITHER,
    "",
    """The lectures fit by maximum likelihood alone, which has no answer for separable classes or
    for a variance of 0. Libraries therefore add regularisation, often unasked: a penalty, or some
    smoothing. In refclf these are options, and off by default.""",
    words="regularisation, regularization, weight decay, ridge, overfitting",
)
SLIDES = [*talwalkar.SLIDES, *bayer.SLIDES, BEYOND]
