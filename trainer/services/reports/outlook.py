"""A dealer's prospects in one game: their score's trend, their habits and what to work on."""

from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, NamedTuple

from trainer.drills.estimate import FEWEST_HANDS
from trainer.drills.habit_names import habit_name
from trainer.drills.habits import HabitRecord
from trainer.drills.skills import Skill, skills_for
from trainer.services.reports.estimates import Estimator
from trainer.services.reports.readiness import Cell
from trainer.store import habit_records, rule_versions
from trainer.store.connection import Db

_THINGS_TO_WORK_ON = 3


class Focus(NamedTuple):
    """A thing to work on: a habit, by its name, or else a skill."""

    habit: str | None = None
    tests_left: int = 0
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


def outlook(db: Db, person_id: int, cell: Cell, now: datetime) -> Outlook:
    game, version = cell.game, rule_versions.main_in_force(db, cell.game, now)
    records = habit_records.load(db, person_id, game.id)
    habits = [(habit_name(game, id), one) for id, one in records.items() if one.times_named]
    habits.sort(key=lambda habit: (habit[1].is_open, habit[1].last_seen), reverse=True)
    skills, cost = skills_for(version.rules), cell.estimate.by_skill if cell.estimate else {}
    to_work_on = [Focus(habit_name(game, id), one.tests_left) for id, one in cell.habits.items()]
    to_work_on += [
        Focus(skill=skills[id], is_weak=id in cell.weakest, per_100=cost.get(id, 0))
        for id in dict.fromkeys([*cell.weakest, *cost, *(skill.id for skill in cell.unshown)])
        if id in skills and (cell.is_over or id in cell.weakest or skills[id] in cell.unshown)
    ]
    trend = Estimator(db, game, now).trend(person_id) if cell.estimate else {}
    return Outlook(cell, version.rule_set_id, trend, habits, to_work_on[:_THINGS_TO_WORK_ON])
