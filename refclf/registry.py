"""Finds models by name, in the entry-point group `refclf.models`.

Finding, loading and validating are separate steps, and each fails for one model alone.
"""

import os
import re
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from .errors import Error, InputError, PluginError, listing, unknown

GROUP = "refclf.models"
# For a refclf/ folder that was copied, and so has no entry points. A test holds it to setup.cfg.
IN_A_COPY = {
    "least-squares": "LeastSquares",
    "lda": "LDA",
    "qda": "QDA",
    "gnb": "GaussianNB",
    "gnb-shared": "SharedGaussianNB",
    "multinomial-nb": "MultinomialNB",
    "logistic": "LogisticRegression",
    "quadratic-logistic": "QuadraticLogisticRegression",
    "softmax": "SoftmaxRegression",
    "ovr": "OneVsRest",
    "ovo": "OneVsOne",
    "knn": "NearestNeighbors",
}


class Entry(NamedTuple):
    name: str
    target: str  # module:object
    package: str


@cache
def built_in() -> dict[str, Entry]:
    """refclf's own entry points: from setup.cfg in a clone, or else as they were installed."""
    home = os.path.dirname(os.path.dirname(__file__))
    if os.path.exists(setup := os.path.join(home, "setup.cfg")):
        from configparser import ConfigParser

        config = ConfigParser(interpolation=None)
        config.read(setup, encoding="utf-8")
        if config.get("metadata", "name", fallback=None) == "refclf":
            lines = re.findall(r"(\S+) = (\S+)", config["options.entry_points"][GROUP])
            return {name: Entry(name, target, "refclf") for name, target in lines}
    from importlib.metadata import distributions

    for installed in distributions(name="refclf", path=[home]):  # not another version, elsewhere
        return {entry.name: entry for entry in _entries(installed)}
    return {name: Entry(name, f"refclf:{model}", "refclf") for name, model in IN_A_COPY.items()}


def plugins() -> list[Entry]:
    """The entry points of every other installed package whose metadata can be read."""
    from importlib.metadata import distributions

    packages: dict[str, list[Entry]] = {}
    for distribution in distributions():
        try:
            if entries := _entries(distribution):  # of two copies, the first on the path counts
                packages.setdefault(re.sub(r"[-_.]+", "-", entries[0].package.lower()), entries)
        except Exception:  # a neighbour's malformed metadata breaks nothing here
            continue
    packages.pop("refclf", None)
    return sorted(entry for entries in packages.values() for entry in entries)


def _entries(distribution: Any) -> list[Entry]:
    points = [point for point in distribution.entry_points if point.group == GROUP]
    return [Entry(point.name, point.value, distribution.metadata["Name"]) for point in points]


def available() -> list[str]:
    """The registered names: refclf's own, then those of plugins. Nothing is loaded."""
    return list(dict.fromkeys([*built_in(), *(entry.name for entry in plugins())]))


def find(name: str) -> Entry:
    if name in built_in():
        return built_in()[name]
    claims = [entry for entry in plugins() if entry.name == name]
    if not claims:
        raise unknown("model", name, available())
    if len(claims) > 1:
        packages = listing(entry.package for entry in claims)
        raise PluginError(f"The packages {packages} each register {name!r}. Uninstall all but one.")
    return claims[0]


def resolve(module: Any, path: str) -> Any:
    """The object at a dotted path inside a module."""
    for attribute in path.split("."):
        module = getattr(module, attribute)
    return module


def load(name: str) -> Any:
    """The class or factory that is registered under a name."""
    entry = find(name)
    module, _, path = entry.target.partition("[")[0].partition(":")
    try:
        factory = resolve(import_module(module.strip()), path.strip())
    except (Exception, SystemExit) as trouble:
        raise _broken(entry, f"failed to load ({type(trouble).__name__}: {trouble})") from trouble
    if not callable(factory):
        raise _broken(entry, "is not a class or a function")
    return factory


def create(name: str, /, **options: Any) -> Any:
    """A new model of the registered name, with these options."""
    factory = load(name)
    try:
        model = factory(**options)
    except Error:
        raise
    except Exception as trouble:
        if options and isinstance(trouble, TypeError | ValueError):
            raise InputError(f"The model {name!r} rejects its options: {trouble}.") from trouble
        raise _broken(find(name), f"failed to start ({trouble!r})") from trouble
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise _broken(find(name), "lacks fit or predict")
    return model


def _broken(entry: Entry, how: str) -> PluginError:
    return PluginError(
        f"The model {entry.name!r} ({entry.target}) of the package {entry.package} {how}. "
        "Repair or uninstall that package."
    )
