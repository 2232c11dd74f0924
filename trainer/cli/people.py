"""`people`: accounts. Whoever can read the data directory has an admin's rights here."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import click

from trainer.cli.options import data_option, json_option
from trainer.cli.sheet_options import (
    Given,
    answer_option,
    answers_of,
    asking_for_columns,
    column_option,
    one_of,
    report_columns,
)
from trainer.rules.errors import choices, quoted
from trainer.services.account import passwords
from trainer.services.people import accounts, roster
from trainer.services.people.accounts import Slip
from trainer.services.people.job_words import ACTIVE, LEFT, STATUS, TITLE, named_roles
from trainer.services.people.roster_file import COLUMNS, Roster, read_roster
from trainer.sheets import IGNORE
from trainer.store import people as stored
from trainer.store.connection import Db
from trainer.store.directory import Store
from trainer.store.people import Person, Role, role_words

_HOW_CODES_WORK = (
    f"A code is shown only now. It stands in for the password for {passwords.CODE_LIFE.days} days, "
    "until its owner signs in and chooses one."
)
_HOW_TO_ANSWER = {
    TITLE: 'Give --role "{}=dealer", or another role, or ignore for no account.',
    STATUS: 'Give --status "{}=active", or left.',
}


def _title_answer(text: str) -> str:
    if text.casefold() == IGNORE:
        return IGNORE
    if roles := named_roles(text):
        return role_words(roles)
    raise click.BadParameter(f"{quoted(text)} is not a role. {choices(text, [*Role, IGNORE])}")


@click.group()
def people() -> None:
    """Import and list people, and reset their passwords."""


@people.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--dry-run", is_flag=True, help="Show what would be done, and change nothing.")
@click.option(
    "--allow-lookalikes",
    "lookalikes",
    is_flag=True,
    help="Take usernames that differ only in leading zeros for different people.",
)
@column_option(lambda: COLUMNS)
@answer_option(
    "--role",
    TITLE,
    _title_answer,
    metavar='"THEIR TITLE=role"',
    help="The role that a job title gets, or ignore for no account. Repeatable.",
)
@answer_option(
    "--status",
    STATUS,
    one_of((ACTIVE, LEFT)),
    metavar='"THEIR STATUS=active|left"',
    help="What a status means. Repeatable.",
)
@click.option(
    "--deactivate-leavers", is_flag=True, help="Deactivate those who the file says have left."
)
@json_option
@data_option
def import_(
    file: BinaryIO,
    dry_run: bool,
    lookalikes: bool,
    column: Given,
    role: Given,
    status: Given,
    deactivate_leavers: bool,
    as_json: bool,
    data: Path,
) -> None:
    """Add and update people from a CSV or xlsx roster: all of them, or none.

    The columns are username, name, roles and group. Prints each new person's one-time code.
    """
    now = datetime.now(UTC)
    source = file if file.seekable() else BytesIO(file.read())
    with asking_for_columns():
        sheet = read_roster(source, now.astimezone().date(), answers_of(column, role, status))
    report_columns(sheet.header, column)
    with _database(data, create=not dry_run) as db:
        plan = roster.plan(db, None, sheet)
        _report(sheet, plan, lookalikes)
        leavers = plan.leavers if deactivate_leavers else {}
        for leaver in plan.leavers.values():
            fate = "to be deactivated" if leavers else "stays active without --deactivate-leavers"
            click.echo(f"{leaver.username}: {fate}", err=True)
        if dry_run:
            for _, (username, name, roles, group), *_ in plan.new:
                facts = filter(None, (name, accounts.role_names(roles), group))
                click.echo(f"{username}: new, {', '.join(facts)}", err=True)
            click.echo(f"Nothing was changed. It would be: {plan.summary}.", err=True)
            return
        done = roster.import_roster(db, None, sheet, now, lookalikes=lookalikes, deactivate=leavers)
    for slip in done.slips:
        _print_slip(slip, as_json)
    click.echo(
        f"Imported: {done.summary}. {_HOW_CODES_WORK if done.slips else ''}".strip(), err=True
    )


@people.command("list")
@json_option
@data_option
def list_(as_json: bool, data: Path) -> None:
    """Print a line for each person, deactivated or not."""
    with _database(data) as db:
        everyone = stored.find(db, active=None)
    for person in everyone:
        if as_json:
            print(json.dumps(_fields(person)))
        else:
            notes = [role_words(person.roles), person.group, "" if person.active else "deactivated"]
            print(f"{person.username:<12}  {person.name:<28}  {'; '.join(filter(None, notes))}")


@people.command("reset-password")
@click.argument("username")
@json_option
@data_option
def reset_password(username: str, as_json: bool, data: Path) -> None:
    """Replace someone's password with a one-time code, and end their sessions."""
    with _database(data) as db:
        person = stored.named(db, username) if username.isprintable() else None
        if person is None:
            raise click.ClickException(
                f"Nobody has the username {quoted(username)}. `people list` shows who there is."
            )
        slip = accounts.reset_password(db, None, person.id, datetime.now(UTC))
    _print_slip(slip, as_json)
    click.echo(_HOW_CODES_WORK, err=True)


@contextmanager
def _database(data: Path, *, create: bool = False) -> Iterator[Db]:
    with closing(Store(data, create=create)) as store, store.connection() as db:
        yield db


def _report(sheet: Roster, plan: roster.ImportPlan, lookalikes: bool) -> None:
    """Say what needs saying about each row, and stop if any stands in the way."""
    for problem in (*sheet.assumptions, *plan.problems, *plan.lookalikes):
        click.echo(problem, err=True)
    for topic, text, *_ in sheet.questionnaire.open:
        if topic in _HOW_TO_ANSWER:
            click.echo(f"What is {quoted(text)}? {_HOW_TO_ANSWER[topic].format(text)}", err=True)
    if len(plan.problems) == len(sheet.unanswered) > 0:
        raise click.ClickException("Nobody was imported. Answer these and import again.")
    if plan.problems:
        raise click.ClickException("Nobody was imported. Correct these lines and import again.")
    if plan.obstacles(lookalikes=lookalikes):
        raise click.ClickException(
            "Nobody was imported. Spreadsheets drop leading zeros: put them back, or give "
            "--allow-lookalikes if these are different people."
        )
    for step in plan.steps:
        inactive = ["stays deactivated"] if step.before and not step.before.active else []
        if notes := step.changes + inactive:
            click.echo(f"{step.details.username}: {'; '.join(notes)}", err=True)
    for row, why in plan.left_out:
        click.echo(f"{row.details.username}: left out. {why}", err=True)


def _print_slip(slip: Slip, as_json: bool) -> None:
    person, code, expires_at = slip
    if as_json:
        expiry = expires_at.isoformat(timespec="seconds")
        print(json.dumps(_fields(person) | {"code": code, "code_expires_at": expiry}))
    else:
        print(f"{person.username:<12}  {code}  {person.name}")


def _fields(person: Person) -> dict[str, object]:
    return {
        "username": person.username,
        "name": person.name,
        "roles": role_words(person.roles).split(),
        "group": person.group,
        "active": person.active,
    }
