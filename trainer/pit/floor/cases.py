"""What a ruled case gives the floor record. Nothing of the player is in it."""

from contextlib import suppress
from datetime import datetime

from trainer.drills.mistakes import Diagnosis
from trainer.pit.cases.case import Case, Evidence, Status
from trainer.pit.cases.hand import Option, cents, check_in, option_taken, round_to_practice
from trainer.pit.checks.assessment import assess
from trainer.pit.checks.check import Check
from trainer.pit.floor.seats import FloorSeat, Mispay, cards_key, mistake_in
from trainer.rules import HouseRules, RefusedError, Round


def seat_of(case: Case, rules: HouseRules, dealt_at: datetime) -> FloorSeat | None:
    """The case's seat, or None unless it has a hand and a ruling that stands.

    A ruling that proves no mispay is a seat too: it clears a dealer whom a review blames.
    """
    evidence, taken = case.evidence, option_taken(case)
    if not (evidence and taken and case.seat and case.status is Status.RULED):
        return None
    check, mispay = check_in(evidence), None
    if _proves_a_mispay(case, evidence, taken):
        compared = taken.due["comparison"]
        mispay = Mispay(
            cents(compared["overpaid"]),
            cents(compared["underpaid"]),
            mistake_in(_diagnosis(check, rules, case.seat)),
            dealt_at,
            # Its hand number is free text, which must stay where it can be erased.
            hand="",
            table=case.table,
            seat=case.seat,
            version_id=evidence.version_id,
            round=_round(case),
        )
    (seat,) = (one for one in check.seats if one.number == case.seat)
    return FloorSeat(
        cards_key(check.board, check.dealer, seat.cards),
        case.gaming_day,
        case.dealer.id if case.dealer else None,
        bool(case.dealer or "dealer_name" in case.texts),
        mispay,
    )


def _proves_a_mispay(case: Case, evidence: Evidence, taken: Option) -> bool:
    """Whether the rules show a wrong pay on a regular hand, and the pit boss ruled as they do."""
    irregular = any(
        case.seat in fault["seats"] or not fault["seats"]
        for fault in evidence.assessment["irregularities"]
    )
    as_computed = case.ruling is not None and case.ruling.owed == taken.computed
    return bool(taken.due["mispaid"] and taken.due["comparison"] and as_computed and not irregular)


def _diagnosis(check: Check, rules: HouseRules, seat: int) -> Diagnosis:
    # An earlier release may have taken a hand that this one refuses.
    with suppress(RefusedError):
        if trace := assess(check, rules).choices[0].traced.get(seat):
            return trace.diagnosis
    return Diagnosis()


def _round(case: Case) -> Round | None:
    with suppress(RefusedError):
        return round_to_practice(case)
    return None
