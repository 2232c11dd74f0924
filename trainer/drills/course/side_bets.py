"""A step for each side bet. All of it follows from the bet's reading, its rows and its skills."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from trainer.drills.course.lesson import Lesson
from trainer.drills.course.step import Point, Step, pages
from trainer.drills.course.words import Bets, Side, Title
from trainer.drills.skills import Skill, skills_for
from trainer.rules import HouseRules
from trainer.rules.games import Wager
from trainer.rules.prizes import Share
from trainer.rules.wagers.readings import BOARD_ROYAL

_TRAPS_TESTED = 2


def steps(rules: HouseRules) -> Iterator[Step]:
    for wager in rules.game.side_bets:
        own = [one for one in skills_for(rules).values() if one.pattern.side_bet == wager.key]
        # A bet that the chips cannot pay has no skills, and is never dealt.
        if own:
            yield _step(wager, {skill.id_within_bet: skill for skill in own}, rules)


def step_id(wager: Wager) -> str:
    return f"bet-{wager.kind}"


def _step(wager: Wager, skills: Mapping[str, Skill], rules: HouseRules) -> Step:
    lesson, table = Lesson(rules, [wager], wager.key), rules.prizes[wager.key]

    def point(skill: Skill, *says: str) -> Point:
        return lesson.point(replace(skill.pattern, folded=False), *says)

    terms = [wager.reading.note] if wager.reading.note else []
    suited = [Side.SUITED()] if any("suited" in row for row in table) else []
    pays = Side.PROGRESSIVE(stake=wager.progressive.stake) if wager.progressive else Side.PAY()
    rows = [skill for id, skill in skills.items() if id in table]
    reads = Side.READS(wager=wager.name, cards=wager.reading.title)
    lowest = point(rows[0], reads, *terms, *suited, pays)
    folded = next(skill for skill in skills.values() if skill.pattern.folded)
    on_fold = Side.LOST_ON_FOLD if rules.loses_on_fold(wager) else Side.KEPT_ON_FOLD
    fold = lesson.point(folded.pattern, on_fold(wager=wager.name))
    rare = [point(skills[id], *says) for id, says in _rarities(wager, skills)]
    traps = [
        point(skill, skill.lesson)
        for id, skill in skills.items()
        if id not in (*table, folded.id_within_bet, "stake-kept", "envy")
    ]
    guide = point(rows[:2][-1], Side.PRIZE() if wager.progressive else Bets.LOOK_UP())
    test = [fold, *(traps[:_TRAPS_TESTED] or [lowest])]
    return Step(
        id=step_id(wager),
        name=Title.WAGER(wager=wager.name),
        pages=pages([lowest, *traps, fold, *rare], guide, test),
        skills=[skill.id for skill in skills.values()],
        proof=lesson.proof(folded.pattern),
    )


def _rarities(wager: Wager, skills: Mapping[str, Skill]) -> Iterator[tuple[str, list[str]]]:
    """The skills that are too rare to test a new hire on, each with its sentences."""
    terms = wager.progressive
    shares = [row for row, one in terms.prizes.items() if isinstance(one, Share)] if terms else []
    if shares:
        yield shares[-1], [Side.METER()]
    if BOARD_ROYAL in skills:
        yield BOARD_ROYAL, [Side.BOARD_ROYAL()]
    if "envy" in skills:
        yield "envy", [Side.ENVY(), skills["envy"].lesson]
