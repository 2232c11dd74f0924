"""The one function that settles. Every page and command goes through it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from trainer.rules.errors import RulesError, listed
from trainer.rules.hands import Hand, best_hand
from trainer.rules.house import CapScope, HouseRules, default_rules
from trainer.rules.money import Cents, dollars
from trainer.rules.notices import Notice, NoticeKind, notices_for
from trainer.rules.paytables import pocket_row
from trainer.rules.rounds import Round, Seat
from trainer.rules.showdown import Showdown, compare, hand_name, what_decided
from trainer.rules.wagers import Reading, WagerResult, settle_wager


@dataclass(frozen=True, slots=True)
class SeatSettlement:
    seat: Seat
    hand: Hand
    showdown: Showdown
    reason: str
    """What decided the showdown."""
    wagers: Mapping[str, WagerResult]
    """Every wager placed, at full pay, in the order that they are settled."""
    over_cap: Cents
    notices: tuple[Notice, ...]

    @property
    def wins(self) -> Cents:
        """What the seat is paid, leaving aside what it loses."""
        return sum(max(result.net, 0) for result in self.wagers.values()) - self.over_cap

    @property
    def net(self) -> Cents:
        return sum(result.net for result in self.wagers.values()) - self.over_cap


@dataclass(frozen=True, slots=True)
class Settlement:
    round: Round
    rules: HouseRules
    dealer: Hand
    dealer_qualifies: bool
    seats: tuple[SeatSettlement, ...]
    """In the order of `round.seats`."""


class Cut(NamedTuple):
    """What a cap takes from one seat, and why."""

    amount: Cents = 0
    reason: str = ""


def settle(round: Round, rules: HouseRules | None = None) -> Settlement:
    """Settle every bet as it was placed, under the game's default rules unless given others."""
    rules = rules or default_rules(round.game)
    if rules.game != round.game:
        raise RulesError(f"These rules are for {rules.game.name}, not {round.game.name}.")
    wraparound = rules.wraparound_straights
    dealer = best_hand(round.dealer + round.board, wraparound=wraparound)
    hands = [best_hand(seat.cards + round.board, wraparound=wraparound) for seat in round.seats]
    readings = [
        read_seat(seat, hand, dealer, rules) for seat, hand in zip(round.seats, hands, strict=True)
    ]
    results = [
        settle_bets(seat.bets, reading, rules)
        for seat, reading in zip(round.seats, readings, strict=True)
    ]
    seats = []
    for seat, hand, reading, wagers, cut in zip(
        round.seats, hands, readings, results, cap_cuts(results, rules), strict=True
    ):
        reason = (
            f"The player folded, holding {hand_name(hand)}, so the hands are not compared."
            if seat.folded
            else what_decided(hand, dealer)
        )
        notices = tuple(notices_for(wagers.values(), cut.amount, rules))
        if cut.amount:
            notices = (Notice(NoticeKind.OVER_CAP, cut.reason), *notices)
        seats.append(
            SeatSettlement(seat, hand, reading.showdown, reason, wagers, cut.amount, notices)
        )
    return Settlement(round, rules, dealer, readings[0].dealer_qualifies, tuple(seats))


def read_seat(seat: Seat, hand: Hand, dealer: Hand, rules: HouseRules) -> Reading:
    return Reading(
        hand.category,
        Showdown.FOLD if seat.folded else compare(hand, dealer),
        dealer.category >= rules.game.qualifier,
        pocket_row(seat.cards),
    )


def settle_bets(
    bets: Mapping[str, Cents], reading: Reading, rules: HouseRules
) -> dict[str, WagerResult]:
    """One seat's wagers at full pay. A wrong `reading` shows what a mistake would have paid."""
    return {
        key: settle_wager(wager, bets[key], reading, rules)
        for key, wager in rules.game.wagers.items()
        if key in bets
    }


def cap_cuts(seats: Sequence[Mapping[str, WagerResult]], rules: HouseRules) -> list[Cut]:
    cap = rules.max_payout
    if cap is None:
        return [Cut()] * len(seats)
    wins = [
        sum(result.net for key, result in wagers.items() if key in cap.wagers and result.net > 0)
        for wagers in seats
    ]
    total = sum(wins)
    covered = listed(wager.name for key, wager in rules.game.wagers.items() if key in cap.wagers)

    def cut(won: Cents) -> Cut:
        if cap.per is CapScope.SEAT:
            paid = min(won, cap.amount)
            why = f"The cap is {dollars(cap.amount)} a seat on {covered}, which win {dollars(won)}"
        elif total > cap.amount:
            paid = cap.amount * won // total // rules.round_to * rules.round_to
            why = (
                f"The cap is {dollars(cap.amount)} a table on {covered}, which win "
                f"{dollars(total)} in all. This seat's {dollars(won)} gets a share of "
                f"{dollars(paid)}"
            )
        else:
            return Cut()
        return Cut(won - paid, f"{why}: cut {dollars(won - paid)}.") if won > paid else Cut()

    return [cut(won) for won in wins]
