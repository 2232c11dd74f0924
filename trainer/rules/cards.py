"""Cards, and every way that people write them."""

import re
from collections.abc import Iterable
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import NamedTuple

from trainer.rules.errors import CardError, quoted


class Rank(IntEnum):
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14

    @property
    def index(self) -> str:
        """What is printed in the card's corner."""
        return str(self.value) if self <= Rank.TEN else self.name[0]

    @cached_property
    def word(self) -> str:
        return self.name.lower()

    @cached_property
    def plural(self) -> str:
        return "sixes" if self is Rank.SIX else f"{self.word}s"


class Suit(StrEnum):
    SPADES = "s"
    HEARTS = "h"
    DIAMONDS = "d"
    CLUBS = "c"

    @property
    def word(self) -> str:
        return self.name.lower()


class Card(NamedTuple):
    rank: Rank
    suit: Suit

    def __str__(self) -> str:
        return "23456789TJQKA"[self.rank - 2] + self.suit

    def __repr__(self) -> str:
        return str(self)

    @property
    def name(self) -> str:
        return f"{self.rank.word} of {self.suit.word}"


DECK = tuple(Card(rank, suit) for suit in Suit for rank in Rank)

_BY_CODE = {str(card): card for card in DECK}
_RANKS = {name: rank for rank in Rank for name in (rank.word, rank.index.lower())} | {
    "t": Rank.TEN,
    "deuce": Rank.TWO,
}
_SUITS = {
    name: suit
    for suit, symbols in zip(Suit, ("♠♤", "♥♡", "♦♢", "♣♧"), strict=True)
    for name in (suit.word, suit.word[:-1], suit.value, *symbols)
}
_GAP = r"[\s,;/\-\u2010-\u2015]"


def _any_of(names: Iterable[str]) -> str:
    return "|".join(sorted(names, key=len, reverse=True))


# The trailing variation selector is what makes a suit an emoji on a phone.
_CARD = re.compile(
    rf"(?P<rank>{_any_of(_RANKS)})(?:{_GAP}+of{_GAP}+|\s*)(?P<suit>{_any_of(_SUITS)})"
    rf"[\ufe0e\ufe0f]?{_GAP}*"
)


def parse_cards(text: str) -> tuple[Card, ...]:
    """Read any number of cards.

    >>> parse_cards("AhKd, 10♥ - two of clubs")
    (Ah, Kd, Th, 2c)
    """
    try:
        return tuple([_BY_CODE[code] for code in text.split()])
    except KeyError:
        pass
    lowered = re.sub(f"^{_GAP}+", "", text).lower()
    cards, position, word_start = [], 0, 0
    while position < len(lowered):
        if position and re.match(_GAP, lowered[position - 1]):
            word_start = position
        match = _CARD.match(lowered, position)
        if match is None:
            word = re.split(_GAP, text[word_start - len(lowered) :], maxsplit=1)[0]
            raise CardError(f"{quoted(word)} is not a card. Write rank and suit, as in Ah or 10d.")
        cards.append(Card(_RANKS[match["rank"]], _SUITS[match["suit"]]))
        position = match.end()
    return tuple(cards)


def format_cards(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))
