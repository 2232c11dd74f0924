"""The data directory: the database, its backups and the secret key."""

import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from queue import Empty, LifoQueue

from trainer.store import rule_versions
from trainer.store.connection import Db, StoreError, plain_errors
from trainer.store.migrations import SCHEMA, applied_migrations, migrations

DATABASE_NAME = "trainer.db"
_STRICT_TABLES = (3, 37)


class Store:
    """Opening it creates or upgrades whatever is needed. Threads may share it."""

    def __init__(self, directory: Path) -> None:
        if sqlite3.sqlite_version_info < _STRICT_TABLES:
            raise StoreError(f"SQLite 3.37 or later is needed, not {sqlite3.sqlite_version}.")
        self.directory = directory
        self.path = directory / DATABASE_NAME
        self._turn_to_write = threading.Lock()
        self._idle: LifoQueue[Db] = LifoQueue()
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.path.exists():
            self.path.touch(mode=0o600)
        try:
            with self.connection() as db:
                self._upgrade(db)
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
            return Db(self.path, self._turn_to_write)

    def give_back(self, db: Db) -> None:
        db.rollback()
        self._idle.put(db)

    def close(self) -> None:
        with suppress(Empty):
            while True:
                self._idle.get_nowait().close()

    def secret_key(self) -> str:
        path = self.directory / "secret.key"
        if not path.exists():
            with replacing(path) as new:
                new.write_text(secrets.token_hex(32))
        if len(key := path.read_text().strip()) < 32:
            raise StoreError(f"{path} is damaged. Delete it, and a new key will be made.")
        return key

    def _upgrade(self, db: Db) -> None:
        applied = applied_migrations(db)
        if pending := [name for name in SCHEMA if name not in applied]:
            if applied:
                stamp = f"{datetime.now(UTC):%Y%m%d-%H%M%S}"
                (self.directory / "backups").mkdir(exist_ok=True)
                copy_database(db, self.directory / "backups" / f"before-{pending[0]}-{stamp}.db")
            with db.writing():
                migrations.apply(db)
        db.enable_wal()
        rule_versions.add_missing_defaults(db)


def copy_database(db: Db, target: Path) -> None:
    """A consistent copy in one file, even while others write. Copying the file would lose rows."""
    with plain_errors(), replacing(target) as new, closing(sqlite3.connect(new)) as copy:
        db.conn.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A private file to fill, which takes the target's place only once it is whole."""
    new = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    new.touch(mode=0o600)
    try:
        yield new
        with new.open("rb+") as file:
            os.fsync(file.fileno())
        new.replace(target)
    finally:
        new.unlink(missing_ok=True)
