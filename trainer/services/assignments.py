"""Setting work, doing it, and where each person stands with it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from enum import StrEnum
from random import Random
from typing import NamedTuple

from trainer.drills.plans import Plan
from trainer.drills.skills import find_skill
from trainer.rules import RefusedError
from trainer.services import practice
from trainer.store import assignments, people, runs, settings
from trainer.store.assignments import Assignment, Progress
from trainer.store.attempts import Mode
from trainer.store.connection import Db
from trainer.store.people import Person, Role
from trainer.store.settings import House

_DOUBLE_CLICK = timedelta(minutes=1)
_FURTHEST_DUE = timedelta(days=366)


class State(StrEnum):
    OVERDUE = "overdue"
    NOT_STARTED = "not started"
    STARTED = "started"
    DONE_LATE = "done late"
    DONE = "done"
    WITHDRAWN = "withdrawn"


class Task(NamedTuple):
    """An assignment, for one person."""

    assignment: Assignment
    person: Person
    progress: Progress
    state: State

    @property
    def to_do(self) -> bool:
        return not (self.progress.done_at or self.assignment.withdrawn_at)


def assign(
    db: Db,
    author: Person,
    plan: Plan,
    *,
    hands: int,
    due_on: date,
    dealers: Sequence[Person] = (),
    group: str = "",
    note: str = "",
    now: datetime,
) -> int:
    """Set work for these dealers and for those who are in the group now."""
    with db.writing():
        _check_due(db, due_on, now)
        if plan.game in settings.load(db, House).games_off:
            raise RefusedError("The house does not offer this game.")
        rules = practice.version_for(db, plan, now).rules
        for skill in plan.skills:
            find_skill(rules, skill)
        members = _members(db, group)
        if group and not members:
            raise RefusedError("That group has no active dealers.", field="group")
        if not (chosen := {person.id for person in (*dealers, *members)}):
            raise RefusedError("Choose a group, or at least one person.", field="group")
        for last in assignments.latest(db, 1):
            had = (last.author_id, last.plan, last.hands, last.due_on, last.note)
            recent = now - last.created_at < _DOUBLE_CLICK and not last.withdrawn_at
            same = recent and had == (author.id, plan, hands, due_on, note)
            if same and assignments.progress(db, last).keys() == chosen:
                return last.id
        made = assignments.add(
            db, author.id, plan, hands=hands, due_on=due_on, note=note, group=group, now=now
        )
        assignments.add_people(db, made, chosen)
        return made


def move_due_date(db: Db, assignment: Assignment, due_on: date, now: datetime) -> None:
    with db.writing():
        _check_due(db, due_on, now)
        assignments.set_due(db, assignment.id, due_on)


def newcomers(db: Db, assignment: Assignment) -> list[Person]:
    """Those who have joined its group since it was set."""
    had = assignments.progress(db, assignment)
    return [person for person in _members(db, assignment.group) if person.id not in had]


def work_on(db: Db, person: Person, assignment: Assignment, now: datetime, random: Random) -> int:
    """The id of the hand to answer next. The session lasts until the assignment is done."""
    with db.writing():
        progress = assignments.progress(db, assignment, person.id).get(person.id)
        if progress is None or assignment.withdrawn_at:
            raise RefusedError("This assignment is no longer set for you.")
        if progress.done_at:
            raise RefusedError("You have done this assignment.")
        last = runs.latest(db, person.id, Mode.PRACTICE)
        resuming = last and last.assignment_id == assignment.id
        if last and resuming and (hand := practice.next_hand(db, last.id, now, random)):
            return hand
        plan = replace(assignment.plan, hands=assignment.hands - progress.answered)
        return practice.start(db, person, plan, now, random, assignment_id=assignment.id)


def tasks_of(db: Db, person: Person, now: datetime) -> list[Task]:
    """The last set first."""
    house = settings.load(db, House)
    return [
        _task(one, person, assignments.progress(db, one, person.id)[person.id], house, now)
        for one in assignments.of_person(db, person.id)
    ]


def tasks_in(db: Db, assignment: Assignment, now: datetime) -> list[Task]:
    """Those who are furthest behind first. Someone deactivated shows only if they did it."""
    house = settings.load(db, House)
    tasks = [
        _task(assignment, person, progress, house, now)
        for person_id, progress in assignments.progress(db, assignment).items()
        if (person := people.get(db, person_id)) and (person.active or progress.done_at)
    ]
    return sorted(tasks, key=lambda task: (task.progress.answered, task.person.name.casefold()))


def _task(
    assignment: Assignment, person: Person, progress: Progress, house: House, now: datetime
) -> Task:
    late = (progress.done_at or now).astimezone(house.zone).date() > assignment.due_on
    if progress.done_at:
        state = State.DONE_LATE if late else State.DONE
    elif assignment.withdrawn_at:
        state = State.WITHDRAWN
    elif late:
        state = State.OVERDUE
    else:
        state = State.STARTED if progress.answered else State.NOT_STARTED
    return Task(assignment, person, progress, state)


def _members(db: Db, group: str) -> list[Person]:
    return people.find(db, role=Role.DEALER, group=group) if group else []


def _check_due(db: Db, due_on: date, now: datetime) -> None:
    today = now.astimezone(settings.load(db, House).zone).date()
    if not timedelta(0) <= due_on - today <= _FURTHEST_DUE:
        raise RefusedError("Choose today, or a day within the next year.", field="due_on")
