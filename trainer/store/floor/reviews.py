"""The reviews that have been added to the floor record."""

import json
import sqlite3
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from trainer.store.connection import Db, Parameters, from_ms, from_ms_or_none, to_json, to_ms
from trainer.store.tables import table

_reviews = table("floor_reviews")


class AddedReview(NamedTuple):
    id: int
    file_name: str
    adder_id: int
    adder_name: str
    added_at: datetime
    withdrawer_name: str | None
    withdrawn_at: datetime | None
    reason: str | None
    seats_to_come: int
    """More than none while it is being added, or if that was cut off."""


def add(
    db: Db,
    person_id: int,
    upload: str,
    file_name: str,
    names: Mapping[str, int | None],
    now: datetime,
) -> int:
    row = {"upload": upload, "file_name": file_name, "names": to_json(names)}
    return _reviews(db).add(row | {"added_by": person_id, "added_at": to_ms(now)})


def set_seats_to_come(db: Db, record_id: int, count: int) -> None:
    _reviews(db).update(record_id, {"seats_to_come": count})


def withdraw(db: Db, record_id: int, person_id: int, reason: str, now: datetime) -> None:
    row = {"withdrawn_by": person_id, "withdrawn_at": to_ms(now), "reason": reason}
    _reviews(db).update(record_id, row)


def get(db: Db, record_id: int) -> AddedReview | None:
    return next(iter(_select(db, "WHERE review.id = ?", [record_id])), None)


def of_upload(db: Db, person_id: int, upload: str) -> AddedReview | None:
    """The upload as it was added, or None if it was not or has been withdrawn."""
    where = "WHERE added_by = ? AND upload = ? AND withdrawn_at IS NULL"
    return next(iter(_select(db, where, [person_id, upload])), None)


def latest(db: Db, limit: int, offset: int) -> list[AddedReview]:
    return _select(db, "ORDER BY review.id DESC LIMIT ? OFFSET ?", [limit, offset])


def confirmed_names(db: Db) -> dict[str, int | None]:
    """The account last confirmed for each name, in the reviews that stand."""
    rows = _reviews(db).rows_where("withdrawn_at IS NULL", order_by="id", select="names")
    return {name: account for row in rows for name, account in json.loads(row["names"]).items()}


def _select(db: Db, rest: str, values: Parameters) -> list[AddedReview]:
    rows = db.all(
        f"""SELECT review.id, file_name, added_by, adder.name, added_at, withdrawer.name,
                   withdrawn_at, reason, seats_to_come
            FROM floor_reviews AS review JOIN people AS adder ON adder.id = added_by
            LEFT JOIN people AS withdrawer ON withdrawer.id = withdrawn_by {rest}""",
        values,
    )
    return list(map(_from_row, rows))


def _from_row(row: sqlite3.Row) -> AddedReview:
    id, file_name, adder_id, adder, added_at, withdrawer, withdrawn_at, reason, to_come = row
    withdrawn = withdrawer, from_ms_or_none(withdrawn_at), reason
    return AddedReview(id, file_name, adder_id, adder, from_ms(added_at), *withdrawn, to_come)
