"""Who is ready for which game, and why the others are not."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import ClassVar

from trainer.drills.scheduling import SkillRecord
from trainer.drills.skills import Skill, skills_for
from trainer.rules.games import Game
from trainer.services.training.certifications import Status, passes_to_sign, statuses
from trainer.store import audit_log, reports, rule_versions, settings, sittings, skill_records
from trainer.store.audit_log import Area
from trainer.store.connection import Db
from trainer.store.people import Person
from trainer.store.settings import House
from trainer.store.sittings import Sitting


@dataclass(frozen=True)
class ReadinessRule:
    KEY: ClassVar[str] = "readiness"

    percent: int = 95
    hands: int = 100
    times_seen: int = 3
    right_in_a_row: int = 2

    def __str__(self) -> str:
        seen = "once" if self.times_seen == 1 else f"{self.times_seen} times"
        last = "time" if self.right_in_a_row == 1 else f"{self.right_in_a_row} times"
        return (
            f"{self.percent}% of the last {self.hands:,} dealt hands wholly right, with every core "
            f"skill seen at least {seen} and right the last {last}"
        )

    def is_shown(self, record: SkillRecord) -> bool:
        return record.seen >= self.times_seen and record.streak >= self.right_in_a_row


class State(StrEnum):
    CERTIFIED = "certified"
    READY = "ready"
    PRACTISING = "practising"
    LAPSED = "lapsed"
    NOT_STARTED = "not_started"

    @property
    def label(self) -> str:
        return "Ready for the exam" if self is State.READY else self.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Cell:
    """One dealer and one game."""

    game: Game
    rule: ReadinessRule
    hands: int
    """How many hands the rule looked at."""
    right: int
    unshown: Sequence[Skill]
    """The core skills that do not yet meet the rule."""
    status: Status | None
    exam: Sitting | None
    awaits_sign_off: bool

    @property
    def state(self) -> State:
        if self.status:
            return State.LAPSED if self.status.renewal else State.CERTIFIED
        if not self.hands:
            return State.PRACTISING if self.exam else State.NOT_STARTED
        return State.PRACTISING if self._shortfalls() else State.READY

    @property
    def reason(self) -> str:
        if self.status and not self.status.renewal:
            return "Signed off, and the payouts have not changed since."
        said = [self.status.renewal or ""] if self.status else []
        if self.exam and (self.awaits_sign_off or not (self.status or self.exam.passed)):
            result = "Passed" if self.exam.passed else "Did not pass"
            said.append(f"{result} the exam with {self.exam.right} of {self.exam.hands}.")
        if self.hands:
            said += self._shortfalls() or ["Practice meets the rule."]
        else:
            said.append("No dealt hand has been settled yet.")
        return " ".join(said)

    def _shortfalls(self) -> list[str]:
        rule, found = self.rule, []
        if self.hands < rule.hands:
            short = rule.hands - self.hands
            found.append(f"Needs {short:,} more hand{'s' * (short > 1)}.")
        if 100 * self.right < rule.percent * self.hands:
            found.append(f"{100 * self.right // self.hands}% right, under {rule.percent}%.")
        if len(self.unshown) > 2:
            found.append(f"{len(self.unshown)} core skills are still to show.")
        elif self.unshown:
            found.append(f"Still to show: {'; '.join(skill.name for skill in self.unshown)}.")
        return found


def of_people(
    db: Db, people: Sequence[Person], games: Sequence[Game], now: datetime
) -> dict[int, list[Cell]]:
    """By person, a cell for each game."""
    rule, ids = settings.load(db, ReadinessRule), [person.id for person in people]
    certified, exams = statuses(db, ids, now), sittings.latest_results(db, ids)
    to_sign = {(one.person_id, one.game) for one in passes_to_sign(db, ids, now)}
    cells: dict[int, list[Cell]] = {id: [] for id in ids}
    for game in games:
        skills = skills_for(rule_versions.main_in_force(db, game, now).rules).values()
        for id in ids:
            hands, right = reports.last_hands(db, id, game.id, rule.hands)
            unshown = _unshown(skills, skill_records.load(db, id, game.id), rule)
            key = (id, game.id)
            evidence = (certified.get(key), exams.get(key), key in to_sign)
            cells[id].append(Cell(game, rule, hands, right, unshown, *evidence))
    return cells


def of_person(db: Db, person: Person, now: datetime) -> list[Cell]:
    return of_people(db, [person], settings.load(db, House).games, now)[person.id]


def change_rule(db: Db, actor: Person, rule: ReadinessRule, now: datetime) -> None:
    with db.writing():
        if rule != settings.load(db, ReadinessRule):
            settings.save(db, rule)
            audit_log.record(db, actor, Area.SETTINGS, f"Ready now means {rule}", now)


def _unshown(
    skills: Iterable[Skill], records: Mapping[str, SkillRecord], rule: ReadinessRule
) -> list[Skill]:
    unseen = SkillRecord()
    return [s for s in skills if s.core and not rule.is_shown(records.get(s.id, unseen))]
