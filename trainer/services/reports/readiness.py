"""Who is ready for which game, and why the others are not."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import ClassVar

from trainer.drills.scheduling import SkillRecord
from trainer.drills.skills import Skill, skills_for
from trainer.pit.house_rules.changes import payouts_differ
from trainer.rules.games import Game
from trainer.services.certifications import Status, passes_to_sign, statuses
from trainer.store import audit_log, exams, reports, rule_versions, settings, skill_records
from trainer.store.audit_log import Area
from trainer.store.connection import Db
from trainer.store.exams import Exam
from trainer.store.people import Person
from trainer.store.settings import House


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
    PASSED = "passed"
    READY = "ready"
    PRACTISING = "practising"
    LAPSED = "lapsed"
    NOT_STARTED = "not_started"

    @property
    def label(self) -> str:
        longer = {State.PASSED: "Awaiting sign-off", State.READY: "Ready for the exam"}
        return longer.get(self) or self.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Cell:
    """One dealer and one game."""

    game: Game
    rule: ReadinessRule
    hands: int
    """How many hands the rule looked at."""
    right: int
    outdated: int
    """Among the last hands, those that do not count because the payouts have changed."""
    unshown: Sequence[Skill]
    """The core skills that do not yet meet the rule."""
    status: Status | None
    exam: Exam | None
    awaits_sign_off: bool

    @property
    def state(self) -> State:
        if self.status:
            return State.LAPSED if self.status.renewal else State.CERTIFIED
        if self.awaits_sign_off:
            return State.PASSED
        if not (self.hands or self.outdated or self.exam):
            return State.NOT_STARTED
        return State.PRACTISING if self._shortfalls() else State.READY

    @property
    def reason(self) -> str:
        if self.status and not self.status.renewal:
            unexamined = self.status.certification.exam_id is None
            said = ["Signed off with no passed exam."] if unexamined else []
            return " ".join([*said, *self._exam_news()])
        said = [self.status.renewal or ""] if self.status else []
        said += self._exam_news()
        if self.awaits_sign_off:
            said.append("The table test comes next.")
        elif self.hands or self.outdated:
            said += self._shortfalls() or ["Practice meets the rule."]
        else:
            said.append("No practice yet.")
        return " ".join(said)

    def _exam_news(self) -> list[str]:
        """The last exam, if it is a pass still to be signed or a fail since any signing."""
        exam, status = self.exam, self.status
        if exam is None or (exam.passed and not self.awaits_sign_off):
            return []
        if status and exam.opened_at < status.certification.signed_at and not exam.passed:
            return []
        result = "Passed the exam" if exam.passed else "Did not pass the last exam"
        return [f"{result}, with {exam.right} of {exam.hands}."]

    def _shortfalls(self) -> list[str]:
        rule, found = self.rule, []
        if self.hands < rule.hands:
            short = rule.hands - self.hands
            why = " under the new payouts" if self.outdated else ""
            found.append(f"Needs {short:,} more hand{'s' * (short > 1)}{why}.")
        if 100 * self.right < rule.percent * self.hands:
            found.append(f"{100 * self.right // self.hands}% right, under {rule.percent}%.")
        if len(self.unshown) > 2:
            found.append(f"{len(self.unshown)} core skills to show.")
        elif self.unshown:
            found.append(f"Still to show: {'; '.join(skill.name for skill in self.unshown)}.")
        return found


def of_people(
    db: Db, people: Sequence[Person], games: Sequence[Game], now: datetime
) -> dict[int, list[Cell]]:
    """By person, a cell for each game."""
    rule, ids = settings.load(db, ReadinessRule), [person.id for person in people]
    certified, results = statuses(db, ids, now), exams.latest_results(db, ids)
    to_sign = {(one.person_id, one.game) for one in passes_to_sign(db, ids, now)}
    cells: dict[int, list[Cell]] = {id: [] for id in ids}
    for game in games:
        skills = skills_for(rule_versions.main_in_force(db, game, now).rules).values()
        current = _paying_as_now(db, game, now)
        for id in ids:
            counts = reports.last_hands(db, id, game.id, rule.hands, current)
            unshown = _unshown(skills, skill_records.load(db, id, game.id), rule)
            key = (id, game.id)
            evidence = (certified.get(key), results.get(key), key in to_sign)
            cells[id].append(Cell(game, rule, *counts, unshown, *evidence))
    return cells


def of_person(db: Db, person: Person, now: datetime) -> list[Cell]:
    return of_people(db, [person], settings.load(db, House).games, now)[person.id]


def change_rule(db: Db, actor: Person, rule: ReadinessRule, now: datetime) -> None:
    with db.writing():
        if rule != settings.load(db, ReadinessRule):
            settings.save(db, rule)
            audit_log.record(db, actor, Area.SETTINGS, f"Ready now means {rule}", now)


def _paying_as_now(db: Db, game: Game, now: datetime) -> list[int]:
    """The ids of the versions whose payouts are those of some table today."""
    in_force = rule_versions.all_in_force(db, game, now)
    return [
        version.id
        for rule_set in rule_versions.rule_sets(db, game)
        for version in rule_versions.history(db, rule_set.id)
        if not all(payouts_differ(version.rules, today.rules) for today in in_force)
    ]


def _unshown(
    skills: Iterable[Skill], records: Mapping[str, SkillRecord], rule: ReadinessRule
) -> list[Skill]:
    unseen = SkillRecord()
    return [s for s in skills if s.core and not rule.is_shown(records.get(s.id, unseen))]
