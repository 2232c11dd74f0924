"""Skills of the side bets: each row of a bet's table, its traps, and what a fold does to it."""

from collections.abc import Iterator
from dataclasses import replace

from trainer.drills.bets import stakes_for
from trainer.drills.skills.names import side_bet_names, side_skill
from trainer.drills.skills.patterns import Pattern
from trainer.drills.skills.rows import odds_of, unpaid
from trainer.drills.skills.side_readings import TEACHING
from trainer.drills.skills.skill import RuledOut, Skill
from trainer.rules import HouseRules
from trainer.rules.games import GAMES, Wager
from trainer.rules.money import format_odds


def skills(rules: HouseRules) -> Iterator[Skill | RuledOut]:
    for wager in rules.game.side_bets:
        teaching = TEACHING[wager.reads]
        for skill in (*_rows(wager, rules), *teaching.traps(wager, rules), *_fold(wager, rules)):
            id = side_skill(wager, skill.id)
            if isinstance(skill, RuledOut):
                yield skill._replace(id=id)
            elif not stakes_for(wager, rules.side_bet_limit, rules):
                yield RuledOut(id, f"the chips cannot pay any {wager.name} within the limits")
            else:
                yield replace(
                    skill,
                    id=id,
                    id_within_bet=skill.id,
                    examined=skill.id in teaching.examined,
                    pattern=_placed(skill.pattern, wager, rules),
                    look_alikes=tuple(replace(p, side_bet=wager.key) for p in skill.look_alikes),
                )
    for wager in (wager for game in GAMES.values() for wager in game.side_bets):
        if not rules.game.wager_of(wager.kind):
            yield from (
                RuledOut(id, f"the game has no {wager.name}") for id in side_bet_names(wager)
            )


def _placed(pattern: Pattern, wager: Wager, rules: HouseRules) -> Pattern:
    """The pattern with the bet made. One that takes any ending needs a raise if a fold loses."""
    must_raise = pattern.folded is None and wager.key in rules.lost_on_fold
    return replace(pattern, side_bet=wager.key, folded=False if must_raise else pattern.folded)


def _rows(wager: Wager, rules: HouseRules) -> Iterator[Skill | RuledOut]:
    teaching = TEACHING[wager.reads]
    for row in reversed(list(wager.reading.rows)):
        if not (odds := odds_of(rules, wager.key, row)):
            yield unpaid(row, rules, wager.key, row)
            continue
        yield Skill(
            id=row,
            topic="side-bets",
            lesson=teaching.lesson(wager, row, format_odds(odds)),
            core=teaching.is_core(row),
            pattern=replace(teaching.holding(row), folded=None),
            look_alikes=teaching.look_alikes(row),
        )


def _fold(wager: Wager, rules: HouseRules) -> Iterator[Skill | RuledOut]:
    game, (paying, described, near) = rules.game, TEACHING[wager.reads].folds(wager, rules)
    if wager.key in rules.lost_on_fold:
        yield RuledOut("on-fold", f"in this house a fold loses {wager.name}")
        id, look_alike = "lost-on-fold", paying
        lesson = f"In this house a fold loses {wager.name}, even with {described}."
    else:
        yield RuledOut("lost-on-fold", f"in this house {wager.name} is still paid after a fold")
        id, look_alike = "on-fold", replace(near, folded=True)
        lesson = (
            f"A fold gives up the {game.ante.name} and {game.matching_bet.name}, but not "
            f"{wager.name}. Read the folded cards: with {described} it is still paid."
        )
    pattern = replace(paying, folded=True)
    yield Skill(id=id, topic="side-bets", lesson=lesson, pattern=pattern, look_alikes=(look_alike,))
