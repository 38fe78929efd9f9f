"""What commands need of a model, be it refclf's own or any plugin with `fit` and `predict`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .. import registry
from ..data import Dataset
from ..errors import Error, PluginError
from ..estimators.counts import takes_counts
from ..options import Configurable


def options_of(model: Any) -> dict[str, Any]:
    return dict(model.get_params()) if hasattr(model, "get_params") else {}


def option_names(factory: Any) -> list[str]:
    """Those that a model's class declares, or else the keywords that it takes."""
    if isinstance(factory, type) and issubclass(factory, Configurable):
        return list(factory.defaults())
    from inspect import signature

    with suppress(TypeError, ValueError):
        return [
            name for name, p in signature(factory).parameters.items() if p.default is not p.empty
        ]
    return []


def in_form_for(model: Any, data: Dataset) -> Dataset:
    return data if takes_counts(model) else data.dense()


@contextmanager
def blaming(name: str, options: dict[str, Any]) -> Iterator[None]:
    """A crash in a plugin, as the model or its base, becomes a message that names its package."""
    name = str(options.get("base", name)) if name in registry.built_in() else name
    try:
        yield
    except (Exception, SystemExit) as trouble:
        if isinstance(trouble, Error) or name in registry.built_in():
            raise
        from ..check.execution.failures import build_failure

        mixed = "float" in str(trouble) and "Decimal" in str(trouble)
        raise PluginError(
            f"The model {name!r} of the package {registry.find(name).package} failed: "
            f"{build_failure(trouble).message}."
            + " Here it runs on Decimals: pass floats and options through data.real."
            * mixed
        ) from trouble
