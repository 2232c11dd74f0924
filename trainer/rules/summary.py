"""What each wager does in each ending, for the rules page. It is found by settling, not retold."""

from typing import NamedTuple

from trainer.rules.games import Wager, WagerKind
from trainer.rules.hands import Category
from trainer.rules.house import HouseRules
from trainer.rules.paytables import POCKET_ROWS
from trainer.rules.showdown import Showdown, category_name
from trainer.rules.wagers import Outcome, Reading, WagerResult, settle_wager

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
    results: dict[Category, WagerResult] = {
        category: settle_wager(
            wager, 1_00, Reading(category, showdown, qualifies, next(iter(POCKET_ROWS))), rules
        )
        for category in Category
    }
    otherwise = _VERBS[results[Category.HIGH_CARD].outcome]
    for category, result in results.items():
        if result.table:
            table = f"{rules.game.tables[result.table].name} table"
            if wager.kind is WagerKind.POCKET:
                return f"{table} on the player's two cards; otherwise take"
            if category is Category.HIGH_CARD:
                return table
            return f"{table} with {category_name(category)} or better; otherwise {otherwise}"
    return otherwise
