"""Hands that someone entered, each with a link of its own."""

import secrets
from datetime import datetime
from typing import NamedTuple

from trainer.rules import Round
from trainer.store.connection import Db, from_ms, to_ms
from trainer.store.rounds import dump_round, load_round

_COLUMNS = "token, version_id, round, created_at"


class Scenario(NamedTuple):
    token: str
    version_id: int
    round: Round
    created_at: datetime


def keep(db: Db, author_id: int, version_id: int, round: Round, now: datetime) -> str:
    """Gives the link's token. Entering the same hand again gives the same link."""
    row = {"author_id": author_id, "version_id": version_id, "round": dump_round(round)}
    same = db.one(
        """SELECT token FROM scenarios
           WHERE author_id = :author_id AND version_id = :version_id AND round = :round""",
        row,
    )
    if same:
        return str(same["token"])
    token = secrets.token_hex(6)
    db.add("scenarios", row | {"token": token, "created_at": to_ms(now)})
    return token


def get(db: Db, token: str) -> Scenario | None:
    return next(iter(_select(db, "token = ?", token)), None)


def entered_by(db: Db, author_id: int, limit: int, offset: int) -> list[Scenario]:
    newest_first = "author_id = ? ORDER BY created_at DESC LIMIT ? OFFSET ?"
    return _select(db, newest_first, author_id, limit, offset)


def _select(db: Db, where: str, *parameters: object) -> list[Scenario]:
    rows = db.all(f"SELECT {_COLUMNS} FROM scenarios WHERE {where}", parameters)
    return [
        Scenario(token, id, load_round(db, round, id), from_ms(at)) for token, id, round, at in rows
    ]
