"""The options `priors` and `prior_alpha`, which every generative model has."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import InputError, listing
from ..guard.rows import number, sequence
from ..guard.training import Data
from ..models import generative
from ..numeric import Vector, total
from ..options import Option, amount
from .base import FromModel, ProbabilisticClassifier


def _can_be_priors(value: Any) -> bool:
    return value == "uniform" if isinstance(value, str) else isinstance(value, Iterable)


class Generative(FromModel, ProbabilisticClassifier):
    """A model of p(Cₖ) and p(x | Cₖ)."""

    priors = Option(None, "'uniform', a mapping, or a sequence in class order", _can_be_priors)
    prior_alpha = amount(0)

    priors_: Vector

    def given_priors(self, data: Data) -> Vector | None:
        """None leaves the model's own estimate."""
        if self.priors is None:
            if not self.prior_alpha:
                return None
            alpha = data.real(self.prior_alpha)
            return generative.class_priors([N_k + alpha for N_k in data.class_sizes])
        if isinstance(self.priors, str):
            return generative.uniform_priors([data.real(1)] * data.K)
        given = [data.real(number(p, "priors")) for p in _in_order(self.priors, data.classes)]
        if len(given) != data.K or min(given) <= 0 or abs(total(given) - 1) * 10**6 > 1:
            raise InputError(
                f"The option priors must give each of the {data.K} classes a number above 0, "
                f"with a sum of 1, and it is {self.priors!r}."
            )
        return generative.class_priors(given)


def _in_order(priors: Any, classes: list[Any]) -> list[Any]:
    if not (isinstance(priors, Mapping) or hasattr(priors, "keys")):
        return sequence(priors, "The option priors")
    by_name = {str(label): p for label, p in priors.items()}  # JSON can only name them by text
    found = [priors[c] if c in priors else by_name.get(str(c)) for c in classes]
    if None in found or len(priors) != len(classes):
        raise InputError(
            f"The option priors names {listing(by_name)}; the classes are {listing(classes)}."
        )
    return found
