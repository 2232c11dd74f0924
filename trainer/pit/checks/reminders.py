"""Reminders that go with a whole check. Like a seat's notices, they never change a payout."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from trainer.pit.checks.dues import Dues
from trainer.pit.checks.seat_due import SeatDue
from trainer.rules import HouseRules
from trainer.rules.errors import listed
from trainer.rules.house import CapScope
from trainer.rules.money import Cents, dollars
from trainer.rules.paytables import SAMPLE_WARNING
from trainer.rules.wagers.progressive import claim_on_table


class ReminderKind(StrEnum):
    SAMPLE_TABLES = "sample_tables"
    ENVY = "envy"
    LOW_METER = "low_meter"
    SEAT_CAP = "seat_cap"
    TABLE_CAP = "table_cap"
    TELL_REGULATOR = "tell_regulator"


class Reminder(NamedTuple):
    kind: ReminderKind
    text: str


def reminders_for(choices: Sequence[Sequence[SeatDue]], rules: HouseRules) -> Iterator[Reminder]:
    """`choices` holds the seats as each way of ruling would settle them."""
    game = rules.game
    if rules.sample_tables:
        names = listed(game.tables[key].name for key in rules.sample_tables)
        yield Reminder(ReminderKind.SAMPLE_TABLES, f"{SAMPLE_WARNING} ({names}).")
    if cap := rules.max_payout:
        covered = listed(wager.name for key, wager in game.wagers.items() if key in cap.wagers)
        text = f"Wins on {covered} are capped at {dollars(cap.amount)} a {cap.per}."
        if cap.per is CapScope.TABLE:
            text += " Every winning seat must be entered, or these amounts may be too high."
            yield Reminder(ReminderKind.TABLE_CAP, text)
        else:
            yield Reminder(ReminderKind.SEAT_CAP, text)
    threshold = rules.notices.tell_regulator
    seats = list(zip(*choices, strict=True))
    # Beside a seat whose pay is disputed, the others are there for envy or the cap.
    disputed = [rulings for rulings in seats if rulings[0].seat.paid or len(rulings) > 1]
    at_issue = max(map(_at_issue, disputed or seats))
    if 0 < threshold <= at_issue:
        yield Reminder(
            ReminderKind.TELL_REGULATOR,
            f"Up to {dollars(at_issue)} is at issue. Tell the regulator if {dollars(threshold)} "
            "or more stays in dispute.",
        )


def progressive_reminders(choices: Sequence[Sequence[SeatDue]], dues: Dues) -> Iterator[Reminder]:
    """A meter that looks mistyped, and seats not entered that may cause envy or be owed it."""
    seats = [due for choice in choices for due in choice if not due.is_void]
    for wager, terms in dues.rules.game.progressives.items():
        if (meter := dues.check.meters.get(wager.key, terms.reset)) < terms.reset:
            yield Reminder(
                ReminderKind.LOW_METER,
                f"The {wager.name} meter is given as {dollars(meter)}, but it never falls below "
                f"{dollars(terms.reset)}. Check it.",
            )
        bettors = [due for due in seats if wager.key in due.seat.bets]
        if bettors and dues.possible.another_seat_could_make(terms.envy, wager):
            rows = listed((wager.rows[row] for row in terms.envy), "or")
            yield Reminder(
                ReminderKind.ENVY,
                f"If another player had an envied hand ({rows}), enter that seat too, "
                "with its bets.",
            )
        envied = (
            due.seat.number
            for due in (bettors if terms.envy_needs_bet else seats)
            if all(
                claim_on_table(wager, situation, dues.rules)[0]
                for situation in dues.possible.situations(due.seat, wager)
            )
        )
        if number := next(envied, None):
            yield Reminder(
                ReminderKind.ENVY,
                f"Seat {number}'s hand is envied. Enter every other seat that bet {wager.name}.",
            )


def _at_issue(rulings: Sequence[SeatDue]) -> Cents:
    """The most that one seat could be arguing over."""
    nets = [due.settled_net for due in rulings]
    amounts = [max(nets) - min(nets)]
    for due in rulings:
        if due.comparison:
            amounts.append(abs(due.comparison.difference))
        if due.uncompared or not due.comparison:
            paid = due.uncompared.paid if due.uncompared else 0
            amounts += [abs(net - paid) for net in due.bounds or [due.settled_net]]
        if not (due.bounds and due.uncompared):
            amounts.append(sum(wager.stake for wager in due.unsettled))
    return max(amounts)
