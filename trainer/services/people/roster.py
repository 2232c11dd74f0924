"""Importing a roster. It only adds: no role is removed, and no password is changed."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from trainer.rules import RefusedError
from trainer.services.people import accounts
from trainer.services.people.accounts import Details, Slip, badge_key
from trainer.services.people.roster_file import Entry, Roster
from trainer.sheets import SheetError
from trainer.store import people
from trainer.store.connection import Db
from trainer.store.people import Person, username_key


class Step(NamedTuple):
    """What one row comes to."""

    line: int
    details: Details
    """The person as they will be."""
    before: Person | None

    @property
    def changes(self) -> list[str]:
        if self.before is None:
            return []
        after = replace(self.before, **self.details._asdict())
        return list(accounts.differences(self.before, after))


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    problems: list[SheetError] = field(default_factory=list)
    """Any one of them stops the whole import."""
    lookalikes: list[SheetError] = field(default_factory=list)
    """So do these, until someone confirms that they are different people."""

    @property
    def new(self) -> list[Step]:
        return [step for step in self.steps if step.before is None]

    @property
    def changed(self) -> list[Step]:
        return [step for step in self.steps if step.changes]

    @property
    def summary(self) -> str:
        new, changed = len(self.new), len(self.changed)
        return f"{new:,} new, {changed:,} changed, {len(self.steps) - new - changed:,} unchanged"

    def obstacles(self, *, lookalikes: bool) -> list[SheetError]:
        return self.problems if lookalikes else self.problems + self.lookalikes


def plan(db: Db, actor: Person | None, roster: Roster) -> Plan:
    """What the import would do. It changes nothing."""
    known = {username_key(person.username): person for person in people.find(db, active=None)}
    result = Plan(problems=list(roster.problems))
    first_seen: dict[str, Entry] = {}
    groups = dict.fromkeys([*people.groups(db), *(one.details.group for one in roster.entries)])
    for line, details in roster.entries:
        entry = Entry(line, details._replace(group=people.group_as_spelt(details.group, groups)))
        key = username_key(entry.details.username)
        first = first_seen.setdefault(key, entry)
        if first is not entry:
            if first.details != entry.details._replace(username=first.details.username):
                cause = (
                    f"{entry.details.username} is also on line {first.line}, with other details."
                )
                result.problems.append(SheetError(cause, line=entry.line, field="username"))
            continue
        step = _step(entry, known.get(key))
        if (step.before is None or step.changes) and not accounts.may_manage(
            actor, step.details.roles
        ):
            result.problems.append(SheetError(accounts.ADMINS_ONLY, line=entry.line))
        else:
            result.steps.append(step)
    result.problems.sort(key=lambda problem: problem.line or 0)
    result.lookalikes.extend(_lookalikes(result.new, list(known.values())))
    return result


def import_roster(
    db: Db, actor: Person | None, roster: Roster, now: datetime, *, lookalikes: bool = False
) -> tuple[Plan, list[Slip]]:
    """All of it or none of it. Gives what was done, and a slip for each new person."""
    with db.writing():
        found = plan(db, actor, roster)
        if obstacles := found.obstacles(lookalikes=lookalikes):
            raise RefusedError(f"Nobody was imported. {obstacles[0]}")
        for _, details, before in found.changed:
            if before:
                accounts.edit(db, actor, before.id, details, now)
        slips = [accounts.add(db, actor, step.details, now, lookalike=True) for step in found.new]
        return found, slips


def _step(entry: Entry, before: Person | None) -> Step:
    line, details = entry
    if before:
        details = Details(
            before.username,
            details.name,
            before.roles | details.roles,
            details.group or before.group,
        )
    return Step(line, details, before)


def _lookalikes(new: list[Step], known: list[Person]) -> Iterator[SheetError]:
    taken = {badge_key(person.username): f"{person.username} ({person.name})" for person in known}
    for line, (username, name, *_), _ in new:
        if other := taken.get(badge_key(username)):
            cause = f"{username} ({name}) differs only in leading zeros from {other}."
            yield SheetError(cause, line=line, field="username")
        else:
            taken[badge_key(username)] = f"{username} ({name}) on line {line}"
