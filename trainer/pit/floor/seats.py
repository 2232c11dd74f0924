"""A seat in the floor record, and which of several tellings of it counts."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

from trainer.drills.mistakes import Diagnosis
from trainer.drills.mistakes.causes import UNEXPLAINED, UNNAMED
from trainer.drills.sentences import Unsure
from trainer.pit.checks.check import Cards
from trainer.rules import Round
from trainer.rules.money import Cents

UNKNOWN = "?"

_TIES = (Unsure.AMBIGUOUS, Unsure.AMBIGUOUS_ON, Unsure.WHICH_WAY, Unsure.WHICH_BET)


class Standing(StrEnum):
    COUNTED = "counted"
    REPEATED = "repeated"
    """Another row tells of the same seat, and that one counts."""
    DISPUTED = "disputed"
    """Another row gives the seat a different dealer or pay, so this one counts against nobody."""


class Mistake(NamedTuple):
    cause: str
    habits: tuple[str, ...] = ()
    """The ids of those that fit, the likeliest first."""
    habit: str | None = None
    """The one to know it by if it comes again. None unless it is likelier than any other."""


def mistake_in(diagnosis: Diagnosis) -> Mistake:
    if not diagnosis.findings:
        return Mistake(UNEXPLAINED)
    first = diagnosis.findings[0]
    habits = dict.fromkeys(habit for finding in diagnosis.findings for habit in finding.habits)
    tied = first.cause in UNNAMED or (first.habits[1:] and first.sentence.kind in _TIES)
    return Mistake(first.cause, tuple(habits), None if tied else first.habits[0])


class Mispay(NamedTuple):
    overpaid: Cents
    underpaid: Cents
    mistake: Mistake
    dealt_at: datetime
    """The earliest that it can have been."""
    hand: str
    table: str
    seat: int
    version_id: int
    round: Round | None
    """None if a card is unknown."""


class FloorSeat(NamedTuple):
    cards: str
    day: date
    dealer_id: int | None
    named: bool
    """Whether a dealer was named, with or without an account."""
    mispay: Mispay | None


def cards_key(board: Cards, dealer: Cards, player: Cards) -> str:
    """What tells a seat from every other.

    Hand numbers, times and tables are written in many ways. The nine cards are not, and can
    fall in nearly three trillion ways.

    >>> from trainer.rules import parse_cards
    >>> cards_key(parse_cards("Kh 9d Qh 9s Ah"), parse_cards("Qd 5s"), (None, None))
    '9d9sAhKhQh 5sQd ??'
    """
    hands = (sorted(str(card or UNKNOWN) for card in cards) for cards in (board, dealer, player))
    return " ".join(map("".join, hands))


def cards_in(key: str) -> list[str]:
    """The board, the dealer's cards and the player's.

    >>> cards_in("9d9s?KhQh ?? 2h3h")
    ['9d 9s ? Kh Qh', '? ?', '2h 3h']
    """
    return [" ".join(re.findall(r"\?|..", cards)) for cards in key.split()[:3]]


def could_be(partly_known: str, whole: str) -> bool:
    """Whether every card that one key knows is in the same hand in the other."""
    hands = zip(cards_in(partly_known), cards_in(whole), strict=True)
    return all({*ours.split()} <= {UNKNOWN, *theirs.split()} for ours, theirs in hands)


class Telling(NamedTuple):
    """What one review or ruling says of a seat."""

    id: int
    is_ruling: bool
    dealer_id: int | None
    named: bool
    overpaid: Cents
    underpaid: Cents


def standings(tellings: Sequence[Telling]) -> dict[int, Standing]:
    """The standing of each telling of one seat, by id.

    If they agree, one counts: a review's if there is one, since that has seats behind it. If they
    do not, a pit boss's ruling stands alone. With no ruling, nobody is blamed.
    """
    found = {one.id: Standing.DISPUTED for one in tellings}
    rulings = [one for one in tellings if one.is_ruling]
    if believed := next(filter(_agree, (tellings, rulings)), None):
        found |= {one.id: Standing.REPEATED for one in believed}
        first = min(believed, key=lambda one: (one.is_ruling, not one.named, one.id))
        found[first.id] = Standing.COUNTED
    return found


def _agree(tellings: Sequence[Telling]) -> bool:
    # A net alone hides errors that partly cancel, so only what is left of them is compared.
    pays = {(one.overpaid - one.underpaid, bool(one.overpaid or one.underpaid)) for one in tellings}
    return len(pays) == 1 and len({one.dealer_id for one in tellings if one.named}) <= 1
