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


@lru_cache(maxsize=4096)
def cut(amount: Cents, chips: tuple[Chip, ...]) -> tuple[Stack, ...] | None:
    """The tidy cut, largest chips first, or None if the chips cannot make the amount.

    Chips with cents on them are only for the odd cents: $4 is four whites, not a pink and change.

    >>> from trainer.rules.house import DEFAULT_CHIPS
    >>> [(chip.colour, height) for chip, height in cut(39_50, DEFAULT_CHIPS)]
    [('green', 1), ('red', 2), ('pink', 1), ('white', 2)]
    """
    whole = tuple(chip for chip in chips if chip.value % 1_00 == 0)
    if (stacks := _largest_first(amount, whole)) is not None:
        return stacks
    cuts = [
        tuple(sorted([*rest, Stack(odd, 1)], reverse=True))
        for odd in chips
        if odd.value <= amount and (rest := _largest_first(amount - odd.value, whole)) is not None
    ]
    fewest = min(cuts, key=lambda stacks: sum(stack.height for stack in stacks), default=None)
    return fewest or _largest_first(amount, chips)


def can_make(amount: Cents, chips: tuple[Chip, ...]) -> bool:
    return _largest_first(amount, chips) is not None


@lru_cache(maxsize=8192)
def _largest_first(amount: Cents, chips: tuple[Chip, ...]) -> tuple[Stack, ...] | None:
    """As many of the largest chip as leave a rest that can be made."""
    if amount == 0:
        return ()
    if not chips or amount % gcd(*(chip.value for chip in chips)):
        return None
    chip = chips[-1]
    most = amount // chip.value
    for height in range(most, max(most - _MOST_TO_BREAK, 0) - 1, -1):
        rest = _largest_first(amount - height * chip.value, chips[:-1])
        if rest is not None:
            return (Stack(chip, height), *rest) if height else rest
    return None
