"""Hands that someone entered, each with a link of its own."""

import secrets
from datetime import datetime
from typing import NamedTuple

from trainer.rules import Round
from trainer.store.connection import Db, from_ms, to_ms
from trainer.store.rounds import dump_round, load_round
from trainer.store.tables import Row, table

_scenarios = table("scenarios")


class Scenario(NamedTuple):
    token: str
    version_id: int
    round: Round
    created_at: datetime


def keep(db: Db, author_id: int, version_id: int, round: Round, now: datetime) -> str:
    """Store a hand and return its link's token, which is the same if it is entered again."""
    row = {"author_id": author_id, "version_id": version_id, "round": dump_round(round)}
    where = "author_id = :author_id AND version_id = :version_id AND round = :round"
    if same := _scenarios(db).first(where, row):
        return str(same["token"])
    token = secrets.token_hex(6)
    _scenarios(db).insert(row | {"token": token, "created_at": to_ms(now)})
    return token


def get(db: Db, token: str) -> Scenario | None:
    row = _scenarios(db).first("token = ?", [token])
    return _from_row(db, row) if row else None


def token_of(db: Db, version_id: int, round: Round) -> str | None:
    """The link's token for this hand as it was first entered, or None."""
    row = _scenarios(db).first(
        "version_id = ? AND round = ?", [version_id, dump_round(round)], "created_at"
    )
    return row["token"] if row else None


def entered_by(db: Db, author_id: int, limit: int, offset: int) -> list[Scenario]:
    """One page of a person's hands, newest first."""
    rows = _scenarios(db).rows_where(
        "author_id = ?", [author_id], "created_at DESC", limit=limit, offset=offset
    )
    return [_from_row(db, row) for row in rows]


def _from_row(db: Db, row: Row) -> Scenario:
    round = load_round(db, row["round"], row["version_id"])
    return Scenario(row["token"], row["version_id"], round, from_ms(row["created_at"]))
