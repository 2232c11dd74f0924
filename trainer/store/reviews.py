"""Hand reviews' results. Each is a small database in a folder of its own.

They can be worked out again from their sheets, so they stay out of the main database and its
backups, and writing 100,000 rows never makes anyone wait for its lock.
"""

import json
import re
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import asdict, dataclass, field
from datetime import date, datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from trainer.pit.reviews.totals import Tally
from trainer.pit.tables import table_key
from trainer.rules.money import Cents
from trainer.store.connection import Db, from_ms, from_ms_or_none, plain_errors, to_json

_SCHEMA = """
CREATE TABLE summary (json TEXT NOT NULL) STRICT;
CREATE TABLE rounds (first_line INTEGER PRIMARY KEY, json TEXT NOT NULL) STRICT;
CREATE TABLE findings (
    line INTEGER PRIMARY KEY, hand TEXT, round_line INTEGER, error TEXT, at ANY,
    table_id TEXT, dealer TEXT, game TEXT, rules TEXT, seat INTEGER, showdown TEXT,
    due INTEGER, paid INTEGER, overpaid INTEGER, underpaid INTEGER, wagers TEXT, cause TEXT,
    provisional INTEGER, warnings TEXT, table_key TEXT, dealer_key TEXT
) STRICT;
CREATE INDEX mispays ON findings (line) WHERE overpaid OR underpaid;
CREATE INDEX refusals ON findings (line) WHERE error != '';
CREATE TABLE tallies (
    grouping TEXT, name TEXT, rows INTEGER, mispays INTEGER, overpaid INTEGER, underpaid INTEGER,
    provisional INTEGER
) STRICT;
"""


class Finding(NamedTuple):
    """One row of the sheet: settled, or with an `error`."""

    line: int
    hand: str
    round_line: int | None
    """The key of its round, if there is one to open in the quick check."""
    error: str = ""
    at: int | str | None = None
    """Milliseconds, or an ISO date if the sheet gives no time of day."""
    table: str = ""
    dealer: str = ""
    game: str = ""
    rules: str = ""
    seat: int | None = None
    showdown: str = ""
    due: Cents = 0
    paid: Cents = 0
    overpaid: Cents = 0
    underpaid: Cents = 0
    wagers: str = ""
    """In words, those that were paid wrongly."""
    cause: str = ""
    provisional: bool = False
    """The sheet does not prove this row. `warnings` says why."""
    warnings: str = ""

    @property
    def dealt_at(self) -> datetime | date | None:
        return date.fromisoformat(self.at) if isinstance(self.at, str) else from_ms_or_none(self.at)


class Shown(StrEnum):
    MISPAYS = "mispays"
    REFUSED = "refused"
    DOUBTFUL = "doubtful"
    ALL = "all"


class Grouping(StrEnum):
    DEALER = "dealer"
    TABLE = "table"


_KEYS: dict[Grouping, Callable[[str], str]] = {
    Grouping.DEALER: str.casefold,
    Grouping.TABLE: table_key,
}
_WHERE = {
    Shown.MISPAYS: "(overpaid OR underpaid)",
    Shown.REFUSED: "error != ''",
    Shown.DOUBTFUL: "(provisional OR warnings != '')",
    Shown.ALL: "true",
}


@dataclass
class Summary:
    file_name: str
    uploaded_ms: int
    progress: float = 0
    finished: bool = False
    problem: str = ""
    """Why the file, or the rest of it, could not be read."""
    settled: Tally = field(default_factory=Tally)
    refused: int = 0
    doubtful: int = 0
    """Rows that are provisional or carry a warning."""
    left_out: int = 0
    """Rows that add nothing to the totals because they are provisional."""
    ignored_columns: list[str] = field(default_factory=list)
    sample_tables: list[str] = field(default_factory=list)
    built_in_games: list[str] = field(default_factory=list)

    @property
    def uploaded_at(self) -> datetime:
        return from_ms(self.uploaded_ms)

    @property
    def rows(self) -> int:
        return self.settled.rows + self.refused

    @property
    def first_shown(self) -> Shown:
        """The list to open on: the mispays, or failing those whatever else needs a look."""
        if self.settled.mispays or not (self.refused or self.left_out):
            return Shown.MISPAYS
        return Shown.REFUSED if self.refused else Shown.DOUBTFUL


class Results:
    """One review's database, open."""

    def __init__(self, db: Db) -> None:
        self.db = db

    def summary(self) -> Summary:
        data = json.loads(self.db.all("SELECT json FROM summary")[0][0])
        return Summary(**data | {"settled": Tally(**data["settled"])})

    def save(
        self,
        summary: Summary,
        findings: Iterable[Finding] = (),
        rounds: Iterable[tuple[int, str]] = (),
    ) -> None:
        rows = ((*one, table_key(one.table), one.dealer.casefold()) for one in findings)
        marks = ", ".join("?" * (len(Finding._fields) + 2))
        with self.db.writing():
            self.db.conn.executemany(f"INSERT INTO findings VALUES ({marks})", rows)
            self.db.conn.executemany("INSERT INTO rounds VALUES (?, ?)", rounds)
            self.db.execute(
                "REPLACE INTO summary (rowid, json) VALUES (1, ?)", [to_json(asdict(summary))]
            )

    def save_tallies(self, grouping: Grouping, tallies: Iterable[Tally]) -> None:
        with self.db.writing():
            for tally in tallies:
                self.db.add("tallies", {"grouping": grouping, **asdict(tally)})

    def tallies(self, grouping: Grouping, limit: int = -1, offset: int = 0) -> list[Tally]:
        sql = "SELECT * FROM tallies WHERE grouping = ? ORDER BY rowid LIMIT ? OFFSET ?"
        return [Tally(*row[1:]) for row in self.db.all(sql, [grouping, limit, offset])]

    def findings(
        self,
        shown: Shown,
        limit: int = -1,
        offset: int = 0,
        only: tuple[Grouping, str] | None = None,
    ) -> Iterator[Finding]:
        where = _WHERE[shown] + (f" AND error = '' AND {only[0]}_key = :name" if only else "")
        rows = self.db.execute(
            f"SELECT * FROM findings WHERE {where} ORDER BY line LIMIT :limit OFFSET :offset",
            {"limit": limit, "offset": offset, "name": only and _KEYS[only[0]](only[1])},
        )
        return map(_finding, rows)

    def with_round(self, line: int) -> tuple[Finding, str] | None:
        row = self.db.one(
            """SELECT findings.*, json FROM findings JOIN rounds ON first_line = round_line
               WHERE line = ?""",
            [line],
        )
        return (_finding(row), row["json"]) if row else None


def _finding(row: sqlite3.Row) -> Finding:
    return Finding(*row[: len(Finding._fields)])


class Folder(NamedTuple):
    """Where one review is kept: under the data directory, `reviews/<person>/<id>`."""

    path: Path

    @property
    def id(self) -> str:
        return self.path.name

    @property
    def sheet(self) -> Path:
        """The upload, until it has been read."""
        return self.path / "sheet"

    def download(self, name: str) -> Path:
        return self.path / f"{name}.csv"

    def exists(self) -> bool:
        return (self.path / "results.db").is_file()

    def create(self, summary: Summary) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        new = self.path / "new.db"
        with _opened(new) as results:
            results.db.executescript(_SCHEMA)
            results.save(summary)
            results.db.enable_wal()
        new.replace(self.path / "results.db")

    def results(self) -> AbstractContextManager[Results]:
        return _opened(self.path / "results.db")

    def summary(self) -> Summary:
        with self.results() as results:
            return results.summary()

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)


@contextmanager
def _opened(path: Path) -> Iterator[Results]:
    with plain_errors(), closing(Db(path, threading.Lock())) as db:
        db.execute("PRAGMA synchronous = NORMAL")
        yield Results(db)


def folder(data: Path, person_id: int, review_id: str) -> Folder | None:
    """None for what cannot be a review's id."""
    if not re.fullmatch("[0-9a-f]{20}", review_id):
        return None
    return Folder(data / "reviews" / str(person_id) / review_id)


def folders(data: Path, person_id: int | None = None) -> list[Folder]:
    """One person's, or everyone's."""
    found = data.glob(f"reviews/{'*' if person_id is None else person_id}/*/results.db")
    return [Folder(path.parent) for path in found]
