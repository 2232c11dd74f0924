"""The columns of a hand review, and what one of its rows says."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, datetime, time
from typing import NamedTuple, TypeVar

from trainer.pit.checks.check_entry import raise_multiple
from trainer.pit.paid import Paid
from trainer.rules import Card, RefusedError, parse_cards
from trainer.rules.games import GAMES, Game, WagerKind, find_game
from trainer.rules.money import Cents
from trainer.rules.rounds import parse_seat_number
from trainer.sheets import Column, Holds, Row, SheetError

_T = TypeVar("_T")
_WAGERS = {key: wager for game in GAMES.values() for key, wager in game.wagers.items()}
_FOLDED = frozenset({"fold", "folded"})
_UNKNOWN_CARD = re.compile(r"[?？]|\bx+\b|unknown", re.IGNORECASE)

EVERY_CARD = "A sheet needs every card. Settle a hand with unknown cards in the quick check."


def _columns() -> Iterator[Column]:
    yield Column("hand", required=True, aliases=("hand no", "hand number", "hand id", "round"))
    yield Column("time", Holds.DATE, aliases=("date time", "date and time", "timestamp"))
    yield Column("date", Holds.DATE)
    yield Column("table", aliases=("table id", "table no", "table number"))
    yield Column("game", required=True)
    yield Column("board", required=True, aliases=("board cards", "community cards"))
    yield Column("dealer_cards", required=True, aliases=("dealer's cards", "dealer hand", "dealer"))
    yield Column("dealer_name", aliases=("dealer's name", "dealer"))
    yield Column("seat", aliases=("seat no", "seat number"))
    yield Column("player_cards", required=True, aliases=("player's cards", "player hand", "cards"))
    yield Column("folded", aliases=("fold",))
    for key, wager in _WAGERS.items():
        spellings = (wager.name, wager.name.replace("X-TRA", "Extra"))
        aliases = tuple(f"{name} {word}" for name in spellings for word in ("", "bet", "wager"))
        yield Column(key, Holds.AMOUNT, aliases=aliases)
    yield Column("paid", Holds.AMOUNT, aliases=("net paid", "paid net", "amount paid"))
    for key, wager in _WAGERS.items():
        yield Column(f"paid_{key}", Holds.AMOUNT, aliases=(f"{wager.name} paid",))


COLUMNS = tuple(_columns())


class Deal(NamedTuple):
    """What the rows of a round share. Rows after the first may leave any of it blank."""

    game: Game | None = None
    board: tuple[Card, ...] = ()
    dealer: tuple[Card, ...] = ()
    table: str = ""
    dealer_name: str = ""
    time: datetime | date | SheetError | None = None
    """A time that cannot be read matters only if the rules depend on it."""

    def filled_from(self, other: "Deal") -> "Deal":
        return Deal._make(own or theirs for own, theirs in zip(self, other, strict=True))


class SeatRow(NamedTuple):
    number: int | None
    cards: tuple[Card, ...]
    folded: bool
    bets: Mapping[str, Cents]
    paid: Paid


def review_header(games: Iterable[Game]) -> list[str]:
    """The columns of a review of these games."""
    wagers = list(dict.fromkeys(key for game in games for key in game.wagers))
    opening = ["hand", "time", "table", "dealer_name", "game", "board", "dealer_cards"]
    seat = ["seat", "player_cards", "folded"]
    return [*opening, *seat, *wagers, "paid", *(f"paid_{key}" for key in wagers)]


def read_hand_id(row: Row) -> str:
    if not (hand := row.text("hand")):
        raise row.refusal(
            "It is blank. Give the hand's number, or remove the row if it is a total or a note.",
            "hand",
        )
    # A program that has been through the file may have written 101 as 101.0.
    return re.sub(r"^(\d+)[.,]0$", r"\1", hand)


def read_deal(row: Row) -> Deal:
    return Deal(
        _parsed(row, "game", row.keyword("game"), find_game),
        _cards(row, "board"),
        _cards(row, "dealer_cards"),
        row.text("table"),
        row.text("dealer_name"),
        _time(row),
    )


def read_seat_row(row: Row) -> SeatRow:
    number = _parsed(row, "seat", row.text("seat"), parse_seat_number)
    cards = _cards(row, "player_cards")
    folded = bool(row.yes_or_no("folded", yes=_FOLDED))
    bets = {key: stake for key in _WAGERS if (stake := _stake(row, key))}
    nets = {}
    for key, wager in _WAGERS.items():
        net = row.amount(f"paid_{key}", signed=True)
        if net is not None and key in bets:
            nets[key] = net
        elif net:
            raise row.refusal(f"There is no {wager.name} bet to have been paid.", f"paid_{key}")
    paid = Paid(row.amount("paid", signed=True), nets)
    if paid.total(bets) is None:
        cause = "It is blank. Give the seat's net (0 for a push), or what each wager was paid."
        raise row.refusal(cause, "paid")
    return SeatRow(number, cards, folded, bets, paid)


def _cards(row: Row, key: str) -> tuple[Card, ...]:
    text = row.text(key)
    if _UNKNOWN_CARD.search(text):
        raise row.refusal(EVERY_CARD, key)
    return _parsed(row, key, text, parse_cards) or ()


def _stake(row: Row, key: str) -> Cents | None:
    if _WAGERS[key].kind is WagerKind.RAISE and (multiple := raise_multiple(row.text(key))):
        return multiple * (row.amount("ante") or 0)
    return row.amount(key)


def _parsed(row: Row, key: str, text: str, parse: Callable[[str], _T]) -> _T | None:
    try:
        return parse(text) if text else None
    except RefusedError as error:
        raise row.refusal(str(error), key) from None


def _time(row: Row) -> datetime | date | SheetError | None:
    try:
        day, clock = row.moment("date"), row.moment("time")
    except SheetError as error:
        return error
    if isinstance(day, date) and isinstance(clock, time):
        return datetime.combine(day, clock)
    moment = clock or day
    if isinstance(moment, time):
        return row.refusal("It has no date. Write it like 2026-11-14 21:10.", "time")
    return moment
