"""The refusals. Each message names the cause in the user's terms, and the way out."""

from collections.abc import Iterable
from copy import copy
from typing import TypeVar

Refusal = TypeVar("Refusal", bound="Error")


class Error(ValueError):
    """Any refusal. `remedy`, where there is one, is an option that lifts it, such as "l2=1".

    `advice` follows the problem in the message. It holds none of the user's text, and has {base}
    before each option that it names, for the prefix that a base model's options take.
    """

    cause = "input"  # one word, for tables and golden vectors

    def __init__(self, problem: str, remedy: str | None = None, advice: str = "") -> None:
        self.problem, self.remedy, self.advice, self.prefix = problem, remedy, advice, ""
        super().__init__(str(self))

    def __str__(self) -> str:
        return f"{self.problem} {self.advice.format(base=self.prefix)}".rstrip()

    def prefixed(self: Refusal, prefix: str) -> Refusal:
        """The same refusal from a base model. `digits` belongs to the whole, and stays as it is."""
        refusal = copy(self)
        refusal.prefix = prefix + self.prefix
        if self.remedy and "{base}" in self.advice:
            refusal.remedy = prefix + self.remedy
        refusal.args = (str(refusal),)
        return refusal


class InputError(Error):
    """The data or an option is unusable, or past a stated limit."""


class SingularError(Error):
    """A covariance or design is singular to within the rounding of the input."""

    cause = "singular"


class NotPositiveDefinite(SingularError, ArithmeticError):
    """A factorisation broke down. In a fit, this calls for a closer look in finer arithmetic."""


class SeparableError(Error):
    """The classes can be separated, so no weights are the best."""

    cause = "separable"


class ConvergenceError(Error):
    """An iteration did not reach its optimum."""


class NotFittedError(Error, AttributeError):
    """The model was used before `fit`."""


class ReadOnlyError(Error, AttributeError, TypeError):
    """A fitted attribute was changed, which would have changed no prediction."""


class PluginError(Error):
    """A registered model cannot be loaded."""


def unknown(kind: str, name: object, valid: Iterable[object], hint: str = "") -> InputError:
    """The refusal of a name that does not exist, with the nearest ones that do."""
    from difflib import get_close_matches

    wanted = str(name).casefold()
    names = {str(choice).casefold(): str(choice) for choice in valid}
    near = [
        names[match] for match in get_close_matches(wanted, names, 3, 0.6 if wanted[2:] else 0.5)
    ]
    guess = f" Did you mean {listing(near, 'or').rstrip('?')}?" if near else ""
    choices = f" Choose from {listing(names.values(), 'or', most=16)}." if names else ""
    return InputError(f"There is no {kind} {name!r}.{guess}{' ' + hint if hint else choices}")


def within(size: int, limit: int, what: str, way_out: str) -> None:
    if size > limit:
        raise InputError(f"{size:,} {what}: the limit is {limit:,}. {way_out}")


def listing(items: Iterable[object], conjunction: str = "and", most: int = 8) -> str:
    """Items as an English list.

    >>> listing("abc"), listing("abcde", most=3)
    ('a, b and c', 'a, b and 3 more')
    """
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(n: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "row"), counted(2000, "class")
    ('1 row', '2,000 classes')
    """
    return f"{n:,} {noun}" + ("" if n == 1 else "es" if noun.endswith("s") else "s")
