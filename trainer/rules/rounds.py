"""A round as it lies on the table, and whether its bets are ones that the game allows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from trainer.rules.cards import Card
from trainer.rules.errors import RoundError, choices, quoted
from trainer.rules.games import Game
from trainer.rules.legality import Unequal, WrongStake, bet_faults
from trainer.rules.money import MAX_STAKE, Cents, dollars

MAX_SEATS = 7


@dataclass(frozen=True, slots=True)
class Seat:
    number: int
    cards: tuple[Card, ...]
    bets: Mapping[str, Cents]
    """Stakes by wager key. A wager that was not placed is absent."""
    folded: bool = False


@dataclass(frozen=True, slots=True)
class Round:
    """A finished round. One that cannot be settled at all cannot be made; see also `check_bets`."""

    game: Game
    board: tuple[Card, ...]
    """In the order dealt: the flop is the first three."""
    dealer: tuple[Card, ...]
    seats: tuple[Seat, ...]
    meters: Mapping[str, Cents] = field(default_factory=dict)
    """What each progressive's meter stood at, by wager key. Only a share of it needs one."""

    def __post_init__(self) -> None:
        if not 1 <= len(self.seats) <= MAX_SEATS:
            raise RoundError(
                f"A hand has 1 to {MAX_SEATS} seats, not {len(self.seats)}.", field="seats"
            )
        places: dict[Card, str] = {}
        _place(self.board, 5, "the board", places, "board")
        _place(self.dealer, 2, "the dealer's hand", places, "dealer")
        numbers = [seat.number for seat in self.seats]
        for seat in self.seats:
            if not 1 <= seat.number <= MAX_SEATS:
                raise _refusal(seat, "seat", f"Seats are numbered 1 to {MAX_SEATS}.")
            if numbers.count(seat.number) > 1:
                raise _refusal(seat, "seat", "Two seats have this number.")
            _place(seat.cards, 2, f"seat {seat.number}'s hand", places, "cards", seat.number)
            _check_stakes(seat, self.game)
        for key, meter in self.meters.items():
            if type(meter) is not int or meter <= 0:
                raise RoundError("A meter is whole cents, above zero.", field=f"meters.{key}")


def check_bets(round: Round) -> None:
    """Refuse bets of a size that the game does not allow.

    It is a step apart from settling, because a pit boss may rule that such a bet stands.
    """
    game = round.game
    for seat in round.seats:
        for fault in bet_faults(game, seat.bets):
            placed = dollars(fault.stake) if fault.stake else "missing"
            if isinstance(fault, Unequal):
                rule = f"it must equal the {game.ante.name}, {dollars(fault.ante)}"
            elif isinstance(fault, WrongStake):
                rule = f"it is always {dollars(fault.allowed)}"
            else:
                rule = f"a raise in {game.name} is {fault.sizes}"
            key = fault.wager.key
            raise _refusal(seat, key, f"The {named_wager(game, key)} is {placed}; {rule}.")


def no_such_wager(game: Game, key: object) -> str:
    """The message for a key that is not one of the game's wagers."""
    return f"{game.name} has no wager {quoted(key)}. {choices(key, game.wagers)}"


def _place(
    cards: Sequence[Card],
    count: int,
    where: str,
    places: dict[Card, str],
    field: str,
    seat: int | None = None,
) -> None:
    if len(cards) != count:
        message = f"{where.capitalize()} needs {count} cards, not {len(cards)}."
        raise RoundError(message, field=field, seat=seat)
    for card in cards:
        if first := places.get(card):
            both = f"in {where}" if first == where else f"in {first} and in {where}"
            message = f"{card} appears twice, {both.replace('in the board', 'on the board')}."
            raise RoundError(message, field=field, seat=seat)
        places[card] = where


def _check_stakes(seat: Seat, game: Game) -> None:
    for key, stake in seat.bets.items():
        if key not in game.wagers:
            raise _refusal(seat, "bets", no_such_wager(game, key))
        if type(stake) is not int or not 0 < stake <= MAX_STAKE:
            problem = f"must be whole cents, above zero and at most {dollars(MAX_STAKE)}"
            raise _refusal(seat, key, f"The {named_wager(game, key)} {problem}.")
    if game.ante.key not in seat.bets:
        raise _refusal(seat, game.ante.key, f"The {named_wager(game, game.ante.key)} is missing.")
    key = game.raise_bet.key
    if seat.folded == (key in seat.bets):
        problem = "cannot do both" if seat.folded else "this seat did neither"
        raise _refusal(
            seat, key, f"A player makes the {named_wager(game, key)} or folds, and {problem}."
        )


def named_wager(game: Game, key: str) -> str:
    """A wager by the name on the felt and the key in a file, since either may be at hand."""
    return f"{game.wagers[key].name} bet ({key})"


def _refusal(seat: Seat, field: str, message: str) -> RoundError:
    return RoundError(f"Seat {seat.number}: {message}", field=field, seat=seat.number)
