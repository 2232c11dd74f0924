"""Reading a check from what was typed, with every fault reported at once."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any, TypeVar

from trainer.pit.checks.check import (
    BOARD_SIZE,
    DECLARABLE,
    HAND_SIZE,
    Cards,
    Check,
    CheckSeat,
    Declared,
    IrregularityKind,
)
from trainer.pit.checks.irregularities import card_faults
from trainer.pit.checks.typed_cards import parse_entered_cards, parse_line
from trainer.pit.paid import Paid
from trainer.rules import RefusedError, parse_amount
from trainer.rules.errors import RoundError, choices, listed, quoted
from trainer.rules.games import Game, find_game
from trainer.rules.money import Cents, format_amount, parse_stake
from trainer.rules.rounds import MAX_SEATS, parse_seat_number

_T = TypeVar("_T")
_MULTIPLE = re.compile(r"([1-9][0-9]?) ?[x×]", re.IGNORECASE)
_FOLDED = {"true": True, "on": True, "yes": True, "y": True, "1": True}
_FOLDED |= {"false": False, "off": False, "no": False, "n": False, "0": False}
_ABOUT_ONE_SEAT = (IrregularityKind.LATE_BET, IrregularityKind.FOLDED_IN_ERROR)


class CheckError(RoundError):
    """Reads as the first of `errors`, each of which has its own `field` and `seat`."""

    def __init__(self, errors: Sequence[RefusedError]) -> None:
        super().__init__(str(errors[0]), field=errors[0].field, seat=errors[0].seat)
        self.errors = tuple(errors)


def read_check(data: Mapping[str, object]) -> Check:
    """A check from the shape that `check_to_dict` gives, with any value a string or blank.

    A `line` stands in for all the cards, a blank matching bet follows the Ante, and a raise may
    be a multiple.

    >>> check = read_check({"game": "ultimate", "line": "Kh 9d Qh / ? / 9h 9c",
    ...                     "seats": [{"bets": {"ante": "$10", "play": "4x"}}]})
    >>> check.dealer, check.seats[0].bets
    ((None, None), {'ante': 1000, 'play': 4000, 'blind': 1000})
    """
    try:
        game = find_game(str(data.get("game") or ""))
    except RefusedError as error:
        raise CheckError([error]) from None
    entry = _Entry(game)
    check = entry.check(data)
    if entry.errors:
        raise CheckError(entry.errors)
    return check


class _Entry:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.errors: list[RefusedError] = []

    def check(self, data: Mapping[str, object]) -> Check:
        line = self.read(data.get("line"), lambda text: parse_line(str(text)), "line")
        if line:
            board, dealer = line.board, line.dealer
        else:
            board = self.cards(data.get("board"), BOARD_SIZE, "board", "The board")
            dealer = self.cards(data.get("dealer"), HAND_SIZE, "dealer", "The dealer's hand")
        seats = self.seats(data.get("seats"), line.seats if line else ())
        declared = self.declared(self.section(data.get("irregularity"), "irregularity"), seats)
        check = Check(self.game, board, dealer, seats, declared)
        return replace(check, seats=tuple(self.decided(seat, check) for seat in seats))

    def seats(self, entries: object, hands: Sequence[Cards]) -> tuple[CheckSeat, ...]:
        entries = entries or [{}]
        if not isinstance(entries, list | tuple) or len(entries) > MAX_SEATS:
            self.refuse(f"A hand has a list of 1 to {MAX_SEATS} seats.", "seats")
            return ()
        seats: list[CheckSeat] = []
        for place, (entry, hand) in enumerate(zip_longest(entries, hands), 1):
            seat = self.seat(self.section(entry, "seats"), place, hand)
            if any(other.number == seat.number for other in seats):
                self.refuse("Two seats have this number.", "seat", seat.number)
            seats.append(seat)
        return tuple(seats)

    def seat(self, data: Mapping[str, object], place: int, hand: Cards | None) -> CheckSeat:
        number = self.read(data.get("seat"), parse_seat_number, "seat", place) or place
        for key in self.game.wagers:
            if key in data:
                self.refuse(f'"{key}" belongs inside "bets".', "bets", number)
        cards = hand or self.cards(data.get("cards"), HAND_SIZE, "cards", seat=number)
        bets = self.bets(self.by_wager(data.get("bets"), "bets", number), number)
        folded = self.read(data.get("folded"), _folded, "folded", number)
        raised_at = self.read(data.get("raised_at"), self.decision, "raised_at", number)
        return CheckSeat(
            number, cards, bets, bool(folded), raised_at, self.paid(data, bets, number)
        )

    def bets(self, data: Mapping[str, object], seat: int) -> dict[str, Cents]:
        game = self.game
        stakes: dict[str, Cents | None] = {}
        ante = self.read(data.get(game.ante.key), parse_stake, game.ante.key, seat)
        if not ante:
            self.refuse(f"The {game.ante.name} is missing.", game.ante.key, seat)
        for key, wager in game.wagers.items():
            if wager is game.ante or (wager is game.matching_bet and _is_blank(data.get(key))):
                stakes[key] = ante
            else:
                stakes[key] = self.read(data.get(key), self.stake_reader(key, ante), key, seat)
        return {key: stake for key, stake in stakes.items() if stake}

    def stake_reader(self, key: str, ante: Cents | None) -> Callable[[object], Cents]:
        return partial(_raise, ante=ante or 0) if key == self.game.raise_bet.key else parse_stake

    def paid(self, data: Mapping[str, object], bets: Mapping[str, Cents], seat: int) -> Paid | None:
        read_net = partial(parse_amount, signed=True)
        wagers = {}
        for key, value in self.by_wager(data.get("paid_wagers"), "paid", seat).items():
            net = self.read(value, read_net, f"paid_{key}", seat)
            if net is not None and key in bets:
                wagers[key] = net
            elif net and not self.refused(key, seat):
                name = self.game.wagers[key].name
                self.refuse(f"There is no {name} bet to have been paid.", f"paid_{key}", seat)
        net = self.read(data.get("paid"), read_net, "paid", seat)
        return Paid(net, wagers) if wagers or net is not None else None

    def declared(self, data: Mapping[str, object], seats: Sequence[CheckSeat]) -> Declared | None:
        kind = self.read(data.get("kind"), _kind, "irregularity")
        if kind is None:
            return None
        number = self.read(data.get("seat"), parse_seat_number, "irregularity_seat")
        if number is None and kind in _ABOUT_ONE_SEAT and len(seats) == 1:
            number = seats[0].number
        seat = next((seat for seat in seats if seat.number == number), None)
        if seat is None:
            if number or kind in _ABOUT_ONE_SEAT:
                self.refuse("Say which of the seats entered it happened at.", "irregularity_seat")
            return Declared(kind)
        if kind is IrregularityKind.LATE_BET:
            return Declared(kind, number, in_time=self.in_time(data.get("in_time"), seat))
        if kind is IrregularityKind.FOLDED_IN_ERROR:
            read = self.stake_reader(self.game.raise_bet.key, seat.bets.get(self.game.ante.key))
            named = self.read(data.get("live_raise"), read, "live_raise")
            return Declared(kind, number, live_raise=named or None)
        return Declared(kind, number)

    def in_time(self, data: object, seat: CheckSeat) -> dict[str, Cents]:
        game = self.game
        entered = self.by_wager(data, "in_time")
        stood: dict[str, Cents] = {}
        for key, value in entered.items():
            ante = stood.get(game.ante.key, seat.bets.get(game.ante.key))
            stake = self.read(value, self.stake_reader(key, ante), f"in_time_{key}")
            if stake is not None and stake != seat.bets.get(key, 0):
                stood[key] = stake
        stood |= self.matching_in_time(entered, stood, seat)
        if not stood and not self.errors:
            self.refuse("Give the amount that stood in time, or 0 if none did.", "in_time")
        raised = stood.get(game.raise_bet.key)
        if (raised and seat.folded) or (raised == 0 and stood.get(game.ante.key) != 0):
            self.refuse(
                "Whether the player raised or folded is a ruling of its own: "
                "declare a hand folded or mucked in error.",
                f"in_time_{game.raise_bet.key}",
            )
        return stood

    def matching_in_time(
        self, entered: Mapping[str, object], stood: Mapping[str, Cents], seat: CheckSeat
    ) -> dict[str, Cents]:
        """Left blank, a bet that matched a late Ante follows it. Given, it is kept as given."""
        ante, matching = self.game.ante.key, self.game.matching_bet.key
        if ante not in stood or matching in stood or seat.bets.get(matching) != seat.bets.get(ante):
            return {}
        blank = _is_blank(entered.get(matching))
        return {matching: stood[ante] if blank else seat.bets.get(matching, 0)}

    def decided(self, seat: CheckSeat, check: Check) -> CheckSeat:
        """A player raises or folds, unless an irregularity stopped the hand first."""
        wager, declared = self.game.raise_bet, check.irregularity
        raised = wager.key in seat.bets
        if declared and declared.kind is IrregularityKind.FOLDED_IN_ERROR:
            if declared.seat == seat.number:
                return replace(seat, folded=not raised)
            declared = None
        stopped = card_faults(check) or (declared and declared.kind not in _ABOUT_ONE_SEAT)
        if raised and seat.folded:
            message = f"A player makes the {wager.name} bet or folds, and cannot do both."
            self.refuse(message, wager.key, seat.number)
        elif not (raised or seat.folded or stopped or self.awaits_ante(seat)):
            self.refuse(f"Enter the {wager.name} bet, or mark the fold.", wager.key, seat.number)
        return seat

    def awaits_ante(self, seat: CheckSeat) -> bool:
        # A multiple of an Ante that was refused comes to nothing, through no fault of its own.
        return self.game.ante.key not in seat.bets

    def decision(self, value: object) -> int:
        counts = [str(decision.board_cards) for decision in self.game.decisions]
        if str(value).strip() not in counts:
            raise RoundError(f"A raise is made with {listed(counts, 'or')} board cards up.")
        return int(str(value))

    def cards(
        self, value: object, size: int, field: str, name: str = "", seat: int | None = None
    ) -> Cards:
        if isinstance(value, list | tuple):
            value = " ".join(str(card or "?") for card in value)
        try:
            return parse_entered_cards(str(value or ""), size)
        except RefusedError as error:
            self.refuse(f"{name}: {error}" if name else str(error), field, seat)
            return (None,) * size

    def by_wager(self, value: object, field: str, seat: int | None = None) -> dict[str, object]:
        """In the game's order. An unknown key is refused: a typo must not drop a wager."""
        data, game = self.section(value, field, seat), self.game
        for key in data:
            if key not in game.wagers and not _is_blank(data[key]):
                message = f"{game.name} has no wager {quoted(key)}. {choices(key, game.wagers)}"
                self.refuse(message, field, seat)
        return {key: data[key] for key in game.wagers if key in data}

    def section(self, value: object, field: str, seat: int | None = None) -> Mapping[str, Any]:
        if isinstance(value, Mapping):
            return value
        if not _is_blank(value):
            self.refuse(f'"{field}" must hold names and values.', field, seat)
        return {}

    def read(
        self, value: object, parse: Callable[[object], _T], field: str, seat: int | None = None
    ) -> _T | None:
        """None for a blank, and for a refusal, which is noted."""
        try:
            return None if _is_blank(value) else parse(value)
        except RefusedError as error:
            wager = self.game.wagers.get(field)
            self.refuse(f"{wager.name}: {error}" if wager else str(error), field, seat)
            return None

    def refuse(self, message: str, field: str, seat: int | None = None) -> None:
        if not self.refused(field, seat):
            message = f"Seat {seat}: {message}" if seat else message
            self.errors.append(RoundError(message, field=field, seat=seat))

    def refused(self, field: str, seat: int | None) -> bool:
        return any((error.field, error.seat) == (field, seat) for error in self.errors)


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def raise_multiple(text: str) -> int | None:
    """The 2 of a raise that is written as 2x."""
    return int(found[1]) if (found := _MULTIPLE.fullmatch(text.strip())) else None


def _raise(value: object, ante: Cents) -> Cents:
    if multiple := raise_multiple(str(value)):
        value = format_amount(ante * multiple)
    return parse_stake(value)


def _folded(value: object) -> bool:
    if (folded := _FOLDED.get(str(value).strip().lower())) is None:
        raise RoundError(f"Folded is yes or no, not {quoted(value)}.")
    return folded


def _kind(value: object) -> IrregularityKind:
    if str(value) not in DECLARABLE:
        raise RoundError(f"{quoted(value)} cannot be declared. {choices(value, DECLARABLE)}")
    return IrregularityKind(str(value))
