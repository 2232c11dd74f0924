"""Importing a roster. No role is removed, no password changed, and nobody deactivated unasked."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from trainer.rules import RefusedError
from trainer.services.people import accounts
from trainer.services.people.accounts import Change, Newcomer, Slip, badge_key, may_manage
from trainer.services.people.roster_file import Roster, RosterRow
from trainer.sheets import SheetError
from trainer.store import people
from trainer.store.connection import Db
from trainer.store.people import Details, Person, username_key

_TRIES = 3


class PlannedRow(NamedTuple):
    """What one row comes to."""

    row: RosterRow
    details: Details
    """The person as they will be."""
    before: Person | None
    changes: list[str]


class LeftOut(NamedTuple):
    """A row that adds and changes nobody, and why."""

    row: RosterRow
    why: str


@dataclass
class ImportPlan:
    steps: list[PlannedRow] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    leavers: dict[int, Person] = field(default_factory=dict)
    """Active accounts of people who have left, which the actor may deactivate, by id."""
    problems: list[SheetError] = field(default_factory=list)
    """Any one of them stops the whole import."""
    lookalikes: list[SheetError] = field(default_factory=list)
    """So do these, until someone confirms that they are different people."""

    @property
    def new(self) -> list[PlannedRow]:
        return [step for step in self.steps if step.before is None]

    @property
    def changed(self) -> list[PlannedRow]:
        return [step for step in self.steps if step.changes]

    @property
    def summary(self) -> str:
        new, changed = len(self.new), len(self.changed)
        text = f"{new:,} new, {changed:,} changed, {len(self.steps) - new - changed:,} unchanged"
        return f"{text}, {len(self.left_out):,} left out" if self.left_out else text

    def obstacles(self, *, lookalikes: bool) -> list[SheetError]:
        return self.problems if lookalikes else self.problems + self.lookalikes


class Imported(NamedTuple):
    plan: ImportPlan
    slips: list[Slip]
    deactivated: int

    @property
    def summary(self) -> str:
        more = f", {self.deactivated:,} deactivated" if self.deactivated else ""
        return self.plan.summary + more


def plan(db: Db, actor: Person | None, roster: Roster) -> ImportPlan:
    """What the import would do. It changes nothing."""
    result = ImportPlan(problems=[*roster.problems, *roster.unanswered])
    alike = people.named_like(db, (row.details.username for row in roster.rows))
    known = {username_key(person.username): person for person in alike}
    by_badge = {badge_key(person.username): person for person in alike}
    spelled = people.group_speller(db)
    rows = [
        row._replace(details=row.details._replace(group=spelled(row.details.group)))
        for row in roster.rows
    ]
    current = _one_each(
        (row for row in rows if row.details.roles and not row.left), result.problems
    )
    for key, row in current.items():
        step = _step(row, known.get(key))
        if (step.before and not step.changes) or may_manage(actor, step.details.roles):
            result.steps.append(step)
        elif row.names_roles and not may_manage(actor, row.details.roles):
            result.problems.append(SheetError(accounts.ADMINS_ONLY, line=row.line))
        else:
            result.left_out.append(LeftOut(row, "Only an admin can add or change this account."))
    for row in rows:
        key = username_key(row.details.username)
        if key in current and (row.left or not row.details.roles):
            result.left_out.append(LeftOut(row, f"Line {current[key].line} is used instead."))
        elif row.left:
            _note_leaver(
                result, actor, row, known.get(key) or by_badge.get(badge_key(row.details.username))
            )
        elif not row.details.roles:
            result.left_out.append(LeftOut(row, "This job title gets no account."))
    result.problems.sort(key=lambda problem: problem.line or 0)
    result.lookalikes.extend(_lookalikes(result.new, by_badge))
    return result


def import_roster(
    db: Db,
    actor: Person | None,
    roster: Roster,
    now: datetime,
    *,
    lookalikes: bool = False,
    deactivate: Collection[int] = (),
) -> Imported:
    """Import all of it or none of it, and deactivate those of its leavers who are listed.

    The work is done before the write lock is taken, and again if someone has meanwhile changed
    one of these people. Under the lock it touches only the roster's own rows.
    """
    for _ in range(_TRIES):
        found = plan(db, actor, roster)
        if obstacles := found.obstacles(lookalikes=lookalikes):
            raise RefusedError(f"Nobody was imported. {obstacles[0]}")
        newcomers = [Newcomer.of(step.details, now) for step in found.new]
        leaving = [one for one in found.leavers.values() if one.id in deactivate]
        changes = [Change(one, replace(one, active=False)) for one in leaving] + [
            Change(before, replace(before, **details._asdict()))
            for _, details, before, _ in found.changed
            if before
        ]
        expected = {username_key(before.username): before for before, _ in changes}
        usernames = [before.username for before, _ in changes]
        usernames += [one.details.username for one in newcomers]
        with db.writing():
            if people.all_named(db, usernames) == expected:
                accounts.save(db, actor, changes, now)
                accounts.admit(db, actor, newcomers, now)
                break
    else:
        raise RefusedError("Nobody was imported. Someone else is changing these people. Try again.")
    return Imported(found, accounts.slips_of(db, newcomers, now), len(leaving))


def _one_each(rows: Iterable[RosterRow], problems: list[SheetError]) -> dict[str, RosterRow]:
    """A row for each `username_key`. Someone listed once for each job has the roles of them all."""
    found: dict[str, RosterRow] = {}
    for row in rows:
        username, name, roles, group = row.details
        first = found.setdefault(key := username_key(username), row)
        if (name, group) != (first.details.name, first.details.group) or (
            row.names_roles and roles != first.details.roles
        ):
            cause = f"{username} is also on line {first.line}, with other details."
            problems.append(SheetError(cause, line=row.line, field="username"))
        elif first is not row:
            found[key] = first._replace(
                details=first.details._replace(roles=first.details.roles | roles)
            )
    return found


def _step(row: RosterRow, before: Person | None) -> PlannedRow:
    if before is None:
        return PlannedRow(row, row.details, None, [])
    _, name, roles, group = row.details
    details = Details(before.username, name, before.roles | roles, group or before.group)
    return PlannedRow(row, details, before, list(accounts.differences(before, details)))


def _note_leaver(
    result: ImportPlan, actor: Person | None, row: RosterRow, account: Person | None
) -> None:
    if account is None:
        why = "Has left, so gets no account."
    elif username_key(account.username) != username_key(row.details.username):
        why = f"Has left. Check whether {account.username} ({account.name}) is the same person."
    elif not account.active:
        why = "Has left, and is already deactivated."
    elif may_manage(actor, account.roles) and not (actor and actor.id == account.id):
        why = "Has left, and has an account."
        result.leavers[account.id] = account
    else:
        why = "Has left. Ask an admin to deactivate the account."
    result.left_out.append(LeftOut(row, why))


def _lookalikes(new: list[PlannedRow], by_badge: dict[str, Person]) -> Iterator[SheetError]:
    taken = {badge: f"{one.username} ({one.name})" for badge, one in by_badge.items()}
    for line, (username, name, *_), *_ in (step.row for step in new):
        if other := taken.get(badge_key(username)):
            cause = f"{username} ({name}) differs only in leading zeros from {other}."
            yield SheetError(cause, line=line, field="username")
        else:
            taken[badge_key(username)] = f"{username} ({name}) on line {line}"
