"""A dealer's prospects in one game: their score's trend, their habits and what to work on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import ClassVar, NamedTuple

from trainer.drills.estimate import FEWEST_HANDS
from trainer.drills.habit_names import can_have, habit_name
from trainer.drills.habits import HabitRecord
from trainer.drills.skills import Skill, skills_for
from trainer.rules.games import with_house_bets
from trainer.services.course import progress as courses
from trainer.services.reports.estimates import Estimator
from trainer.services.reports.readiness import Cell
from trainer.store import habit_records, rule_versions
from trainer.store.connection import Db

_THINGS_TO_WORK_ON = 3


class Focus(NamedTuple):
    """A thing to work on: a habit, or else a skill."""

    name: str
    habit: HabitRecord | None = None
    skill: Skill | None = None
    is_weak: bool = False
    per_100: float = 0
    """The skill's part of the estimate."""


@dataclass(frozen=True)
class Outlook:
    FEWEST_HANDS: ClassVar[int] = FEWEST_HANDS

    cell: Cell
    rule_set_id: int
    trend: dict[int, float]
    habits: list[tuple[str, HabitRecord]]
    """Each that a mistake has named, with its name: the open ones first, then the latest."""
    to_work_on: list[Focus]
    course: courses.Course | None
    """None if they have not begun it."""


def outlook(db: Db, person_id: int, cell: Cell, now: datetime) -> Outlook:
    game, version = cell.game, rule_versions.main_in_force(db, cell.game, now)
    records = habit_records.load(db, person_id, game.id)
    felts = tuple(one.rules.game for one in rule_versions.all_in_force(db, game, now))
    dealt = with_house_bets(felts)[game.id]
    habits = [
        (habit_name(dealt, id), one)
        for id, one in records.items()
        if one.times_named and can_have(dealt, id)
    ]
    habits.sort(key=lambda habit: (habit[1].is_open, habit[1].last_seen), reverse=True)
    return Outlook(
        cell,
        version.rule_set_id,
        trend=Estimator(db, game, now).trend(person_id) if cell.estimate else {},
        habits=habits,
        to_work_on=list(islice(_to_work_on(cell, skills_for(version.rules)), _THINGS_TO_WORK_ON)),
        course=courses.of_people(db, [person_id], game, now).get(person_id),
    )


def _to_work_on(cell: Cell, skills: Mapping[str, Skill]) -> Iterator[Focus]:
    """Open habits, weak skills, those that keep the score too high, and core skills not shown."""
    for id, record in cell.habits.items():
        yield Focus(habit_name(cell.game, id), habit=record)
    cost = cell.estimate.by_skill if cell.estimate else {}
    costly = [id for id in cost if cell.is_over and id in skills]
    unshown = [skill.id for skill in cell.unshown if cell.hands]
    for id in dict.fromkeys([*cell.weakest, *costly, *unshown]):
        yield Focus(skills[id].name, None, skills[id], id in cell.weakest, cost.get(id, 0))
