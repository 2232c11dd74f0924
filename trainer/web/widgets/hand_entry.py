"""Entering a hand: the game, the cards and up to seven seats. Fields go by kind of wager."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import wtforms
from wtforms import FieldList, FormField, RadioField, SelectChoice, SelectField
from wtforms.validators import Optional

from trainer.pit.checks.check import BOARD_SIZE, HAND_SIZE, Check, CheckSeat, format_entered_cards
from trainer.pit.checks.typed_cards import MAX_TYPED_LENGTH, parse_entered_cards, parse_line
from trainer.rules import RefusedError, Round, format_amount, read_round
from trainer.rules.games import GAMES, WAGER_KINDS, Game, WagerKind
from trainer.rules.money import Cents, parse_stake
from trainer.rules.rounds import MAX_SEATS, Seat
from trainer.web.shell.context import house
from trainer.web.widgets.fields import AmountField, LineField
from trainer.web.widgets.form import Form, add_error
from trainer.web.widgets.numbers import optional_id

FOLD = "fold"
SEAT_CHOICES = [SelectChoice(str(number)) for number in range(1, MAX_SEATS + 1)]

_MULTIPLES = sorted({size for game in GAMES.values() for size in game.raise_multiples})
_STAKED = [kind for kind in WAGER_KINDS if kind is not WagerKind.RAISE]
_Form = TypeVar("_Form", bound=type[wtforms.Form])


def fields_by_kind(
    prefix: str, field: object, kinds: Iterable[str] = WAGER_KINDS
) -> Callable[[_Form], _Form]:
    """A class decorator that gives a form one such field for each kind of wager."""

    def add(form: _Form) -> _Form:
        for kind in kinds:
            setattr(form, f"{prefix}{kind}", field)
        return form

    return add


@fields_by_kind("", AmountField(parse=parse_stake), _STAKED)
class SeatEntry(wtforms.Form):
    cards = LineField("Player's cards")
    number = SelectField("Seat", choices=SEAT_CHOICES, coerce=int, validate_choice=False)
    decision = RadioField(
        choices=[*(SelectChoice(str(n), f"{n}x") for n in _MULTIPLES), SelectChoice(FOLD, "Fold")],
        validators=[Optional()],
    )
    other_raise = AmountField(parse=parse_stake)

    @property
    def side_bets(self) -> list[Any]:
        return [self[kind] for kind in _STAKED if kind not in (WagerKind.ANTE, WagerKind.MATCHING)]

    @property
    def is_blank(self) -> bool:
        typed = (field.data or field.process_errors for field in self if field is not self.number)
        return not any(typed)

    def bets(self, game: Game) -> dict[str, Cents]:
        """The stakes by the game's own keys. Left blank, the matching bet equals the Ante."""
        ante, multiple = self[WagerKind.ANTE].data or 0, optional_id(self.decision.data) or 0
        stakes = {kind: self[kind].data for kind in _STAKED}
        if stakes[WagerKind.MATCHING] is None:
            stakes[WagerKind.MATCHING] = ante
        stakes[WagerKind.RAISE] = self.other_raise.data or ante * multiple
        return {key: stake for key, wager in game.wagers.items() if (stake := stakes[wager.kind])}

    def check_against(self, game: Game) -> None:
        for kind in _STAKED:
            if self[kind].data and not game.wager_of(kind):
                add_error(self[kind], f"{game.name} has no such bet. Clear it.")
        if self.decision.data and self.other_raise.data:
            add_error(self.decision, "Choose one of these or give an amount, not both.")


class SeatList(FieldList):  # type: ignore[type-arg]  # generic only in its stubs
    def __init__(self, seat: type[SeatEntry], **kwargs: Any) -> None:
        super().__init__(FormField(seat), min_entries=MAX_SEATS, max_entries=MAX_SEATS, **kwargs)

    def _extract_indices(self, prefix: str, formdata: Any) -> Iterator[int]:
        # WTForms reads the places from the fields' names, and fails on the likes of seats-²-ante.
        for place in range(MAX_SEATS):
            if any(name.startswith(f"{prefix}-{place}-") for name in formdata):
                yield place


class HandEntryForm(Form):
    ALLOWS_UNKNOWN_CARDS = False

    game = RadioField("Game")
    board = LineField("Board", limit=MAX_TYPED_LENGTH)
    dealer = LineField("Dealer's cards")
    seats = SeatList(SeatEntry)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        games = self.games()
        self.game.choices = [SelectChoice(game.id, game.name) for game in games]
        self.game.data = self.game.data or games[0].id
        self._number_seats()

    def games(self) -> list[Game]:
        return house().games

    @staticmethod
    def wager_names(kind: str) -> dict[str, str]:
        wagers = {game.id: game.wager_of(kind) for game in GAMES.values()}
        return {game: wager.name for game, wager in wagers.items() if wager}

    @staticmethod
    def games_allowing(decision: str) -> list[str]:
        return [
            game.id
            for game in GAMES.values()
            if decision == FOLD or int(decision) in game.raise_multiples
        ]

    def filled_seats(self) -> Iterator[Any]:
        """The first seat's form, and any other that has something in it."""
        for place, seat in enumerate(self.seats):
            if place == 0 or not seat.form.is_blank:
                yield seat.form

    def _number_seats(self) -> None:
        """Give each seat that has no number the lowest one free."""
        numbers = [seat.form.number for seat in self.seats]
        taken = {number.data for number in numbers}
        free = (number for number in range(1, MAX_SEATS + 1) if number not in taken)
        for number in numbers:
            number.data = number.data or next(free)

    def _spread_line(self) -> None:
        """A whole hand typed into the board's field goes to the fields that it belongs in."""
        typed = self.board.data
        count = len(parse_entered_cards(typed.replace("|", " ")))
        # With the dealer's cards given, six on the board is a misdeal and not a line.
        if count <= BOARD_SIZE or (self.dealer.data and count < BOARD_SIZE + 2 * HAND_SIZE):
            return
        line = parse_line(typed)
        fields = [self.board, self.dealer, *(seat.form.cards for seat in self.seats)]
        for field, cards in zip(fields, (line.board, line.dealer, *line.seats), strict=False):
            field.data = format_entered_cards(cards)

    def validate(self, extra_validators: Any = None) -> bool:
        super().validate(extra_validators)
        try:
            if not self.board.errors:
                self._spread_line()
        except RefusedError as error:
            add_error(self.board, str(error))
        if not self.game.errors:
            for seat in self.filled_seats():
                seat.check_against(GAMES[self.game.data])
        return not self.errors and not any(seat.errors for seat in self.filled_seats())

    @property
    def errors(self) -> dict[Any, Any]:
        # A seat's errors that come after validation are unknown to its FieldList.
        seats = [seat.errors for seat in self.filled_seats() if seat.errors]
        return {**super().errors, **({"seats": seats} if seats else {})}

    def round(self) -> Round:
        game = GAMES[self.game.data]
        seats = [
            {
                "seat": seat.number.data,
                "cards": seat.cards.data,
                "folded": seat.decision.data == FOLD,
                "bets": {key: format_amount(stake) for key, stake in seat.bets(game).items()},
            }
            for seat in self.filled_seats()
        ]
        return read_round(
            {"game": game.id, "board": self.board.data, "dealer": self.dealer.data, "seats": seats}
        )

    def refuse(self, error: RefusedError) -> None:
        if (field := self.field_at_fault(error)) is None:
            super().refuse(error)
        elif not field.errors:
            add_error(field, str(error))

    def field_at_fault(self, error: RefusedError) -> wtforms.Field | None:
        """Refusals name wagers by the game's own keys, as in paid_odds; fields go by kind."""
        name = error.field or ""
        wagers = GAMES[self.game.data].wagers if self.game.data in GAMES else {}
        for key, wager in wagers.items():
            if name in (key, f"paid_{key}", f"in_time_{key}"):
                name = name.removesuffix(key) + wager.kind
                break
        name = {"seat": "number", WagerKind.RAISE: "decision"}.get(name, name)
        seats = [seat for seat in self.filled_seats() if seat.number.data == error.seat]
        return next((form[name] for form in (*seats[-1:], self) if name in form), None)


def entry_data(round: Round | Check) -> dict[str, Any]:
    """A round as the form's `data`, to start from it."""
    return {
        "game": round.game.id,
        "board": format_entered_cards(round.board),
        "dealer": format_entered_cards(round.dealer),
        "seats": [_seat_data(seat, round.game) for seat in round.seats],
    }


def _seat_data(seat: Seat | CheckSeat, game: Game) -> dict[str, Any]:
    stakes = {game.wagers[key].kind: stake for key, stake in seat.bets.items()}
    raised = stakes.pop(WagerKind.RAISE, 0)
    ante, matching = stakes[WagerKind.ANTE], stakes.get(WagerKind.MATCHING, 0)
    size = next((str(size) for size in _MULTIPLES if size * ante == raised), None)
    return {
        **stakes,
        "matching": None if matching == ante else matching,
        "number": seat.number,
        "cards": format_entered_cards(seat.cards),
        "decision": FOLD if seat.folded else size,
        "other_raise": None if size else raised or None,
    }
