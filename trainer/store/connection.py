"""One connection to the database, and what its failures mean to a person."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, TypeAlias

import sqlite_utils

Parameters: TypeAlias = Sequence[object] | dict[str, Any]

BUSY_SECONDS = 5.0

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_LOCKED = "The database is locked by another program. Try again in a moment."
_DAMAGED = "The database file is damaged, or is not a database. Restore a sound backup."
_FAILURES = {
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_FULL: "The disk that holds the database is full. Free some space and try again.",
    sqlite3.SQLITE_READONLY: "The database is read-only. Check the data directory's permissions.",
    sqlite3.SQLITE_CANTOPEN: "The database cannot be opened. Check the data directory's "
    "permissions, and that its disk is neither full nor read-only.",
    sqlite3.SQLITE_IOERR: "The disk that holds the database could not be written or read. "
    "It may be full.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


class StoreError(OSError):
    """The database cannot be used, for a reason that the message gives in plain words."""


def explain(error: sqlite3.Error) -> StoreError | None:
    """The plain form of an error that comes from the machine. None for a fault in our SQL."""
    message = _FAILURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    return StoreError(message) if message else None


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise explain(error) or error from None


class Db(sqlite_utils.Database):
    def __init__(self, path: Path, turn_to_write: threading.Lock) -> None:
        connection = sqlite3.connect(
            path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.row_factory = sqlite3.Row
        super().__init__(connection, execute_plugins=False, strict=True)
        self.execute("PRAGMA foreign_keys = ON")
        self.execute("PRAGMA synchronous = FULL")
        self.execute("PRAGMA secure_delete = ON")  # Only some builds have it on by default.
        self._turn_to_write = turn_to_write

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, all or nothing. Inside another, it joins that one."""
        if self.conn.in_transaction:
            yield
            return
        # Threads queue here, since SQLite's own wait is a series of ever longer sleeps.
        if not self._turn_to_write.acquire(timeout=BUSY_SECONDS):
            raise StoreError(_LOCKED)
        try:
            with plain_errors():
                # A deferred transaction that reads first fails at once if another has written.
                self.execute("BEGIN IMMEDIATE")
                try:
                    yield
                    self.commit()
                finally:
                    self.rollback()
        finally:
            self._turn_to_write.release()

    def one(self, sql: str, parameters: Parameters = ()) -> sqlite3.Row | None:
        rows = self.all(sql, parameters)
        return rows[0] if rows else None

    def all(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        return self.execute(sql, parameters).fetchall()

    def add(self, table: str, row: Mapping[str, object]) -> int:
        """Insert a row and give its id. Unlike `Table.insert`, a misspelt table is an error."""
        sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return self.execute(sql, list(row.values())).lastrowid or 0


def to_ms(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def from_ms(ms: int) -> datetime:
    return _EPOCH + ms * _MILLISECOND


def from_ms_or_none(ms: int | None) -> datetime | None:
    return None if ms is None else from_ms(ms)


def to_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
