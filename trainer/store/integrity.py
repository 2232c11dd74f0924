"""The database as it lies on disk, for `verify`: nothing here trusts what it reads."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from trainer.store.connection import Db, explain
from trainer.store.migrations import SCHEMA, applied_migrations

_DEFINITIONS = """SELECT type || ' ' || name, sql FROM sqlite_master
    WHERE tbl_name IN ('cases', 'case_entries', 'case_texts', 'case_facts', 'case_index',
                       'rule_versions')
      AND sql IS NOT NULL"""


class StoredEntry(NamedTuple):
    id: int
    number: int
    body: bytes
    hash: str


class StoredText(NamedTuple):
    digest: str
    number: int
    salted: bytes


@contextmanager
def one_moment(db: Db) -> Iterator[None]:
    """Reads inside see the database as of one moment, while others go on writing."""
    if db.conn.in_transaction:
        yield
        return
    db.execute("BEGIN")
    try:
        yield
    finally:
        db.rollback()


@contextmanager
def noting_unreadable(problems: list[str]) -> Iterator[None]:
    """Add a failed query to `problems`, unless the machine is at fault and not the data."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if explain(error):
            raise
        problems.append(f"Part of the database cannot be read as it was written ({error}).")


def damage(db: Db) -> list[str]:
    """What SQLite's own integrity and foreign-key checks find."""
    found = [text for (text,) in db.all("PRAGMA integrity_check(10)") if text != "ok"]
    orphans = db.all('SELECT DISTINCT "table", parent FROM pragma_foreign_key_check')
    return found + [f"a row of {table} refers to a missing row of {to}" for table, to in orphans]


def altered_definitions(db: Db) -> list[str]:
    """The record's tables, indexes and triggers that are not as its migrations made them."""
    with closing(sqlite3.connect(":memory:")) as fresh:
        for name in sorted(applied_migrations(db)):
            fresh.executescript(SCHEMA[name].read_text(encoding="utf-8"))
        expected = {(name, _even(sql)) for name, sql in fresh.execute(_DEFINITIONS)}
    actual = {(name, _even(sql)) for name, sql in db.all(_DEFINITIONS)}
    return sorted({name for name, _ in expected ^ actual})


def has_cases(db: Db) -> bool:
    return {"cases", "case_entries", "case_texts"} <= set(db.table_names())


def entries(db: Db, number: int | None = None) -> Iterator[StoredEntry]:
    rows = db.execute(
        f"""SELECT id, case_id, CAST(body AS BLOB), CAST(hash AS BLOB) FROM case_entries
            {_of_case(number)} ORDER BY id"""
    )
    for entry_id, case_id, body, digest in rows:
        yield StoredEntry(entry_id, case_id, body, digest.decode(errors="replace"))


def texts(db: Db, number: int | None = None) -> Iterator[StoredText]:
    # A salt of another length would have taken letters from its text, or given them.
    rows = db.execute(
        f"""SELECT CAST(digest AS BLOB), case_id,
                   CAST(iif(length(salt) = 32, salt || text, '') AS BLOB)
            FROM case_texts {_of_case(number)}"""
    )
    for digest, case_id, salted in rows:
        yield StoredText(digest.decode(errors="replace"), case_id, salted)


def case_numbers(db: Db) -> set[int]:
    return {number for (number,) in db.all("SELECT id FROM cases")}


def misindexed(db: Db) -> list[int]:
    """The cases that the index lacks or has wrong, which would hide them from lists."""
    if "case_index" not in db.table_names():
        return []
    return [row[0] for row in db.all("SELECT * FROM case_facts EXCEPT SELECT * FROM case_index")]


def rules_snapshot(db: Db, version_id: int) -> bytes | None:
    row = db.one("SELECT CAST(snapshot AS BLOB) FROM rule_versions WHERE id = ?", [version_id])
    return row[0] if row else None


def _of_case(number: int | None) -> str:
    return "" if number is None else f"WHERE case_id = {number:d}"


def _even(sql: str) -> str:
    return " ".join(sql.split())
