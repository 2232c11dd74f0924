"""`backup` and `restore`."""

from datetime import UTC, datetime
from pathlib import Path

import click

from trainer.cli.options import data_option
from trainer.services import backups
from trainer.store.backups import opened
from trainer.store.directory import existing_database
from trainer.store.migrations import applied_migrations


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
def backup(file: Path, data: Path) -> None:
    """Write a consistent, checked copy of the database to FILE, even while serving."""
    path = existing_database(data)
    if not file.parent.is_dir():
        raise click.ClickException(f"There is no directory {file.parent}.")
    if file.parent.samefile(data) and file.name.casefold().startswith(path.name):
        raise click.ClickException(f"{file} belongs to the database in use. Choose another name.")
    with opened(path) as db:
        if not applied_migrations(db):
            raise click.ClickException(f"{path} is empty, so there is nothing to back up.")
        backups.back_up(db, None, file, datetime.now(UTC))
    click.echo(f"Backed up to {file} ({file.stat().st_size / 1e6:,.1f} MB).", err=True)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--last-case",
    metavar="N",
    type=click.IntRange(0, 10**9),
    help="The highest case number ever given, if the database that knew it is damaged or gone. "
    "Without it, numbering then skips well ahead.",
)
@click.option(
    "--accept-faults",
    is_flag=True,
    help="Restore a readable backup even though it fails `verify`. The faults are logged.",
)
@data_option
def restore(file: Path, last_case: int | None, accept_faults: bool, data: Path) -> None:
    """Check the backup in FILE and put it in the database's place. Stop the server first."""
    done = backups.restore(
        file, data, datetime.now(UTC), last_case=last_case, accept_faults=accept_faults
    )
    why = ": numbers were skipped, as the last one given is unknown" if done.skipped else ""
    lines = [
        f"Restored {file} to {data}.",
        *done.faults,
        f"The database that it replaced is kept as {done.kept}"
        if done.kept
        else "There was no database there before. If that is a surprise, check --data.",
        done.reviews_kept
        and f"Hand reviews whose owners may not be in the backup were moved to {done.reviews_kept}",
        f"The next case is number {done.next_case}{why}.",
        "Everyone is signed out. Accounts and passwords are as they were in the backup.",
    ]
    click.echo("\n".join(line for line in lines if line), err=True)
