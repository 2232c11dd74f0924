"""Simulated dealers, who practise through the same services as real ones."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random
from typing import NamedTuple

from trainer.drills.ladder import Drill
from trainer.drills.mistakes import realistic_mispay
from trainer.drills.plans import Plan
from trainer.drills.questions import Value
from trainer.drills.skills import skills_shown
from trainer.services import practice
from trainer.services.attempts import Quiz, answer_step, quiz_for
from trainer.store import attempts
from trainer.store.connection import Db
from trainer.store.people import Person

DAYS = timedelta(days=28)

_HANDS_A_SESSION = 12
_MISS_WHEN_WEAK = 0.55
_OTHER_GAMES = ("jackpot", "ultimate")
_DRILLS = (*[Drill.SETTLE] * 10, Drill.READ, Drill.CHIPS, Drill.CHECK)


class Profile(NamedTuple):
    effort: int
    """Its share of the hands."""
    slips: float
    seconds: float
    weak_at: tuple[str, ...] = ()


STRONG = Profile(30, 0.004, 8)
PROFILES = (
    Profile(14, 0.04, 14, ("bad-beat-flush", "bad-beat-straight", "no-qualify-lose")),
    *(STRONG, STRONG, STRONG),
    Profile(10, 0.12, 19, ("no-qualify-lose", "three-to-two", "no-wrap", "trips-on-fold")),
    Profile(12, 0.03, 11, ("no-wrap", "no-qualify-fold")),
    Profile(3, 0.2, 24, ("no-qualify-lose", "kicker", "trips-on-loss")),
    Profile(0, 0, 0),
)


@dataclass
class Learner:
    person: Person
    profile: Profile
    random: Random

    def answers(self, quiz: Quiz, rust: float = 1) -> dict[str, Value]:
        """The right answers, or those of a dealer with one wrong belief."""
        given = {question.name: question.due for question in quiz.step.questions}
        for seat in quiz.settlement.seats:
            weak = set(skills_shown(quiz.settlement, seat)) & set(self.profile.weak_at)
            if self.random.random() < rust * (_MISS_WHEN_WEAK if weak else self.profile.slips):
                mispay = realistic_mispay(quiz.settlement, seat, self.random) or {}
                named = {f"{seat.seat.number}-{key}": net for key, net in mispay.items()}
                given |= {name: net for name, net in named.items() if name in given}
        return given

    def time_taken(self, rust: float = 1) -> timedelta:
        return timedelta(seconds=self.profile.seconds * rust * self.random.lognormvariate(0, 0.25))

    def practise(self, db: Db, count: int, now: datetime, tick: Callable[[int], object]) -> None:
        """So many hands over four weeks, mostly of Heads Up, getting better as they go."""
        for done in range(0, count, _HANDS_A_SESSION):
            size, left = min(_HANDS_A_SESSION, count - done), 1 - done / count
            at = now - DAYS * left * self.random.uniform(0.99, 1) - timedelta(hours=6)
            game = "heads-up" if self.random.random() < 0.85 else self.random.choice(_OTHER_GAMES)
            plan = Plan(game=game, drill=self.random.choice(_DRILLS), hands=size)
            first = practice.start(db, self.person, plan, at, self.random)
            self.work_through(db, first, at, rust=0.7 + 0.7 * left)
            tick(size)

    def work_through(self, db: Db, hand: int | None, at: datetime, rust: float = 1) -> None:
        """Answer this hand and the rest of its session."""
        while hand and (attempt := attempts.get(db, hand)) and attempt.run_id:
            quiz = quiz_for(db, attempt)
            at += self.time_taken(rust)
            answer_step(db, quiz, self.answers(quiz, rust), at)
            hand = practice.next_hand(db, attempt.run_id, at, self.random)
