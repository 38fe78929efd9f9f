"""Tables as people have them, and the bundled data sets.

>>> iris = load("iris")
>>> len(iris.X), iris.features[0], iris.y[0]
(150, 'sepal_length', 'setosa')
"""

from .dataset import Dataset, load
from .source import BUNDLED

__all__ = ["BUNDLED", "Dataset", "load"]
