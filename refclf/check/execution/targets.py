"""The object that a user names: how it is loaded, and whether it has a documented shape."""

import inspect
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from enum import StrEnum
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from ...errors import InputError
from ...registry import resolve
from ..source.program import Program
from ..source.reader import SUFFIXES, read_program, read_program_of
from ..source.roles import DATA_ROLES, Role, guess_role
from .isolation import isolate_block
from .loading import LOAD_ERRORS, DefinitionLoader, compile_program, load_for_object

type Options = Mapping[str, object]


class Shape(StrEnum):
    ESTIMATOR = "estimator"  # a class, factory or instance with fit(X, y)
    FUNCTION = "function"  # of (X, y, X_test)
    OTHER = "other"


class Specification(NamedTuple):
    """The value of --impl: FILE, FILE:OBJECT or MODULE:OBJECT."""

    program: Program | None
    module_name: str
    object_path: str


class Target(NamedTuple):
    """A candidate as it is held in the process that runs it."""

    value: Any  # None for a whole file
    module: ModuleType | None
    program: Program | None
    object_path: str  # within the module, if it has a name there
    is_file: bool  # fresh copies of its definitions can be loaded


def parse_specification(text: str) -> Specification:
    location, object_path = (text, "") if text.endswith(SUFFIXES) else text.rpartition(":")[::2]
    if not location or not (object_path or location == text):
        raise InputError(
            f"--impl takes FILE.py, FILE.ipynb, FILE:OBJECT or MODULE:OBJECT, and this is {text!r}."
        )
    if location in sys.stdlib_module_names and os.path.isfile(f"{location}.py"):
        location += ".py"  # the user's test.py, and not Python's
    if location.endswith(SUFFIXES):
        return Specification(read_program(location), "", object_path)
    return Specification(None, location, object_path)


def load_target(specification: Specification) -> Target:
    program, module_name, object_path = specification
    if program is None:
        module = import_module(module_name)
        return wrap_object(resolve(module, object_path))
    if not object_path:
        return Target(None, None, program, "", is_file=True)
    name = object_path.partition(".")[0]
    module = ModuleType("empty")
    if program.segments[0].cell:  # a notebook's cells run only if its definitions lack the name
        with isolate_block():
            module = DefinitionLoader(compile_program(program)).load_main([name])
    if not hasattr(module, name):
        module = load_for_object(program, name)
    if error := vars(module)[LOAD_ERRORS].get(name):
        raise error
    return Target(resolve(module, object_path), module, program, object_path, is_file=True)


def wrap_object(value: object) -> Target:
    if value is None or isinstance(value, int | float | str | list | dict):
        raise InputError(f"{value!r:.60} is not a class, a function, or an object with fit.")
    module = inspect.getmodule(value)
    path = find_global_name(value, module) if callable(value) else ""
    return Target(value, module, read_program_of(value), path, is_file=False)


def find_global_name(value: object, module: ModuleType | None) -> str:
    return next((name for name, item in vars(module or object).items() if item is value), "")


def create_model(value: Any, options: Options) -> Any:
    """Return a new model from a class, a factory or an instance."""
    if isinstance(value, type) or (callable(value) and not hasattr(value, "fit")):
        return value(**options)
    try:
        model = deepcopy(value)
    except TypeError:  # it holds something that cannot be copied
        model = value
    if options and hasattr(model, "set_params"):
        model.set_params(**options)
    elif options:
        vars(model).update(options)
    return model


def classify_shape(value: Any, options: Options) -> Shape:
    """Return the documented shape that `value` has. A factory is called, to see what it makes."""
    if not callable(value) or (hasattr(value, "fit") and not isinstance(value, type)):
        return Shape.ESTIMATOR if hasattr(value, "fit") else Shape.OTHER
    if _bind_arguments(value, **options) is not None:
        if isinstance(value, type):
            return Shape.ESTIMATOR if hasattr(value, "fit") else Shape.OTHER
        with suppress(TypeError):  # it takes *args, and needs some
            return Shape.ESTIMATOR if hasattr(value(**options), "fit") else Shape.OTHER
    arguments = _bind_arguments(value, "X", "y", "X_test", **options)
    if isinstance(value, type) or arguments is None:
        return Shape.OTHER
    roles = [guess_role(name) for name, argument in arguments.items() if argument == "X_test"]
    takes_queries = all(role in (Role.UNKNOWN, *DATA_ROLES) for role in roles)
    return Shape.FUNCTION if takes_queries else Shape.OTHER


def _bind_arguments(
    function: Callable[..., object], /, *arguments: object, **keywords: object
) -> dict[str, object] | None:
    try:
        return dict(inspect.signature(function).bind(*arguments, **keywords).arguments)
    except ValueError:  # it has no signature to read
        return {}
    except TypeError:
        return None
