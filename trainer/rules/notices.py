"""Reminders that go with a seat's settlement. They never change a payout."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from trainer.rules.games import WagerKind
from trainer.rules.house import HouseRules
from trainer.rules.money import Cents, dollars
from trainer.rules.wagers import WagerResult


class NoticeKind(StrEnum):
    OUTSIDE_LIMITS = "outside_limits"
    OVER_CAP = "over_cap"
    CALL_FLOOR = "call_floor"
    TAX_FORM = "tax_form"


class Notice(NamedTuple):
    kind: NoticeKind
    text: str


def notices_for(
    results: Iterable[WagerResult], over_cap: Cents, rules: HouseRules
) -> Iterator[Notice]:
    thresholds = rules.notices
    wins = -over_cap
    for result in results:
        wager, stake = result.wager, result.stake
        wins += max(result.net, 0)
        if wager.kind is WagerKind.ANTE or wager.is_side_bet:
            low, high = rules.side_bet_limit if wager.is_side_bet else rules.ante_limit
            if not low <= stake <= high:
                yield Notice(
                    NoticeKind.OUTSIDE_LIMITS,
                    f"The {dollars(stake)} {wager.name} is outside the limits of {dollars(low)} "
                    f"to {dollars(high)}. It was accepted, so it is settled in full.",
                )
        big_win = 0 < thresholds.tax_form <= result.net
        if big_win and result.net >= stake * thresholds.tax_form_multiple:
            win = f"{wager.name} wins {dollars(result.net)} on {dollars(stake)}"
            if over_cap and rules.max_payout and wager.key in rules.max_payout.wagers:
                win += f" before the cap, which cuts {dollars(over_cap)} from this seat"
            yield Notice(NoticeKind.TAX_FORM, f"Check for a tax form: {win}.")
    if 0 < thresholds.call_floor <= wins:
        yield Notice(
            NoticeKind.CALL_FLOOR,
            f"Call the floor: this seat wins {dollars(wins)}, and the house's threshold is "
            f"{dollars(thresholds.call_floor)}.",
        )
