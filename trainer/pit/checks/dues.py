"""What each seat is due once a remedy has fixed its bets, as far as the known cards tell."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from trainer.pit.checks.check import BOARD_SIZE, HAND_SIZE, Cards, Check, CheckSeat, known
from trainer.pit.checks.unknown_cards import Possibilities
from trainer.pit.paid import Bounds, Comparison, Paid, Uncompared, compare_paid
from trainer.rules import Category, Hand, HouseRules, Outcome, Showdown, WagerResult, best_hand
from trainer.rules.errors import listed
from trainer.rules.games import Wager, WagerKind
from trainer.rules.money import Cents, dollars
from trainer.rules.notices import Notice, NoticeKind, notices_for
from trainer.rules.paytables import POCKET_ROWS
from trainer.rules.settlement import Cut, cap_cuts, settle_bets
from trainer.rules.showdown import compare, what_decided
from trainer.rules.wagers import Reading

_EVERY_READING = [
    Reading(*parts)
    for parts in product(Category, (Showdown.WIN, Showdown.LOSE), [True], POCKET_ROWS)
]


class WagerDue(NamedTuple):
    wager: Wager
    placed: Cents
    """What was on the felt."""
    stake: Cents
    """What is settled. Zero if the wager is void."""
    reason: str
    result: WagerResult | None = None
    """None if the wager is void or cannot be settled."""

    @property
    def net(self) -> Cents | None:
        """Before any cap. None if it cannot be settled."""
        if self.result:
            return self.result.net
        return None if self.stake else 0

    @property
    def returned(self) -> Cents:
        """What goes back to the player without being settled."""
        return max(self.placed - self.stake, 0)

    @property
    def status(self) -> str:
        """`win`, `push`, `lose`, `void` or `unsettled`."""
        if self.result:
            return self.result.outcome.value
        return "unsettled" if self.stake else "void"


@dataclass(frozen=True, slots=True)
class SeatDue:
    seat: CheckSeat
    """With the bets that the remedy leaves standing."""
    hand: Hand | None
    showdown: Showdown | None
    reason: str
    """What decided the showdown, or why nothing did."""
    wagers: Mapping[str, WagerDue]
    over_cap: Cents | None
    """None if the cut depends on a wager that cannot be settled."""
    notices: tuple[Notice, ...]
    comparison: Comparison | None
    """Due against paid, as far as both are known."""
    bounds: Bounds | None
    """Where the net is not known, if they are quick to find."""
    uncompared: Uncompared | None

    @property
    def is_void(self) -> bool:
        return not self.seat.bets

    @property
    def is_mispaid(self) -> bool:
        """For certain, whatever is not known."""
        if self.uncompared and self.uncompared.certain_difference:
            return True
        return bool(self.comparison and self.comparison.is_mispay)

    @property
    def unsettled(self) -> tuple[WagerDue, ...]:
        return tuple(due for due in self.wagers.values() if due.net is None)

    @property
    def settled_net(self) -> Cents:
        """The wagers that can be settled, less the cap's cut if that is known."""
        return sum(due.net or 0 for due in self.wagers.values()) - (self.over_cap or 0)

    @property
    def net(self) -> Cents | None:
        return None if self.unsettled or self.over_cap is None else self.settled_net

    @property
    def returned(self) -> Cents:
        return sum(due.returned for due in self.wagers.values())


class Dues:
    """One check's cards, ready to settle the bets of each remedy in turn."""

    def __init__(self, check: Check, rules: HouseRules) -> None:
        self.check, self.rules = check, rules
        self.possible = Possibilities(check, rules)
        self.dealer = self._best_five(check.dealer)

    def of(self, seats: Sequence[CheckSeat]) -> tuple[SeatDue, ...]:
        """`seats` are the check's own, in order, with the bets that are to stand."""
        wagers = [
            dict(self._wagers(entered, seat))
            for entered, seat in zip(self.check.seats, seats, strict=True)
        ]
        cuts = self._cuts(seats, wagers)
        return tuple(map(self._seat, self.check.seats, seats, wagers, cuts))

    def _seat(
        self, entered: CheckSeat, seat: CheckSeat, wagers: Mapping[str, WagerDue], cut: Cut | None
    ) -> SeatDue:
        hand = self._best_five(seat.cards)
        over_cap = None if cut is None else cut.amount
        notices = list(notices_for(_results(wagers).values(), over_cap or 0, self.rules))
        if cut is None:
            text = "The cap may cut this seat's wins, by an amount that the unknown cards decide."
            notices.insert(0, Notice(NoticeKind.OVER_CAP, text))
        elif cut.amount:
            notices.insert(0, Notice(NoticeKind.OVER_CAP, cut.reason))
        nets = {key: due.net for key, due in wagers.items()}
        paid = seat.paid or Paid()
        comparison = compare_paid(paid, entered.bets, nets, over_cap, self.rules)
        bounds = None if over_cap is None else self._bounds(seat, wagers, over_cap)
        total = None if comparison and comparison.net else paid.total(entered.bets)
        showdown, reason = self._showdown(seat, hand)
        return SeatDue(
            seat,
            hand,
            showdown,
            reason,
            wagers,
            over_cap,
            tuple(notices),
            comparison,
            bounds,
            uncompared=None if total is None else Uncompared(total, bounds),
        )

    def _bounds(
        self, seat: CheckSeat, wagers: Mapping[str, WagerDue], over_cap: Cents
    ) -> Bounds | None:
        unsettled = [due.wager for due in wagers.values() if due.net is None]
        # Without the whole board the search is long, and a raise not yet made has no size.
        if not unsettled or None in self.check.board or self._undecided(seat):
            return None
        least = most = sum(due.net or 0 for due in wagers.values()) - over_cap
        # One showdown decides all but the side bets, so those wagers move together.
        main = [wager for wager in unsettled if not wager.is_side_bet]
        for group in filter(None, [main, *([wager] for wager in unsettled if wager.is_side_bet)]):
            nets = [
                sum(self._result(seat, wager, reading).net for wager in group)
                for reading in self.possible.readings(seat, group[0])
            ]
            least, most = least + min(nets), most + max(nets)
        return Bounds(least, most)

    def _best_five(self, hole: Cards) -> Hand | None:
        cards = known(hole + self.check.board)
        regular = (len(hole), len(self.check.board)) == (HAND_SIZE, BOARD_SIZE)
        if not regular or len(set(cards)) < BOARD_SIZE + HAND_SIZE:
            return None
        return best_hand(cards, wraparound=self.rules.wraparound_straights)

    def _showdown(self, seat: CheckSeat, hand: Hand | None) -> tuple[Showdown | None, str]:
        if not seat.bets:
            return None, "The hand is void, so the hands are not compared."
        if seat.folded:
            return Showdown.FOLD, "The player folded, so the hands are not compared."
        if self._undecided(seat):
            return None, "The player had neither raised nor folded."
        if hand and self.dealer:
            return compare(hand, self.dealer), what_decided(hand, self.dealer)
        readings = self.possible.readings(seat, self.rules.game.raise_bet)
        showdown = next(readings).showdown
        if any(reading.showdown is not showdown for reading in readings):
            return None, f"Who wins depends on {self._unknown(seat, self.rules.game.raise_bet)}."
        ending = {Showdown.WIN: "the player wins", Showdown.LOSE: "the dealer wins"}
        return showdown, f"Whatever the unknown cards are, {ending.get(showdown, 'the hands tie')}."

    def _wagers(self, entered: CheckSeat, seat: CheckSeat) -> Iterator[tuple[str, WagerDue]]:
        for key, wager in self.rules.game.wagers.items():
            placed = entered.bets.get(key, 0)
            if stake := seat.bets.get(key):
                yield key, WagerDue(wager, placed, stake, *self._settle(seat, wager))
            elif placed:
                yield key, WagerDue(wager, placed, 0, f"Void: return the {dollars(placed)}.")

    def _settle(self, seat: CheckSeat, wager: Wager) -> tuple[str, WagerResult | None]:
        """The wager's reason, and its result if every possible reading gives the same."""
        results = (self._result(seat, wager, r) for r in self.possible.readings(seat, wager))
        first = next(results)
        reason = first.reason
        for other in results:
            if other.net != first.net:
                reason = (
                    f"It depends on {self._unknown(seat, wager)}: "
                    f"it could {_fate(first)} or {_fate(other)}."
                )
                return reason, None
            if other.reason != first.reason:
                reason = f"Whatever is not known, it can only {_fate(first)}."
        return reason, first._replace(reason=reason)

    def _result(self, seat: CheckSeat, wager: Wager, reading: Reading) -> WagerResult:
        return settle_bets({wager.key: seat.bets[wager.key]}, reading, self.rules)[wager.key]

    def _undecided(self, seat: CheckSeat) -> bool:
        return not seat.folded and self.rules.game.raise_bet.key not in seat.bets

    def _unknown(self, seat: CheckSeat, wager: Wager) -> str:
        places = {"in the player's hand": seat.cards}
        if wager.kind is not WagerKind.POCKET:
            places["on the board"] = self.check.board
        if not wager.is_side_bet:
            places["in the dealer's hand"] = self.check.dealer
        open_places = [place for place, cards in places.items() if None in cards]
        causes = [f"what is unknown {listed(open_places)}"] if open_places else []
        if self._undecided(seat) and (
            not wager.is_side_bet or wager.key in self.rules.lost_on_fold
        ):
            causes.append("whether the player raises or folds")
        return ", and on ".join(causes)

    def _cuts(
        self, seats: Sequence[CheckSeat], wagers: Sequence[Mapping[str, WagerDue]]
    ) -> list[Cut | None]:
        """Each seat's cut, if it is the same whether the open wagers win nothing or their most."""
        cap = self.rules.max_payout
        least = [_results(dues) for dues in wagers]
        if cap is None:
            return list(cap_cuts(least, self.rules))
        at_best = [
            {
                key: self._best_case(seat, due.wager)
                for key, due in dues.items()
                if due.net is None and key in cap.wagers
            }
            for seat, dues in zip(seats, wagers, strict=True)
        ]
        most = [settled | best for settled, best in zip(least, at_best, strict=True)]
        cuts: list[Cut | None] = []
        for low, high, best in zip(
            cap_cuts(least, self.rules), cap_cuts(most, self.rules), at_best, strict=True
        ):
            own_wins_open = any(result.net > 0 for result in best.values())
            certain = not high.amount or (low.amount == high.amount and not own_wins_open)
            cuts.append(low if certain else None)
        return cuts

    def _best_case(self, seat: CheckSeat, wager: Wager) -> WagerResult:
        readings = _EVERY_READING
        # With the board known the search is short. Without, assume that any hand may come.
        if None not in self.check.board or wager.kind is WagerKind.POCKET:
            readings = list(self.possible.readings(seat, wager))
        results = (self._result(seat, wager, reading) for reading in readings)
        return max(results, key=lambda result: result.net)


def _results(wagers: Mapping[str, WagerDue]) -> dict[str, WagerResult]:
    return {key: due.result for key, due in wagers.items() if due.result}


def _fate(result: WagerResult) -> str:
    if result.outcome is Outcome.PUSH:
        return "push"
    return f"{result.outcome.value} {dollars(abs(result.net))}"
