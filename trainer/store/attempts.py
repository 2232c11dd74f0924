"""Attempts: a row made when a hand is dealt and closed once, with its answers as child rows."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from trainer.drills.grading import Answer
from trainer.drills.ladder import Drill, Setup
from trainer.drills.plans import Dealt
from trainer.drills.scoring import Score, SeatSkills
from trainer.rules import Round
from trainer.store.connection import Db, from_ms, from_ms_or_none, to_json, to_ms
from trainer.store.rounds import dump_round, load_round
from trainer.store.tables import Row, table

_attempts = table("attempts")
_answers = table("answers")
_sightings = table("sightings")


class Mode(StrEnum):
    """Scores of different modes are never blended."""

    PRACTICE = "practice"
    ENTERED = "entered"
    EXAM = "exam"

    @property
    def label(self) -> str:
        return {"practice": "Practice", "entered": "Entered hands", "exam": "Exams"}[self]


@dataclass(frozen=True)
class Attempt:
    id: int
    person_id: int
    run_id: int | None
    mode: Mode
    drill: Drill
    game: str
    version_id: int
    target: str | None
    shown_at: datetime
    paused_at: datetime | None
    paused_ms: int
    interrupted: bool
    score: Score | None
    """None while the hand is open."""
    _row: Row | sqlite3.Row

    # Lists need neither of these, so they are read only when asked for.
    @cached_property
    def setup(self) -> Setup:
        return Setup.from_dict(json.loads(self._row["setup"]))

    @cached_property
    def draft(self) -> list[tuple[str, str]]:
        return [(name, value) for name, value in json.loads(self._row["draft"] or "[]")]

    def elapsed_ms(self, now: datetime) -> int:
        """The time since it was shown, less any pauses."""
        running = to_ms(self.paused_at or now) - to_ms(self.shown_at)
        return max(running - self.paused_ms, 0)


def unsaved(person_id: int, game: str, version_id: int, now: datetime) -> Attempt:
    """An open hand of one seat that has no row, and so counts for nothing."""
    return Attempt(
        id=0,
        person_id=person_id,
        run_id=None,
        mode=Mode.ENTERED,
        drill=Drill.SETTLE,
        game=game,
        version_id=version_id,
        target=None,
        shown_at=now,
        paused_at=None,
        paused_ms=0,
        interrupted=False,
        score=None,
        _row={"setup": "{}", "draft": None},
    )


def round_of(db: Db, attempt: Attempt) -> Round:
    return load_round(db, attempt._row["round"], attempt.version_id)


def add(
    db: Db,
    person_id: int,
    hand: Dealt,
    *,
    mode: Mode,
    drill: Drill,
    version_id: int,
    run_id: int | None,
    now: datetime,
) -> int:
    """Store a hand that has just been dealt, and return its id."""
    row = {
        "person_id": person_id,
        "run_id": run_id,
        "mode": mode,
        "drill": drill,
        "game": hand.round.game.id,
        "version_id": version_id,
        "target": hand.target,
        "shown_at": to_ms(now),
        "round": dump_round(hand.round),
        "setup": to_json(hand.setup.to_dict()),
    }
    return _attempts(db).add(row)


def get(db: Db, attempt_id: int) -> Attempt | None:
    row = _attempts(db).first("id = ?", [attempt_id])
    return from_row(row) if row else None


def of_run(db: Db, run_id: int) -> list[Attempt]:
    """A run's attempts, oldest first."""
    return list(map(from_row, _attempts(db).rows_where("run_id = ?", [run_id], "id")))


def left_open(db: Db, person_id: int, mode: Mode) -> list[Attempt]:
    """A person's unanswered attempts, oldest first."""
    where = "person_id = ? AND mode = ? AND answered_at IS NULL"
    return list(map(from_row, _attempts(db).rows_where(where, [person_id, mode], "+id")))


def recent_times(db: Db, attempt: Attempt, count: int) -> list[int]:
    """The times of the right, unbroken answers among this person's last hands of this drill."""
    latest = _attempts(db).rows_where(
        "person_id = ? AND mode = ? AND answered_at IS NOT NULL",
        [attempt.person_id, attempt.mode],
        order_by="answered_at DESC",
        select="ms, drill, correct AND NOT interrupted AS counts",
        limit=count,
    )
    return [row["ms"] for row in latest if row["counts"] and row["drill"] == attempt.drill]


def carry_over(db: Db, attempt_id: int, run_id: int) -> None:
    """Move an open attempt into another run."""
    _attempts(db).update(attempt_id, {"run_id": run_id, "interrupted": True})


def interrupt(db: Db, attempt_id: int) -> None:
    _attempts(db).update(attempt_id, {"interrupted": True})


def pause(db: Db, attempt_id: int, draft: Sequence[tuple[str, str]], now: datetime) -> None:
    db.execute(
        """UPDATE attempts SET paused_at = ?, draft = ?, interrupted = 1
           WHERE id = ? AND answered_at IS NULL AND paused_at IS NULL""",
        [to_ms(now), to_json(draft), attempt_id],
    )


def resume(db: Db, attempt_id: int, now: datetime) -> None:
    db.execute(
        """UPDATE attempts SET paused_ms = paused_ms + max(? - paused_at, 0), paused_at = NULL
           WHERE id = ? AND paused_at IS NOT NULL""",
        [to_ms(now), attempt_id],
    )


def close(db: Db, attempt_id: int, score: Score) -> None:
    """Store the score of an open attempt."""
    values = score._asdict() | {
        "id": attempt_id,
        "answered_at": to_ms(score.answered_at),
        "skills": " ".join(score.skills),
        "missed": " ".join(score.missed),
        "causes": " ".join(score.causes),
    }
    db.execute(
        """UPDATE attempts SET answered_at = :answered_at, ms = :ms, correct = :correct,
           interrupted = :interrupted, slow = :slow, overpaid = :overpaid, underpaid = :underpaid,
           skills = :skills, missed = :missed, causes = :causes, paused_at = NULL, draft = NULL
           WHERE id = :id AND answered_at IS NULL""",
        values,
    )


def add_answers(db: Db, attempt_id: int, answers: Iterable[Answer]) -> None:
    _answers(db).insert_all({"attempt_id": attempt_id, **answer._asdict()} for answer in answers)


def answers(db: Db, attempt_id: int) -> list[Answer]:
    return [
        Answer(row["seat"], row["question"], row["kind"], row["given"], row["due"])
        for row in _answers(db).rows_where("attempt_id = ?", [attempt_id])
    ]


def add_sightings(db: Db, attempt: Attempt, seats: Iterable[SeatSkills], now: datetime) -> None:
    """Add a row for each skill that each seat showed, or that a mistake there points to."""
    hand = {
        "mode": attempt.mode,
        "game": attempt.game,
        "person_id": attempt.person_id,
        "answered_at": to_ms(now),
        "attempt_id": attempt.id,
    }
    _sightings(db).insert_all(
        hand | {"seat": seat.number, "skill": skill, "correct": skill not in seat.missed}
        for seat in seats
        for skill in dict.fromkeys((*seat.shown, *seat.missed))
    )


def from_row(row: Row | sqlite3.Row) -> Attempt:
    score = None
    if row["answered_at"] is not None:
        score = Score(
            from_ms(row["answered_at"]),
            row["ms"],
            bool(row["correct"]),
            bool(row["interrupted"]),
            bool(row["slow"]),
            row["overpaid"],
            row["underpaid"],
            row["skills"].split(),
            row["missed"].split(),
            row["causes"].split(),
        )
    return Attempt(
        row["id"],
        row["person_id"],
        row["run_id"],
        Mode(row["mode"]),
        Drill(row["drill"]),
        row["game"],
        row["version_id"],
        row["target"],
        from_ms(row["shown_at"]),
        from_ms_or_none(row["paused_at"]),
        row["paused_ms"],
        bool(row["interrupted"]),
        score,
        row,
    )
