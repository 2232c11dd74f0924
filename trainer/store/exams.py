"""Exams: opened by a proctor, begun by the dealer, and ended once."""

import json
import math
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from typing import ClassVar, NamedTuple

from trainer.drills.exams import Paper, Terms
from trainer.store.connection import Db, from_ms, from_ms_or_none, to_json, to_ms
from trainer.store.rule_versions import Version

_SITTINGS = """SELECT sittings.*, dealer.name, dealer.username, dealer.group_name,
                      proctor.name AS proctor_name
               FROM sittings JOIN people AS dealer ON dealer.id = person_id
                             JOIN people AS proctor ON proctor.id = proctor_id"""


@dataclass(frozen=True)
class ExamSettings:
    KEY: ClassVar[str] = "exams"

    by_game: dict[str, dict[str, int]] = field(default_factory=dict)

    def terms(self, game: str) -> Terms:
        return Terms(**self.by_game.get(game, {}))  # type: ignore[arg-type]


class Ending(StrEnum):
    FINISHED = "finished"
    OUT_OF_TIME = "out of time"
    HANDED_IN = "handed in early"
    STOPPED = "stopped by a supervisor"
    # No card was dealt in these two, so they are not results.
    LAPSED = "never begun"
    CANCELLED = "cancelled"


class Marks(NamedTuple):
    answered: int = 0
    right: int = 0
    critical_misses: int = 0
    passed: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Exam:
    id: int
    person_id: int
    name: str
    username: str
    group: str
    proctor_id: int
    proctor_name: str
    game: str
    version_id: int
    terms: Terms
    extra_percent: int
    paper: Paper
    opened_at: datetime
    deadline: datetime
    """To begin by; once begun, to finish by."""
    run_id: int | None
    began_at: datetime | None
    ended_at: datetime | None
    ending: Ending | None
    # These four stay at nothing until it ends.
    answered: int
    right: int
    critical_misses: int
    passed: bool

    @property
    def hands(self) -> int:
        return self.terms.hands

    @property
    def minutes_allowed(self) -> int:
        """With any extra time, which is rounded up."""
        return math.ceil(self.terms.minutes * (100 + self.extra_percent) / 100)

    @property
    def waiting(self) -> bool:
        return self.began_at is None and self.ended_at is None

    @property
    def under_way(self) -> bool:
        return self.began_at is not None and self.ended_at is None


def add(
    db: Db,
    person_id: int,
    proctor_id: int,
    version: Version,
    terms: Terms,
    paper: Paper,
    now: datetime,
    begin_by: datetime,
) -> int:
    row = {
        "person_id": person_id,
        "proctor_id": proctor_id,
        "game": version.rules.game.id,
        "version_id": version.id,
        "terms": to_json(asdict(terms)),
        "extra_percent": extra_time(db).get(person_id, 0),
        "paper": to_json(paper),
        "opened_at": to_ms(now),
        "deadline": to_ms(begin_by),
    }
    return db.add("sittings", row)


def begin(db: Db, exam: Exam, run_id: int, now: datetime) -> None:
    deadline = now + timedelta(minutes=exam.minutes_allowed)
    db.execute(
        "UPDATE sittings SET run_id = ?, began_at = ?, deadline = ? WHERE id = ?",
        [run_id, to_ms(now), to_ms(deadline), exam.id],
    )


def end(db: Db, exam_id: int, ending: Ending, marks: Marks, at: datetime) -> None:
    db.execute(
        """UPDATE sittings SET ended_at = ?, ending = ?, answered = ?, correct = ?,
           critical_misses = ?, passed = ? WHERE id = ?""",
        [to_ms(at), ending, *marks, exam_id],
    )


def get(db: Db, exam_id: int) -> Exam | None:
    return next(iter(_where(db, "sittings.id = ?", exam_id)), None)


def open_for(db: Db, person_id: int) -> Exam | None:
    """The one that is waiting for this person or under way."""
    return next(iter(_where(db, "person_id = ? AND ended_at IS NULL", person_id)), None)


def all_open(db: Db) -> list[Exam]:
    return sorted(_where(db, "ended_at IS NULL"), key=lambda exam: exam.id)


def watch(db: Db, person_id: int, now: datetime) -> tuple[int | None, bool]:
    """The id of the exam that this person is in, and whether anyone's is past its deadline.

    Every request asks, so it reads only the index of the few that have not ended.
    """
    ((exam_id, overdue),) = db.all(
        """SELECT max(CASE WHEN person_id = :person AND began_at AND deadline > :now THEN id END),
                  min(deadline) <= :now
           FROM sittings INDEXED BY sittings_not_ended WHERE ended_at IS NULL""",
        {"person": person_id, "now": to_ms(now)},
    )
    return exam_id, bool(overdue)


def results_of(db: Db, person_id: int) -> list[Exam]:
    """Those that were begun and have ended, the latest first."""
    return _where(db, "person_id = ? AND began_at AND ended_at ORDER BY 1 DESC", person_id)


def latest_results(db: Db, person_ids: Iterable[int]) -> dict[tuple[int, str], Exam]:
    """The last exam that was begun and has ended, by person's id and game's."""
    latest = """SELECT max(id) FROM sittings
                WHERE person_id IN (SELECT value FROM json_each(?)) AND began_at AND ended_at
                GROUP BY person_id, game"""
    found = _where(db, f"sittings.id IN ({latest})", to_json(list(person_ids)))
    return {(exam.person_id, exam.game): exam for exam in found}


def ended(
    db: Db,
    limit: int,
    offset: int = 0,
    *,
    game: str | None = None,
    group: str | None = None,
    before: int | None = None,
) -> list[Exam]:
    """The latest first, those never begun included. `before` is an exam's id."""
    return _where(
        db,
        """ended_at AND sittings.id < coalesce(?, 1 << 62) AND game = coalesce(?, game)
           AND dealer.group_name = coalesce(?, dealer.group_name)
           ORDER BY sittings.id DESC LIMIT ? OFFSET ?""",
        before,
        game,
        group,
        limit,
        offset,
    )


def extra_time(db: Db) -> dict[int, int]:
    """The per cent that is added to the time limit, by person's id."""
    return {row["person_id"]: row["percent"] for row in db.all("SELECT * FROM extra_time")}


def set_extra_time(db: Db, person_id: int, percent: int) -> None:
    db.execute("DELETE FROM extra_time WHERE person_id = ?", [person_id])
    if percent:
        db.add("extra_time", {"person_id": person_id, "percent": percent})


def _where(db: Db, condition: str, *values: object) -> list[Exam]:
    return list(map(_from_row, db.all(f"{_SITTINGS} WHERE {condition}", values)))


def _from_row(row: sqlite3.Row) -> Exam:
    return Exam(
        id=row["id"],
        person_id=row["person_id"],
        name=row["name"],
        username=row["username"],
        group=row["group_name"],
        proctor_id=row["proctor_id"],
        proctor_name=row["proctor_name"],
        game=row["game"],
        version_id=row["version_id"],
        terms=Terms(**json.loads(row["terms"])),
        extra_percent=row["extra_percent"],
        paper=tuple(json.loads(row["paper"])),
        opened_at=from_ms(row["opened_at"]),
        deadline=from_ms(row["deadline"]),
        run_id=row["run_id"],
        began_at=from_ms_or_none(row["began_at"]),
        ended_at=from_ms_or_none(row["ended_at"]),
        ending=row["ending"] and Ending(row["ending"]),
        answered=row["answered"],
        right=row["correct"],
        critical_misses=row["critical_misses"],
        passed=bool(row["passed"]),
    )
