"""A model behind a change to its input:

refclf check gnb --impl adapter_sklearn.py:float32 --with model=sklearn.naive_bayes:GaussianNB
"""

from pkgutil import resolve_name

import numpy
from scipy.sparse import csr_array
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler


def scaled(model, **options):
    return make_pipeline(StandardScaler(), resolve_name(model)(**options))


def float32(model, **options):
    return make_pipeline(FunctionTransformer(numpy.float32), resolve_name(model)(**options))


def sparse(model, **options):
    return make_pipeline(FunctionTransformer(csr_array), resolve_name(model)(**options))
