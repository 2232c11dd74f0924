"""Making a backup, and putting one back."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from trainer.rules import RefusedError
from trainer.services.cases.verification import verify
from trainer.store import audit_log, backups, drafts, sessions
from trainer.store.audit_log import Area
from trainer.store.backups import Outgoing
from trainer.store.connection import Db, StoreError
from trainer.store.directory import (
    DATABASE_NAME,
    UNREADABLE,
    copy_database,
    is_sound,
    make_directory,
    renew_secret_key,
    upgrade,
)
from trainer.store.lock import sole_use
from trainer.store.migrations import applied_migrations
from trainer.store.people import Person

# When nothing shows how many cases came after a backup, more are skipped than any pit could
# open. The gap grows with the backup's age, so that restoring it a second time skips further.
SKIPPED_CASES = 1_000
SKIPPED_CASES_AN_HOUR = 5

_DAMAGED = "It is damaged: try an earlier backup."


class Restored(NamedTuple):
    kept: Path | None
    """The database that was replaced, if there was one."""
    next_case: int
    skipped: bool
    """Whether the last case number was unknown, so that a gap was left."""
    faults: list[str]
    reviews_kept: Path | None
    """Where the hand reviews of people who may not be in the backup went, if there were any."""


def back_up(
    db: Db,
    actor: Person | None,
    target: Path,
    now: datetime,
    *,
    unwanted: Callable[[], bool] | None = None,
) -> None:
    """Copy the database to `target`. An earlier backup there is replaced only by a sound copy."""
    if target.exists() and target.stat().st_size and not backups.is_database(target):
        raise RefusedError(f"{target} exists and is not a backup. Choose another name.")
    copy_database(db, target, check=True, unwanted=unwanted)
    change = "Downloaded a backup" if actor else f"Made a backup, {_printable(target)}"
    # A database that cannot be written is all the more worth copying.
    with suppress(StoreError), db.writing():
        audit_log.record(db, actor, Area.BACKUPS, change, now)


def restore(
    backup: Path,
    directory: Path,
    now: datetime,
    *,
    last_case: int | None = None,
    accept_faults: bool = False,
) -> Restored:
    """Put a backup in the database's place, once a copy of it has passed every check.

    `last_case` is the highest case number ever given, for when the old database cannot tell.
    """
    path = directory / DATABASE_NAME
    if path.exists() and path.samefile(backup):
        raise RefusedError(f"{backup} is the database in use, not a backup of it.")
    if not backups.is_database(backup):
        raise RefusedError(f"{backup} is not a Dealer Trainer backup. Nothing was changed.")
    make_directory(directory)
    with (
        sole_use(directory, "Stop the server, then restore."),
        backups.on_trial(backup, directory) as trial,
    ):
        faults = _check(trial, backup, accept_faults)
        old = backups.examine_outgoing(path)
        with backups.opened(trial) as db:
            upgrade(db)
            staying = [person_id for person_id, _ in old.accounts & backups.accounts(db.conn)]
            last, skipped = _last_case(db, old, last_case, now)
            change = f"Restored the backup {_printable(backup)}; the next case is {last + 1}"
            with db.writing():
                backups.set_last_case(db, last)
                sessions.end_everyones(db)
                drafts.discard_all(db)
                audit_log.record(db, None, Area.DATA, " ".join([f"{change}.", *faults]), now)
        # Ids will be given again, and reviews and cookies name their person by id.
        reviews_kept = backups.set_reviews_aside(directory, staying)
        renew_secret_key(directory)
        kept = backups.replace_database(path, trial)
    return Restored(kept, last + 1, skipped, faults, reviews_kept)


def _check(trial: Path, backup: Path, accept_faults: bool) -> list[str]:
    """Refuse a copy that fails its checks, or return the faults accepted. Damage never is."""
    refusal = f"{backup} cannot be restored, so nothing was changed."
    try:
        with backups.opened(trial) as db:
            if not applied_migrations(db):
                raise RefusedError(f"{refusal} It is empty.")
            if not is_sound(db.conn):
                raise RefusedError(f"{refusal} {_DAMAGED}")
            faults = verify(db).problems
    except StoreError as error:
        raise RefusedError(f"{refusal} {error}") from None
    except UNREADABLE:
        raise RefusedError(f"{refusal} {_DAMAGED}") from None
    if faults and not accept_faults:
        advice = "Try an earlier backup. If there is none, --accept-faults restores this one."
        raise RefusedError("\n".join([refusal, *faults, advice]))
    return faults


def _last_case(db: Db, old: Outgoing, stated: int | None, now: datetime) -> tuple[int, bool]:
    """The number that cases go on from, and whether it leaves a gap."""
    known = max(backups.last_case(db.conn), old.last_case, stated or 0)
    # A database of another origin knows nothing of the cases since the backup.
    if stated is not None or old.origin == backups.origin(db.conn):
        return known, False
    newest = audit_log.find(db, 1)
    hours = max((now - newest[0].at).total_seconds() / 3600, 0) if newest else 0
    return known + SKIPPED_CASES + int(SKIPPED_CASES_AN_HOUR * hours), True


def _printable(path: Path) -> str:
    return path.name.encode(errors="replace").decode()
