"""Who wins, and what decided it, in the words that a dealer would use."""

from enum import StrEnum

from trainer.rules.cards import Rank
from trainer.rules.hands import Category, Hand


class Showdown(StrEnum):
    """How the hand ended, for the player."""

    WIN = "win"
    TIE = "tie"
    LOSE = "lose"
    FOLD = "fold"


# A hand's name, and how many of its five cards that name accounts for.
_NAMES = {
    Category.HIGH_CARD: ("{top} high", 1),
    Category.PAIR: ("a pair of {first}", 2),
    Category.TWO_PAIR: ("two pair, {first} and {second}", 4),
    Category.THREE_OF_A_KIND: ("three of a kind, {first}", 3),
    Category.STRAIGHT: ("{a} {top}-high straight", 1),
    Category.FLUSH: ("{a} {top}-high flush", 1),
    Category.FULL_HOUSE: ("a full house, {first} full of {second}", 5),
    Category.FOUR_OF_A_KIND: ("four of a kind, {first}", 4),
    Category.STRAIGHT_FLUSH: ("{a} {top}-high straight flush", 1),
    Category.ROYAL_FLUSH: ("a royal flush", 5),
}
_RUNS = (Category.STRAIGHT, Category.STRAIGHT_FLUSH)
_PLACES = ("first", "second", "third", "fourth", "fifth")


def compare(player: Hand, dealer: Hand) -> Showdown:
    ours, theirs = player.strength, dealer.strength
    return Showdown.WIN if ours > theirs else Showdown.LOSE if ours < theirs else Showdown.TIE


def category_name(category: Category) -> str:
    """A category as it stands in a sentence: "a flush", "two pair"."""
    counted = category is Category.HIGH_CARD or category.label.startswith(("two", "three", "four"))
    return category.label if counted else f"a {category.label}"


def hand_name(hand: Hand) -> str:
    top, second = hand.best[0].rank, hand.best[3].rank
    if hand.category in _RUNS and top < Rank.FIVE:
        return f"a wraparound {hand.category.label}, {_run_name(hand)}"
    return _NAMES[hand.category][0].format(
        a="an" if top in (Rank.EIGHT, Rank.ACE) else "a",
        top=top.word,
        first=top.plural,
        second=second.plural,
    )


def _run_name(hand: Hand) -> str:
    top = hand.best[0].rank
    return (
        "-".join(card.rank.index for card in hand.best) if top < Rank.FIVE else f"{top.word}-high"
    )


def deciding_place(player: Hand, dealer: Hand) -> int | None:
    """Where two hands of one category first differ, from 0. None for a tie or two categories."""
    if player.category is dealer.category:
        for place, (ours, theirs) in enumerate(zip(player.best, dealer.best, strict=True)):
            if ours.rank is not theirs.rank:
                return place
    return None


def what_decided(player: Hand, dealer: Hand) -> str:
    showdown = compare(player, dealer)
    if showdown is Showdown.TIE:
        return f"Both have {hand_name(player)}, and all five cards match in rank: a tie."
    sides = [("player", player), ("dealer", dealer)]
    (winner, high), (loser, low) = sides if showdown is Showdown.WIN else reversed(sides)
    place = deciding_place(high, low)
    if place is None:
        return (
            f"The {winner} has {hand_name(high)}, which beats "
            f"the {loser}'s {without_article(hand_name(low))}."
        )
    ours, theirs = high.best[place].rank, low.best[place].rank
    same_name = place >= _NAMES[high.category][1]
    shared = hand_name(high) if same_name else category_name(high.category)
    if high.category in _RUNS:
        edge = f"{_run_name(high)} beats the {loser}'s {_run_name(low)}"
    elif sum(card.rank is ours for card in high.best) > 1:
        lead = f"after the {high.best[0].rank.plural}, " if place else ""
        return (
            f"Both have {shared}; {lead}the {winner}'s {ours.plural} "
            f"beat the {loser}'s {theirs.plural}."
        )
    else:
        edge = f"{ours.word} beats the {loser}'s {theirs.word}"
        if place > _NAMES[high.category][1]:
            edge += f" on the {_PLACES[place]} card"
    return f"Both have {shared}; the {winner}'s {edge}."


def without_article(name: str) -> str:
    return name.removeprefix("a ").removeprefix("an ")


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]
