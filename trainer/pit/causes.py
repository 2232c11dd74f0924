"""The likely cause of a mispay, from whatever is known of what was paid."""

from trainer.drills.mistakes import diagnose, diagnose_net
from trainer.pit.paid import Paid
from trainer.rules import SeatSettlement, Settlement


def likely_cause(settlement: Settlement, seat: SeatSettlement, paid: Paid) -> str | None:
    """Wagers say more than a net, unless a cap's cut may be hidden in them."""
    cap = settlement.rules.max_payout
    cut_from = cap.wagers if cap and seat.over_cap else frozenset()
    plain = {
        key: net
        for key, net in paid.wagers.items()
        if key not in cut_from or seat.wagers[key].net <= 0
    }
    if summary := plain and diagnose(settlement, seat, plain).summary:
        return summary
    total = paid.total(seat.wagers)
    return None if total is None else diagnose_net(settlement, seat, total).summary or None
