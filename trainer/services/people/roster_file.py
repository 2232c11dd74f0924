"""A roster as a sheet: a row for each person, in our own columns or an HR system's."""

import re
from collections.abc import Iterable
from datetime import date
from typing import IO, NamedTuple

from trainer.rules.errors import choices, quoted
from trainer.services.people.job_words import (
    ACTIVE,
    LEFT,
    STATUS,
    TITLE,
    meaning_of_status,
    named_roles,
    roles_of_title,
)
from trainer.sheets import (
    IGNORE,
    AnswersFor,
    Column,
    Holds,
    Question,
    Questionnaire,
    Row,
    Sheet,
    SheetError,
    csv_chunks,
    no_answers,
    read_sheet,
)
from trainer.sheets.questions import EXAMPLES, question_id, squeezed
from trainer.store.people import DEALER_ONLY, Details, Role, role_words

MAX_PEOPLE = 2_000
MAX_LENGTH = 100

COLUMNS = (
    Column(
        "username",
        required=True,
        aliases=("user", "login", "badge", "badge number", "badge no", "badge id", "employee id"),
        guesses=(
            *(
                f"{whose} {what}"
                for whose in ("employee", "emp", "staff", "team member", "associate", "payroll")
                for what in ("number", "no", "num", "id")
            ),
            *("login id", "sis login id", "user id", "email", "email address", "work email"),
        ),
    ),
    Column(
        "name",
        required=True,
        aliases=("full name", "employee name", "dealer name"),
        guesses=("display name", "legal name", "staff name", "student name", "student"),
        instead=(("first_name", "last_name"),),
    ),
    Column("first_name", aliases=("given name", "forename"), guesses=("first", "legal first name")),
    Column("last_name", aliases=("family name", "surname"), guesses=("last", "legal last name")),
    Column("roles", aliases=("role", "role(s)"), guesses=("job title", "position", "job", "title")),
    Column(
        "group",
        aliases=("groups", "group name", "class", "team"),
        guesses=("shift", "shift name", "section"),
    ),
    Column(
        "status",
        guesses=(
            "employment status",
            "employee status",
            "status",
            "active",
            "is active",
            "terminated",
        ),
    ),
    Column(
        "leaving_date",
        Holds.DATE,
        guesses=("leaving date", "termination date", "term date", "separation date"),
    ),
)
# What a spreadsheet makes of a badge that it took for a quantity: 1.23E+11, 417.0.
_MANGLED = re.compile(r"[0-9]([.,][0-9]+)?E\+[0-9]+|[0-9]+[.,]00?", re.IGNORECASE)
# A gradebook's second row.
_NOT_A_PERSON = "pointspossible"


class RosterRow(NamedTuple):
    line: int
    details: Details
    """With no roles, the person's job title is one that gets no account."""
    left: bool = False
    names_roles: bool = False
    """Whether the roles were asked for by name, as opposed to following from a job title."""


class Roster:
    """A roster's rows, and the questions that its headings, titles and statuses raise.

    An unknown title or status stops the import. The exception is a file under our own headings
    that comes with no answers: programs send those, so it goes through with `assumptions`.
    """

    def __init__(self, sheet: Sheet, today: date) -> None:
        self.header = header = sheet.header
        self.rows: list[RosterRow] = []
        self.problems: list[SheetError] = []
        """One for each row that could not be read."""
        self.unanswered: list[SheetError] = []
        """One for each title or status that stops the import until it is answered."""
        self.assumptions: list[SheetError] = []
        """One for each unknown title that was taken as dealer, or status as active."""
        self._today = today
        self._words: dict[str, Question] = {}
        self._may_assume = not header.answers and header.guessed.isdisjoint(
            ("username", "name", "first_name", "last_name")
        )
        self._has_titles = "roles" in header.guessed
        for row in sheet:
            try:
                self._read(row)
            except SheetError as problem:
                self.problems.append(problem)
        if not (self.rows or self.problems or self._words):
            raise SheetError("The file has a header, but nobody below it.")

    @property
    def questionnaire(self) -> Questionnaire:
        columns = self.header.questionnaire
        return columns._replace(questions=[*columns.questions, *self._words.values()])

    def _read(self, row: Row) -> None:
        name = _text(row, "name", "first_name", "last_name")
        if squeezed(name) == _NOT_A_PERSON:
            return
        status = self._status(row, name)
        named = None if self._has_titles else named_roles(row.keyword("roles"))
        words = role_words(DEALER_ONLY) if status == LEFT else self._roles(row, name, named)
        if not (status and words):
            return
        roles = frozenset(map(Role, words.split())) if words != IGNORE else frozenset()
        # Those who get no account need no username.
        if row.text("username") or (roles and status == ACTIVE):
            details = Details(_username(row), name, roles, _text(row, "group"))
            if not name:
                raise row.refusal("It is blank.", "name")
            by_name = roles == named and bool(row.text("roles"))
            self.rows.append(RosterRow(row.line, details, status == LEFT, by_name))

    def _roles(self, row: Row, name: str, named: frozenset[Role] | None) -> str:
        """The row's roles in words, or IGNORE, or "" if that has to be asked."""
        title = row.text("roles")
        if not title or (named and question_id(TITLE, title) not in self.header.answers):
            return role_words(named or DEALER_ONLY)
        known = roles_of_title(row.keyword("roles"))
        return self._answer(row, TITLE, title, name, role_words(known) if known else "")

    def _status(self, row: Row, name: str) -> str:
        """ACTIVE or LEFT, or "" if that has to be asked."""
        status, place = row.text("status"), self.header.places.get("status")
        known = meaning_of_status(status, self.header.headings[place]) if place is not None else ""
        gone = self._leaving_date_has_come(row)
        if gone is None and known != LEFT:
            status, known = f"Leaving date {row.text('leaving_date')}", ""
        elif gone and known == ACTIVE:
            status, known = f"{status}, with a leaving date", ""
        elif gone or place is None:
            return LEFT if gone else ACTIVE
        return self._answer(row, STATUS, status or "(blank)", name, known)

    def _leaving_date_has_come(self, row: Row) -> bool | None:
        """None if the cell holds something other than a date."""
        if not squeezed(row.text("leaving_date")):
            return False
        try:
            day = row.moment("leaving_date")
        except SheetError:
            return None
        return day.toordinal() <= self._today.toordinal() if isinstance(day, date) else None

    def _answer(self, row: Row, topic: str, text: str, name: str, known: str) -> str:
        """What a person has said the word means, or else what is known or may be assumed."""
        key = question_id(topic, text)
        answer = self.header.answers.get(key, known)
        assumed = ""
        if not answer and self._may_assume and (topic == STATUS or self._has_titles):
            assumed = ACTIVE if topic == STATUS else Role.DEALER.value
        question = self._words.get(key)
        if question is None:
            question = Question(topic, text[:MAX_LENGTH], [], answer)
            if not answer:
                notes = self.assumptions if assumed else self.unanswered
                notes.append(_unknown(row, topic, text, assumed))
        self._words[key] = question._replace(examples=[*question.examples, name][:EXAMPLES])
        return answer or assumed


def read_roster(file: IO[bytes], today: date, answers: AnswersFor = no_answers) -> Roster:
    """Read a CSV or xlsx roster. `today` tells a leaving date that has come from one to come."""
    return Roster(read_sheet(file, COLUMNS, answers=answers, max_rows=MAX_PEOPLE), today)


def write_roster(everyone: Iterable[Details], leavers: Iterable[Details] = ()) -> str:
    """CSV that `read_roster` reads back the same. It has a status column only for leavers."""
    rows = [[*_cells(one), ACTIVE] for one in everyone]
    gone = [[*_cells(one), LEFT] for one in leavers]
    header = [*Details._fields, "status"] if gone else Details._fields
    return "".join(csv_chunks(header, (row[: len(header)] for row in rows + gone), bom=True))


def _cells(details: Details) -> list[str]:
    return [details.username, details.name, role_words(details.roles), details.group]


def _unknown(row: Row, topic: str, text: str, assumed: str) -> SheetError:
    what, key = ("a role", "roles") if topic == TITLE else ("a known status", "status")
    if assumed:
        return row.refusal(f"{quoted(text)} is not {what}, so it is taken as {assumed}.", key)
    advice = choices(text, Role) if topic == TITLE else f"Use {ACTIVE} or {LEFT}."
    return row.refusal(f"{quoted(text)} is not {what}. {advice}", key)


def _username(row: Row) -> str:
    username = _text(row, "username")
    if not username:
        raise row.refusal("It is blank. Everyone needs one, such as a badge number.", "username")
    if _MANGLED.fullmatch(username):
        cause = f"A spreadsheet has made {quoted(username)} a number. Format the column as text."
        raise row.refusal(cause, "username")
    return username


def _text(row: Row, key: str, *parts: str) -> str:
    """The column's text, or failing that its parts, each in a column of its own."""
    text = row.text(key) or " ".join(filter(None, map(row.text, parts)))
    if len(text) > MAX_LENGTH:
        raise row.refusal(f"Use at most {MAX_LENGTH} characters.", key)
    return text
