"""Asking about a hand and scoring it, whatever the drill and the mode."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from statistics import median
from typing import NamedTuple

from trainer.drills.blame import skills_missed
from trainer.drills.grading import Answer, mark, mispaid, mistakes
from trainer.drills.mistakes import Finding
from trainer.drills.questions import Step, Value, steps_for
from trainer.drills.scheduling import SkillRecord, after_hand, is_slow
from trainer.drills.skills import skills_shown
from trainer.rules import SeatSettlement, Settlement, settle
from trainer.store import attempts, rule_versions, skill_records
from trainer.store.attempts import Attempt, Mode, Score
from trainer.store.connection import Db
from trainer.store.rule_versions import Version

INTERRUPTED_AFTER_MS_A_SEAT = 120_000

_RECENT_HANDS = 30
_ENOUGH_FOR_A_USUAL_PACE = 5


@dataclass(frozen=True)
class Quiz:
    """An attempt with all that follows from it, under its own version of the rules."""

    attempt: Attempt
    version: Version
    settlement: Settlement
    steps: Sequence[Step]
    answers: Mapping[str, Answer]
    """Those given so far, by their question's name."""

    @property
    def step_number(self) -> int:
        """How many steps have been answered."""
        return sum(step.questions[0].name in self.answers for step in self.steps)

    @property
    def step(self) -> Step:
        """The step to answer now; for a closed attempt, the last."""
        return self.steps[min(self.step_number, len(self.steps) - 1)]


def quiz_for(db: Db, attempt: Attempt) -> Quiz:
    version = rule_versions.get(db, attempt.version_id)
    settlement = settle(attempts.round_of(db, attempt), version.rules)
    steps = steps_for(attempt.drill, settlement, attempt.setup)
    begun = attempt.score or len(steps) > 1
    given = attempts.answers(db, attempt.id) if begun else []
    return Quiz(attempt, version, settlement, steps, {f"{a.seat}-{a.question}": a for a in given})


def answer(
    db: Db, quiz: Quiz, given: Mapping[str, Value], now: datetime, *, looked_away: bool = False
) -> bool:
    """Record the answers to the quiz's present step, and score the hand after its last.

    False, with nothing changed, if that step has been answered already.
    """
    new = [mark(q, given[q.name], quiz.settlement) for q in quiz.step.questions]
    with db.writing():
        earlier = attempts.answers(db, quiz.attempt.id)
        if quiz.attempt.score or len(earlier) != len(quiz.answers):
            return False
        attempts.add_answers(db, quiz.attempt.id, new)
        if quiz.step is quiz.steps[-1]:
            _score(db, quiz, earlier + new, now, looked_away)
        elif looked_away:
            attempts.interrupt(db, quiz.attempt.id)
    return True


def _score(db: Db, quiz: Quiz, answers: Sequence[Answer], now: datetime, looked_away: bool) -> None:
    attempt, settlement = quiz.attempt, quiz.settlement
    ms = attempt.elapsed_ms(now)
    too_long = ms > INTERRUPTED_AFTER_MS_A_SEAT * len(settlement.seats)
    interrupted = attempt.interrupted or looked_away or too_long
    # A table's time says nothing about any one of its seats.
    slow = (
        len(settlement.seats) == 1 and not interrupted and _is_slow(db, attempt, ms, len(answers))
    )
    findings = mistakes(settlement, answers)
    seats = [_seat_skills(settlement, seat, answers, findings) for seat in settlement.seats]
    overpaid, underpaid = mispaid(settlement, answers)
    score = Score(
        answered_at=now,
        ms=ms,
        correct=all(answer.correct for answer in answers),
        interrupted=interrupted,
        slow=slow,
        overpaid=overpaid,
        underpaid=underpaid,
        skills=_once_each(seat.shown for seat in seats),
        missed=_once_each(seat.missed for seat in seats),
        causes=_once_each([one.cause for one in found] for found in findings.values()),
    )
    attempts.close(db, attempt.id, score)
    if attempt.drill.settles:
        for seat in seats:
            right = {skill: skill not in seat.missed for skill in seat.shown}
            attempts.add_sightings(db, attempt, seat.number, right, now)
        if attempt.mode is Mode.PRACTICE:
            _tell_the_coach(db, attempt, seats, slow, now)


class _SeatSkills(NamedTuple):
    number: int
    shown: Sequence[str]
    missed: Sequence[str]


def _seat_skills(
    settlement: Settlement,
    seat: SeatSettlement,
    answers: Sequence[Answer],
    findings: Mapping[int, Sequence[Finding]],
) -> _SeatSkills:
    number, shown = seat.seat.number, skills_shown(settlement, seat)
    wrong = {answer.question for answer in answers if answer.seat == number and not answer.correct}
    missed = skills_missed(shown, wrong, findings.get(number, ()), settlement.rules)
    return _SeatSkills(number, shown, missed)


def _tell_the_coach(
    db: Db, attempt: Attempt, seats: Sequence[_SeatSkills], slow: bool, now: datetime
) -> None:
    records = skill_records.load(db, attempt.person_id, attempt.game)
    changed: dict[str, SkillRecord] = {}
    for place, (_, shown, missed) in enumerate(seats):
        # A look-alike tests the skill that it imitates, though it does not show it.
        target = None if place else attempt.target
        blames_target = bool(missed) and (target in missed or target not in shown)
        for skills, right in (([id for id in shown if id not in missed], True), (missed, False)):
            own = target if blames_target is not right else None
            changed |= after_hand(records | changed, skills, own, right=right, slow=slow, now=now)
    skill_records.update(db, attempt.person_id, attempt.game, changed)


def _once_each(lists: Iterable[Sequence[str]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(lists)))


def _is_slow(db: Db, attempt: Attempt, ms: int, questions: int) -> bool:
    times = attempts.recent_times(db, attempt, _RECENT_HANDS)
    usual = median(times) / 1000 / questions if len(times) >= _ENOUGH_FOR_A_USUAL_PACE else None
    return is_slow(ms / 1000, usual, questions)
