"""Reports on many people at once: their scores, and a heat map of their skills."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from trainer.drills.skills import Skill, skills_for
from trainer.rules.games import Game
from trainer.rules.money import Cents
from trainer.services.reports.scores import Scores
from trainer.store import reports, rule_versions
from trainer.store.connection import Db, from_ms_or_none
from trainer.store.people import Person
from trainer.store.reports import Scope

WEAK_UNDER_PERCENT = 80


class Totals(NamedTuple):
    person: Person
    scores: Scores
    overpaid: Cents
    underpaid: Cents
    last_hand: datetime | None


def totals(db: Db, person: Person, scope: Scope) -> Totals:
    seen, right, times, overpaid, underpaid, last = reports.totals_of(db, person.id, scope)
    scores = Scores.counted(seen, right, times)
    return Totals(person, scores, overpaid, underpaid, from_ms_or_none(last))


@dataclass(slots=True)
class ClassSkill:
    skill: Skill
    seen: int = 0
    right: int = 0
    dealers: int = 0
    """How many have seen it."""
    weak_dealers: list[int] = field(default_factory=list)
    """The ids of those who miss it too often."""


@dataclass(frozen=True)
class HeatMap:
    skills: Sequence[ClassSkill]
    cells: dict[tuple[int, str], tuple[int, int]]
    """Times seen and times right, by person and skill."""

    def weak_at(self, skill_ids: Container[str]) -> set[int]:
        """The ids of the dealers who are weak at any of these skills."""
        return {id for one in self.skills if one.skill.id in skill_ids for id in one.weak_dealers}

    def most_missed(self, count: int) -> list[ClassSkill]:
        """The skills at which most dealers are weak, so that one busy dealer does not decide."""
        missed = [skill for skill in self.skills if skill.weak_dealers]
        missed.sort(key=lambda one: (-len(one.weak_dealers), one.right / one.seen))
        return missed[:count]


def heat_map(db: Db, people: Sequence[Person], game: Game, scope: Scope, now: datetime) -> HeatMap:
    catalogue = skills_for(rule_versions.main_in_force(db, game, now).rules)
    skills = {id: ClassSkill(skill) for id, skill in catalogue.items()}
    ids, cells = [person.id for person in people], {}
    for person, id, seen, right in reports.skill_counts(
        db, ids, skills, replace(scope, game=game.id)
    ):
        cells[person, id] = (seen, right)
        skill = skills[id]
        skill.seen += seen
        skill.right += right
        skill.dealers += 1
        if 100 * right < WEAK_UNDER_PERCENT * seen:
            skill.weak_dealers.append(person)
    return HeatMap(list(skills.values()), cells)
