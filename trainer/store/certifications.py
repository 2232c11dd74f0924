"""Signed certifications. One is never changed: it is replaced by a later one, or withdrawn."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from trainer.store.connection import EACH, Db, from_ms, to_json, to_ms
from trainer.store.people import Person
from trainer.store.rule_versions import Version
from trainer.store.tables import table

_certifications = table("certifications")
_withdrawals = table("certification_withdrawals")

_WITH_NAMES = """
    SELECT certifications.*, dealer.name, dealer.username, dealer.group_name,
           author.name AS withdrawn_by, reason, withdrawn_at
    FROM certifications JOIN people AS dealer ON dealer.id = person_id
    LEFT JOIN certification_withdrawals ON certification_id = certifications.id
    LEFT JOIN people AS author ON author.id = author_id"""


class Withdrawal(NamedTuple):
    by: str
    reason: str
    at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Certification:
    id: int
    person_id: int
    name: str
    username: str
    group: str
    game: str
    version_id: int
    in_force: tuple[int, ...]
    """The version of each of the game's rule sets when it was signed."""
    exam_id: int | None
    """The passed exam that it rests on."""
    signer_id: int
    signer_name: str
    tested_on: date
    note: str
    signed_at: datetime
    expires_at: datetime
    """The last moment at which it holds."""
    withdrawal: Withdrawal | None


def add(
    db: Db,
    person: Person,
    signer: Person,
    version: Version,
    *,
    in_force: Sequence[Version],
    exam_id: int | None,
    tested_on: date,
    expires_at: datetime,
    note: str,
    now: datetime,
) -> int:
    row = {
        "person_id": person.id,
        "game": version.rules.game.id,
        "version_id": version.id,
        "in_force": to_json([one.id for one in in_force]),
        "sitting_id": exam_id,
        "signer_id": signer.id,
        "signer_name": signer.name,
        "tested_on": tested_on.isoformat(),
        "note": note,
        "signed_at": to_ms(now),
        "expires_at": to_ms(expires_at),
    }
    return _certifications(db).add(row)


def withdraw(db: Db, certification_id: int, author: Person, reason: str, now: datetime) -> None:
    row = {
        "certification_id": certification_id,
        "author_id": author.id,
        "reason": reason,
        "withdrawn_at": to_ms(now),
    }
    _withdrawals(db).insert(row)


def get(db: Db, certification_id: int) -> Certification | None:
    return next(iter(_where(db, "certifications.id = ?", certification_id)), None)


def of_person(db: Db, person_id: int) -> list[Certification]:
    """All of a person's certifications, latest first."""
    return _where(db, "person_id = ? ORDER BY certifications.id DESC", person_id)


def latest(db: Db, person_ids: Iterable[int]) -> list[Certification]:
    """Each person's last certification in each game, withdrawn or not."""
    last = f"SELECT max(id) FROM certifications WHERE person_id IN {EACH} GROUP BY person_id, game"
    return _where(db, f"certifications.id IN ({last})", to_json(list(person_ids)))


def exams_used(db: Db) -> set[int]:
    """The ids of the exams that some certification rests on."""
    rows = _certifications(db).rows_where("sitting_id", select="sitting_id")
    return {row["sitting_id"] for row in rows}


def _where(db: Db, condition: str, *values: object) -> list[Certification]:
    return list(map(_from_row, db.all(f"{_WITH_NAMES} WHERE {condition}", values)))


def _from_row(row: sqlite3.Row) -> Certification:
    withdrawal = None
    if row["withdrawn_at"] is not None:
        withdrawal = Withdrawal(row["withdrawn_by"], row["reason"], from_ms(row["withdrawn_at"]))
    return Certification(
        id=row["id"],
        person_id=row["person_id"],
        name=row["name"],
        username=row["username"],
        group=row["group_name"],
        game=row["game"],
        version_id=row["version_id"],
        in_force=tuple(json.loads(row["in_force"])),
        exam_id=row["sitting_id"],
        signer_id=row["signer_id"],
        signer_name=row["signer_name"],
        tested_on=date.fromisoformat(row["tested_on"]),
        note=row["note"],
        signed_at=from_ms(row["signed_at"]),
        expires_at=from_ms(row["expires_at"]),
        withdrawal=withdrawal,
    )
