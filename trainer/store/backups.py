"""The files of a restore: the copy on trial, and the database that it replaces."""

import errno
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from trainer.store.connection import Db, StoreError, plain_errors
from trainer.store.directory import (
    DATABASE_NAME,
    UNREADABLE,
    automatic_backup_path,
    connect,
    is_sound,
    replacing,
)

_SIGNATURE = b"SQLite format 3\0"
# The log beside a database holds its newest rows until they are folded in.
_LOG = "-wal"
_SIDE_FILES = (_LOG, "-shm", "-journal")
_NO_ROOM = (
    "The data directory's disk is full, so nothing was replaced. "
    "A restore needs room for two more copies of the database."
)


class Numbering(NamedTuple):
    last_case: int = 0
    origin: str | None = None
    """What a database shares with its copies and with no other. None if it cannot be trusted."""


def is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SIGNATURE)) == _SIGNATURE


@contextmanager
def opened(path: Path) -> Iterator[Db]:
    """The database as it is. `Store` would upgrade it."""
    with plain_errors(), closing(connect(path, threading.Lock())) as db:
        yield db


@contextmanager
def on_trial(backup: Path, directory: Path) -> Iterator[Path]:
    """A scratch copy, on the data directory's disk. The backup itself is only ever read."""
    scratch = directory / "restoring"
    shutil.rmtree(scratch, ignore_errors=True)  # left by a restore that was killed
    scratch.mkdir(mode=0o700)
    try:
        _copy_with_log(backup, scratch / DATABASE_NAME)
        yield scratch / DATABASE_NAME
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def settle(path: Path) -> Numbering:
    """Fold the log into a database that is to be replaced, and learn what it can still tell.

    It may be damaged or gone. Refuses if another program has it open.
    """
    numbering = Numbering()
    # Opening an empty file would discard its log.
    if not (path.exists() and is_database(path)):
        return numbering
    with plain_errors(), closing(sqlite3.connect(path, timeout=1)) as connection:
        try:
            connection.execute("PRAGMA journal_mode = DELETE")
            numbering = Numbering(last_case(connection))
            if is_sound(connection):
                return numbering._replace(origin=origin(connection))
        except UNREADABLE as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
                raise StoreError(f"Another program has {path} open. Close it first.") from None
    return numbering


def replace_database(path: Path, new: Path) -> Path | None:
    """Gives where the old one is kept. At every moment, one of the two is in place."""
    with opened(new) as db:
        db.disable_wal()  # Closing folds the log in too, but says nothing if that fails.
    kept = None
    if path.exists() or _beside(path, _LOG).exists():
        kept = automatic_backup_path(path.parent, "replaced")
        path.touch(mode=0o600)
        _copy_with_log(path, kept)
    # SQLite would play the old database's log over the new one.
    for suffix in _SIDE_FILES:
        _beside(path, suffix).unlink(missing_ok=True)
    new.replace(path)
    return kept


def origin(connection: sqlite3.Connection) -> str | None:
    """The moment at which the database was first made."""
    rows = connection.execute("SELECT min(applied_at) FROM _sqlite_migrations").fetchall()
    made_at: str | None = rows[0][0]
    return made_at


def last_case(connection: sqlite3.Connection) -> int:
    found = [0]
    for sql in (
        "SELECT seq FROM sqlite_sequence WHERE name = 'cases'",
        "SELECT max(id) FROM cases",
    ):
        # In a damaged file, either may be the one that can be read.
        with suppress(*UNREADABLE):
            found += [number for (number,) in connection.execute(sql) if isinstance(number, int)]
    return max(found)


def set_last_case(db: Db, number: int) -> None:
    db.execute("DELETE FROM sqlite_sequence WHERE name = 'cases'")
    db.execute("INSERT INTO sqlite_sequence VALUES ('cases', ?)", [number])


def _copy_with_log(source: Path, target: Path) -> None:
    for suffix in (_LOG, "") if _beside(source, _LOG).exists() else ("",):
        with replacing(_beside(target, suffix)) as new:
            try:
                shutil.copyfile(_beside(source, suffix), new)
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
                raise StoreError(_NO_ROOM) from None


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)
