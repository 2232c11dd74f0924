"""The columns that a kind of sheet has, and finding them under the headings that people type."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from enum import Enum, auto
from typing import NamedTuple

from trainer.rules.errors import quoted
from trainer.sheets.grid import Record, SheetError

_LONGEST_HEADING = 100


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


class Header(NamedTuple):
    record: Record
    places: Mapping[str, int]

    @property
    def ignored(self) -> tuple[str, ...]:
        return tuple(
            cell.strip()
            for place, cell in enumerate(self.record.cells)
            if isinstance(cell, str) and cell.strip() and place not in self.places.values()
        )


def squeezed(heading: object) -> str:
    """
    >>> squeezed(" X-TRA Bonus ($)"), squeezed("xtra_bonus"), squeezed("Folded? (Y/N)")
    ('xtrabonus', 'xtrabonus', 'folded')
    """
    if not isinstance(heading, str):
        return ""
    text = unicodedata.normalize("NFKC", heading[:_LONGEST_HEADING]).casefold()
    return re.sub(r"[(\[](?:usd|y/n|yes/no|optional)[)\]]|[\W_]", "", text)


def match_header(record: Record, columns: Sequence[Column]) -> Header:
    """As many of the columns as this record names."""
    headings = [squeezed(cell) for cell in record.cells]
    names = [(column.key, column.key) for column in columns]
    names += [(column.key, alias) for column in columns for alias in column.aliases]
    places: dict[str, int] = {}
    for key, name in names:
        if key not in places and (heading := squeezed(name)) in headings:
            place = headings.index(heading)
            if place not in places.values():
                places[key] = place
    return Header(record, places)


def check_header(header: Header, columns: Sequence[Column]) -> None:
    """Refuse to pass over a column that was plainly meant to be read."""
    line = header.record.line
    taken = {squeezed(header.record.cells[place]) for place in header.places.values()}
    amounts = [column for column in columns if column.holds is Holds.AMOUNT]
    for heading in header.ignored:
        name = squeezed(heading)
        if name in taken:
            raise SheetError(f"Two columns are headed {quoted(heading)}. Keep one.", line=line)
        for column in amounts:
            if name in map(squeezed, column.aliases):
                cause = f"Two columns give {column.key}; one is {quoted(heading)}. Keep one."
                raise SheetError(cause, line=line)
            if column.key not in header.places and _is_typo(name, squeezed(column.key)):
                raise SheetError(
                    f"Is the column {quoted(heading)} meant to be {column.key}? "
                    "Correct its heading, or give it one less alike.",
                    line=line,
                )


def _is_typo(name: str, intended: str) -> bool:
    # The first letters keep "tips" apart from "trips".
    return name[:2] == intended[:2] and SequenceMatcher(None, name, intended).ratio() >= 0.85
