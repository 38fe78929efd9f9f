"""A model's options: each is declared once in its class, and checked whenever it is set."""

from collections.abc import Callable
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from .errors import InputError, listing, unknown
from .numeric import is_finite


class Option:
    """An attribute with a default, which refuses values that `accepts` does not."""

    def __init__(self, default: Any, expected: str, accepts: Callable[[Any], bool]) -> None:
        self.default, self.expected, self.accepts = default, expected, accepts

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, model: Any, owner: type) -> Any:
        return self if model is None else vars(model).get(self.name, self.default)

    def __set__(self, model: Any, value: Any) -> None:
        if getattr(value, "ndim", None) == 0:  # a NumPy scalar
            value = value.tolist()
        if value is not self.default and not self.accepts(value):
            raise InputError(
                f"The option {self.name} must be {self.expected}, and it is {value!r}."
            )
        vars(model)[self.name] = value


def choice(*values: str) -> Option:
    """One of some words. The first is the default."""
    expected = listing(map(repr, values), "or")
    return Option(values[0], expected, lambda value: isinstance(value, str) and value in values)


def flag(default: bool) -> Option:
    return Option(default, "true or false", lambda value: isinstance(value, bool))


def amount(default: float | None, *, positive: bool = False) -> Option:
    def accepts(value: Any) -> bool:
        if isinstance(value, bool) or not isinstance(value, Real | Decimal):
            return False
        return is_finite(value) and not value < 0 and not (positive and value == 0)

    return Option(default, "a number above 0" if positive else "a number, 0 or more", accepts)


def share() -> Option:
    is_amount = amount(0).accepts
    return Option(0, "a number from 0 to 1", lambda value: is_amount(value) and value <= 1)


def word(value: str) -> Option:
    """Off, or this one word."""
    return Option(None, f"{value!r} or none", choice(value).accepts)


def whole(default: int | None, least: int, most: int | None = None) -> Option:
    def accepts(value: Any) -> bool:
        if isinstance(value, bool) or not isinstance(value, Integral):
            return False
        return least <= int(value) and (most is None or int(value) <= most)

    bounds = f"{least} or more" if most is None else f"from {least} to the limit of {most:,}"
    return Option(default, f"a whole number, {bounds}", accepts)


class Configurable:
    """Takes its options as keywords, and shows them."""

    def __init__(self, **options: Any) -> None:
        self.set_params(**options)

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        members = {name: item for owner in cls.__mro__ for name, item in vars(owner).items()}
        return {name: item.default for name, item in members.items() if isinstance(item, Option)}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.defaults()}

    def set_params(self, **options: Any) -> Any:
        valid = self.defaults() if options else {}
        for name, value in options.items():
            if name not in valid:
                raise unknown(f"{type(self).__name__} option", name, self.get_params())
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        usual = self.defaults()
        given = {name: repr(value) for name, value in self.get_params(deep=False).items()}
        shown = [f"{k}={v}" for k, v in given.items() if k not in usual or v != repr(usual[k])]
        return f"{type(self).__name__}({', '.join(shown)})"
