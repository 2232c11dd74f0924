"""The best five of seven cards."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from operator import attrgetter
from typing import NamedTuple

from trainer.rules.cards import Card, Rank
from trainer.rules.messages import N_


class Category(IntEnum):
    HIGH_CARD = 1
    PAIR = 2
    TWO_PAIR = 3
    THREE_OF_A_KIND = 4
    STRAIGHT = 5
    FLUSH = 6
    FULL_HOUSE = 7
    FOUR_OF_A_KIND = 8
    STRAIGHT_FLUSH = 9
    ROYAL_FLUSH = 10

    @classmethod
    def of(cls, key: str) -> "Category":
        return cls[key.upper()]

    @property
    def key(self) -> str:
        """Its name in files, and its row in a pay table."""
        return self._name_.lower()

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Category.HIGH_CARD: N_("high card"),
    Category.PAIR: N_("pair"),
    Category.TWO_PAIR: N_("two pair"),
    Category.THREE_OF_A_KIND: N_("three of a kind"),
    Category.STRAIGHT: N_("straight"),
    Category.FLUSH: N_("flush"),
    Category.FULL_HOUSE: N_("full house"),
    Category.FOUR_OF_A_KIND: N_("four of a kind"),
    Category.STRAIGHT_FLUSH: N_("straight flush"),
    Category.ROYAL_FLUSH: N_("royal flush"),
}


class Hand(NamedTuple):
    """Five cards in the order that they count: the set before its kickers, a low ace last."""

    category: Category
    best: tuple[Card, ...]

    @property
    def strength(self) -> tuple[int, ...]:
        """Compare hands by this alone: suits never break a tie."""
        return (self.category, *[card.rank for card in self.best])


def _run_down_from(top: Rank) -> tuple[Rank, ...]:
    return tuple(Rank((top - step - 2) % 13 + 2) for step in range(5))


# Highest first. Going on below the five-high straight gives exactly the three wraparounds.
WRAPAROUND_STRAIGHTS = tuple(_run_down_from(top) for top in reversed(Rank))
STRAIGHTS = WRAPAROUND_STRAIGHTS[:10]

_RUNS = {
    False: [(frozenset(run), run) for run in STRAIGHTS],
    True: [(frozenset(run), run) for run in WRAPAROUND_STRAIGHTS],
}
_rank = attrgetter("rank")


def best_hand(cards: Iterable[Card], *, wraparound: bool = False) -> Hand:
    """The best five of five to seven different cards. Among equals, the first given is used.

    >>> from trainer.rules import parse_cards
    >>> best_hand(parse_cards("Qd 5s Kh 9d Qh 9s Ah"))
    Hand(category=<Category.TWO_PAIR: 3>, best=(Qd, Qh, 9d, 9s, Ah))
    """
    cards = sorted(cards, key=_rank, reverse=True)
    # Seven cards with a flush or a straight in them have no room for a full house or quads.
    if suited := _five_or_more_suited(cards):
        if run := _straight(suited, wraparound):
            royal = run[0].rank is Rank.ACE
            return Hand(Category.ROYAL_FLUSH if royal else Category.STRAIGHT_FLUSH, run)
        return Hand(Category.FLUSH, tuple(suited[:5]))
    if run := _straight(cards, wraparound):
        return Hand(Category.STRAIGHT, run)
    return _matched_ranks(cards)


def _five_or_more_suited(cards: Sequence[Card]) -> list[Card]:
    suits = [card.suit for card in cards]
    for suit in suits[:3]:
        if suits.count(suit) >= 5:
            return [card for card in cards if card.suit is suit]
    return []


def _straight(cards: Sequence[Card], wraparound: bool) -> tuple[Card, ...]:
    by_rank = {card.rank: card for card in reversed(cards)}
    held = set(by_rank)
    for needed, run in _RUNS[wraparound]:
        if needed <= held:
            return tuple([by_rank[rank] for rank in run])
    return ()


def _matched_ranks(cards: Sequence[Card]) -> Hand:
    by_rank: dict[Rank, list[Card]] = {}
    for card in cards:
        by_rank.setdefault(card.rank, []).append(card)
    first, second, *_ = sorted(by_rank.values(), key=len, reverse=True)
    match len(first), len(second):
        case 4, _:
            category, made = Category.FOUR_OF_A_KIND, first
        case 3, 2 | 3:
            category, made = Category.FULL_HOUSE, first + second[:2]
        case 3, _:
            category, made = Category.THREE_OF_A_KIND, first
        case 2, 2:
            category, made = Category.TWO_PAIR, first + second
        case 2, _:
            category, made = Category.PAIR, first
        case _:
            category, made = Category.HIGH_CARD, []
    kickers = [card for card in cards if card not in made]
    return Hand(category, tuple((made + kickers)[:5]))
