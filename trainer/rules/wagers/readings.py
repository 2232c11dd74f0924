"""The ways that a side bet reads the cards: those it needs, its row for a hand, and its counts."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from typing import ClassVar, NamedTuple

from trainer.rules.cards import DECK, Card, Rank
from trainer.rules.hands import Category, best_hand
from trainer.rules.paytables import HAND_ROWS
from trainer.rules.reasons.sentences import Why
from trainer.rules.reasons.words import N_, category_name
from trainer.rules.showdown import Showdown


class Cards(NamedTuple):
    """One seat's view of the table."""

    player: tuple[Card, ...]
    dealer: tuple[Card, ...]
    board: tuple[Card, ...]


class Reading(ABC):
    key: ClassVar[str]
    rows: ClassVar[Mapping[str, str]]
    """Every row that its table may have, the best first, with its label."""
    dealer_cards: ClassVar[int] = 0
    board_cards: ClassVar[int] = 0
    """Beside the player's two, it needs so many of the dealer's and the first of the board."""
    ranks_a_hand: ClassVar[bool] = False
    """Whether its row is just the category of the best five of those cards."""
    wins: ClassVar[Mapping[Showdown, Why]]
    misses: ClassVar[Why]
    note: ClassVar[str] = ""
    """What the rules page says beside its table."""

    @abstractmethod
    def row(self, cards: Cards, wraparound: bool) -> str | None:
        """The row that the cards make, or None."""

    @abstractmethod
    def counts(self, wraparound: bool) -> Mapping[str | None, int]:
        """How many of all the deals make each row."""

    @abstractmethod
    def paid_on(self, lowest: str) -> str:
        """When a table that runs down to this row pays: "with a flush or better"."""

    def named(self, row: str | None) -> object:
        """A row as a fact in a reason."""
        return row and self.rows[row]


class BestFive(Reading):
    """The player's best five of all seven cards."""

    key = "best_five"
    rows = HAND_ROWS
    board_cards = 5
    ranks_a_hand = True
    wins: ClassVar = {
        Showdown.WIN: Why.HAND_WINS,
        Showdown.TIE: Why.HAND_WINS_ON_TIE,
        Showdown.LOSE: Why.HAND_WINS_ON_LOSS,
        Showdown.FOLD: Why.HAND_WINS_ON_FOLD,
    }
    misses = Why.HAND_MISSES

    # Of 133,784,560 seven-card hands, from the royal flush down.
    _STANDARD = (
        *(4_324, 37_260, 224_848, 3_473_184, 4_047_644),
        *(6_180_020, 6_461_620, 31_433_400, 58_627_800, 23_294_460),
    )
    _WRAPAROUND = (
        *(4_324, 49_496, 224_848, 3_473_184, 4_035_408),
        *(7_846_280, 6_446_440, 31_365_360, 57_915_000, 22_424_220),
    )

    def row(self, cards: Cards, wraparound: bool) -> str:
        return best_hand(cards.player + cards.board, wraparound=wraparound).category.key

    def counts(self, wraparound: bool) -> Mapping[str | None, int]:
        return dict(zip(self.rows, self._WRAPAROUND if wraparound else self._STANDARD, strict=True))

    def paid_on(self, lowest: str) -> str:
        return f"with {category_name(Category.of(lowest))} or better"

    def named(self, row: str | None) -> object:
        return row and Category.of(row)


class Pocket(Reading):
    """The player's own two cards."""

    key = "pocket"
    rows: ClassVar = {
        "pair_of_aces": N_("pair of aces"),
        "ace_face_suited": N_("ace and face, suited"),
        "ace_face": N_("ace and face, unsuited"),
        "pair": N_("any other pair"),
    }
    wins: ClassVar = {
        Showdown.WIN: Why.POCKET_WINS,
        Showdown.TIE: Why.POCKET_WINS_ON_TIE,
        Showdown.LOSE: Why.POCKET_WINS_ON_LOSS,
        Showdown.FOLD: Why.POCKET_WINS_ON_FOLD,
    }
    misses = Why.POCKET_MISSES
    note = N_("A face is a jack, queen or king.")

    def row(self, cards: Cards, wraparound: bool) -> str | None:
        low, high = sorted(cards.player)
        if low.rank is high.rank:
            return "pair_of_aces" if high.rank is Rank.ACE else "pair"
        if high.rank is Rank.ACE and low.rank >= Rank.JACK:
            return "ace_face_suited" if low.suit is high.suit else "ace_face"
        return None

    def counts(self, wraparound: bool) -> Mapping[str | None, int]:
        return Counter(self.row(Cards(two, (), ()), wraparound) for two in combinations(DECK, 2))

    def paid_on(self, lowest: str) -> str:
        return "on the player's two cards"


BEST_FIVE, POCKET = BestFive(), Pocket()
READINGS: Mapping[str, Reading] = {reading.key: reading for reading in (BEST_FIVE, POCKET)}
