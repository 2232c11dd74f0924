"""What each wager does in each ending, for the rules page."""

from typing import NamedTuple

from trainer.rules.games import Wager, WagerKind
from trainer.rules.hands import Category
from trainer.rules.house import HouseRules
from trainer.rules.messages import N_
from trainer.rules.reasons import Reason, Wording
from trainer.rules.settlement import settle_wager
from trainer.rules.showdown import Showdown
from trainer.rules.wagers.readings import BeatenHand
from trainer.rules.wagers.results import Outcome
from trainer.rules.wagers.situation import Situation


class Do(Wording):
    """What a dealer does about a wager."""

    PAY = N_("Pay 1 to 1")
    PUSH = N_("Push")
    TAKE = N_("Take")
    NOTHING = N_("None placed")
    TABLE = N_("{table} table")
    TABLE_OR_PUSH = N_("{table} table with {lowest} or better; otherwise push")
    TABLE_OR_TAKE = N_("{table} table with {lowest} or better; otherwise take")
    ROW_OR_TAKE = N_("{table} table if the cards are on it; otherwise take")
    NO_PRIZE = N_("No prize, and nothing to take")
    ROW_OR_NO_PRIZE = N_("{table} table if the cards are on it; otherwise nothing to pay or take")
    ROW_AND_ENVY = N_("{table} table if the cards are on it, and any envy; nothing to take")


_WITHOUT_A_TABLE = {Outcome.WIN: Do.PAY, Outcome.PUSH: Do.PUSH, Outcome.LOSE: Do.TAKE}


class Row(NamedTuple):
    wager: Wager
    dealer_qualifies: bool | None
    """None where it makes no difference."""
    endings: dict[Showdown, Reason]


def outcome_grid(rules: HouseRules) -> list[Row]:
    """A row for each wager, in the order that they are settled, and two for the Ante."""
    return [
        Row(
            wager, qualifies, {end: _ending(wager, end, bool(qualifies), rules) for end in Showdown}
        )
        for wager in rules.game.wagers.values()
        for qualifies in ((True, False) if wager.kind is WagerKind.ANTE else (None,))
    ]


def _ending(wager: Wager, showdown: Showdown, qualifies: bool, rules: HouseRules) -> Reason:
    if wager.kind is WagerKind.RAISE and showdown is Showdown.FOLD:
        return Do.NOTHING()
    if wager.is_side_bet:
        return _side_bet_ending(wager, showdown, rules)
    results = {
        category: settle_wager(wager, 1_00, Situation(category, showdown, qualifies), rules)
        for category in Category
    }
    otherwise = results[Category.HIGH_CARD].outcome
    for category, result in results.items():
        if result.table:
            table = rules.game.tables[result.table].name
            if category is Category.HIGH_CARD:
                return Do.TABLE(table=table)
            do = Do.TABLE_OR_PUSH if otherwise is Outcome.PUSH else Do.TABLE_OR_TAKE
            return do(table=table, lowest=category)
    return _WITHOUT_A_TABLE[otherwise]()


def _side_bet_ending(wager: Wager, showdown: Showdown, rules: HouseRules) -> Reason:
    folded_away = showdown is Showdown.FOLD and rules.loses_on_fold(wager)
    if folded_away or (showdown is Showdown.TIE and isinstance(wager.reading, BeatenHand)):
        return Do.NO_PRIZE() if wager.progressive else Do.TAKE()
    if wager.progressive:
        return (Do.ROW_AND_ENVY if wager.progressive.envy else Do.ROW_OR_NO_PRIZE)(table=wager.name)
    if wager.reading.ranks_a_hand:
        lowest = wager.reading.named(rules.lowest_row(wager.key))
        return Do.TABLE_OR_TAKE(table=wager.name, lowest=lowest)
    return Do.ROW_OR_TAKE(table=wager.name)
