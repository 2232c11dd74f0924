"""Attempts: a row made when a hand is dealt and closed once, with its answers as child rows."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from trainer.drills.grading import Answer
from trainer.drills.ladder import Drill, Setup
from trainer.drills.plans import Dealt
from trainer.rules import Round
from trainer.store.connection import Db, from_ms, from_ms_or_none, to_json, to_ms
from trainer.store.rounds import dump_round, load_round


class Mode(StrEnum):
    """Scores of different modes are never blended."""

    PRACTICE = "practice"
    ENTERED = "entered"
    EXAM = "exam"

    @property
    def label(self) -> str:
        return {"practice": "Practice", "entered": "Entered hands", "exam": "Exams"}[self]


class Score(NamedTuple):
    answered_at: datetime
    ms: int
    correct: bool
    interrupted: bool
    slow: bool
    overpaid: int
    underpaid: int
    skills: Sequence[str]
    missed: Sequence[str]
    causes: Sequence[str]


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
    _row: sqlite3.Row

    # Lists need neither of these, so they are read only when asked for.
    @cached_property
    def setup(self) -> Setup:
        return Setup.from_dict(json.loads(self._row["setup"]))

    @cached_property
    def draft(self) -> list[tuple[str, str]]:
        return [(name, value) for name, value in json.loads(self._row["draft"] or "[]")]

    def elapsed_ms(self, now: datetime) -> int:
        running = to_ms(self.paused_at or now) - to_ms(self.shown_at)
        return max(running - self.paused_ms, 0)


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
    return db.add("attempts", row)


def get(db: Db, attempt_id: int) -> Attempt | None:
    row = db.one("SELECT * FROM attempts WHERE id = ?", [attempt_id])
    return from_row(row) if row else None


def of_run(db: Db, run_id: int) -> list[Attempt]:
    return list(
        map(from_row, db.all("SELECT * FROM attempts WHERE run_id = ? ORDER BY id", [run_id]))
    )


def left_open(db: Db, person_id: int, mode: Mode) -> list[Attempt]:
    rows = db.all(
        """SELECT * FROM attempts WHERE person_id = ? AND mode = ? AND answered_at IS NULL
           ORDER BY +id""",
        [person_id, mode],
    )
    return list(map(from_row, rows))


def recent_times(db: Db, attempt: Attempt, count: int) -> list[int]:
    """The times of the right, unbroken answers among this person's last hands of this drill."""
    rows = db.all(
        """SELECT ms, drill, correct AND NOT interrupted FROM attempts
           WHERE person_id = ? AND mode = ? AND answered_at IS NOT NULL
           ORDER BY answered_at DESC LIMIT ?""",
        [attempt.person_id, attempt.mode, count],
    )
    return [ms for ms, drill, counts in rows if counts and drill == attempt.drill]


def carry_over(db: Db, attempt_id: int, run_id: int) -> None:
    db.execute("UPDATE attempts SET run_id = ?, interrupted = 1 WHERE id = ?", [run_id, attempt_id])


def interrupt(db: Db, attempt_id: int) -> None:
    db.execute("UPDATE attempts SET interrupted = 1 WHERE id = ?", [attempt_id])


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


def close(db: Db, attempt_id: int, score: Score) -> bool:
    """False if it had been closed already."""
    values = score._asdict() | {
        "id": attempt_id,
        "answered_at": to_ms(score.answered_at),
        "skills": " ".join(score.skills),
        "missed": " ".join(score.missed),
        "causes": " ".join(score.causes),
    }
    closed = db.execute(
        """UPDATE attempts SET answered_at = :answered_at, ms = :ms, correct = :correct,
           interrupted = :interrupted, slow = :slow, overpaid = :overpaid, underpaid = :underpaid,
           skills = :skills, missed = :missed, causes = :causes, paused_at = NULL, draft = NULL
           WHERE id = :id AND answered_at IS NULL""",
        values,
    )
    return closed.rowcount == 1


def add_answers(db: Db, attempt_id: int, answers: Iterable[Answer]) -> None:
    rows = [(attempt_id, *answer) for answer in answers]
    db.conn.executemany("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?)", rows)


def answers(db: Db, attempt_id: int) -> list[Answer]:
    rows = db.all(
        "SELECT seat, question, kind, given, due FROM answers WHERE attempt_id = ?", [attempt_id]
    )
    return [Answer(seat, key, kind, given, due) for seat, key, kind, given, due in rows]


def add_sightings(
    db: Db, attempt: Attempt, seat: int, right: Mapping[str, bool], now: datetime
) -> None:
    whose = (attempt.mode, attempt.game, attempt.person_id)
    rows = [(*whose, skill, to_ms(now), attempt.id, seat, was) for skill, was in right.items()]
    db.conn.executemany("INSERT INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


def from_row(row: sqlite3.Row) -> Attempt:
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
