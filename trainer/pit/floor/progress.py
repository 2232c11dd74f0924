"""How far a referred mispay has got."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from enum import StrEnum

from trainer.drills.habits import HabitRecord
from trainer.pit.floor.seats import Mistake


class Progress(StrEnum):
    OPEN = "open"
    DRILLED = "drilled"
    SHOWN_GONE = "shown_gone"
    SEEN_AGAIN = "seen_again"


def suspecting(
    records: Mapping[str, HabitRecord], mistake: Mistake, now: datetime
) -> dict[str, HabitRecord]:
    """The records that a referred hand changes: the coach is to test each habit that fits it.

    None is named by it. The review may yet be withdrawn, and a named habit holds up readiness.
    """
    return {
        habit: replace(records.get(habit, HabitRecord(now)), last_seen=now, passed=0, checks=0)
        for habit in mistake.habits
    }


def progress_of(
    mistake: Mistake,
    referred_at: datetime,
    records: Mapping[str, HabitRecord],
    *,
    drilled: bool,
    seen_again: bool,
) -> Progress:
    """It is shown gone once every habit that fits it has passed the coach's tests since.

    A mispay that no habit fits gets no further than drilled, since there is nothing to test.
    """
    if seen_again:
        return Progress.SEEN_AGAIN
    if not drilled:
        return Progress.OPEN
    tested = [records.get(habit) for habit in mistake.habits]
    gone = [one and not one.tests_left and one.last_seen >= referred_at for one in tested]
    return Progress.SHOWN_GONE if gone and all(gone) else Progress.DRILLED
