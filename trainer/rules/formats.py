"""Hands and settlements in their JSON shapes."""

from collections.abc import Mapping
from typing import Any

from trainer.rules.cards import Card, format_cards, parse_cards
from trainer.rules.errors import AmountError, CardError, RoundError, quoted
from trainer.rules.games import Game, find_game
from trainer.rules.hands import Hand
from trainer.rules.money import Cents, format_amount, parse_stake
from trainer.rules.reasons.words import hand_name
from trainer.rules.rounds import (
    Round,
    Seat,
    check_bets,
    parse_seat_number,
    unknown_wager,
)
from trainer.rules.settlement import Settlement


def read_round(data: object, *, as_placed: bool = False) -> Round:
    """A round from its JSON shape. `as_placed` lets through bets of a size not allowed."""
    if not isinstance(data, Mapping):
        raise RoundError("A hand must be an object with game, board, dealer and seats.")
    for key in ("game", "board", "dealer", "seats"):
        if data.get(key) is None:
            raise RoundError(f'The hand has no "{key}".', field=key)
    game = find_game(str(data["game"]))
    if not isinstance(data["seats"], list | tuple):
        raise RoundError('"seats" must be a list.', field="seats")
    round = Round(
        game,
        _cards(data["board"], "The board", "board"),
        _cards(data["dealer"], "The dealer's hand", "dealer"),
        tuple([_seat(seat, place, game) for place, seat in enumerate(data["seats"], 1)]),
    )
    if not as_placed:
        check_bets(round)
    return round


def _seat(data: object, place: int, game: Game) -> Seat:
    if not isinstance(data, Mapping):
        raise RoundError(f"Seat {place} must be an object with cards and bets.", field="seats")
    number = _seat_number(data.get("seat"), place)
    for key in data:
        if key in game.wagers:
            message = f'Seat {number}: "{key}" belongs inside "bets".'
            raise RoundError(message, field="bets", seat=number)
    folded = data.get("folded")
    if not isinstance(folded, bool | None):
        message = f'Seat {number}: "folded" must be true or false, not {quoted(folded)}.'
        raise RoundError(message, field="folded", seat=number)
    cards = _cards(data.get("cards", ""), f"Seat {number}", "cards", number)
    return Seat(number, cards, _bets(data.get("bets", {}), number, game), bool(folded))


def _seat_number(value: object, place: int) -> int:
    try:
        return place if value is None else parse_seat_number(value)
    except RoundError as error:
        raise RoundError(str(error), field="seat", seat=place) from None


def _bets(data: object, seat: int, game: Game) -> dict[str, Cents]:
    if not isinstance(data, Mapping):
        raise RoundError(f'Seat {seat}: "bets" must be an object.', field="bets", seat=seat)
    bets = {}
    for key, amount in data.items():
        if key not in game.wagers:
            raise unknown_wager(game, key, seat)
        try:
            if amount is not None and (stake := parse_stake(amount)):
                bets[key] = stake
        except AmountError as error:
            message = f"Seat {seat}, {game.wagers[key].name} bet ({key}): {error}"
            raise RoundError(message, field=key, seat=seat) from None
    return bets


def _cards(value: object, where: str, field: str, seat: int | None = None) -> tuple[Card, ...]:
    text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    try:
        return parse_cards(text)
    except CardError as error:
        raise RoundError(f"{where}: {error}", field=field, seat=seat) from None


def round_to_dict(round: Round) -> dict[str, Any]:
    return {
        "game": round.game.id,
        "board": format_cards(round.board),
        "dealer": format_cards(round.dealer),
        "seats": [
            {
                "seat": seat.number,
                "cards": format_cards(seat.cards),
                **({"folded": True} if seat.folded else {}),
                "bets": {key: format_amount(stake) for key, stake in seat.bets.items()},
            }
            for seat in round.seats
        ],
    }


def settlement_to_dict(settlement: Settlement) -> dict[str, Any]:
    return {
        "game": settlement.round.game.id,
        "dealer": {**_hand(settlement.dealer), "qualifies": settlement.dealer_qualifies},
        "seats": [
            {
                "seat": seat.seat.number,
                **_hand(seat.hand),
                "showdown": seat.showdown.value,
                "reason": seat.reason,
                "wagers": {
                    key: {
                        "outcome": result.outcome.value,
                        "net": format_amount(result.net),
                        "reason": result.reason,
                    }
                    for key, result in seat.wagers.items()
                },
                "over_cap": format_amount(seat.over_cap),
                "net": format_amount(seat.net),
                "notices": [notice.text for notice in seat.notices],
            }
            for seat in settlement.seats
        ],
        "sample_tables": list(settlement.rules.sample_tables),
    }


def _hand(hand: Hand) -> dict[str, Any]:
    return {
        "category": hand.category.key,
        "name": hand_name(hand),
        "best": [str(card) for card in hand.best],
    }
