"""Who needs a supervisor today, and why."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from trainer.services import assignments as work
from trainer.services.assignments import Task
from trainer.services.floor.follow_up import Repeat, repeating
from trainer.services.reports import readiness
from trainer.services.reports.class_reports import WEAK_UNDER_PERCENT
from trainer.services.reports.estimates import Estimator
from trainer.services.reports.readiness import Cell, State
from trainer.store import assignments, exams, reports, settings
from trainer.store.connection import Db
from trainer.store.people import DEALER_ONLY, Person
from trainer.store.settings import House

_LATELY = timedelta(days=7)
_OVERDUE_SHOWS_FOR = timedelta(days=60)
_STUCK_AFTER_MISTAKES = 5
# A dealer is getting better if these hands took a fifth off their estimate.
_HANDS_TO_GAIN, _LEFT_AFTER_A_GAIN = 50, 0.8


class Need(StrEnum):
    """In the order of the page."""

    FLOOR = "floor"
    SIGNATURE = "signature"
    RENEWAL = "renewal"
    EXAM = "exam"
    STUCK = "stuck"
    OVERDUE = "overdue"
    ABSENT = "absent"


class Standing(NamedTuple):
    person: Person
    cell: Cell


class Absence(NamedTuple):
    person: Person
    days: int
    has_trained: bool


Entry = Standing | Task | Absence | Repeat


def needs(db: Db, dealers: Sequence[Person], now: datetime) -> dict[Need, list[Entry]]:
    """The dealers under each need that anyone has. Nobody is listed for work that is in hand."""
    house, ids = settings.load(db, House), {dealer.id for dealer in dealers}
    cells, active = readiness.of_people(db, dealers, house.games, now), reports.last_active(db, ids)
    in_an_exam = {(exam.person_id, exam.game) for exam in exams.all_open(db)}
    assigned, estimator = assignments.last_set(db, now - _LATELY), cache(Estimator)
    overdue = [task for task in _overdue(db, house, now) if task.person.id in ids]
    late = {task.person.id for task in overdue}
    found: dict[Need, list[Entry]] = {need: [] for need in Need}
    found[Need.FLOOR] += [one for one in repeating(db, now) if one.person.id in ids]
    found[Need.OVERDUE] += overdue
    for dealer in dealers:
        since, has_trained = active[dealer.id]
        has_new_work = assigned.get(dealer.id, since) > since
        for cell in cells[dealer.id]:
            if (dealer.id, cell.game.id) in in_an_exam:
                continue
            if need := _next_step(cell, now):
                found[need].append(Standing(dealer, cell))
            elif not has_new_work and _is_stuck(dealer, cell, estimator(db, cell.game, now), now):
                found[Need.STUCK].append(Standing(dealer, cell))
        away = now - since >= _LATELY and not has_new_work and dealer.id not in late
        if away and _in_training(dealer, cells[dealer.id]):
            found[Need.ABSENT].append(Absence(dealer, (now - since).days, has_trained))
    return {need: entries for need, entries in found.items() if entries}


def _next_step(cell: Cell, now: datetime) -> Need | None:
    if cell.awaits_sign_off:
        return Need.SIGNATURE
    if status := cell.status:
        lapsed = status.renewal and not status.certification.withdrawal
        return Need.RENEWAL if lapsed or status.expires_soon(now) else None
    return Need.EXAM if cell.state is State.READY and cell.may_take_exam else None


def _is_stuck(dealer: Person, cell: Cell, estimator: Estimator, now: datetime) -> bool:
    """Whether recent work has ended in a failed exam, a habit that stays, or no gain."""
    if cell.exam and cell.failed_exam and now - cell.exam.opened_at < _LATELY:
        return True
    if not (cell.last_hand and now - cell.last_hand < _LATELY):
        return False
    if any(habit.times_named >= _STUCK_AFTER_MISTAKES for habit in cell.habits.values()):
        return True
    if cell.hands < cell.rule.hands:
        return False
    if cell.estimate is None:  # The coach can be too busy with their misses to gather one.
        return 100 * cell.right < WEAK_UNDER_PERCENT * cell.hands
    if not cell.is_over:
        return False
    before = estimator.of(dealer.id, hands_ago=_HANDS_TO_GAIN)
    return bool(before and cell.estimate.per_100 > _LEFT_AFTER_A_GAIN * before.per_100)


def _in_training(dealer: Person, cells: Sequence[Cell]) -> bool:
    """Whether they only deal, and have yet to be ready for any game."""
    learning = (State.NOT_STARTED, State.PRACTICING)
    return dealer.roles == DEALER_ONLY and all(cell.state in learning for cell in cells)


def _overdue(db: Db, house: House, now: datetime) -> Iterator[Task]:
    today = now.astimezone(house.zone).date()
    for one in assignments.due_between(db, today - _OVERDUE_SHOWS_FOR, today - timedelta(days=1)):
        yield from (t for t in work.tasks_in(db, one, now) if t.state is work.State.OVERDUE)
