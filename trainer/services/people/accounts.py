"""Adding and changing people, and who may do so. No actor means the command line, which may."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from trainer.rules import RefusedError
from trainer.rules.errors import listed
from trainer.services.account import passwords
from trainer.store import audit_log, people, sessions
from trainer.store.audit_log import Area
from trainer.store.connection import Db
from trainer.store.people import Person, Role, username_key

DEALER_ONLY = frozenset({Role.DEALER})
ADMINS_ONLY = "Only an admin can give a role other than dealer, or change an account that has one."


class Details(NamedTuple):
    username: str
    name: str
    roles: frozenset[Role] = DEALER_ONLY
    group: str = ""


class Slip(NamedTuple):
    """The only place where a one-time code can be read: the database keeps a hash."""

    person: Person
    code: str
    expires_at: datetime


class LookalikeError(RefusedError):
    """Two usernames differ only in leading zeros, which spreadsheets drop."""


def may_manage(actor: Person | None, roles: frozenset[Role]) -> bool:
    """Whether the actor may make or change an account with these roles."""
    if actor is None or actor.holds(Role.ADMIN):
        return True
    return actor.holds(Role.SUPERVISOR) and roles <= DEALER_ONLY


def badge_key(username: str) -> str:
    """
    >>> badge_key("00417"), badge_key("000"), badge_key("D007")
    ('417', '0', 'd007')
    """
    return re.sub(r"^0+(?=[0-9])", "", username_key(username))


def add(
    db: Db, actor: Person | None, details: Details, now: datetime, *, lookalike: bool = False
) -> Slip:
    """`lookalike` confirms a username that differs from another only in leading zeros."""
    with db.writing():
        _check(db, actor, details, None, lookalike)
        group = people.group_as_spelt(details.group, people.groups(db))
        person = people.add(db, details.username, details.name, details.roles, now, group)
        where = f", in {group}" if group else ""
        change = f"Added {_known_as(person)} as {role_names(person.roles)}{where}"
        audit_log.record(db, actor, Area.PEOPLE, change, now)
        return _slip(db, person, now)


def edit(
    db: Db,
    actor: Person | None,
    person_id: int,
    details: Details,
    now: datetime,
    *,
    lookalike: bool = False,
) -> None:
    with db.writing():
        before = _managed(db, actor, person_id)
        _check(db, actor, details, before, lookalike)
        _save(db, actor, before, replace(before, **details._asdict()), now)


def move(db: Db, actor: Person, person_ids: Iterable[int], group: str, now: datetime) -> None:
    with db.writing():
        for person_id in person_ids:
            before = _managed(db, actor, person_id)
            _save(db, actor, before, replace(before, group=group), now)


def set_active(
    db: Db, actor: Person | None, person_ids: Iterable[int], active: bool, now: datetime
) -> None:
    """Deactivating keeps every record, and ends the person's sessions at once."""
    with db.writing():
        for person_id in person_ids:
            before = _managed(db, actor, person_id)
            _save(db, actor, before, replace(before, active=active), now)
            if not active:
                if actor and actor.id == person_id:
                    raise RefusedError("You cannot deactivate yourself. Ask another admin.")
                sessions.end_all(db, person_id)


def reset_password(db: Db, actor: Person | None, person_id: int, now: datetime) -> Slip:
    with db.writing():
        person = _managed(db, actor, person_id)
        if not person.active:
            raise RefusedError(f"{_known_as(person)} is deactivated. Reactivate the account first.")
        if actor and actor.id == person.id:
            raise RefusedError("Change your own password on your account page.")
        audit_log.record(db, actor, Area.PEOPLE, f"Reset the password of {_known_as(person)}", now)
        return _slip(db, person, now)


def reissue_slips(db: Db, actor: Person, person_ids: Iterable[int], now: datetime) -> list[Slip]:
    """New codes for those of them who have yet to choose a password. Nobody loses one."""
    with db.writing():
        chosen = [_managed(db, actor, person_id) for person_id in person_ids]
        waiting = [person for person in chosen if person.active and not person.has_password]
        if not waiting:
            raise RefusedError(
                "None of these people is waiting for a code. To reset a password, open the person."
            )
        return [reset_password(db, actor, person.id, now) for person in waiting]


def role_names(roles: frozenset[Role]) -> str:
    return listed(role.label for role in Role if role in roles)


def differences(before: Person, after: Person) -> Iterator[str]:
    for what, old, new in (
        ("username", before.username, after.username),
        ("name", before.name, after.name),
        ("group", before.group or "none", after.group or "none"),
        ("roles", role_names(before.roles), role_names(after.roles)),
    ):
        if old != new:
            yield f"{what} from {old} to {new}"


def _managed(db: Db, actor: Person | None, person_id: int) -> Person:
    person = people.get(db, person_id)
    if person is None:
        raise RefusedError("There is no such person.")
    if not may_manage(actor, person.roles):
        raise RefusedError(f"Only an admin can change the account of {_known_as(person)}.")
    return person


def _check(
    db: Db, actor: Person | None, details: Details, before: Person | None, lookalike: bool
) -> None:
    if not details.roles:
        raise RefusedError("Choose at least one role.", field="roles")
    if not may_manage(actor, details.roles):
        raise RefusedError(ADMINS_ONLY, field="roles")
    if holder := people.named(db, details.username):
        if before and holder.id == before.id:
            return
        state = "" if holder.active else ", who is deactivated,"
        raise RefusedError(f"{holder.name}{state} already has this username.", field="username")
    for other in () if lookalike else people.find(db, active=None):
        is_another = not before or other.id != before.id
        if is_another and badge_key(other.username) == badge_key(details.username):
            raise LookalikeError(
                f"This differs only in leading zeros from the username of {_known_as(other)}.",
                field="username",
            )


def _save(db: Db, actor: Person | None, before: Person, after: Person, now: datetime) -> None:
    after = replace(after, group=people.group_as_spelt(after.group, people.groups(db)))
    if after == before:
        return
    if before.holds(Role.ADMIN) and not (after.active and after.holds(Role.ADMIN)):
        admins = people.find(db, role=Role.ADMIN)
        if admins == [before]:
            raise RefusedError(f"{before.name} is the last admin. Make someone else one first.")
    people.save(db, after)
    if after.active != before.active:
        change = f"{'Reactivated' if after.active else 'Deactivated'} {_known_as(after)}"
    else:
        change = f"Changed {_known_as(after)}: {'; '.join(differences(before, after))}"
    audit_log.record(db, actor, Area.PEOPLE, change, now)


def _slip(db: Db, person: Person, now: datetime) -> Slip:
    return Slip(person, passwords.issue_code(db, person, now), now + passwords.CODE_LIFE)


def _known_as(person: Person) -> str:
    return f"{person.name} ({person.username})"
