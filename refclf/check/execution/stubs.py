"""Stand-ins for what a script uses to talk to its user, and for what libraries have removed."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from types import ModuleType

DISPLAY_PACKAGES = {
    *("matplotlib", "pylab", "seaborn", "plotly", "mpl_toolkits", "IPython", "tkinter", "google")
}
# What NumPy 1.24 and 2.0 removed, and the name that remains for the same thing.
REMOVED_NUMPY_NAMES = {"float": "float64", "float_": "float64", "int": "int_", "object": "object_"}
REMOVED_NUMPY_NAMES |= {"mat": "asmatrix", "Inf": "inf", "infty": "inf", "NaN": "nan"}
REMOVED_NUMPY_NAMES |= {"product": "prod", "row_stack": "vstack"}
# What Python 3 and pandas 2 removed, likewise.
REMOVED_METHODS = {"iteritems": "items", "iterkeys": "keys", "itervalues": "values"}
REMOVED_METHODS |= {"has_key": "__contains__", "as_matrix": "to_numpy"}


class NullObject:
    """Accepts any call or attribute, and does nothing."""

    __all__: tuple[str, ...] = ()

    def __getattr__(self, name: str) -> object:
        return self

    def __call__(self, *_: object, **__: object) -> object:
        return self

    def __iter__(self) -> Iterator[object]:
        return iter((self, self))  # a figure and its axes

    __getitem__ = __setitem__ = __enter__ = __call__

    def __exit__(self, *_: object) -> None:
        pass


class ProgressBar(NullObject):
    """Stands for the module tqdm, and for one of its progress bars."""

    def __init__(self, iterable: Iterable[object] = ()) -> None:
        self.iterable = iterable

    def __iter__(self) -> Iterator[object]:
        return iter(self.iterable)

    def __getattr__(self, name: str) -> object:
        if name.endswith("range"):
            return lambda *bounds, **_: ProgressBar(range(*bounds))
        return ProgressBar() if name.startswith(("tqdm", "auto", "notebook")) else NullObject()

    def __call__(self, iterable: object = (), *_: object, **__: object) -> object:
        return ProgressBar(iterable if isinstance(iterable, Iterable) else ())


STUBBED_BUILTINS = {
    **dict.fromkeys(("print", "display", "get_ipython"), NullObject()),
    "input": lambda prompt="": "",
    "xrange": range,
}


@cache
def accept_matrix_start(optimize: ModuleType) -> ModuleType:
    """Return a copy of scipy.optimize whose `minimize` flattens `x0`, as SciPy did before 1.11."""

    def minimize(fun: object, x0: object, *arguments: object, **options: object) -> object:
        return optimize.minimize(fun, import_module("numpy").ravel(x0), *arguments, **options)

    copy = ModuleType(optimize.__name__)
    vars(copy).update(vars(optimize) | {"minimize": minimize})
    return copy


@cache
def restore_removed_names(numpy: ModuleType) -> ModuleType:
    """Return a copy of the module `numpy` that also has the names in REMOVED_NUMPY_NAMES."""
    copy = ModuleType("numpy")
    restored = {removed: getattr(numpy, name) for removed, name in REMOVED_NUMPY_NAMES.items()}
    vars(copy).update(restored | vars(numpy) | {"__all__": [*numpy.__all__, "mat"]})
    return copy
