"""How often a dealer would mispay at a real table, predicted from their practice.

The coach deals rare hands far more often than a shuffle does, so plain accuracy says little. Here
each skill's rate of misses is weighted by how often a plain shuffle calls for that skill.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import sqrt
from random import Random
from typing import NamedTuple

from trainer.drills.shuffle import shuffle
from trainer.drills.skills import skills_shown
from trainer.rules import HouseRules, settle

RECENT_HANDS = 150
FEWEST_HANDS = 40

_SHUFFLES = 2_000
# Skills with no evidence count as sound, so together they may touch only this share of hands.
_MOST_UNSEEN = 0.1
_Z = 1.645  # for a range that holds nine times in ten
# Every hand shows this one. It takes a miss that none of the hand's own skills accounts for.
_ANY_HAND = ""


class Evidence(NamedTuple):
    """One answered hand of one seat."""

    right: bool
    shown: Sequence[str]
    missed: Sequence[str]


class Estimate(NamedTuple):
    """Mispays per 100 real hands, to a tenth, so that what is shown is what a rule judges."""

    per_100: float
    low: float
    high: float
    hands: int
    by_skill: Mapping[str, float]
    """The skills that were missed, with their part of `per_100`, the largest first."""


def estimate(hands: Sequence[Evidence], rules: HouseRules) -> Estimate | None:
    """The estimate, or None if the hands are too few or leave out common situations."""
    if len(hands) < FEWEST_HANDS:
        return None
    seen = Counter(skill for hand in hands for skill in (_ANY_HAND, *hand.shown))
    real = frequencies(rules)
    if sum(share for skill, share in real.items() if skill not in seen) > _MOST_UNSEEN:
        return None
    misses: dict[str, float] = {}
    for hand in hands:
        if not hand.right:
            # A hand is mispaid once, however many of its skills were missed.
            blamed = [skill for skill in hand.missed if skill in hand.shown] or [_ANY_HAND]
            for skill in blamed:
                misses[skill] = misses.get(skill, 0) + 1 / len(blamed)
    weight = {skill: real.get(skill, 0) / count for skill, count in seen.items()}
    parts = {skill: weight[skill] * missed for skill, missed in misses.items()}
    rate = min(sum(parts.values()), 1)
    # The number of plain shuffles that would say as much as these hands do.
    worth = sum(real.values()) / sum(real.get(skill, 0) * one for skill, one in weight.items())
    low, high = _wilson(rate, min(worth, len(hands)))
    largest_first = sorted(parts.keys() - {_ANY_HAND}, key=lambda skill: (-parts[skill], skill))
    by_skill = {skill: round(100 * parts[skill], 1) for skill in largest_first}
    per_100, low, high = (round(100.0 * share, 1) for share in (rate, low, high))
    return Estimate(per_100, low, high, len(hands), by_skill)


@lru_cache(maxsize=64)
def frequencies(rules: HouseRules) -> Mapping[str, float]:
    """The share of plain shuffles that show each skill. The sample is the same every time."""
    random, shown = Random(0), Counter[str]()
    for _ in range(_SHUFFLES):
        settlement = settle(shuffle(rules, random), rules)
        shown.update((_ANY_HAND, *skills_shown(settlement, settlement.seats[0])))
    return {skill: count / _SHUFFLES for skill, count in shown.items()}


def _wilson(rate: float, hands: float) -> tuple[float, float]:
    """Wilson's interval, which is still honest when there was no miss."""
    spread = _Z**2 / hands
    middle = (rate + spread / 2) / (1 + spread)
    reach = sqrt(spread * rate * (1 - rate) + spread**2 / 4) / (1 + spread)
    return max(middle - reach, 0), min(middle + reach, 1)
