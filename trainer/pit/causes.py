"""The likely cause of a mispay, from whatever is known of what was paid."""

from trainer.drills.mistakes import Diagnosis, diagnose, diagnose_net
from trainer.drills.mistakes.causes import UNEXPLAINED
from trainer.pit.paid import Paid
from trainer.rules import SeatSettlement, Settlement
from trainer.rules.money import dollars


def diagnosis_of(settlement: Settlement, seat: SeatSettlement, paid: Paid) -> Diagnosis:
    """Why a seat was mispaid. Uses the per-wager amounts if given, since they narrow it more.

    Wagers that may hide a cap's cut are left out.
    """
    cap = settlement.rules.max_payout
    cut_from = cap.wagers if cap and seat.over_cap else frozenset()
    plain = {
        key: net
        for key, net in paid.wagers.items()
        if key not in cut_from or seat.wagers[key].net <= 0
    }
    if plain and (found := diagnose(settlement, seat, plain)).findings:
        return found
    total = paid.total(seat.wagers)
    return Diagnosis() if total is None else diagnose_net(settlement, seat, total)


def likely_cause(settlement: Settlement, seat: SeatSettlement, paid: Paid) -> str | None:
    """The likely cause of a mispay in words, or None if no common mistake fits."""
    found = diagnosis_of(settlement, seat, paid)
    if set(found.causes) - {UNEXPLAINED}:
        return found.summary
    if seat.net and paid.net == -seat.net:
        return (
            f"The sign may be the wrong way round: {dollars(seat.net, signed=True)} is due, and "
            f"{dollars(-seat.net, signed=True)} is entered as paid. Did the player win that "
            "amount at the table, or lose it?"
        )
    return None
