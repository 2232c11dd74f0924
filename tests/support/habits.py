"""Dealers with one wrong habit each, who share no code with the product.

Each takes a one-seat round under the default rules, and gives every wager's net in cents. They
are written in Heads Up's words, and take their habits to the other games' twin wagers.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from tests.support.oracle import CATEGORIES, PAYS, Seat

ROYAL, STRAIGHT_FLUSH, QUADS, FULL_HOUSE, FLUSH, STRAIGHT, TRIPS, TWO_PAIR, PAIR, HIGH_CARD = range(
    len(CATEGORIES), 0, -1
)
TWINS = {
    "raise": ("play",),
    "odds": ("blind", "xtra_bonus"),
    "trips_plus": ("trips", "player_bonus"),
}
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
    return dict(enumerate(PAYS[table])).get(ROYAL - category) or otherwise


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
        return self.lost and self.ours[0] >= STRAIGHT and "odds" in self.seat.bets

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

    def key(self, wager):
        """This game's key for one of Heads Up's wagers, or None if it was not placed."""
        return next((key for key in (wager, *TWINS.get(wager, ())) if key in self.seat.bets), None)

    def odds(self, wager, category, otherwise=None):
        return odds_for(self.key(wager) or wager, category, otherwise)

    def paying(self, when, on=None, **multiples):
        """The nets, with these wagers settled at these multiples if `when`.

        They are multiples of each wager's own stake, unless `on` names another.
        """
        bets = self.seat.bets
        return self.nets | {
            key: int(bets[self.key(on or wager)] * times)
            for wager, times in multiples.items()
            if when and (key := self.key(wager))
        }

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
    return view.paying(True, trips_plus=view.odds("trips_plus", view.theirs[0], -1))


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
    odds = view.odds("trips_plus", view.ours[0])
    return view.paying(odds, on="ante", trips_plus=odds)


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
    return view.paying(view.lost and view.ours[0] == TRIPS and "odds" in view.seat.bets, odds=3)


def sweeps_bad_beat(view):
    return view.paying(view.bad_beat, odds=-1)


def bad_beat_pushes_the_rest(view):
    return view.paying(view.bad_beat, **{"ante": 0, "raise": 0})


def misses_players_flush(view):
    return view.reading(ours=read(view.seat.cards + view.seat.board, flush_of=8))


def misses_dealers_flush(view):
    return view.reading(theirs=read(view.seat.dealer + view.seat.board, flush_of=8))


def dealers_four_flush(view):
    return view.reading(theirs=read(view.seat.dealer + view.seat.board, flush_of=4))


def three_pairs_as_full_house(view):
    ranks = set(ranks_of(view.seat.cards + view.seat.board))
    three_pairs = view.ours[0] == TWO_PAIR and len(ranks) == 4
    return view.reading(ours=(FULL_HOUSE, *view.ours[1:])) if three_pairs else view.nets


def two_pair_beats_trips(view):
    if {view.ours[0], view.theirs[0]} != {TWO_PAIR, TRIPS}:
        return view.nets
    return view.reading(theirs=(PAIR if view.ours[0] == TWO_PAIR else STRAIGHT,))


def needs_fours_to_qualify(view):
    category, rank, *_ = view.theirs
    low = category == PAIR and rank < 4 and rank in ranks_of(view.seat.dealer)
    return replace(view, qualifies=view.qualifies and not low).nets


def odds_on_the_raise(view):
    odds = view.odds("odds", view.ours[0])
    return view.paying(odds and view.beats > 0, on="raise", odds=odds)


def odds_from_trips_column(view):
    odds = view.odds("trips_plus", view.ours[0])
    return view.paying(odds and view.key("trips_plus") and view.beats > 0, odds=odds)


def takes_odds_on_a_small_win(view):
    return view.paying(view.beats > 0 and view.ours[0] < STRAIGHT, odds=-1)


def trips_needs_a_straight(view):
    return view.paying(view.ours[0] == TRIPS, trips_plus=-1)


def trips_needs_a_win(view):
    return view.paying(view.lost, trips_plus=-1)


def trips_on_a_pair(view):
    return view.paying(view.ours[0] == PAIR, trips_plus=1)


def pocket_on_dealers_cards(view):
    return view.paying(True, pocket_bonus=view.seat._replace(cards=view.seat.dealer).pocket_pay)


def five_dollars_over(view):
    trips = view.key("trips_plus")
    return view.nets | ({trips: view.nets[trips] + 5_00} if view.nets.get(trips, 0) > 40_00 else {})


def dealer_with(habit):
    return lambda round: habit(View.of(round))


def right_nets(round):
    return View.of(round).nets


# Each habit, with the id that the product should give it.
_LISTED = {
    odds_even_money: "even-money:matching",
    trips_on_two_pair: "below-table:trips",
    side_bets_for_one: "side-for-one",
    trips_on_dealers_hand: "dealers-cards:trips",
    pocket_pair_with_board: "board-pair:pocket",
    board_pair_does_not_qualify: "board-does-not-qualify",
    four_flush: "imagined:flush",
    three_card_poker: "three-card-poker",
    no_qualifier_pushes_all: "unqualified-push:raise",
    trips_on_antes_stake: "wrong-stake:trips:ante",
    pays_unqualified_ante: "unqualified-paid:ante",
    ignores_kickers: "ignored-kicker",
    ten_dollars_short: "miscounted:1000",
    misses_players_straight: "overlooked:straight",
    ties_to_the_house: "ties-lose",
    misses_dealers_straight: "overlooked-dealers:straight",
    sixth_card: "sixth-card",
    bad_beat_on_trips: "below-bad-beat",
    sweeps_bad_beat: "swept-bad-beat",
    bad_beat_pushes_the_rest: "bad-beat-pushes",
}
_OTHERS = {
    misses_players_flush: "overlooked:flush",
    misses_dealers_flush: "overlooked-dealers:flush",
    dealers_four_flush: "imagined-dealers:flush",
    three_pairs_as_full_house: "imagined:full_house",
    two_pair_beats_trips: "misranked:two_pair:three_of_a_kind",
    needs_fours_to_qualify: "does-not-qualify",
    odds_on_the_raise: "wrong-stake:matching:raise",
    odds_from_trips_column: "wrong-column:matching",
    takes_odds_on_a_small_win: "took-push:matching",
    trips_needs_a_straight: "lowest-row:trips",
    trips_needs_a_win: "side-bet-on-loss",
    trips_on_a_pair: "far-below-table:trips",
    pocket_on_dealers_cards: "dealers-cards:pocket",
    five_dollars_over: "miscounted:500",
}

HABITS = {habit.__name__: dealer_with(habit) for habit in _LISTED}
OTHER_HABITS = {habit.__name__: dealer_with(habit) for habit in _OTHERS}
NAMES = {habit.__name__: id for habit, id in (_LISTED | _OTHERS).items()}
