"""All that the wagers need to know of one seat's cards."""

from typing import NamedTuple

from trainer.rules.hands import Category, Hand
from trainer.rules.house import HouseRules
from trainer.rules.showdown import Showdown, compare
from trainer.rules.wagers.readings import BEST_FIVE, Cards, Reading


class Situation(NamedTuple):
    category: Category
    showdown: Showdown
    dealer_qualifies: bool
    rows: tuple[tuple[str, str | None], ...] = ()
    """By reading. The best five's is `category`, so a misread hand changes its side bets too."""

    def row(self, reading: Reading) -> str | None:
        return self.category.key if reading is BEST_FIVE else dict(self.rows).get(reading.key)

    def with_row(self, reading: Reading, row: str | None) -> "Situation":
        """The same, as if the cards made this row."""
        if reading is BEST_FIVE and row:
            return self._replace(category=Category.of(row))
        return self._replace(rows=tuple({**dict(self.rows), reading.key: row}.items()))


def read_cards(
    cards: Cards, hand: Hand, dealer: Hand, rules: HouseRules, *, folded: bool = False
) -> Situation:
    """The situation of a seat whose best five are `hand`, against the dealer's."""
    rows = [
        (reading.key, reading.row(cards, rules.wraparound_straights))
        for reading in rules.game.readings
        if reading is not BEST_FIVE
    ]
    showdown = Showdown.FOLD if folded else compare(hand.strength, dealer.strength)
    return Situation(hand.category, showdown, rules.game.qualifies(dealer.category), tuple(rows))
