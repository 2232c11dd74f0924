"""Cards as a pit boss types them: some unknown, or a whole table on one line."""

import re
from typing import NamedTuple

from trainer.pit.checks.check import BOARD_SIZE, HAND_SIZE, Cards
from trainer.rules import Card, parse_cards
from trainer.rules.errors import CardError
from trainer.rules.messages import N_
from trainer.rules.rounds import MAX_SEATS

MAX_TYPED_LENGTH = 600

# A doubled mark is one card: rank and suit. The x of "six" is no mark.
_UNKNOWN = re.compile(r"[?？]{1,2}|(?<!si)x{1,2}", re.IGNORECASE)
_EXAMPLE = "Kh 9d Qh 9s Ah / Qd 5s / 9h 9c"
_WRONG_COUNT = N_(
    "One seat takes 9 cards and each further seat 2 more, but the line has {given}. Write ? for a "
    "card that is not known, or put slashes between the board, the dealer, then each seat, as in "
    "{example}."
)
_TOO_MANY_SEATS = N_(
    "The line takes at most {most} seats. Type the board, the dealer, then each seat, as in "
    "{example}."
)


class TypedLine(NamedTuple):
    board: Cards
    dealer: Cards
    seats: tuple[Cards, ...]


def parse_entered_cards(text: str, size: int = 0) -> Cards:
    """Cards of which any may be `?` or `x`. Those left out of `size` are unknown too.

    >>> parse_entered_cards("six of clubs, ? Kd", 5)
    (6c, None, Kd, None, None)
    """
    _check_length(text)
    first, *rest = map(parse_cards, _UNKNOWN.split(text))
    cards: list[Card | None] = [*first]
    for run in rest:
        cards += [None, *run]
    return (*cards, *[None] * (size - len(cards)))


def parse_line(text: str) -> TypedLine:
    """The board, the dealer and the seats, apart by slashes or simply in a row.

    It may stop after the dealer's cards, as when the player's were mucked.

    >>> parse_line("Kh9dQh9sAh Qd? 9h9c")
    TypedLine(board=(Kh, 9d, Qh, 9s, Ah), dealer=(Qd, None), seats=((9h, 9c),))
    """
    _check_length(text)
    groups = re.split(r"[/|;\n]", text.strip())
    # Slashes between single cards are only a way of spacing them.
    if 1 < len(groups) <= MAX_SEATS + 2 and any(
        len(parse_entered_cards(group)) != 1 for group in groups
    ):
        board = parse_entered_cards(groups[0], BOARD_SIZE)
        hands = [parse_entered_cards(group, HAND_SIZE) for group in groups[1:]]
    else:
        cards = parse_entered_cards(text.replace("|", " "))
        board, rest = cards[:BOARD_SIZE], cards[BOARD_SIZE:]
        if len(rest) % HAND_SIZE or not rest:
            raise CardError(_WRONG_COUNT.format(given=len(cards), example=_EXAMPLE))
        hands = [rest[at : at + HAND_SIZE] for at in range(0, len(rest), HAND_SIZE)]
    if len(hands) - 1 > MAX_SEATS:
        raise CardError(_TOO_MANY_SEATS.format(most=MAX_SEATS, example=_EXAMPLE))
    return TypedLine(board, hands[0], tuple(hands[1:]))


def _check_length(text: str) -> None:
    if len(text) > MAX_TYPED_LENGTH:
        raise CardError(f"Cards take at most {MAX_TYPED_LENGTH} characters.")
