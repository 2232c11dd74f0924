"""The maximum payout: what it takes from each seat."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from trainer.rules.house import CapScope, HouseRules
from trainer.rules.money import Cents
from trainer.rules.reasons import Reason
from trainer.rules.reasons.sentences import Note
from trainer.rules.wagers.results import WagerResult


class Cut(NamedTuple):
    amount: Cents = 0
    reason: Reason | None = None


def cap_cuts(seats: Sequence[Mapping[str, WagerResult]], rules: HouseRules) -> list[Cut]:
    cap = rules.max_payout
    if cap is None:
        return [Cut()] * len(seats)
    wins = [
        sum(result.net for key, result in wagers.items() if key in cap.wagers and result.net > 0)
        for wagers in seats
    ]
    total = sum(wins)
    covered = tuple(wager.name for key, wager in rules.game.wagers.items() if key in cap.wagers)

    def cut(won: Cents) -> Cut:
        why, paid = Note.SEAT_CAP, min(won, cap.amount)
        if cap.per is CapScope.TABLE and total > cap.amount:
            why, paid = Note.TABLE_CAP, cap.amount * won // total // rules.round_to * rules.round_to
        if paid == won:
            return Cut()
        facts = {"cap": cap.amount, "wagers": covered, "total": total, "won": won, "paid": paid}
        return Cut(won - paid, why(**facts, cut=won - paid))

    return [cut(won) for won in wins]
