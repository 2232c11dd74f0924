"""Who is ready for which game, and why the others are not."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import ClassVar

from trainer.drills.estimate import Estimate
from trainer.drills.habits import HabitRecord
from trainer.drills.scheduling import SkillRecord
from trainer.drills.skills import Skill, skills_for
from trainer.rules.games import Game
from trainer.services.certifications import Status, passes_to_sign, statuses, why_stale
from trainer.services.exams import why_no_retake
from trainer.services.reports.estimates import Estimator
from trainer.store import (
    audit_log,
    exams,
    habit_records,
    reports,
    settings,
    skill_records,
)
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
            f"at most {self.most_mispays} mispays per 100 real hands after {self.hands:,} hands of "
            f"practice, with no habit open, and every core skill seen at least {seen} and right "
            f"the last {last}"
        )

    @property
    def most_mispays(self) -> int:
        return 100 - self.percent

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
    estimate: Estimate | None
    weakest: Sequence[str]
    """Up to three weak skills, by id, the one that would cost most at a table first."""
    habits: Mapping[str, HabitRecord]
    """Those that are open, by id."""
    status: Status | None
    exam: Exam | None
    """The last one that counts."""
    awaits_sign_off: bool
    setback: str | None
    """Why that exam's pass is no longer evidence, or why its fail cannot be retaken."""

    @property
    def version_id(self) -> int | None:
        """The rules of the dealer's last exam or certification, for the next step to follow."""
        last = self._fresh_exam or (self.status and self.status.certification)
        return last.version_id if last else None

    @property
    def may_take_exam(self) -> bool:
        """False while the dealer has no retake left."""
        return not (self.exam and not self.exam.passed and self.setback)

    @property
    def state(self) -> State:
        if self.status:
            return State.LAPSED if self.status.renewal else State.CERTIFIED
        if self.awaits_sign_off:
            return State.PASSED
        if not (self.hands or self.outdated or self.exam):
            return State.NOT_STARTED
        return State.PRACTISING if self.shortfalls else State.READY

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
            said += self.shortfalls or ["Practice meets the rule."]
        else:
            said.append("No practice yet.")
        return " ".join(said)

    @property
    def _fresh_exam(self) -> Exam | None:
        """The last exam, or None if a certification has been signed since and has the last word."""
        exam, signed = self.exam, self.status and self.status.certification
        old = exam and signed and (signed.exam_id == exam.id or exam.opened_at < signed.signed_at)
        return None if old and not self.awaits_sign_off else exam

    def _exam_news(self) -> list[str]:
        if not (exam := self._fresh_exam):
            return [] if self.may_take_exam else [self.setback or ""]
        result = "Passed the exam" if exam.passed else "Did not pass the last exam"
        return [f"{result}, with {exam.score}.", *filter(None, [self.setback])]

    @property
    def shortfalls(self) -> list[str]:
        """A sentence for each way in which practice falls short of the rule."""
        rule, found = self.rule, []
        if self.hands < rule.hands:
            short = rule.hands - self.hands
            why = " under the new payouts" if self.outdated else ""
            found.append(f"Needs {short:,} more hand{'s' * (short > 1)}{why}.")
        elif self.estimate is None:
            found.append("Needs more hands from the coach for an estimate.")
        if self.estimate and self.estimate.per_100 > rule.most_mispays:
            found.append(
                f"Would mispay {self.estimate.per_100:.1f} in 100, over {rule.most_mispays}."
            )
        if count := len(self.habits):
            found.append(f"{count} habit{'s' * (count > 1)} to show gone.")
        if len(self.unshown) > 2:
            found.append(f"{len(self.unshown)} core skills to show.")
        elif self.unshown:
            found.append(f"Still to show: {'; '.join(skill.name for skill in self.unshown)}.")
        return found


def of_people(
    db: Db, people: Sequence[Person], games: Sequence[Game], now: datetime
) -> dict[int, list[Cell]]:
    """A cell for each game, by person's id."""
    rule, ids = settings.load(db, ReadinessRule), [person.id for person in people]
    certified, results = statuses(db, ids, now), exams.latest_results(db, ids)
    to_sign = {(one.person_id, one.game) for one in passes_to_sign(db, ids, now)}
    cells: dict[int, list[Cell]] = {id: [] for id in ids}
    for game in games:
        estimator = Estimator(db, game, now)
        skills = skills_for(estimator.rules)
        for id in ids:
            status, exam = certified.get((id, game.id)), results.get((id, game.id))
            records, estimate = skill_records.load(db, id, game.id), estimator.of(id)
            habits = habit_records.load(db, id, game.id)
            cell = Cell(
                game,
                rule,
                *reports.last_hands(db, id, game.id, rule.hands, estimator.version_ids),
                unshown=_unshown(skills.values(), records, rule),
                estimate=estimate,
                weakest=[skill for skill in _weakest(estimate, records) if skill in skills][:3],
                habits={habit: record for habit, record in habits.items() if record.is_open},
                status=status,
                exam=exam,
                awaits_sign_off=(id, game.id) in to_sign,
                setback=_setback(db, exam, status, now),
            )
            cells[id].append(cell)
    return cells


def of_person(db: Db, person: Person, now: datetime) -> list[Cell]:
    return of_people(db, [person], settings.load(db, House).games, now)[person.id]


def change_rule(db: Db, actor: Person, rule: ReadinessRule, now: datetime) -> None:
    with db.writing():
        if rule != settings.load(db, ReadinessRule):
            settings.save(db, rule)
            audit_log.record(db, actor, Area.SETTINGS, f"Ready now means {rule}", now)


def _setback(db: Db, exam: Exam | None, status: Status | None, now: datetime) -> str | None:
    if exam is None or (status and status.certification.exam_id == exam.id):
        return None
    if exam.passed:
        return why_stale(db, exam, now)
    return why_no_retake(db, exam.person_id, exam.game, now)


def _weakest(estimate: Estimate | None, records: Mapping[str, SkillRecord]) -> list[str]:
    """The skills that are weak today, in the order of what they would cost at a table."""
    cost = estimate.by_skill if estimate else {}
    weak = [skill for skill, record in records.items() if record.is_weak]
    return sorted(weak, key=lambda skill: (-cost.get(skill, 0), -records[skill].doubt))


def _unshown(
    skills: Iterable[Skill], records: Mapping[str, SkillRecord], rule: ReadinessRule
) -> list[Skill]:
    unseen = SkillRecord()
    return [s for s in skills if s.core and not rule.is_shown(records.get(s.id, unseen))]
