"""What each kind of wager does, once the cards have been read."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from trainer.rules.games import BAD_BEAT, Wager, WagerKind
from trainer.rules.hands import Category
from trainer.rules.house import HouseRules
from trainer.rules.money import Cents, dollars, format_odds
from trainer.rules.showdown import Showdown, category_name, sentence_case


class Outcome(StrEnum):
    WIN = "win"
    PUSH = "push"
    LOSE = "lose"


class Reading(NamedTuple):
    """All that the wagers need to know of the cards."""

    category: Category
    showdown: Showdown
    dealer_qualifies: bool
    pocket_row: str | None


class WagerResult(NamedTuple):
    wager: Wager
    stake: Cents
    outcome: Outcome
    net: Cents
    """The win without the stake, zero for a push, or minus the stake. Before any cap."""
    reason: str
    table: str | None = None
    """The pay table that paid it, if one did."""
    row: str | None = None


def settle_wager(wager: Wager, stake: Cents, reading: Reading, rules: HouseRules) -> WagerResult:
    bet = _Bet(wager, stake, rules)
    if reading.showdown is Showdown.FOLD:
        if not wager.is_side_bet:
            even_so = wager.kind is WagerKind.ANTE and not reading.dealer_qualifies
            aside = ", so it does not matter that the dealer does not qualify" if even_so else ""
            return bet.loses(f"The player folded{aside}")
        if wager.key in rules.lost_on_fold:
            return bet.loses(f"The player folded, and in this house a fold loses {wager.name}")
    return _BY_KIND[wager.kind](bet, reading)


class _Bet(NamedTuple):
    wager: Wager
    stake: Cents
    rules: HouseRules

    def loses(self, why: str) -> WagerResult:
        reason = f"{why}: take the {dollars(self.stake)}."
        return WagerResult(self.wager, self.stake, Outcome.LOSE, -self.stake, reason)

    def pushes(self, why: str) -> WagerResult:
        reason = f"{why}: the {dollars(self.stake)} pushes."
        return WagerResult(self.wager, self.stake, Outcome.PUSH, 0, reason)

    def wins_even_money(self, why: str) -> WagerResult:
        reason = f"{why}: {dollars(self.stake)} at 1 to 1 pays {dollars(self.stake)}."
        return WagerResult(self.wager, self.stake, Outcome.WIN, self.stake, reason)

    def wins(self, why: str, table: str, row: str) -> WagerResult:
        rules = self.rules
        odds = rules.pay_tables[table][row]
        pay = rules.pay(self.stake, odds)
        arithmetic = f"{dollars(self.stake)} at {format_odds(odds)} pays {dollars(pay)}"
        if pay * odds.denominator != self.stake * odds.numerator:
            step = "the cent" if rules.round_to == 1 else f"a multiple of {dollars(rules.round_to)}"
            arithmetic += f", rounded {rules.rounding} to {step}"
        if table in rules.sample_tables:
            arithmetic += " (sample table)"
        reason = f"{sentence_case(why)}: {arithmetic}."
        return WagerResult(self.wager, self.stake, Outcome.WIN, pay, reason, table, row)

    def lowest_paying(self, table: str) -> str:
        *_, row = self.rules.pay_tables[table]
        return category_name(Category[row.upper()])


def _ante(bet: _Bet, reading: Reading) -> WagerResult:
    if not reading.dealer_qualifies:
        needed = category_name(bet.rules.game.qualifier)
        return bet.pushes(f"The dealer has less than {needed} and does not qualify, whoever wins")
    if reading.showdown is Showdown.WIN:
        return bet.wins_even_money("The dealer qualifies and the player wins")
    if reading.showdown is Showdown.TIE:
        return bet.pushes("The hands tie")
    return bet.loses("The dealer qualifies and wins")


def _raise(bet: _Bet, reading: Reading) -> WagerResult:
    aside = "" if reading.dealer_qualifies else ", and qualifying affects only the Ante"
    if reading.showdown is Showdown.WIN:
        return bet.wins_even_money(f"The player wins{aside}")
    if reading.showdown is Showdown.TIE:
        return bet.pushes("The hands tie")
    return bet.loses(f"The dealer wins{aside}")


def _matching(bet: _Bet, reading: Reading) -> WagerResult:
    table, row, hand = bet.wager.key, reading.category.key, category_name(reading.category)
    tables = bet.rules.pay_tables
    if reading.showdown is Showdown.TIE:
        return bet.pushes("The hands tie")
    if reading.showdown is Showdown.WIN:
        if row in tables[table]:
            return bet.wins(f"{hand} beats the dealer", table, row)
        return bet.pushes(f"The player wins, but with less than {bet.lowest_paying(table)}")
    if BAD_BEAT not in tables:
        strong = reading.category >= Category.STRAIGHT
        aside = f", and this game has no bad beat for {hand}" if strong else ""
        return bet.loses(f"The dealer wins{aside}")
    if row in tables[BAD_BEAT]:
        return bet.wins(f"{hand} loses to the dealer, which is a bad beat", BAD_BEAT, row)
    return bet.loses(f"The dealer wins, and a bad beat needs {bet.lowest_paying(BAD_BEAT)}")


_EVEN_SO = {
    Showdown.WIN: "",
    Showdown.TIE: ", even on a tie",
    Showdown.LOSE: ", even though the dealer wins",
    Showdown.FOLD: ", even after a fold",
}


def _trips(bet: _Bet, reading: Reading) -> WagerResult:
    table, row, hand = bet.wager.key, reading.category.key, category_name(reading.category)
    if row in bet.rules.pay_tables[table]:
        return bet.wins(
            f"The player has {hand}, which wins{_EVEN_SO[reading.showdown]}", table, row
        )
    return bet.loses(f"The player has {hand}, less than {bet.lowest_paying(table)}")


def _pocket(bet: _Bet, reading: Reading) -> WagerResult:
    table, row = bet.wager.key, reading.pocket_row
    if row is None or row not in bet.rules.pay_tables[table]:
        return bet.loses(f"The player's own two cards are not on the {bet.wager.name} table")
    label = bet.rules.game.tables[table].rows[row]
    why = f"The player's own two cards win ({label}){_EVEN_SO[reading.showdown]}"
    return bet.wins(why, table, row)


_BY_KIND: dict[WagerKind, Callable[[_Bet, Reading], WagerResult]] = {
    WagerKind.ANTE: _ante,
    WagerKind.RAISE: _raise,
    WagerKind.MATCHING: _matching,
    WagerKind.TRIPS: _trips,
    WagerKind.POCKET: _pocket,
}
