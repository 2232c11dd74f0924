"""The course of a practice session: which one comes next, its first hand, and when it is over."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from trainer.drills.plans import Dealt, Plan
from trainer.rules import HouseRules

SESSION = timedelta(minutes=5)
MOST_HANDS = 30
RESUMED_WITHIN = timedelta(hours=1)

# A hand counts toward the five minutes for this long at most, so a break does not use them up.
_LONGEST_A_SEAT = timedelta(minutes=1)


def next_plan(last: Plan | None, referred: Sequence[str], offered: Sequence[str]) -> Plan:
    """A plan for the coach: in a referred hand's game, or else the last one, or else the first."""
    wanted = [*referred, *([last.game] if last else []), *offered]
    game = next(game for game in wanted if game in offered)
    return Plan(game=game, rule_set_id=last.rule_set_id if last and last.game == game else None)


def hand_to_bring_back(
    plan: Plan, left_open: Mapping[int, Dealt], rules: HouseRules, *, assigned: bool
) -> int | None:
    """The id of the unanswered hand that opens a session, or None. `left_open` is oldest first.

    They come back so that a hard one cannot be skipped. One may wait for a session that it fits;
    with two waiting, the older comes first in any session but a redo or an assignment.
    """
    if plan.redo:
        return None
    for hand_id, hand in left_open.items():
        if plan.could_deal(hand, rules) or (hand.setup.referred and not plan.narrowed):
            return hand_id
    return next(iter(left_open)) if len(left_open) > 1 and not assigned else None


def share_done(plan: Plan, started_at: datetime, answered_at: Iterable[datetime]) -> float:
    """How far through a session is, from 0 to 1."""
    answered = sorted(answered_at)
    if plan.hands:
        return min(len(answered) / plan.hands, 1)
    longest = _LONGEST_A_SEAT * plan.seats
    gaps = zip([started_at, *answered], answered, strict=False)
    spent = sum((min(end - begin, longest) for begin, end in gaps), timedelta())
    return min(max(spent / SESSION, len(answered) / MOST_HANDS), 1)
