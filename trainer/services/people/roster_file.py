"""A roster as a sheet: a row for each person."""

import re
import unicodedata
from collections.abc import Iterable
from typing import IO, NamedTuple

from trainer.rules.errors import choices, quoted
from trainer.services.people.accounts import DEALER_ONLY, Details
from trainer.sheets import Column, Row, SheetError, csv_chunks, read_sheet
from trainer.store.people import Role

MAX_PEOPLE = 2_000
MAX_LENGTH = 100

_COLUMNS = (
    Column(
        "username",
        required=True,
        aliases=("user", "login", "badge", "badge number", "badge no", "badge id", "employee id"),
    ),
    Column("name", aliases=("full name", "employee name", "dealer name")),
    Column("first_name", aliases=("given name", "forename")),
    Column("last_name", aliases=("family name", "surname")),
    Column("roles", aliases=("role", "role(s)")),
    Column("group", aliases=("groups", "group name", "class", "team")),
)
_ROLES = {role.value: role for role in Role} | {"administrator": Role.ADMIN}
# What a spreadsheet makes of a badge that it took for a quantity: 1.23E+11, 417.0.
_MANGLED = re.compile(r"[0-9]([.,][0-9]+)?E\+[0-9]+|[0-9]+[.,]00?", re.IGNORECASE)


class Entry(NamedTuple):
    line: int
    details: Details


class Roster(NamedTuple):
    entries: list[Entry]
    problems: list[SheetError]
    """One for each row that could not be read."""
    ignored: tuple[str, ...]
    """The headings of columns that were not read."""


def read_roster(file: IO[bytes]) -> Roster:
    sheet = read_sheet(file, _COLUMNS, max_rows=MAX_PEOPLE)
    if "name" not in sheet.places and not {"first_name", "last_name"} <= sheet.places.keys():
        raise SheetError("The header has no name column, nor both first name and last name.")
    roster = Roster([], [], tuple(sheet.unread))
    for row in sheet:
        try:
            roster.entries.append(Entry(row.line, _details(row)))
        except SheetError as problem:
            roster.problems.append(problem)
    if not roster.entries and not roster.problems:
        raise SheetError("The file has a header, but nobody below it.")
    return roster


def write_roster(everyone: Iterable[Details]) -> str:
    """CSV that `read_roster` reads back the same."""
    rows = (
        (username, name, " ".join(role for role in Role if role in roles), group)
        for username, name, roles, group in everyone
    )
    return "".join(csv_chunks(Details._fields, rows, bom=True))


def _details(row: Row) -> Details:
    username = _text(row, "username")
    if not username:
        raise row.refusal("It is blank. Everyone needs one, such as a badge number.", "username")
    if _MANGLED.fullmatch(username):
        cause = f"A spreadsheet has made {quoted(username)} a number. Format the column as text."
        raise row.refusal(cause, "username")
    name = _text(row, "name", "first_name", "last_name")
    if not name:
        raise row.refusal("It is blank.", "name")
    return Details(username, name, _roles(row), _text(row, "group"))


def _text(row: Row, key: str, *parts: str) -> str:
    """The column's text, or failing that its parts, each in a column of its own."""
    text = row.text(key) or " ".join(filter(None, map(row.text, parts)))
    if len(text) > MAX_LENGTH:
        raise row.refusal(f"Use at most {MAX_LENGTH} characters.", key)
    return unicodedata.normalize("NFC", text)


def _roles(row: Row) -> frozenset[Role]:
    text = re.sub(r"pit[\W_]*boss(es)?", Role.PIT_BOSS.value, row.keyword("roles"))
    roles = set()
    for word in re.findall(r"\w+", text):
        if role := _ROLES.get(word) or _ROLES.get(word.removesuffix("s")):
            roles.add(role)
        elif word != "and":
            raise row.refusal(f"{quoted(word)} is not a role. {choices(word, Role)}", "roles")
    return frozenset(roles) or DEALER_ONLY
