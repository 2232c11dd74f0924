"""Keeping a form for someone whose session has ended, until they sign in again."""

from datetime import datetime

from trainer.services.cases.follow_up import without_erased
from trainer.store import drafts
from trainer.store.connection import Db
from trainer.store.drafts import Fields


def keep(db: Db, person_id: int, page: str, fields: Fields, now: datetime) -> None:
    with db.writing():
        drafts.keep(db, person_id, page, without_erased(db, page, fields), now)


def take(db: Db, person_id: int, page: str | None, now: datetime) -> tuple[str, Fields] | None:
    """Remove and return the page and fields of their draft for this page, or else their latest."""
    with db.writing():
        return drafts.take(db, person_id, page, now)
