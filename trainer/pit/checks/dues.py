"""What each seat is due once a remedy has fixed its bets, as far as the known cards tell."""

from collections.abc import Iterator, Mapping, Sequence

from trainer.pit.checks.check import BOARD_SIZE, HAND_SIZE, Cards, Check, CheckSeat, known
from trainer.pit.checks.outlooks import Outlook, Outlooks
from trainer.pit.checks.seat_due import SeatDue, WagerDue
from trainer.pit.checks.unknown_cards import Possibilities
from trainer.pit.paid import Paid, Uncompared, compare_paid
from trainer.pit.sentences import Due
from trainer.rules import Hand, HouseRules, Showdown, best_hand
from trainer.rules.cap import Cut
from trainer.rules.money import Cents
from trainer.rules.notices import notices_for
from trainer.rules.reasons import Reason
from trainer.rules.settlement import Payout, settle_table
from trainer.rules.showdown import compare, what_decided

_SURE = {Showdown.WIN: Due.SURE_WIN, Showdown.TIE: Due.SURE_TIE, Showdown.LOSE: Due.SURE_LOSS}


class Dues:
    """One check's cards, ready to settle the bets of each remedy in turn."""

    def __init__(self, check: Check, rules: HouseRules) -> None:
        self.check, self.rules = check, rules
        self.possible = Possibilities(check, rules)
        self._outlooks = Outlooks(check, rules, self.possible)
        self.dealer = self._best_five(check.dealer)

    def of(self, seats: Sequence[CheckSeat]) -> tuple[SeatDue, ...]:
        """`seats` are the check's own, in order, with the bets that are to stand.

        The table is settled twice: with the open bets left out, and with each winning its most.
        Raises `MeterError` if a seat is sure to win a share of a meter that was not given.
        """
        wagers = self.rules.game.wagers
        table = [
            {key: self._outlooks.of(seat, wagers[key], seats) for key in wagers if key in seat.bets}
            for seat in seats
        ]
        certain = [[one.bet for one in bets.values() if one.certain] for bets in table]
        at_best = [
            [*sure, *self._outlooks.best_cases(seat, bets.values())]
            for seat, bets, sure in zip(seats, table, certain, strict=True)
        ]
        least, most = settle_table(certain, self.rules), settle_table(at_best, self.rules)
        return tuple(map(self._seat, self.check.seats, seats, table, least, most))

    def _seat(
        self,
        entered: CheckSeat,
        seat: CheckSeat,
        outlooks: Mapping[str, Outlook],
        least: Payout,
        most: Payout,
    ) -> SeatDue:
        wagers = {due.wager.key: due for due in self._wagers(entered, outlooks, least)}
        may_win = any(one.net > 0 for key, one in most.wagers.items() if key not in least.wagers)
        over_cap: Cents | None = least.over_cap
        notices = least.notices
        if most.over_cap and (may_win or most.over_cap != least.over_cap):
            over_cap = None
            notices = tuple(notices_for(least.wagers, Cut(0, Due.CUT_UNKNOWN()), self.rules))
        nets = {key: due.net for key, due in wagers.items()}
        paid = seat.paid or Paid()
        comparison = compare_paid(paid, entered.bets, nets, over_cap, self.rules)
        unsettled = [outlook for outlook in outlooks.values() if not outlook.certain]
        bounds = None if over_cap is None else self._outlooks.bounds(seat, unsettled, least.net)
        total = None if comparison and comparison.net else paid.total(entered.bets)
        # Whatever the cards, an open bet loses no more than its stake.
        at_worst = None if over_cap is None else least.net - sum(one.bet.stake for one in unsettled)
        uncompared = None if total is None else Uncompared(total, *(bounds or [at_worst]))
        hand = self._best_five(seat.cards)
        showdown, reason = self._showdown(seat, hand)
        return SeatDue(
            seat, hand, showdown, reason, wagers, over_cap, notices, comparison, bounds, uncompared
        )

    def _best_five(self, hole: Cards) -> Hand | None:
        cards = known(hole + self.check.board)
        regular = (len(hole), len(self.check.board)) == (HAND_SIZE, BOARD_SIZE)
        if not regular or len(set(cards)) < BOARD_SIZE + HAND_SIZE:
            return None
        return best_hand(cards, wraparound=self.rules.wraparound_straights)

    def _showdown(self, seat: CheckSeat, hand: Hand | None) -> tuple[Showdown | None, Reason]:
        if not seat.bets:
            return None, Due.VOID_HAND()
        if seat.folded:
            return Showdown.FOLD, Due.FOLDED()
        if self._outlooks.is_undecided(seat):
            return None, Due.UNDECIDED()
        if hand and self.dealer:
            showdown = compare(hand.strength, self.dealer.strength)
            return showdown, what_decided(hand, self.dealer, showdown)
        raised = self.rules.game.raise_bet
        situations = self.possible.situations(seat, raised)
        showdown = next(situations).showdown
        if any(situation.showdown is not showdown for situation in situations):
            return None, Due.WINNER_DEPENDS(places=self._outlooks.unknown_places(seat, raised))
        return showdown, _SURE[showdown]()

    def _wagers(
        self, entered: CheckSeat, outlooks: Mapping[str, Outlook], payout: Payout
    ) -> Iterator[WagerDue]:
        for key, wager in self.rules.game.wagers.items():
            placed, result = entered.bets.get(key, 0), payout.wagers.get(key)
            if outlook := outlooks.get(key):
                reason = outlook.reason or payout.wagers[key].reason
                result = result and result._replace(reason=reason)
                yield WagerDue(wager, placed, outlook.bet.stake, reason, result)
            elif placed:
                void = Due.VOID if entered.paid else Due.RETURN
                yield WagerDue(wager, placed, 0, void(stake=placed))
