"""Who is signed in. Only a hash of each token is kept, so a copy of the database opens nothing."""

import hashlib
import secrets
from datetime import datetime
from typing import NamedTuple

from trainer.store import people
from trainer.store.connection import Db, from_ms, to_ms
from trainer.store.people import Person


class Session(NamedTuple):
    person: Person
    seen_at: datetime


def start(db: Db, person_id: int, now: datetime) -> str:
    token = secrets.token_urlsafe(32)
    db.add("sessions", {"token_hash": _hash(token), "person_id": person_id, "seen_at": to_ms(now)})
    return token


def get(db: Db, token: str) -> Session | None:
    row = db.one(
        """SELECT people.*, seen_at FROM sessions JOIN people ON people.id = person_id
           WHERE token_hash = ? AND active""",
        [_hash(token)],
    )
    return Session(people.from_row(row), from_ms(row["seen_at"])) if row else None


def touch(db: Db, token: str, now: datetime) -> None:
    db.execute("UPDATE sessions SET seen_at = ? WHERE token_hash = ?", [to_ms(now), _hash(token)])


def end(db: Db, token: str) -> None:
    db.execute("DELETE FROM sessions WHERE token_hash = ?", [_hash(token)])


def end_all(db: Db, person_id: int) -> None:
    db.execute("DELETE FROM sessions WHERE person_id = ?", [person_id])


def end_everyones(db: Db) -> None:
    db.execute("DELETE FROM sessions")


def end_idle(db: Db, unseen_since: datetime) -> None:
    db.execute("DELETE FROM sessions WHERE seen_at < ?", [to_ms(unseen_since)])


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
