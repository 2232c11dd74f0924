"""Hands for paper. A sheet's number decides its cards, so its key can be printed at any time."""

from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from trainer.drills.exams import by_importance, deal_for
from trainer.rules import HouseRules, Settlement, settle


class Problem(NamedTuple):
    skill: str
    settlement: Settlement
    """The first seat listed is the one that shows the skill."""


def sheet(
    rules: HouseRules, number: int, hands: int, *, topic: str | None = None, seats: int = 1
) -> list[Problem]:
    """A sheet's hands in a random order. A short one holds the hard cases before any other."""
    random = Random(f"{number} {hands} {topic} {seats}")
    skills = [skill.id for skill in by_importance(rules) if topic in (None, skill.topic)]
    chosen = list(islice(cycle(skills), hands))
    random.shuffle(chosen)
    return [Problem(id, settle(deal_for(id, rules, random, seats), rules)) for id in chosen]
