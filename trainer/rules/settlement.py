"""The one pass that settles a table. Every page and command goes through it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from trainer.rules.cap import cap_cuts
from trainer.rules.errors import RulesError
from trainer.rules.games import Game, Wager
from trainer.rules.hands import Hand, best_hand
from trainer.rules.house import HouseRules, default_rules
from trainer.rules.money import Cents
from trainer.rules.notices import Notice, notices_for
from trainer.rules.reasons import Reason
from trainer.rules.rounds import Round, Seat
from trainer.rules.showdown import Showdown, what_decided
from trainer.rules.wagers.main import settle_main_bet
from trainer.rules.wagers.progressive import settle_progressive, take_turns
from trainer.rules.wagers.readings import Cards
from trainer.rules.wagers.results import Bet, WagerResult, net_of, wins_of
from trainer.rules.wagers.side import settle_side_bet
from trainer.rules.wagers.situation import NEUTRAL, Situation, read_cards


class Staked(NamedTuple):
    """A bet, with the cards as they stand for it."""

    wager: Wager
    stake: Cents
    situation: Situation


class Payout(NamedTuple):
    """What one seat's bets come to."""

    wagers: Mapping[str, WagerResult]
    over_cap: Cents
    notices: tuple[Notice, ...]

    @property
    def net(self) -> Cents:
        return net_of(self.wagers, self.over_cap)


@dataclass(frozen=True, slots=True)
class SeatSettlement:
    seat: Seat
    hand: Hand
    showdown: Showdown
    reason: Reason
    """What decided the showdown."""
    wagers: Mapping[str, WagerResult]
    """Every wager placed, at full pay, in the order that they are settled."""
    over_cap: Cents
    notices: tuple[Notice, ...]
    situation: Situation = field(default=NEUTRAL, repr=False)
    """What its wagers were settled on, envy and the meter included."""

    @property
    def wins(self) -> Cents:
        """What the seat is paid, leaving aside what it loses."""
        return wins_of(self.wagers, self.over_cap)

    @property
    def net(self) -> Cents:
        return net_of(self.wagers, self.over_cap)


@dataclass(frozen=True, slots=True)
class Settlement:
    round: Round
    rules: HouseRules
    dealer: Hand
    dealer_qualifies: bool
    seats: tuple[SeatSettlement, ...]
    """In the order of `round.seats`."""


def settle(round: Round, rules: HouseRules | None = None) -> Settlement:
    """Settle every bet as it was placed, under the game's default rules unless given others."""
    rules = rules or default_rules(round.game)
    check_game(round.game, (seat.bets for seat in round.seats), rules)
    wraparound = rules.wraparound_straights
    dealer = best_hand(round.dealer + round.board, wraparound=wraparound)
    hands = [best_hand(seat.cards + round.board, wraparound=wraparound) for seat in round.seats]
    situations = [
        read_cards(cards_of(round, seat), hand, dealer, rules, folded=seat.folded)
        for seat, hand in zip(round.seats, hands, strict=True)
    ]
    if rules.game.progressives:
        situations = _with_turns(round, situations, rules)
    table = [
        all_staked(seat.bets, situation, rules)
        for seat, situation in zip(round.seats, situations, strict=True)
    ]
    seats = [
        SeatSettlement(
            seat, hand, one.showdown, what_decided(hand, dealer, one.showdown), *payout, one
        )
        for seat, hand, one, payout in zip(
            round.seats, hands, situations, settle_table(table, rules), strict=True
        )
    ]
    return Settlement(round, rules, dealer, situations[0].dealer_qualifies, tuple(seats))


def _with_turns(round: Round, situations: list[Situation], rules: HouseRules) -> list[Situation]:
    by_seat = {seat.number: one for seat, one in zip(round.seats, situations, strict=True)}
    for wager, terms in rules.game.progressives.items():
        bettors = frozenset(seat.number for seat in round.seats if wager.key in seat.bets)
        turns = take_turns(wager, terms, by_seat, bettors, round.meters.get(wager.key), rules)
        by_seat |= {seat: by_seat[seat].with_turn(wager, turn) for seat, turn in turns.items()}
    return list(by_seat.values())


def settle_table(seats: Iterable[Iterable[Staked]], rules: HouseRules) -> list[Payout]:
    """Each seat's payout, with the cap's cut and the notices, which may depend on other seats."""
    results = [{bet.wager.key: settle_wager(*bet, rules) for bet in bets} for bets in seats]
    shared = [
        wager.key
        for wager in rules.game.progressives
        if sum(bool(wagers[wager.key].row) for wagers in results if wager.key in wagers) > 1
    ]
    return [
        Payout(wagers, cut.amount, tuple(notices_for(wagers, cut, rules, shared)))
        for wagers, cut in zip(results, cap_cuts(results, rules), strict=True)
    ]


def settle_wager(
    wager: Wager, stake: Cents, situation: Situation, rules: HouseRules
) -> WagerResult:
    """One wager at full pay. A wrong `situation` shows what a misreading would have paid."""
    bet = Bet(wager, stake, rules)
    if wager.progressive:
        return settle_progressive(bet, wager.progressive, situation)
    if wager.is_side_bet:
        return settle_side_bet(bet, situation.row(wager.reading), situation.showdown)
    return settle_main_bet(bet, *situation[:3])


def all_staked(
    bets: Mapping[str, Cents], situation: Situation, rules: HouseRules
) -> Sequence[Staked]:
    """One seat's bets, in the order that they are settled."""
    wagers = rules.game.wagers
    return [Staked(wager, bets[key], situation) for key, wager in wagers.items() if key in bets]


def cards_of(round: Round, seat: Seat) -> Cards:
    return Cards(seat.cards, round.dealer, round.board)


def check_game(game: Game, seats: Iterable[Mapping[str, Cents]], rules: HouseRules) -> None:
    """Refuse rules that are another game's, or that lack one of these bets."""
    if rules.game.id != game.id:
        raise RulesError(f"These rules are for {rules.game.name}, not {game.name}.")
    for key in (key for bets in seats for key in bets if key not in rules.game.wagers):
        raise RulesError(f"These rules of {game.name} have no {game.wagers[key].name} bet.")
