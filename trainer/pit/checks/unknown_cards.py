"""Every way that a seat could read when some cards are not known.

Nothing is sampled: each reading comes from cards that could really have been dealt, and none is
missed. They come lazily, because two that pay differently are all it takes to leave a wager open.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement, product, tee
from typing import TypeAlias

from trainer.pit.checks.check import BOARD_SIZE, HAND_SIZE, Check, CheckSeat, known
from trainer.pit.checks.completions import FLUSH, FLUSH_DRAW, Completion, completions
from trainer.rules import Card, Category, HouseRules, Seat, Showdown, best_hand
from trainer.rules.cards import DECK, Rank, Suit
from trainer.rules.games import Wager, WagerKind
from trainer.rules.paytables import pocket_row
from trainer.rules.settlement import read_seat
from trainer.rules.wagers import Reading

_Hole: TypeAlias = tuple[Card, ...]
_Strength: TypeAlias = tuple[int, ...]
_Holdings: TypeAlias = dict[_Strength, list[tuple[int, ...]]]
"""The codes of the unknown hole cards that give each strength."""
_Search: TypeAlias = Callable[[_Hole], Iterator[Reading]]

# A card's code counts its rank in base five, above a bit for that rank in the flush suit. Cards
# with one code are interchangeable, and a sum of codes is all that a hand's strength depends on.
_SUITED_BITS = (1 << len(Rank)) - 1
_CODES = {
    suit: {
        card: (5 ** (card.rank - 2) << len(Rank)) + ((card.suit is suit) << (card.rank - 2))
        for card in DECK
    }
    for suit in (*Suit, None)
}
# For the parts of a reading that a wager does not look at: these add nothing to its reason.
_NEUTRAL = Reading(Category.HIGH_CARD, Showdown.WIN, True, None)


class Possibilities:
    def __init__(self, check: Check, rules: HouseRules) -> None:
        self._rules = rules
        self._board, self._dealer = known(check.board), known(check.dealer)
        seen = {*check.board, *check.dealer, *(card for s in check.seats for card in s.cards)}
        self._deck = [card for card in DECK if card not in seen]
        self._strengths: dict[int, _Strength] = {}
        self._searches: dict[tuple[_Search, _Hole], Iterator[Reading]] = {}

    def readings(self, seat: CheckSeat, wager: Wager) -> Iterator[Reading]:
        """The readings that differ in what `wager` looks at.

        A seat that neither raised nor folded may yet have done either.
        """
        if self._rules.game.raise_bet.key not in seat.bets:
            yield from self._readings(known(seat.cards), wager, folded=True)
        if not seat.folded:
            yield from self._readings(known(seat.cards), wager, folded=False)

    def _readings(self, hole: _Hole, wager: Wager, *, folded: bool) -> Iterable[Reading]:
        if len(self._board + self._dealer + hole) == BOARD_SIZE + 2 * HAND_SIZE:
            wraparound = self._rules.wraparound_straights
            hand = best_hand(hole + self._board, wraparound=wraparound)
            dealer = best_hand(self._dealer + self._board, wraparound=wraparound)
            return [read_seat(Seat(1, hole, {}, folded), hand, dealer, self._rules)]
        if folded and (not wager.is_side_bet or wager.key in self._rules.lost_on_fold):
            return [_NEUTRAL._replace(showdown=Showdown.FOLD)]
        searches = {WagerKind.POCKET: self._pockets, WagerKind.TRIPS: self._categories}
        found = self._resumed(searches.get(wager.kind, self._showdowns), hole)
        return (reading._replace(showdown=Showdown.FOLD) for reading in found) if folded else found

    def _resumed(self, search: _Search, hole: _Hole) -> Iterator[Reading]:
        """What a search has found so far, then the rest: wagers and choices share the work."""
        key = (search, hole)
        self._searches[key], readings = tee(self._searches.get(key) or _distinct(search(hole)))
        return readings

    def _pockets(self, hole: _Hole) -> Iterator[Reading]:
        for rest in combinations(self._deck, HAND_SIZE - len(hole)):
            yield _NEUTRAL._replace(pocket_row=pocket_row(hole + rest))

    def _categories(self, hole: _Hole) -> Iterator[Reading]:
        size = BOARD_SIZE + HAND_SIZE
        for cards, _ in completions(hole + self._board, size, self._deck, FLUSH):
            hand = best_hand(cards, wraparound=self._rules.wraparound_straights)
            yield _NEUTRAL._replace(category=hand.category)

    def _showdowns(self, hole: _Hole) -> Iterator[Reading]:
        qualifier = self._rules.game.qualifier
        found: set[tuple[int, Showdown, bool]] = set()
        for board in completions(self._board, BOARD_SIZE, self._deck, FLUSH_DRAW):
            left = self._left(board) if len(hole + self._dealer) < 2 * HAND_SIZE else {}
            players = self._holdings(hole, board, left)
            dealers = self._holdings(self._dealer, board, left)
            for ours, theirs in product(players, dealers):
                showdown = (
                    Showdown.WIN
                    if ours > theirs
                    else Showdown.LOSE
                    if ours < theirs
                    else Showdown.TIE
                )
                result = (ours[0], showdown, theirs[0] >= qualifier)
                if result not in found and _can_both_be_dealt(players[ours], dealers[theirs], left):
                    found.add(result)
                    yield Reading(Category(ours[0]), showdown, result[2], None)

    def _left(self, board: Completion) -> dict[int, list[Card]]:
        """The cards still in the deck, by code."""
        codes, left = _CODES[board.suit], dict[int, list[Card]]()
        for card in self._deck:
            if card not in board.cards:
                left.setdefault(codes[card], []).append(card)
        return left

    def _holdings(self, hole: _Hole, board: Completion, left: dict[int, list[Card]]) -> _Holdings:
        cards = hole + board.cards
        start = sum(_CODES[board.suit][card] for card in cards)
        holdings: _Holdings = {}
        for codes in combinations_with_replacement(left, HAND_SIZE - len(hole)):
            if len(codes) == 2 and codes[0] == codes[1] and len(left[codes[0]]) < 2:
                continue
            total = start + sum(codes)
            suited = total & _SUITED_BITS
            key = suited if suited.bit_count() >= FLUSH else total - suited
            if key not in self._strengths:
                # From opposite ends, so that one code twice gives two cards.
                drawn = [left[code][-place] for place, code in enumerate(codes)]
                hand = best_hand([*cards, *drawn], wraparound=self._rules.wraparound_straights)
                self._strengths[key] = hand.strength
            holdings.setdefault(self._strengths[key], []).append(codes)
        return holdings


def _can_both_be_dealt(
    ours: Sequence[tuple[int, ...]], theirs: Sequence[tuple[int, ...]], left: dict[int, list[Card]]
) -> bool:
    draws = (first + second for first, second in product(ours, theirs))
    return any(all(codes.count(code) <= len(left[code]) for code in codes) for codes in draws)


def _distinct(readings: Iterable[Reading]) -> Iterator[Reading]:
    seen = set()
    for reading in readings:
        if reading not in seen:
            seen.add(reading)
            yield reading
