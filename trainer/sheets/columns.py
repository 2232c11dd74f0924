"""The columns that a kind of sheet has, and finding them under the headings that people type."""

from collections.abc import Collection, Mapping, Sequence
from difflib import SequenceMatcher
from enum import Enum, auto
from typing import NamedTuple

from trainer.rules.errors import listed, quoted
from trainer.sheets.questions import COLUMN, Answers, question_id, squeezed


class Holds(Enum):
    """Amounts between them show the file's decimal mark, and dates its order of day and month."""

    TEXT = auto()
    AMOUNT = auto()
    DATE = auto()


class Column(NamedTuple):
    key: str
    holds: Holds = Holds.TEXT
    required: bool = False
    """It must be in the header. Whether a cell may be blank is for the caller to say."""
    aliases: tuple[str, ...] = ()
    """Other headings. One that two columns share goes to the first that has no other."""
    guesses: tuple[str, ...] = ()
    """Other systems' headings, the likeliest first. They are used only if no alias is there."""
    instead: tuple[tuple[str, ...], ...] = ()
    """Sets of columns, any one of which will do in place of this required one."""


class Match(NamedTuple):
    places: Mapping[str, int]
    """Where each column that was found stands."""
    guessed: frozenset[str]
    """Those that were found by a guess or an answer, not by a heading of their own."""


def match_columns(headings: Sequence[str], columns: Sequence[Column], answers: Answers) -> Match:
    """Find each column by a person's answer, or else by its own headings, or else by a guess."""
    found = [squeezed(heading) for heading in headings]
    own = [(column.key, column.key) for column in columns if column.key not in column.guesses]
    own += [(column.key, alias) for column in columns for alias in column.aliases]
    guesses = [(column.key, guess) for column in columns for guess in column.guesses]
    keys = {column.key for column in columns}
    places: dict[str, int] = {}
    free: dict[str, int] = {}
    for place, heading in enumerate(headings):
        answer = answers.get(question_id(COLUMN, heading))
        if answer in keys:
            places.setdefault(answer, place)
        elif not answer:
            free.setdefault(found[place], place)
    for key, name in own + guesses:
        if key not in places and squeezed(name) in free:
            places[key] = free.pop(squeezed(name))
    named = {key for key, name in own if key in places and found[places[key]] == squeezed(name)}
    return Match(places, frozenset(places.keys() - named))


def missing(columns: Sequence[Column], keys: Collection[str]) -> list[str]:
    """The required columns that are not among `keys`, and have nothing there in their place."""
    return [
        column.key
        for column in columns
        if column.required
        and not any(all(key in keys for key in way) for way in ((column.key,), *column.instead))
    ]


def fault_in(columns: Sequence[Column], keys: Sequence[str]) -> str:
    """What is wrong with a header that gives these columns, or "" if it can be read."""
    if twice := [column.key for column in columns if keys.count(column.key) > 1]:
        return f"Two columns give {twice[0]}. Ignore one."
    if lacking := missing(columns, keys):
        return f"The header has no {listed(lacking, 'or')} column."
    return ""


def doubt_about(heading: str, columns: Sequence[Column], found: Collection[str]) -> str:
    """Why an unread column may be a stake or a payment, or "" if it is not like one."""
    name = squeezed(heading)
    for column in columns:
        if column.holds is not Holds.AMOUNT:
            continue
        if name in map(squeezed, (column.key, *column.aliases)):
            return f"Two columns give {column.key}; one is {quoted(heading)}. Ignore one."
        if column.key not in found and _is_typo(name, squeezed(column.key)):
            return f"Is the column {quoted(heading)} meant to be {column.key}?"
    return ""


def _is_typo(name: str, intended: str) -> bool:
    # The first letters keep "tips" apart from "trips".
    return name[:2] == intended[:2] and SequenceMatcher(None, name, intended).ratio() >= 0.85
