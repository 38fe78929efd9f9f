"""Random draws from `Random.random` and IEEE arithmetic alone, so the same on every Python."""

from collections.abc import Sequence
from math import fsum
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


def normal(random: Random) -> float:
    """Nearly a standard normal: four uniform numbers, centred and scaled."""
    return (fsum(random.random() for _ in range(4)) - 2) * 1.732


def shuffled[Item](items: Sequence[Item], random: Random) -> list[Item]:
    return sorted(items, key=lambda _: random.random())
