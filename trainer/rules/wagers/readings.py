"""The ways that a side bet reads the cards: those it needs, its row for a hand, and its counts."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb
from typing import ClassVar, NamedTuple

from trainer.rules.cards import DECK, Card, Rank, Suit
from trainer.rules.hands import Category, Hand, best_hand
from trainer.rules.paytables import BAD_BEAT_ROWS, HAND_ROWS
from trainer.rules.reasons import Reason
from trainer.rules.reasons.sentences import Read, Why
from trainer.rules.reasons.words import N_
from trainer.rules.showdown import Showdown
from trainer.rules.wagers import counts

BOARD_ROYAL = "board_royal"


class Cards(NamedTuple):
    """One seat's view of the table. The board is in the order dealt."""

    player: tuple[Card, ...]
    dealer: tuple[Card, ...]
    board: tuple[Card, ...]


class Reading(ABC):
    """A way of reading, for a table with these of its optional rows. `reading_for` makes them."""

    key: ClassVar[str]
    title: ClassVar[str]
    """Which cards count."""
    every_row: ClassVar[Mapping[str, str]]
    """The best first, with labels."""
    optional: ClassVar[Collection[str]] = ()
    """The rows that a table may leave out. The rest run down from the top without a gap."""
    usual: ClassVar[Collection[str]] = ()
    """The optional rows that a game's own bet has."""
    wins: ClassVar[Mapping[Showdown, Why]]
    misses: ClassVar[Why]
    note: ClassVar[str] = ""
    """What the rules page says beside its table."""
    dealer_cards = board_cards = 0
    """Beside the player's two, it needs so many of the dealer's and the first of the board."""
    ranks_a_hand = False
    """Whether its row goes by the category of the best five of those cards."""

    def __init__(self, chosen: Collection[str]) -> None:
        self.rows: Mapping[str, str] = {
            row: label
            for row, label in self.every_row.items()
            if row in chosen or row not in self.optional
        }

    @abstractmethod
    def row(self, cards: Cards, wraparound: bool) -> str | None:
        """The row that the cards make, or None."""

    @abstractmethod
    def counts(self, wraparound: bool) -> Mapping[str | None, int]:
        """How many of all the deals make each row, and how many none."""

    @abstractmethod
    def says(self, row: str | None) -> Reason:
        """What the cards make, in a sentence."""

    def row_knowing(self, cards: Cards, ours: Hand, theirs: Hand, wraparound: bool) -> str | None:
        """As `row`, for a caller who has the player's and the dealer's best five already."""
        return self.row(cards, wraparound)

    def dealer_cards_beside(self, player: tuple[Card, ...]) -> int:
        """How many of the dealer's cards can change the row of a player who holds these."""
        return self.dealer_cards

    def chances(self, wraparound: bool) -> dict[str | None, Fraction]:
        counts = self.counts(wraparound)
        return {row: Fraction(count, sum(counts.values())) for row, count in counts.items()}

    def named(self, row: str | None) -> object:
        """A row as a fact in a reason."""
        return row and self.rows[row]

    def why_won(self, row: str, showdown: Showdown) -> Why:
        return self.wins[showdown]

    def why_missed(self, row: str | None) -> Why:
        return self.misses

    def best_five_for(self, row: str | None) -> Category | None:
        """The player's best five, if that follows from the row."""
        return None

    def row_as_read(self, row: str | None, best_five: Category) -> str | None:
        """The row, to someone who takes the player's best five for this category."""
        return row


class _ByCategory(Reading):
    def named(self, row: str | None) -> object:
        return row and Category.of(row)


class BestFive(_ByCategory):
    key = "best_five"
    title = N_("The player's best five of all seven cards")
    every_row: ClassVar = {
        "royal_flush": HAND_ROWS["royal_flush"],
        BOARD_ROYAL: N_("royal flush on the board"),
        **BAD_BEAT_ROWS,
    }
    optional = (BOARD_ROYAL,)
    board_cards = 5
    ranks_a_hand = True
    wins: ClassVar = {
        Showdown.WIN: Why.HAND_WINS,
        Showdown.TIE: Why.HAND_WINS_ON_TIE,
        Showdown.LOSE: Why.HAND_WINS_ON_LOSS,
        Showdown.FOLD: Why.HAND_WINS_ON_FOLD,
    }
    misses = Why.HAND_MISSES

    def row(self, cards: Cards, wraparound: bool) -> str:
        hand = best_hand(cards.player + cards.board, wraparound=wraparound)
        return self.row_knowing(cards, hand, hand, wraparound)

    def row_knowing(self, cards: Cards, ours: Hand, theirs: Hand, wraparound: bool) -> str:
        on_board = ours.category is Category.ROYAL_FLUSH and set(ours.best) == set(cards.board)
        return BOARD_ROYAL if on_board and BOARD_ROYAL in self.rows else ours.category.key

    def counts(self, wraparound: bool) -> Mapping[str | None, int]:
        # Any two of seven cards may be the player's, and one such deal leaves a royal on the board.
        sevens = dict(zip(HAND_ROWS, counts.SEVEN_CARDS[wraparound], strict=True))
        deals: dict[str | None, int] = {row: count * comb(7, 2) for row, count in sevens.items()}
        if BOARD_ROYAL in self.rows:
            deals[BOARD_ROYAL] = sevens["royal_flush"]
            deals["royal_flush"] -= deals[BOARD_ROYAL]
        return deals

    def says(self, row: str | None) -> Reason:
        return Read.BOARD_ROYAL() if row == BOARD_ROYAL else Read.PLAYER_HAS(hand=self.named(row))

    def named(self, row: str | None) -> object:
        return self.best_five_for(row)

    def why_won(self, row: str, showdown: Showdown) -> Why:
        return Why.BOARD_ROYAL_WINS if row == BOARD_ROYAL else self.wins[showdown]

    def best_five_for(self, row: str | None) -> Category | None:
        return Category.ROYAL_FLUSH if row == BOARD_ROYAL else Category.of(row) if row else None

    def row_as_read(self, row: str | None, best_five: Category) -> str | None:
        return row if self.best_five_for(row) is best_five else best_five.key


class HoleAndFlop(_ByCategory):
    key = "hole_and_flop"
    title = N_("The player's two cards and the flop")
    every_row = HAND_ROWS
    board_cards = 3
    ranks_a_hand = True
    wins: ClassVar = dict.fromkeys(Showdown, Why.FLOP_WINS)
    misses = Why.FLOP_MISSES
    note = N_("The flop is the first three board cards.")

    def row(self, cards: Cards, wraparound: bool) -> str:
        return best_hand(cards.player + cards.board[:3], wraparound=wraparound).category.key

    def counts(self, wraparound: bool) -> Mapping[str | None, int]:
        return dict(zip(self.rows, counts.FIVE_CARDS[wraparound], strict=True))

    def says(self, row: str | None) -> Reason:
        return Read.FLOP_MAKES(hand=self.named(row))


class BeatenHand(_ByCategory):
    """After a fold, the hands are compared as if they had been played."""

    key = "beaten_hand"
    title = N_("Whichever hand loses, the player's or the dealer's")
    every_row = BAD_BEAT_ROWS
    dealer_cards, board_cards = 2, 5
    wins: ClassVar = dict.fromkeys(Showdown, Why.BEATEN_WINS) | {
        Showdown.FOLD: Why.BEATEN_WINS_ON_FOLD
    }
    misses = Why.BEATEN_MISSES
    note = N_("On a tie no hand is beaten, so the bet loses.")

    def row(self, cards: Cards, wraparound: bool) -> str | None:
        holes = (cards.player, cards.dealer)
        hands = (best_hand(hole + cards.board, wraparound=wraparound) for hole in holes)
        return self.row_between(*(hand.strength for hand in hands))

    def row_knowing(self, cards: Cards, ours: Hand, theirs: Hand, wraparound: bool) -> str | None:
        return self.row_between(ours.strength, theirs.strength)

    @staticmethod
    def row_between(player: tuple[int, ...], dealer: tuple[int, ...]) -> str | None:
        """The row for two hands of these strengths."""
        return None if player == dealer else Category(min(player, dealer)[0]).key

    def counts(self, wraparound: bool) -> Mapping[str | None, int]:
        return dict(zip([*self.rows, None], counts.BEATEN_HANDS[wraparound], strict=True))

    def says(self, row: str | None) -> Reason:
        return Read.BEATEN(hand=self.named(row)) if row else Read.NOTHING_BEATEN()

    def why_missed(self, row: str | None) -> Why:
        return self.misses if row else Why.NOTHING_BEATEN


class _Two(NamedTuple):
    low: Card
    high: Card
    dealer: tuple[Card, ...]

    @property
    def is_pair(self) -> bool:
        return self.low.rank is self.high.rank

    @property
    def is_aces(self) -> bool:
        return self.low.rank is Rank.ACE

    @property
    def is_suited(self) -> bool:
        return self.low.suit is self.high.suit

    def ace_with(self, *ranks: Rank) -> bool:
        return self.high.rank is Rank.ACE and self.low.rank in ranks


_FACES = (Rank.JACK, Rank.QUEEN, Rank.KING)
_RED = {Suit.HEARTS, Suit.DIAMONDS}
_ACES_AGAINST_ACES = "aces_against_aces"
_POCKETS: Mapping[str, tuple[str, Callable[[_Two], bool]]] = {
    _ACES_AGAINST_ACES: (
        N_("aces against the dealer's aces"),
        lambda two: two.is_aces and [card.rank for card in two.dealer] == [Rank.ACE] * 2,
    ),
    "red_aces": (N_("red aces"), lambda two: two.is_aces and {two.low.suit, two.high.suit} == _RED),
    "pair_of_aces": (N_("pair of aces"), lambda two: two.is_aces),
    "ace_king_suited": (
        N_("ace and king, suited"),
        lambda two: two.ace_with(Rank.KING) and two.is_suited,
    ),
    "ace_face_suited": (
        N_("ace and face, suited"),
        lambda two: two.ace_with(*_FACES) and two.is_suited,
    ),
    "ace_king": (N_("ace and king"), lambda two: two.ace_with(Rank.KING)),
    "face_pair": (
        N_("pair of jacks, queens or kings"),
        lambda two: two.is_pair and two.low.rank in _FACES,
    ),
    "ace_face": (N_("ace and face"), lambda two: two.ace_with(*_FACES)),
    "pair": (N_("any other pair"), lambda two: two.is_pair),
}


class Pocket(Reading):
    """The cards make the first row of the table that they fit."""

    key = "pocket"
    title = N_("The player's own two cards")
    every_row: ClassVar = {row: label for row, (label, _) in _POCKETS.items()}
    optional = tuple(_POCKETS)
    usual = ("pair_of_aces", "ace_face_suited", "ace_face", "pair")
    wins: ClassVar = {
        Showdown.WIN: Why.POCKET_WINS,
        Showdown.TIE: Why.POCKET_WINS_ON_TIE,
        Showdown.LOSE: Why.POCKET_WINS_ON_LOSS,
        Showdown.FOLD: Why.POCKET_WINS_ON_FOLD,
    }
    misses = Why.POCKET_MISSES
    note = N_("A face is a jack, queen or king.")

    def __init__(self, chosen: Collection[str]) -> None:
        super().__init__(chosen)
        self.dealer_cards = 2 * (_ACES_AGAINST_ACES in chosen)
        if "ace_face_suited" in chosen and "ace_face" in chosen:
            self.rows = {**self.rows, "ace_face": N_("ace and face, unsuited")}
        if "pair" in chosen and not {"red_aces", "pair_of_aces", "face_pair"} & set(chosen):
            self.rows = {**self.rows, "pair": N_("any pair")}

    def dealer_cards_beside(self, player: tuple[Card, ...]) -> int:
        return self.dealer_cards * all(card.rank is Rank.ACE for card in player)

    def row(self, cards: Cards, wraparound: bool) -> str | None:
        low, high = sorted(cards.player)
        if low.rank is not high.rank and high.rank is not Rank.ACE:
            return None
        two = _Two(low, high, cards.dealer)
        return next((row for row in self.rows if _POCKETS[row][1](two)), None)

    @cache  # noqa: B019 (`reading_for` keeps every reading anyway)
    def counts(self, wraparound: bool) -> Mapping[str | None, int]:
        deals = Counter[str | None]()
        for two in combinations(DECK, 2):
            # Of all that the dealer may hold, only a pair of aces can change the row.
            aces = tuple(card for card in DECK if card.rank is Rank.ACE and card not in two)[:2]
            deals[self.row(Cards(two, aces, ()), wraparound)] += 1
            deals[self.row(Cards(two, (), ()), wraparound)] += comb(50, 2) - 1
        return deals

    def says(self, row: str | None) -> Reason:
        return Read.POCKET(row=self.named(row)) if row else Read.NO_POCKET()


READINGS: Mapping[str, type[Reading]] = {
    reading.key: reading for reading in (BestFive, HoleAndFlop, BeatenHand, Pocket)
}


@cache
def reading_for(key: str, rows: tuple[str, ...] | None = None) -> Reading:
    """The reading for a house's table with these rows, or with none for a game's own bet."""
    kind = READINGS[key]
    chosen = kind.usual if rows is None else rows
    return _reading(key, tuple(row for row in kind.optional if row in chosen))


@cache
def _reading(key: str, optional_rows: tuple[str, ...]) -> Reading:
    # Tables that read alike share one object, which is what situations and searches go by.
    return READINGS[key](optional_rows)


BEST_FIVE, POCKET = reading_for(BestFive.key), reading_for(Pocket.key)
