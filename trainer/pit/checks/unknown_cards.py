"""Every way that a seat could read when some cards are not known.

Nothing is sampled: each situation comes from cards that could really have been dealt, and none is
missed. They come lazily, because two that pay differently are all it takes to leave a wager open.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement, product, tee
from typing import TypeAlias

from trainer.pit.checks.check import BOARD_SIZE, HAND_SIZE, Check, CheckSeat, known
from trainer.pit.checks.completions import FLUSH, FLUSH_DRAW, Completion, completions
from trainer.rules import Card, Category, Hand, HouseRules, Showdown, best_hand
from trainer.rules.cards import DECK, Rank, Suit
from trainer.rules.games import Wager
from trainer.rules.showdown import compare
from trainer.rules.wagers.readings import Cards, Reading
from trainer.rules.wagers.situation import Situation, read_cards

_Hole: TypeAlias = tuple[Card, ...]
_Strength: TypeAlias = tuple[int, ...]
_Holdings: TypeAlias = dict[_Strength, list[tuple[int, ...]]]
"""The codes of the unknown hole cards that give each strength."""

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
# For the parts of a situation that a wager does not look at: these add nothing to its reason.
NEUTRAL = Situation(Category.HIGH_CARD, Showdown.WIN, True)


class Possibilities:
    def __init__(self, check: Check, rules: HouseRules) -> None:
        self._check, self._rules = check, rules
        self._board, self._dealer = known(check.board), known(check.dealer)
        seen = {*check.board, *check.dealer, *(card for s in check.seats for card in s.cards)}
        self._deck = [card for card in DECK if card not in seen]
        self._strengths: dict[int, _Strength] = {}
        self._searches: dict[tuple[str, _Hole], Iterator[Situation]] = {}

    def situations(self, seat: CheckSeat, wager: Wager) -> Iterator[Situation]:
        """Those that differ in what `wager` looks at.

        A seat that neither raised nor folded may yet have done either.
        """
        if self._rules.game.raise_bet.key not in seat.bets:
            yield from self._situations(known(seat.cards), wager, folded=True)
        if not seat.folded:
            yield from self._situations(known(seat.cards), wager, folded=False)

    def _situations(self, hole: _Hole, wager: Wager, *, folded: bool) -> Iterable[Situation]:
        if len(self._board + self._dealer + hole) == BOARD_SIZE + 2 * HAND_SIZE:
            cards = Cards(hole, self._dealer, self._board)
            hand, dealer = self._best(hole + self._board), self._best(self._dealer + self._board)
            return [read_cards(cards, hand, dealer, self._rules, folded=folded)]
        if folded and self._rules.loses_on_fold(wager):
            return [NEUTRAL._replace(showdown=Showdown.FOLD)]
        # A search resumes where it stopped, so wagers and choices share the work.
        key = (wager.reads, hole)
        search = self._rows(hole, wager.reading) if wager.is_side_bet else self._showdowns(hole)
        self._searches[key], found = tee(self._searches.get(key) or _distinct(search))
        return (one._replace(showdown=Showdown.FOLD) for one in found) if folded else found

    def _rows(self, hole: _Hole, reading: Reading) -> Iterator[Situation]:
        dealer = known(self._check.dealer[: reading.dealer_cards])
        board = known(self._check.board[: reading.board_cards])
        if reading.ranks_a_hand:
            filled = completions(hole + board, HAND_SIZE + reading.board_cards, self._deck, FLUSH)
            deals = (Cards(cards[:HAND_SIZE], (), cards[HAND_SIZE:]) for cards, _ in filled)
        else:
            places = (
                (hole, HAND_SIZE),
                (dealer, reading.dealer_cards),
                (board, reading.board_cards),
            )
            deals = (Cards(*cards) for cards in _every_deal(places, self._deck))
        for cards in deals:
            yield NEUTRAL.with_row(reading, reading.row(cards, self._rules.wraparound_straights))

    def _best(self, cards: Iterable[Card]) -> Hand:
        return best_hand(cards, wraparound=self._rules.wraparound_straights)

    def _showdowns(self, hole: _Hole) -> Iterator[Situation]:
        qualifies = self._rules.game.qualifies
        found: set[Situation] = set()
        for board in completions(self._board, BOARD_SIZE, self._deck, FLUSH_DRAW):
            left = self._left(board) if len(hole + self._dealer) < 2 * HAND_SIZE else {}
            players = self._holdings(hole, board, left)
            dealers = self._holdings(self._dealer, board, left)
            for ours, theirs in product(players, dealers):
                situation = Situation(
                    Category(ours[0]), compare(ours, theirs), qualifies(theirs[0])
                )
                if situation not in found and _can_both_be_dealt(
                    players[ours], dealers[theirs], left
                ):
                    found.add(situation)
                    yield situation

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
                self._strengths[key] = self._best([*cards, *drawn]).strength
            holdings.setdefault(self._strengths[key], []).append(codes)
        return holdings


def _can_both_be_dealt(
    ours: Sequence[tuple[int, ...]], theirs: Sequence[tuple[int, ...]], left: dict[int, list[Card]]
) -> bool:
    draws = (first + second for first, second in product(ours, theirs))
    return any(all(codes.count(code) <= len(left[code]) for code in codes) for codes in draws)


def _every_deal(
    places: Sequence[tuple[_Hole, int]], deck: Sequence[Card]
) -> Iterator[tuple[_Hole, ...]]:
    """Every way to fill each place's known cards up to its size."""
    if not places:
        yield ()
        return
    (held, size), *others = places
    for drawn in combinations(deck, size - len(held)):
        for rest in _every_deal(others, [card for card in deck if card not in drawn]):
            yield (held + drawn, *rest)


def _distinct(situations: Iterable[Situation]) -> Iterator[Situation]:
    seen = set()
    for situation in situations:
        if situation not in seen:
            seen.add(situation)
            yield situation
