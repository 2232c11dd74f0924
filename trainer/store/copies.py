"""Copying simulated attempts in bulk, which is how the demo reaches a million of them."""

from collections.abc import Iterable
from typing import NamedTuple

from trainer.store.connection import Db


class Copy(NamedTuple):
    source: int
    person_id: int
    earlier_ms: int


def scored_ids(db: Db, person_id: int) -> list[int]:
    """The ids of a person's answered attempts, newest first."""
    rows = db.all(
        """SELECT id FROM attempts WHERE person_id = ? AND answered_at IS NOT NULL
           ORDER BY answered_at DESC""",
        [person_id],
    )
    return [id for (id,) in rows]


def copy_attempts(db: Db, copies: Iterable[Copy]) -> None:
    """Store the copies in order of time, with people interleaved as real use leaves them."""
    db.execute("CREATE TEMP TABLE wanted (source INTEGER, person INTEGER, earlier INTEGER)")
    db.conn.executemany("INSERT INTO wanted VALUES (?, ?, ?)", copies)
    db.executescript(
        """CREATE TEMP TABLE copies AS
               SELECT (SELECT max(id) FROM attempts)
                      + row_number() OVER (ORDER BY answered_at - earlier) AS new_id, wanted.*
               FROM wanted JOIN attempts ON id = source;
           CREATE INDEX copies_by_source ON copies (source);

           INSERT INTO attempts (id, person_id, mode, drill, game, version_id, target, shown_at,
                   interrupted, answered_at, ms, correct, slow, overpaid, underpaid, skills, missed,
                   causes, round, setup)
               SELECT new_id, person, mode, drill, game, version_id, target, shown_at - earlier,
                   interrupted, answered_at - earlier, ms, correct, slow, overpaid, underpaid,
                   skills, missed, causes, round, setup
               FROM copies CROSS JOIN attempts ON id = source;

           INSERT INTO answers
               SELECT new_id, seat, question, kind, given, due
               FROM copies CROSS JOIN answers ON attempt_id = source;

           INSERT INTO sightings
               SELECT mode, game, person, skill, answered_at - earlier, new_id, seat, correct
               FROM sightings CROSS JOIN copies ON attempt_id = source ORDER BY 1, 2, 3, 4, 5;

           DROP TABLE copies;
           DROP TABLE wanted;"""
    )


def copy_coaching(db: Db, source_person_id: int, person_id: int) -> None:
    """Give a person the coach's records of another."""
    for table in ("skill_records", "habit_records"):
        db.execute(
            f"INSERT INTO {table} SELECT ?, game, records FROM {table} WHERE person_id = ?",
            [person_id, source_person_id],
        )
