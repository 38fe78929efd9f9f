"""Fitted attributes are a report. Changing one would change no prediction, so it is refused."""

from typing import Any, NoReturn

from ..errors import ReadOnlyError

_NESTING = frozenset({list, dict})


def refusal(what: str, file: str) -> ReadOnlyError:
    return ReadOnlyError(
        f"{what} is read-only: changing it would change no prediction. To try other numbers, use "
        f"the model's file: `from refclf.models import {file}`, `theta = {file}.fit(X, y)`, change "
        f"theta, and call `{file}.posterior(theta, x)` or `{file}.predict(theta, x)`."
    )


class _Locked:
    """A copy or a pickle is plain, and the reader's to change."""

    about: tuple[str, str]

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise refusal(*self.about)

    __setitem__ = __delitem__ = pop = clear = _refuse


class ReadOnlyList(_Locked, list[Any]):
    append = extend = insert = remove = sort = reverse = __iadd__ = __imul__ = _Locked._refuse

    def __reduce__(self) -> Any:
        return list, (list(self),)


class ReadOnlyDict(_Locked, dict[Any, Any]):
    update = setdefault = popitem = __ior__ = _Locked._refuse

    def __reduce__(self) -> Any:
        return dict, (dict(self),)


def read_only(value: Any, about: tuple[str, str]) -> Any:
    """Lists and dicts at any depth, as ones that refuse changes. `about` is for `refusal`."""
    locked: ReadOnlyList | ReadOnlyDict
    if isinstance(value, list):
        nested = not _NESTING.isdisjoint(map(type, value))
        locked = ReadOnlyList([read_only(item, about) for item in value] if nested else value)
    elif isinstance(value, dict):
        locked = ReadOnlyDict({key: read_only(item, about) for key, item in value.items()})
    else:
        return value
    locked.about = about
    return locked
