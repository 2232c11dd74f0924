"""A quick check: a hand as the pit boss found it, which may be incomplete or irregular."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeAlias

from trainer.pit.paid import Paid
from trainer.rules import Card, Round, format_amount
from trainer.rules.formats import meters_to_dict
from trainer.rules.games import Game
from trainer.rules.money import Cents

Cards: TypeAlias = tuple[Card | None, ...]
"""None is a card that was dealt but is not known."""

BOARD_SIZE = 5
HAND_SIZE = 2


class IrregularityKind(StrEnum):
    WRONG_NUMBER_OF_CARDS = "wrong_number_of_cards"
    CARD_TWICE = "card_twice"
    EXPOSED_CARD = "exposed_card"
    EARLY_BOARD = "early_board"
    LATE_BET = "late_bet"
    FOLDED_IN_ERROR = "folded_in_error"
    UNEQUAL_BETS = "unequal_bets"
    ILLEGAL_RAISE = "illegal_raise"
    WRONG_STAKE = "wrong_stake"


DECLARABLE = {
    IrregularityKind.WRONG_NUMBER_OF_CARDS: "The wrong number of cards was dealt",
    IrregularityKind.CARD_TWICE: "A card appeared twice",
    IrregularityKind.EXPOSED_CARD: "A card was exposed",
    IrregularityKind.EARLY_BOARD: "The board was turned early",
    IrregularityKind.LATE_BET: "A bet was placed or changed late",
    IrregularityKind.FOLDED_IN_ERROR: "A hand was folded or mucked in error",
}
"""What a pit boss may declare, with its label. The other kinds always show in the bets."""


@dataclass(frozen=True, slots=True)
class Declared:
    kind: IrregularityKind
    seat: int | None = None
    in_time: Mapping[str, Cents] = field(default_factory=dict)
    """For a late bet: what stood in time on each wager at issue, zero if nothing did."""
    live_raise: Cents | None = None
    """For a hand folded in error: the raise that the pit boss names."""


@dataclass(frozen=True, slots=True)
class CheckSeat:
    number: int
    cards: Cards
    bets: Mapping[str, Cents]
    folded: bool = False
    raised_at: int | None = None
    """How many board cards were up when the raise was made, if that is known."""
    paid: Paid | None = None


@dataclass(frozen=True, slots=True)
class Check:
    """Make one with `read_check`, which checks it, or with `check_of`."""

    game: Game
    board: Cards
    dealer: Cards
    seats: tuple[CheckSeat, ...]
    irregularity: Declared | None = None
    meters: Mapping[str, Cents] = field(default_factory=dict)


def check_of(round: Round, paid: Mapping[int, Paid] | None = None) -> Check:
    """A whole round as a check, with what was paid by seat number."""
    seats = tuple(
        CheckSeat(
            seat.number, seat.cards, seat.bets, seat.folded, paid=(paid or {}).get(seat.number)
        )
        for seat in round.seats
    )
    return Check(round.game, round.board, round.dealer, seats, meters=round.meters)


def known(cards: Iterable[Card | None]) -> tuple[Card, ...]:
    return tuple(card for card in cards if card)


def format_entered_cards(cards: Cards) -> str:
    return " ".join(str(card or "?") for card in cards)


def check_to_dict(check: Check) -> dict[str, Any]:
    """The JSON shape of a hand, with what a check adds to it. `read_check` reads it back."""
    data: dict[str, Any] = {
        "game": check.game.id,
        "board": format_entered_cards(check.board),
        "dealer": format_entered_cards(check.dealer),
        "seats": [_seat_to_dict(seat, check.game) for seat in check.seats],
        **meters_to_dict(check.meters),
    }
    if declared := check.irregularity:
        data["irregularity"] = {
            "kind": declared.kind.value,
            "seat": declared.seat,
            "in_time": _amounts(declared.in_time),
            "live_raise": optional_amount(declared.live_raise),
        }
    return data


def _seat_to_dict(seat: CheckSeat, game: Game) -> dict[str, Any]:
    paid = seat.paid or Paid()
    # Left out, the matching bet would be read as equal to the Ante.
    bets = {game.matching_bet.key: 0, **seat.bets}
    return {
        "seat": seat.number,
        "cards": format_entered_cards(seat.cards),
        "bets": _amounts({key: bets[key] for key in game.wagers if key in bets}),
        "folded": seat.folded,
        "raised_at": seat.raised_at,
        "paid": optional_amount(paid.net),
        "paid_wagers": _amounts(paid.wagers),
    }


def optional_amount(amount: Cents | None) -> str | None:
    return None if amount is None else format_amount(amount)


def _amounts(amounts: Mapping[str, Cents]) -> dict[str, str]:
    return {key: format_amount(amount) for key, amount in amounts.items()}
