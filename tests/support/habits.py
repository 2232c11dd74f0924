"""Heads Up dealers with one wrong habit each, who share no code with the product.

Each takes a one-seat round under the default rules, and gives every wager's net in cents.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from tests.support.oracle import CATEGORIES, PAYS, Seat

ROYAL, STRAIGHT_FLUSH, QUADS, FULL_HOUSE, FLUSH, STRAIGHT, TRIPS, TWO_PAIR, PAIR, HIGH_CARD = range(
    len(CATEGORIES), 0, -1
)
SIDE_BETS = ("trips_plus", "player_bonus", "trips", "pocket_bonus")


def ranks_of(cards):
    return sorted(("23456789TJQKA".index(card[0]) + 2 for card in cards), reverse=True)


def top_of_run(ranks):
    held = {*ranks, 1} if 14 in ranks else set(ranks)
    return next((top for top in range(14, 4, -1) if held >= set(range(top - 4, top + 1))), None)


def read(cards, *, straights=True, flush_of=5):
    """A hand's category, then the ranks that break ties: what is made, and then the kickers."""
    ranks = ranks_of(cards)
    suit = Counter(card[1] for card in cards).most_common(1)[0][0]
    suited = ranks_of(card for card in cards if card[1] == suit)
    (first, most), (second, next_most), *_ = Counter(ranks).most_common()

    def with_kickers(category, *made):
        return (category, *[*made, *(rank for rank in ranks if rank not in made)][:5])

    if top := top_of_run(suited):
        return (ROYAL if top == 14 else STRAIGHT_FLUSH, top)
    if most == 4:
        return with_kickers(QUADS, *[first] * 4)
    if most == 3 and next_most > 1:
        return (FULL_HOUSE, first, second)
    if len(suited) >= flush_of:
        return (FLUSH, *suited[:5])
    if straights and (top := top_of_run(ranks)):
        return (STRAIGHT, top)
    if most == 3:
        return with_kickers(TRIPS, *[first] * 3)
    if next_most == 2:
        return with_kickers(TWO_PAIR, first, first, second, second)
    return with_kickers(PAIR, first, first) if most == 2 else with_kickers(HIGH_CARD)


def odds_for(table, category, otherwise=None):
    return dict(enumerate(PAYS[table])).get(ROYAL - category, otherwise)


@dataclass(frozen=True)
class View:
    """A seat as its dealer sees it. `ours` and `theirs` are the player's hand and the dealer's."""

    seat: Seat
    ours: tuple
    theirs: tuple
    qualifies: bool

    @classmethod
    def of(cls, round):
        (seat,) = round.seats
        board, dealer, cards = (
            [repr(card) for card in cards] for cards in (round.board, round.dealer, seat.cards)
        )
        theirs = read(dealer + board)
        seat = Seat(board, dealer, cards, dict(seat.bets), seat.folded)
        return cls(seat, read(cards + board), theirs, theirs[0] > HIGH_CARD)

    @property
    def beats(self):
        return -1 if self.seat.folded else (self.ours > self.theirs) - (self.ours < self.theirs)

    @property
    def lost(self):
        return self.beats < 0 and not self.seat.folded

    @property
    def unqualified(self):
        return not (self.qualifies or self.seat.folded)

    @property
    def bad_beat(self):
        return self.lost and self.ours[0] >= STRAIGHT

    @cached_property
    def nets(self):
        return {key: int(stake * self._multiple(key)) for key, stake in self.seat.bets.items()}

    def _multiple(self, key):
        if key == "pocket_bonus":
            return self.seat.pocket_pay
        if key in SIDE_BETS:
            return odds_for(key, self.ours[0], -1)
        if key == "ante" and self.unqualified:
            return 0
        if key == "odds" and self.lost:
            return odds_for("bad_beat", self.ours[0], -1)
        return odds_for(key, self.ours[0], 0) if key in PAYS and self.beats > 0 else self.beats

    def paying(self, when, **multiples):
        """The nets, with these wagers settled at these multiples of their stakes if `when`."""
        bets = self.seat.bets
        changed = {key: times for key, times in multiples.items() if when and key in bets}
        return self.nets | {key: int(bets[key] * times) for key, times in changed.items()}

    def reading(self, **hands):
        seen = replace(self, **hands)
        return replace(seen, qualifies=seen.theirs[0] > HIGH_CARD).nets


def odds_even_money(view):
    return view.paying(view.beats > 0, odds=1)


def trips_on_two_pair(view):
    return view.paying(view.ours[0] == TWO_PAIR, trips_plus=3)


def side_bets_for_one(view):
    return {
        key: net - view.seat.bets[key] if key in SIDE_BETS and net > 0 else net
        for key, net in view.nets.items()
    }


def trips_on_dealers_hand(view):
    return view.paying(True, trips_plus=odds_for("trips_plus", view.theirs[0], -1))


def pocket_pair_with_board(view):
    category, rank, *_ = view.ours
    paired = category == PAIR and ranks_of(view.seat.cards).count(rank) == 1
    return view.paying(paired and view.seat.pocket_pay < 0, pocket_bonus=25 if rank == 14 else 5)


def board_pair_does_not_qualify(view):
    category, rank, *_ = view.theirs
    on_board = category == PAIR and ranks_of(view.seat.board).count(rank) == 2
    return replace(view, qualifies=view.qualifies and not on_board).nets


def four_flush(view):
    return view.reading(ours=read(view.seat.cards + view.seat.board, flush_of=4))


def three_card_poker(view):
    return view.paying(view.unqualified, **{"ante": 1, "raise": 0, "odds": 0})


def no_qualifier_pushes_all(view):
    return view.paying(view.unqualified, **{"ante": 0, "raise": 0, "odds": 0})


def trips_on_antes_stake(view):
    odds, bets = odds_for("trips_plus", view.ours[0]), view.seat.bets
    return view.nets | (
        {"trips_plus": odds * bets["ante"]} if odds and "trips_plus" in bets else {}
    )


def pays_unqualified_ante(view):
    return view.paying(view.unqualified and view.beats > 0, ante=1)


def ignores_kickers(view):
    made = {PAIR: 3, TWO_PAIR: 5}.get(view.ours[0])
    same = made and view.ours[:made] == view.theirs[:made]
    return view.reading(theirs=view.ours) if same else view.nets


def ten_dollars_short(view):
    return {
        key: net - 10_00 if key not in ("ante", "raise", "play") and net >= 60_00 else net
        for key, net in view.nets.items()
    }


def misses_players_straight(view):
    return view.reading(ours=read(view.seat.cards + view.seat.board, straights=False))


def ties_to_the_house(view):
    ante = -1 if view.qualifies else 0
    return view.paying(view.beats == 0, **{"ante": ante, "raise": -1, "odds": -1})


def misses_dealers_straight(view):
    return view.reading(theirs=read(view.seat.dealer + view.seat.board, straights=False))


def sixth_card(view):
    ours, theirs = ranks_of(view.seat.cards), ranks_of(view.seat.dealer)
    return view.reading(ours=(*view.ours, *ours), theirs=(*view.theirs, *theirs))


def bad_beat_on_trips(view):
    return view.paying(view.lost and view.ours[0] == TRIPS, odds=3)


def sweeps_bad_beat(view):
    return view.paying(view.bad_beat, odds=-1)


def bad_beat_pushes_the_rest(view):
    return view.paying(view.bad_beat, **{"ante": 0, "raise": 0})


def dealer_with(habit):
    return lambda round: habit(View.of(round))


def right_nets(round):
    return View.of(round).nets


HABITS = {
    habit.__name__: dealer_with(habit)
    for habit in (
        odds_even_money,
        trips_on_two_pair,
        side_bets_for_one,
        trips_on_dealers_hand,
        pocket_pair_with_board,
        board_pair_does_not_qualify,
        four_flush,
        three_card_poker,
        no_qualifier_pushes_all,
        trips_on_antes_stake,
        pays_unqualified_ante,
        ignores_kickers,
        ten_dollars_short,
        misses_players_straight,
        ties_to_the_house,
        misses_dealers_straight,
        sixth_card,
        bad_beat_on_trips,
        sweeps_bad_beat,
        bad_beat_pushes_the_rest,
    )
}
