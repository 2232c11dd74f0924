"""The files of a restore: the copy on trial, and the database that it replaces."""

import errno
import shutil
import sqlite3
import threading
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from trainer.store import reviews
from trainer.store.connection import Db, StoreError, plain_errors
from trainer.store.directory import (
    LOG,
    UNREADABLE,
    automatic_backup_path,
    connect,
    is_sound,
    make_directory,
)
from trainer.store.scratch import replacing, scratch_file

_SIGNATURE = b"SQLite format 3\0"
_SIDE_FILES = (LOG, "-shm", "-journal")
_NO_ROOM = (
    "The data directory's disk is full, so nothing was replaced. "
    "A restore needs room for two more copies of the database."
)


class Outgoing(NamedTuple):
    """What could be read of the database that a restore replaces."""

    last_case: int = 0
    accounts: frozenset[tuple[int, int]] = frozenset()
    origin: str | None = None
    """What a database shares with its copies and with no other. None if it cannot be trusted."""


def is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SIGNATURE)) == _SIGNATURE


@contextmanager
def opened(path: Path) -> Iterator[Db]:
    """Open a database without upgrading it, as `Store` would."""
    with plain_errors(), closing(connect(path, threading.Lock())) as db:
        yield db


@contextmanager
def on_trial(backup: Path, directory: Path) -> Iterator[Path]:
    """A scratch copy of the backup, on the data directory's disk."""
    with scratch_file(directory) as trial:
        _copy_with_log(backup, trial)
        yield trial


def examine_outgoing(path: Path) -> Outgoing:
    """Fold the log into the database that is to be replaced, and return what can be read of it.

    It may be damaged or gone. Refuses if another program has it open.
    """
    found = Outgoing()
    # Opening an empty file would discard its log.
    if not (path.exists() and is_database(path)):
        return found
    with plain_errors(), closing(sqlite3.connect(path, timeout=1)) as connection:
        try:
            connection.execute("PRAGMA journal_mode = DELETE")
            found = Outgoing(last_case(connection))
            found = found._replace(accounts=accounts(connection))
            if is_sound(connection):
                return found._replace(origin=origin(connection))
        except UNREADABLE as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
                raise StoreError(f"Another program has {path} open. Close it first.") from None
    return found


def set_reviews_aside(directory: Path, staying: Collection[int]) -> Path | None:
    """Move everyone else's hand reviews into `backups/`. Returns where to, if there were any."""
    owners = {folder.path.parent for folder in reviews.folders(directory)}
    if not (leaving := [owner for owner in owners if owner.name not in map(str, staying)]):
        return None
    aside = automatic_backup_path(directory, "replaced", suffix="-reviews")
    make_directory(aside)
    for owner in leaving:
        owner.rename(aside / owner.name)
    return aside


def replace_database(path: Path, new: Path) -> Path | None:
    """Swap in the new database, and return where the old one is kept, if there was one.

    At every moment, one of the two is in place.
    """
    with opened(new) as db:
        db.disable_wal()  # Closing folds the log in too, but says nothing if that fails.
    kept = None
    if path.exists() or _beside(path, LOG).exists():
        kept = automatic_backup_path(path.parent, "replaced")
        path.touch(mode=0o600)
        _copy_with_log(path, kept)
    # SQLite would play the old database's log over the new one.
    for suffix in _SIDE_FILES:
        _beside(path, suffix).unlink(missing_ok=True)
    new.replace(path)
    return kept


def accounts(connection: sqlite3.Connection) -> frozenset[tuple[int, int]]:
    """Each account's id and time of creation. An id alone may be another person's in a copy."""
    return frozenset(map(tuple, connection.execute("SELECT id, created_at FROM people")))


def origin(connection: sqlite3.Connection) -> str | None:
    """The moment at which the database was first made."""
    rows = connection.execute("SELECT min(applied_at) FROM _sqlite_migrations").fetchall()
    made_at: str | None = rows[0][0]
    return made_at


def last_case(connection: sqlite3.Connection) -> int:
    """The highest case number that the database has given, or 0."""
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
    for suffix in (LOG, "") if _beside(source, LOG).exists() else ("",):
        with replacing(_beside(target, suffix)) as new:
            try:
                shutil.copyfile(_beside(source, suffix), new)
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
                raise StoreError(_NO_ROOM) from None


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)
