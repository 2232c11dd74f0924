"""A bet, and the three ways that it can end."""

from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from trainer.rules.games import Wager
from trainer.rules.house import HouseRules, Rounding
from trainer.rules.money import Cents
from trainer.rules.prizes import Share
from trainer.rules.reasons import Reason
from trainer.rules.reasons.sentences import Pay, Why

REMEMBERED = 1_024
"""How many results to keep. The same few stakes meet the same endings again and again."""

_EVEN_MONEY = Fraction(1)
_TO_THE_CENT = {Rounding.DOWN: Pay.DOWN_TO_CENT, Rounding.UP: Pay.UP_TO_CENT}
_TO_A_STEP = {Rounding.DOWN: Pay.DOWN, Rounding.UP: Pay.UP}


class Outcome(StrEnum):
    WIN = "win"
    PUSH = "push"
    LOSE = "lose"


class WagerResult(NamedTuple):
    wager: Wager
    stake: Cents
    outcome: Outcome
    net: Cents
    """The win without the stake, zero for a push, or minus the stake. Before any cap.

    A progressive's stake is never returned, so its net is what is paid less the stake.
    """
    reason: Reason
    table: str | None = None
    """The pay table that paid it, if one did."""
    row: str | None = None

    @property
    def paid(self) -> Cents:
        """What the dealer hands over."""
        return self.net + self.stake if self.wager.progressive else max(self.net, 0)

    @property
    def share(self) -> Share | None:
        """The share of the meter that it wins, if any."""
        prize = self.wager.progressive and self.wager.progressive.prizes.get(self.row or "")
        return prize if isinstance(prize, Share) else None


class Bet(NamedTuple):
    wager: Wager
    stake: Cents
    rules: HouseRules

    def loses(self, why: Why, **facts: object) -> WagerResult:
        reason = why(stake=self.stake, **facts)
        return WagerResult(self.wager, self.stake, Outcome.LOSE, -self.stake, reason)

    def pushes(self, why: Why, **facts: object) -> WagerResult:
        return WagerResult(self.wager, self.stake, Outcome.PUSH, 0, why(stake=self.stake, **facts))

    def wins_even_money(self, why: Why) -> WagerResult:
        reason = why(pay=Pay.EXACT(stake=self.stake, odds=_EVEN_MONEY, pay=self.stake))
        return WagerResult(self.wager, self.stake, Outcome.WIN, self.stake, reason)

    def wins(self, why: Why, table: str, row: str, /, **facts: object) -> WagerResult:
        rules, stake = self.rules, self.stake
        odds = rules.pay_tables[table][row]
        net = rules.pay(stake, odds)
        if net * odds.denominator == stake * odds.numerator:
            pay = Pay.EXACT(stake=stake, odds=odds, pay=net)
        else:
            rounded = (_TO_THE_CENT if rules.round_to == 1 else _TO_A_STEP)[rules.rounding]
            pay = rounded(stake=stake, odds=odds, pay=net, step=rules.round_to)
        if table in rules.sample_tables:
            pay = Pay.FROM_SAMPLE(pay=pay)
        return WagerResult(self.wager, stake, Outcome.WIN, net, why(pay=pay, **facts), table, row)


def net_of(wagers: Mapping[str, WagerResult], over_cap: Cents) -> Cents:
    return sum(result.net for result in wagers.values()) - over_cap


def wins_of(wagers: Mapping[str, WagerResult], over_cap: Cents) -> Cents:
    """What a seat is paid, leaving aside what it loses."""
    return sum(result.paid for result in wagers.values()) - over_cap
