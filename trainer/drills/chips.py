"""Cutting an amount from the house's rack."""

from functools import lru_cache
from math import gcd
from typing import NamedTuple

from trainer.rules.house import Chip
from trainer.rules.money import Cents

# A count of the larger chip may drop by this many before a cut is given up as impossible.
_MOST_TO_BREAK = 25


class Stack(NamedTuple):
    chip: Chip
    height: int


@lru_cache(maxsize=8192)
def cut(amount: Cents, chips: tuple[Chip, ...]) -> tuple[Stack, ...] | None:
    """The tidy cut: as many of the largest chips as leave a rest that can be made. None if none.

    >>> from trainer.rules.house import DEFAULT_CHIPS
    >>> [(stack.chip.colour, stack.height) for stack in cut(37_50, DEFAULT_CHIPS)]
    [('green', 1), ('red', 2), ('pink', 1)]
    """
    if amount == 0:
        return ()
    if not chips or amount % gcd(*(chip.value for chip in chips)):
        return None
    chip = chips[-1]
    most = amount // chip.value
    for height in range(most, max(most - _MOST_TO_BREAK, 0) - 1, -1):
        rest = cut(amount - height * chip.value, chips[:-1])
        if rest is not None:
            return (Stack(chip, height), *rest) if height else rest
    return None


def can_make(amount: Cents, chips: tuple[Chip, ...]) -> bool:
    return cut(amount, chips) is not None
