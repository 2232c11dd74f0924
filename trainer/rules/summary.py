"""What each wager does in each ending, for the rules page. It is found by settling, not retold."""

from typing import NamedTuple

from trainer.rules.games import Wager, WagerKind
from trainer.rules.hands import Category
from trainer.rules.house import HouseRules
from trainer.rules.reasons.words import category_name
from trainer.rules.settlement import settle_wager
from trainer.rules.showdown import Showdown
from trainer.rules.wagers.results import Outcome
from trainer.rules.wagers.situation import Situation

_VERBS = {Outcome.WIN: "pay 1 to 1", Outcome.PUSH: "push", Outcome.LOSE: "take"}


class Row(NamedTuple):
    label: str
    endings: dict[Showdown, str]


def outcome_grid(rules: HouseRules) -> list[Row]:
    rows = []
    for wager in rules.game.wagers.values():
        cases = {wager.name: True}
        if wager.kind is WagerKind.ANTE:
            cases = {
                f"{wager.name}, dealer qualifies": True,
                f"{wager.name}, dealer does not": False,
            }
        for label, qualifies in cases.items():
            rows.append(
                Row(label, {end: _ending(wager, end, qualifies, rules) for end in Showdown})
            )
    return rows


def _ending(wager: Wager, showdown: Showdown, qualifies: bool, rules: HouseRules) -> str:
    if wager.kind is WagerKind.RAISE and showdown is Showdown.FOLD:
        return "none placed"
    if wager.is_side_bet:
        lowest = rules.lowest_row(wager.key)
        situation = Situation(Category.HIGH_CARD, showdown, qualifies)
        if not settle_wager(wager, 1_00, situation.with_row(wager.reading, lowest), rules).table:
            return "take"
        return f"{wager.name} table {wager.reading.paid_on(lowest)}; otherwise take"
    results = {
        category: settle_wager(wager, 1_00, Situation(category, showdown, qualifies), rules)
        for category in Category
    }
    otherwise = _VERBS[results[Category.HIGH_CARD].outcome]
    for category, result in results.items():
        if result.table:
            table = f"{rules.game.tables[result.table].name} table"
            if category is Category.HIGH_CARD:
                return table
            return f"{table} with {category_name(category)} or better; otherwise {otherwise}"
    return otherwise
