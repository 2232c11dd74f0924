"""An assessment as plain JSON values, so that a case keeps what it showed for ever."""

from collections.abc import Mapping
from typing import Any

from trainer.pit.checks.assessment import Assessment, Choice
from trainer.pit.checks.check import check_to_dict, format_entered_cards, optional_amount
from trainer.pit.checks.seat_due import SeatDue, WagerDue
from trainer.pit.paid import Comparison, Line, Paid, Uncompared
from trainer.rules import Hand, format_amount
from trainer.rules.reasons.words import hand_name

SNAPSHOT_FORMAT = 1


def assessment_to_dict(assessment: Assessment) -> dict[str, Any]:
    """Money is a string with two decimals, and null where it cannot be known."""
    return {
        "format": SNAPSHOT_FORMAT,
        "check": check_to_dict(assessment.check),
        "game_name": assessment.check.game.name,
        "rules_name": assessment.rules.name,
        "sample_tables": list(assessment.rules.sample_tables),
        "dealer": _hand(assessment.dealer),
        "dealer_qualifies": assessment.dealer_qualifies,
        "irregularities": [
            {"kind": kind.value, "text": text, "seats": list(seats)}
            for kind, text, seats in assessment.irregularities
        ],
        "choices": [
            {
                "id": choice.id,
                "label": choice.label,
                "seats": [_seat(due, choice) for due in choice.seats],
            }
            for choice in assessment.choices
        ],
        "reminders": [{"kind": kind.value, "text": text} for kind, text in assessment.reminders],
    }


def cause_and_question(seat: Mapping[str, Any]) -> tuple[str | None, str | None]:
    """A stored seat's likely cause, and its question for the pit boss. Either may be None."""
    cause = seat["cause"]
    # Entries of the first release hold the question as the cause, and are never rewritten.
    if cause and cause.startswith("The sign may be the wrong way round"):
        return None, cause
    return cause, seat.get("question")


def _seat(due: SeatDue, choice: Choice) -> dict[str, Any]:
    number, paid = due.seat.number, due.seat.paid or Paid()
    trace = choice.traced.get(number)
    return {
        "seat": number,
        "cards": format_entered_cards(due.seat.cards),
        "hand": _hand(due.hand),
        "void": due.is_void,
        "showdown": due.showdown.value if due.showdown else None,
        "reason": due.reason,
        # A list, because a stored record may have its keys sorted.
        "wagers": [_wager(wager, paid) for wager in due.wagers.values()],
        "over_cap": optional_amount(due.over_cap),
        "net": optional_amount(due.net),
        "settled_net": format_amount(due.settled_net),
        "returned": format_amount(due.returned),
        "comparison": _comparison(due.comparison) if due.comparison else None,
        "bounds": list(map(format_amount, due.bounds)) if due.bounds else None,
        "uncompared": _uncompared(due.uncompared) if due.uncompared else None,
        "mispaid": due.is_mispaid,
        "cause": trace and trace.cause,
        "question": trace and trace.question,
        "sentence": " ".join(choice.sentences[number]),
        "notices": [{"kind": kind.value, "text": text} for kind, text in due.notices],
    }


def _hand(hand: Hand | None) -> dict[str, Any] | None:
    if hand is None:
        return None
    best = [str(card) for card in hand.best]
    return {"category": hand.category.key, "name": hand_name(hand), "best": best}


def _wager(due: WagerDue, paid: Paid) -> dict[str, Any]:
    return {
        "key": due.wager.key,
        "name": due.wager.name,
        "placed": format_amount(due.placed),
        "stake": format_amount(due.stake),
        "returned": format_amount(due.returned),
        "status": due.status,
        "net": optional_amount(due.net),
        "paid": optional_amount(paid.wagers.get(due.wager.key)),
        "reason": due.reason,
    }


def _uncompared(uncompared: Uncompared) -> dict[str, Any]:
    return {"paid": format_amount(uncompared.paid), "verdict": uncompared.verdict}


def _comparison(comparison: Comparison) -> dict[str, Any]:
    return {
        "wagers": [_line(line) for line in comparison.wagers],
        "net": _line(comparison.net) if comparison.net else None,
        "difference": format_amount(comparison.difference),
        "overpaid": format_amount(comparison.overpaid),
        "underpaid": format_amount(comparison.underpaid),
        "verdict": comparison.verdict,
    }


def _line(line: Line) -> dict[str, Any]:
    return {
        "name": line.name,
        "keys": list(line.keys),
        "due": format_amount(line.due),
        "paid": format_amount(line.paid),
        "difference": format_amount(line.difference),
    }
