"""Which of a hand's skills a wrong answer tells against. A slip on one wager spares the rest."""

from collections.abc import Collection, Sequence

from trainer.drills.mistakes import OVER_CAP, Finding
from trainer.drills.skills import Skill, skills_for
from trainer.rules import HouseRules
from trainer.rules.games import Game

_MISREADINGS = {
    "misread-hand",
    "misread-kicker",
    "missed-tie",
    "wrapped-straight",
    "missed-wraparound",
}


def skills_missed(
    shown: Sequence[str], wrong: Collection[str], findings: Sequence[Finding], rules: HouseRules
) -> list[str]:
    """Of the skills `shown`, those that the `wrong` wagers of a seat, or their causes, point to."""
    skills = skills_for(rules)
    lessons = {finding.lesson for finding in findings}
    misread = any(finding.cause in _MISREADINGS for finding in findings)
    missed = [
        id
        for id in shown
        if id in lessons
        or _decides(skills[id], rules.game) in wrong
        or (misread and skills[id].topic == "reading")
    ]
    return sorted(missed, key=lambda id: id not in lessons)


def _decides(skill: Skill, game: Game) -> str:
    """The wager that a dealer cannot get right without the skill."""
    if skill.id == "payout-cap":
        return OVER_CAP
    # The raise turns on who wins and on nothing else.
    by_topic = {"reading": game.raise_bet, "qualifier": game.ante}
    return skill.pattern.side_bet or by_topic.get(skill.topic, game.matching_bet).key
