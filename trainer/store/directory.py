"""The data directory: the database, its backups and the secret key."""

import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path
from queue import Empty, LifoQueue

from trainer.store import leftovers, rule_versions
from trainer.store.connection import Db, StoreError, plain_errors
from trainer.store.lock import sole_use
from trainer.store.migrations import SCHEMA, applied_migrations, migrations

DATABASE_NAME = "trainer.db"
BACKUPS = "backups"
# SQLite's complaint about a damaged schema quotes it, and so may not be text.
UNREADABLE = (sqlite3.DatabaseError, UnicodeDecodeError)

_STRICT_TABLES = (3, 37)


class Store:
    """Opening it creates or upgrades whatever is needed. Threads may share it.

    A command that only reads passes `create=False`, so that a mistyped directory is an error.
    A server passes `serving=True`, which keeps out other servers and `restore` until it closes.
    """

    def __init__(self, directory: Path, *, create: bool = True, serving: bool = False) -> None:
        if sqlite3.sqlite_version_info < _STRICT_TABLES:
            raise StoreError(f"SQLite 3.37 or later is needed, not {sqlite3.sqlite_version}.")
        self.directory = directory
        self.path = directory / DATABASE_NAME
        self._turn_to_write = threading.Lock()
        self._idle: LifoQueue[Db] = LifoQueue()
        self._held = ExitStack()
        # Until it has been emptied. The last server may have been killed before it could be.
        self.log_holds_erased_text = serving
        if not create:
            existing_database(directory)
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            if serving:
                self._held.enter_context(sole_use(directory, "Use that server, or stop it first."))
            if not self.path.exists():
                self.path.touch(mode=0o600)
            with self.connection() as db:
                self._upgrade(db, locked=serving)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def connection(self) -> Iterator[Db]:
        with plain_errors():
            db = self.borrow()
            try:
                yield db
            finally:
                self.give_back(db)

    def borrow(self) -> Db:
        # Connections are kept: closing the last one makes SQLite fold in and delete its log.
        try:
            return self._idle.get_nowait()
        except Empty:
            return connect(self.path, self._turn_to_write)

    def give_back(self, db: Db) -> None:
        db.rollback()
        if self.log_holds_erased_text:
            with suppress(sqlite3.Error):
                self.log_holds_erased_text = not leftovers.empty_log(db)
        self._idle.put(db)

    def close(self) -> None:
        with suppress(Empty):
            while True:
                self._idle.get_nowait().close()
        self._held.close()

    def secret_key(self) -> str:
        path = self.directory / "secret.key"
        if not path.exists():
            with replacing(path) as new:
                new.write_text(secrets.token_hex(32))
        if len(key := path.read_text().strip()) < 32:
            raise StoreError(f"{path} is damaged. Delete it, and a new key will be made.")
        return key

    def _upgrade(self, db: Db, *, locked: bool) -> None:
        applied = applied_migrations(db)
        if pending := [name for name in SCHEMA if name not in applied]:
            with ExitStack() as stack:
                if applied and not locked:
                    advice = "Stop it before this newer release upgrades the database."
                    stack.enter_context(sole_use(self.directory, advice))
                if applied and "007_case_index" in pending:
                    db.vacuum()  # Release 0.1.0 could leave erased text in free pages.
                if applied:
                    copy_database(db, automatic_backup_path(self.directory, f"before-{pending[0]}"))
                with db.writing():
                    migrations.apply(db)
        db.enable_wal()
        rule_versions.add_missing_defaults(db)


def connect(path: Path, turn_to_write: threading.Lock) -> Db:
    try:
        with plain_errors():
            return Db(path, turn_to_write)
    except UNREADABLE:
        raise StoreError("The database file is damaged. Restore a sound backup.") from None


def existing_database(directory: Path) -> Path:
    path = directory / DATABASE_NAME
    if not (path.exists() and path.stat().st_size):
        raise StoreError(f"There is no database in {directory}. Check --data.")
    return path


def automatic_backup_path(directory: Path, occasion: str) -> Path:
    """A name in `backups/` that no file has yet."""
    (directory / BACKUPS).mkdir(mode=0o700, exist_ok=True)
    stem = f"{occasion}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    names = chain([f"{stem}.db"], (f"{stem}-{number}.db" for number in count(2)))
    return next(path for name in names if not (path := directory / BACKUPS / name).exists())


def copy_database(db: Db, target: Path, *, check: bool = False) -> None:
    """A consistent copy in one file, even while others write. Copying the file would lose rows.

    With `check`, a copy of a damaged database is refused before it can replace a good one.
    """
    with plain_errors(), replacing(target) as new, closing(sqlite3.connect(new)) as copy:
        try:
            db.conn.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise
            raise StoreError(
                f"The copy could not be written. The disk of {target.parent} may be full."
            ) from None
        if check and not is_sound(copy):
            raise StoreError("The database is damaged, so no copy was kept. Restore a backup.")


def is_sound(connection: sqlite3.Connection) -> bool:
    verdict: str = connection.execute("PRAGMA integrity_check(1)").fetchall()[0][0]
    return verdict == "ok"


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A private file to fill, which takes the target's place only once it is whole."""
    new = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    try:
        new.touch(mode=0o600)
    except OSError as error:
        raise StoreError(f"{target} cannot be written: {error.strerror}.") from None
    try:
        yield new
        with new.open("rb+") as file:
            os.fsync(file.fileno())
        new.replace(target)
    finally:
        new.unlink(missing_ok=True)
