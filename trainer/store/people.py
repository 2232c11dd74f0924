"""People, their roles and what they sign in with."""

import sqlite3
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from trainer.store.connection import Db, from_ms_or_none, to_ms
from trainer.store.search import plain


class Role(StrEnum):
    DEALER = "dealer"
    SUPERVISOR = "supervisor"
    PIT_BOSS = "pit_boss"
    ADMIN = "admin"

    @property
    def label(self) -> str:
        return self.replace("_", " ")


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    username: str
    name: str
    group: str
    roles: frozenset[Role]
    active: bool
    four_colour_deck: bool
    has_password: bool

    def holds(self, *roles: Role) -> bool:
        """Whether the person has any of these roles."""
        return not self.roles.isdisjoint(roles)


class Credentials(NamedTuple):
    password_hash: str | None
    code_hash: str | None
    code_expires_at: datetime | None


def username_key(username: str) -> str:
    return unicodedata.normalize("NFKC", username).strip().casefold()


def from_row(row: sqlite3.Row) -> Person:
    return Person(
        row["id"],
        row["username"],
        row["name"],
        row["group_name"],
        frozenset(map(Role, row["roles"].split())),
        bool(row["active"]),
        bool(row["four_colour_deck"]),
        row["password_hash"] is not None,
    )


def get(db: Db, person_id: int) -> Person | None:
    row = db.one("SELECT * FROM people WHERE id = ?", [person_id])
    return from_row(row) if row else None


def named(db: Db, username: str) -> Person | None:
    row = db.one("SELECT * FROM people WHERE username_key = ?", [username_key(username)])
    return from_row(row) if row else None


def find(
    db: Db,
    *,
    role: Role | None = None,
    group: str | None = None,
    active: bool | None = True,
    text: str = "",
) -> list[Person]:
    """Everyone who matches, by name. None matches anything; `text` is in a name or username."""
    rows = db.all(
        """SELECT * FROM people
           WHERE (:role IS NULL OR instr(roles, :role))
             AND (:group IS NULL OR group_name = :group)
             AND (:active IS NULL OR active = :active)""",
        {"role": role, "group": group, "active": active},
    )
    found = sorted(map(from_row, rows), key=lambda person: (plain(person.name), person.id))
    for word in plain(text).split():
        found = [person for person in found if word in plain(f"{person.name} {person.username}")]
    return found


def groups(db: Db) -> list[str]:
    rows = db.all("SELECT DISTINCT group_name FROM people WHERE group_name != '' ORDER BY 1")
    return [name for (name,) in rows]


def group_as_spelt(name: str, known: Iterable[str]) -> str:
    """The known group that differs from this only in case, so that a class is not split in two."""
    return next((group for group in known if group.casefold() == name.casefold()), name)


def add(
    db: Db, username: str, name: str, roles: Iterable[Role], now: datetime, group: str = ""
) -> Person:
    held = frozenset(roles)
    row = {
        "username": username,
        "username_key": username_key(username),
        "name": name,
        "group_name": group,
        "roles": _role_words(held),
        "created_at": to_ms(now),
    }
    return Person(db.add("people", row), username, name, group, held, True, False, False)


def save(db: Db, person: Person) -> None:
    db.execute(
        """UPDATE people SET username = ?, username_key = ?, name = ?, group_name = ?, roles = ?,
           active = ? WHERE id = ?""",
        [
            *(person.username, username_key(person.username), person.name, person.group),
            *(_role_words(person.roles), person.active, person.id),
        ],
    )


def set_four_colour_deck(db: Db, person_id: int, wanted: bool) -> None:
    db.execute("UPDATE people SET four_colour_deck = ? WHERE id = ?", [wanted, person_id])


def credentials(db: Db, person_id: int) -> Credentials:
    ((password_hash, code_hash, expires_at),) = db.all(
        "SELECT password_hash, code_hash, code_expires_at FROM people WHERE id = ?", [person_id]
    )
    return Credentials(password_hash, code_hash, from_ms_or_none(expires_at))


def set_credentials(db: Db, person_id: int, new: Credentials) -> None:
    expires_at = new.code_expires_at and to_ms(new.code_expires_at)
    db.execute(
        "UPDATE people SET password_hash = ?, code_hash = ?, code_expires_at = ? WHERE id = ?",
        [new.password_hash, new.code_hash, expires_at, person_id],
    )


def _role_words(roles: frozenset[Role]) -> str:
    return " ".join(role for role in Role if role in roles)
