"""The likely cause of a mispay, from whatever is known of what was paid."""

from trainer.drills.mistakes import Diagnosis, diagnose, diagnose_net
from trainer.drills.mistakes.causes import UNEXPLAINED
from trainer.pit.paid import Paid
from trainer.rules import SeatSettlement, Settlement
from trainer.rules.money import dollars


def likely_cause(settlement: Settlement, seat: SeatSettlement, paid: Paid) -> str | None:
    """Wagers say more than a net, unless a cap's cut may be hidden in them. None if none fits."""
    cap = settlement.rules.max_payout
    cut_from = cap.wagers if cap and seat.over_cap else frozenset()
    plain = {
        key: net
        for key, net in paid.wagers.items()
        if key not in cut_from or seat.wagers[key].net <= 0
    }
    if plain and (found := diagnose(settlement, seat, plain)).findings:
        return _if_explained(found)
    if seat.net and paid.net == -seat.net:
        return (
            f"The sign may be the wrong way round: {dollars(seat.net, signed=True)} is due, and "
            f"{dollars(-seat.net, signed=True)} is entered as paid. Did the player win that "
            "amount at the table, or lose it?"
        )
    total = paid.total(seat.wagers)
    return None if total is None else _if_explained(diagnose_net(settlement, seat, total))


def _if_explained(found: Diagnosis) -> str | None:
    return found.summary if set(found.causes) - {UNEXPLAINED} else None
