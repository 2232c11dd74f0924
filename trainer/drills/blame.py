"""Which skills a wrong answer tells against. A slip on one wager spares the rest."""

from collections.abc import Collection, Sequence

from trainer.drills.mistakes import Finding
from trainer.drills.skills import skill_for_wager
from trainer.rules import HouseRules


def skills_missed(
    shown: Sequence[str], wrong: Collection[str], findings: Sequence[Finding], rules: HouseRules
) -> list[str]:
    """The skills to blame for a seat's `wrong` wagers, the first most of all.

    They are those that the causes point to, whether or not the hand shows them. A wager with no
    such cause tells against the skill that says what was due on it.
    """
    lessons = [finding.lesson for finding in findings if finding.lesson]
    explained = {key for finding in findings if finding.lesson for key in finding.wagers}
    others = [
        skill_for_wager(wager, shown, rules)
        for key, wager in rules.game.wagers.items()
        if key in wrong and key not in explained
    ]
    return list(dict.fromkeys(lessons + others))
