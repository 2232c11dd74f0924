"""How long an answer took, judged against the dealer's own usual pace."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

RECENT_HANDS = 30

_INTERRUPTED_AFTER_MS_A_SEAT = 120_000
_ENOUGH_FOR_A_USUAL_PACE = 5
_UNPRACTICED_SECONDS = 6.0
_NEVER_SLOW_SECONDS = 5.0
_SLOW_TIMES_USUAL = 1.5
_WALKED_AWAY_TIMES_USUAL = 15


class Pace(NamedTuple):
    ms: int
    interrupted: bool = False
    slow: bool = False


def judge_pace(
    ms: int, recent_ms: Sequence[int], *, seats: int, questions: int, interrupted: bool
) -> Pace:
    """Whether a hand was interrupted or slow. `recent_ms` are the times of recent right answers."""
    if interrupted or ms > _INTERRUPTED_AFTER_MS_A_SEAT * seats:
        return Pace(ms, interrupted=True)
    if seats > 1:  # A table's time says nothing about any one of its seats.
        return Pace(ms)
    practiced = len(recent_ms) >= _ENOUGH_FOR_A_USUAL_PACE
    usual = median(recent_ms) / 1000 / questions if practiced else None
    return Pace(ms, slow=is_slow(ms / 1000, usual, questions))


def is_slow(seconds: float, usual_seconds: float | None, questions: int) -> bool:
    """Whether an answer took half as long again as this dealer's usual seconds per question.

    A very long wait is taken for an interruption, which says nothing about the skill.
    """
    usual = (usual_seconds or _UNPRACTICED_SECONDS) * max(questions, 1)
    slow = max(usual * _SLOW_TIMES_USUAL, _NEVER_SLOW_SECONDS)
    return slow < seconds < usual * _WALKED_AWAY_TIMES_USUAL
