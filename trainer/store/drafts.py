"""Forms that were being filled in when a session ended. Each waits for whoever typed it."""

import json
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import TypeAlias

from trainer.store import leftovers
from trainer.store.connection import Db, to_json, to_ms

Fields: TypeAlias = list[tuple[str, str]]

LIFE = timedelta(hours=24)
_MOST_EACH = 5


def keep(db: Db, person_id: int, page: str, fields: Fields, now: datetime) -> None:
    db.execute(
        "REPLACE INTO drafts SELECT id, ?, ?, ? FROM people WHERE id = ? AND active",
        [page, to_json(fields), to_ms(now), person_id],
    )
    db.execute(
        """DELETE FROM drafts WHERE rowid IN (
               SELECT rowid FROM drafts WHERE person_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?
           )""",
        [person_id, _MOST_EACH],
    )


def take(db: Db, person_id: int, page: str | None, now: datetime) -> tuple[str, Fields] | None:
    """The person's draft for this page, or else their latest, with the page that it is for."""
    db.execute("DELETE FROM drafts WHERE kept_at < ?", [to_ms(now - LIFE)])
    row = db.one(
        "SELECT * FROM drafts WHERE person_id = ? ORDER BY page IS ? DESC, rowid DESC LIMIT 1",
        [person_id, page],
    )
    if row is None:
        return None
    db.execute("DELETE FROM drafts WHERE person_id = ? AND page = ?", [person_id, row["page"]])
    return row["page"], [(name, value) for name, value in json.loads(row["fields"])]


def erase(db: Db, is_unwanted: Callable[[str, Fields], bool]) -> None:
    """Remove the drafts picked by page and fields, and every trace of those removed before."""
    for rowid, page, fields in db.all("SELECT rowid, page, fields FROM drafts"):
        if is_unwanted(page, json.loads(fields)):
            db.execute("DELETE FROM drafts WHERE rowid = ?", [rowid])
    leftovers.rewrite(db, "drafts")


def discard_all(db: Db) -> None:
    db.execute("DELETE FROM drafts")
