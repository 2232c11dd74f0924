"""What went wrong with a hand: as the entry shows it, or as the pit boss declared it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from trainer.pit.checks.check import (
    BOARD_SIZE,
    DECLARABLE,
    HAND_SIZE,
    Check,
    CheckSeat,
    IrregularityKind,
    known,
)
from trainer.rules import Card
from trainer.rules.errors import listed
from trainer.rules.games import Decision, Game
from trainer.rules.legality import Unequal, WrongStake, bet_faults
from trainer.rules.money import dollars
from trainer.rules.play import cards_up

_MISDEALS = (IrregularityKind.WRONG_NUMBER_OF_CARDS, IrregularityKind.CARD_TWICE)


class Irregularity(NamedTuple):
    kind: IrregularityKind
    text: str
    seats: tuple[int, ...] = ()
    """Empty if it touches the whole table."""


def find_irregularities(check: Check) -> tuple[Irregularity, ...]:
    declared = [found for found in _declared(check) if found.kind not in _MISDEALS]
    return (*card_faults(check), *declared, *size_faults(check.game, check.seats))


def card_faults(check: Check) -> list[Irregularity]:
    """Those that no settlement can mend. Too few cards have to be declared: they look unknown."""
    hands = [("the board", None, check.board), ("the dealer's hand", None, check.dealer)]
    places = [*hands, *((f"seat {s.number}'s hand", s.number, s.cards) for s in check.seats)]
    faults = [found for found in _declared(check) if found.kind in _MISDEALS]
    seen: dict[Card, list[tuple[str, int | None]]] = {}
    for place, (name, seat, cards) in enumerate(places):
        size = HAND_SIZE if place else BOARD_SIZE
        if len(cards) != size:
            text = f"{name.capitalize()} has {len(cards)} cards, not {size}."
            seats: tuple[int, ...] = (seat,) if seat else ()
            faults.append(Irregularity(IrregularityKind.WRONG_NUMBER_OF_CARDS, text, seats))
        for card in known(cards):
            seen.setdefault(card, []).append((name, seat))
    for card, holders in seen.items():
        if len(holders) > 1:
            where = listed(dict.fromkeys(name for name, _ in holders))
            numbers = [seat for _, seat in holders if seat]
            shared_twice = len(holders) - len(numbers) > 1
            seats = () if shared_twice else tuple(dict.fromkeys(numbers))
            text = f"{card} appears more than once: {where}."
            faults.append(Irregularity(IrregularityKind.CARD_TWICE, text, seats))
    return faults


def size_faults(game: Game, seats: Iterable[CheckSeat]) -> Iterator[Irregularity]:
    for seat in seats:
        decisions = possible_decisions(game, seat)
        for fault in bet_faults(game, seat.bets, decisions) if game.ante.key in seat.bets else ():
            name, stake = fault.wager.name, dollars(fault.stake)
            if isinstance(fault, Unequal):
                kind = IrregularityKind.UNEQUAL_BETS
                ante = f"{game.ante.name} is {dollars(fault.ante)}"
                text = f"the {ante} and the {name} {stake}, but they must be equal"
            elif isinstance(fault, WrongStake):
                kind = IrregularityKind.WRONG_STAKE
                text = f"the {name} is {stake}, but that bet is always {dollars(fault.allowed)}"
            else:
                kind = IrregularityKind.ILLEGAL_RAISE
                when = f" with {cards_up(decisions[0])}" if len(decisions) == 1 else ""
                text = f"the {name} is {stake}, but a raise{when} in {game.name} is {fault.sizes}"
            yield Irregularity(kind, f"Seat {seat.number}: {text}.", (seat.number,))


def possible_decisions(game: Game, seat: CheckSeat) -> list[Decision]:
    """The points of the hand at which this seat may have raised."""
    return [step for step in game.decisions if seat.raised_at in (None, step.board_cards)]


def _declared(check: Check) -> Iterator[Irregularity]:
    if declared := check.irregularity:
        seats = (declared.seat,) if declared.seat else ()
        where = f" at seat {declared.seat}" if declared.seat else ""
        yield Irregularity(declared.kind, f"{DECLARABLE[declared.kind]}{where}.", seats)
