"""Signing in and out, the first admin, and choosing a password."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from trainer.rules import RefusedError
from trainer.services.account import passwords
from trainer.store import audit_log, people, sessions, settings
from trainer.store.audit_log import Area
from trainer.store.connection import Db, StoreError
from trainer.store.people import Credentials, Person, Role
from trainer.store.settings import House

# Noting every request would add a write to every page.
_NOTE_ACTIVITY_EVERY = timedelta(seconds=30)


def needs_first_admin(db: Db) -> bool:
    return not people.find(db, role=Role.ADMIN)


def create_first_admin(
    db: Db, username: str, name: str, password: str, time_zone: str, now: datetime
) -> str:
    """Make the admin, with every role. Gives their session's token."""
    password_hash = passwords.hash_password(password)
    with db.writing():
        if not needs_first_admin(db):
            raise RefusedError("This link has been used. Sign in instead.")
        if people.named(db, username):
            raise RefusedError("Someone already has this username.", field="username")
        admin = people.add(db, username, name, Role, now)
        people.set_credentials(db, admin.id, Credentials(password_hash, None, None))
        settings.save(db, replace(settings.load(db, House), time_zone=time_zone))
        audit_log.record(db, admin, Area.PEOPLE, f"Created the first admin, {username}", now)
        return sessions.start(db, admin.id, now)


def sign_in(db: Db, username: str, secret: str, now: datetime) -> str | None:
    """A session's token for the right password or one-time code, and otherwise None."""
    person = people.named(db, username)
    before = person and people.credentials(db, person.id)
    known = passwords.is_password(db, person, secret)
    if not (person and person.active and (known or passwords.is_code(db, person, secret, now))):
        return None
    with db.writing():
        # A reset may have come in while the hash was being checked.
        if people.credentials(db, person.id) != before:
            return None
        sessions.end_idle(db, now - timedelta(minutes=settings.load(db, House).idle_minutes))
        return sessions.start(db, person.id, now)


def signed_in(db: Db, token: str, house: House, now: datetime) -> Person | None:
    """Whose session this is, unless it has ended or lain idle too long."""
    session = sessions.get(db, token)
    if session is None or now - session.seen_at > timedelta(minutes=house.idle_minutes):
        return None
    if now - session.seen_at > _NOTE_ACTIVITY_EVERY:
        _note_activity(db, token, now)
    return session.person


def time_left(db: Db, token: str, house: House, now: datetime, *, active: bool) -> timedelta:
    """Until the session ends for being idle. `active` starts that time again, if any is left."""
    allowed = timedelta(minutes=house.idle_minutes)
    session = sessions.get(db, token)
    if session is None or now - session.seen_at > allowed:
        return timedelta(0)
    if active:
        _note_activity(db, token, now)
        return allowed
    return session.seen_at + allowed - now


def sign_out(db: Db, token: str) -> None:
    """The browser forgets its token either way, so a full disk does not keep anyone signed in."""
    with suppress(StoreError), db.writing():
        sessions.end(db, token)


def _note_activity(db: Db, token: str, now: datetime) -> None:
    # Pages can still be read when nothing can be written.
    with suppress(StoreError), db.writing():
        sessions.touch(db, token, now)


def choose_password(db: Db, person: Person, password: str, now: datetime) -> str:
    """Set the password, spend any code and end every session. Gives a new session's token."""
    password_hash = passwords.hash_password(password)
    with db.writing():
        people.set_credentials(db, person.id, Credentials(password_hash, None, None))
        sessions.end_all(db, person.id)
        audit_log.record(db, person, Area.PEOPLE, f"{person.username} chose a password", now)
        return sessions.start(db, person.id, now)
