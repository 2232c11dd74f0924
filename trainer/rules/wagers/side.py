"""A side bet is data: what it reads, its rows and their prizes. This is what follows from it."""

from fractions import Fraction
from functools import lru_cache

from trainer.rules.games import Wager
from trainer.rules.house import HouseRules
from trainer.rules.reasons.sentences import Why
from trainer.rules.showdown import Showdown
from trainer.rules.wagers.results import REMEMBERED, Bet, WagerResult


@lru_cache(maxsize=REMEMBERED)
def settle_side_bet(bet: Bet, row: str | None, showdown: Showdown) -> WagerResult:
    wager, rules, reading = bet.wager, bet.rules, bet.wager.reading
    if showdown is Showdown.FOLD and wager.key in rules.lost_on_fold:
        return bet.loses(Why.LOST_ON_FOLD, wager=wager.name)
    if row and row in rules.pay_tables[wager.key]:
        why = reading.why_won(row, showdown)
        return bet.wins(why, wager.key, row, row=reading.named(row))
    facts = {"row": reading.named(row), "lowest": reading.named(rules.lowest_row(wager.key))}
    return bet.loses(reading.why_missed(row), wager=wager.name, **facts)


def house_edge(wager: Wager, rules: HouseRules) -> Fraction:
    """What the house keeps of each unit bet, if no fold loses it. Below zero, the player gains."""
    chances, pays = wager.reading.chances(rules.wraparound_straights), rules.pay_tables[wager.key]
    return -sum((chance * pays.get(row or "", -1) for row, chance in chances.items()), Fraction())
