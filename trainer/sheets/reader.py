"""The one reader of sheets: a file and its expected columns in, numbered rows out."""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, time
from functools import cached_property
from typing import IO, TypeVar

from trainer.rules.errors import RefusedError
from trainer.rules.money import Cents, DecimalMark
from trainer.sheets import cells, dates
from trainer.sheets.columns import Column, Holds
from trainer.sheets.delimited import delimited_grids
from trainer.sheets.grid import Cell, Grid, Number, Progress, Record, SheetError
from trainer.sheets.habits import Habits, survey
from trainer.sheets.header import Header, find_header, has_content
from trainer.sheets.limits import MAX_FILE_BYTES, MAX_ROWS
from trainer.sheets.questions import AnswersFor, no_answers, squeezed

_T = TypeVar("_T")
# By how the file starts. Many programs' "Export to Excel" is a web page that is named .xls.
_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or one locked with a password",
    rb"PK.{28}mimetypeapplication/vnd\.oasis": "an OpenDocument (.ods) file",
    rb"(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table|meta)": "a web page or XML, not a workbook",
    rb"%PDF": "a PDF",
}


def read_sheet(
    file: IO[bytes],
    columns: Sequence[Column],
    *,
    answers: AnswersFor = no_answers,
    max_rows: int = MAX_ROWS,
) -> "Sheet":
    """Find the header in a CSV or xlsx file, which must be seekable and stay open.

    >>> file = io.BytesIO(b"Tips\\nName;Total ($)\\nAda;7,50\\nBo;1.500")
    >>> sheet = read_sheet(file, [Column("name", required=True), Column("total", Holds.AMOUNT)])
    >>> [(row.line, row.text("name"), row.amount("total")) for row in sheet]
    [(3, 'Ada', 750), (4, 'Bo', 150000)]
    """
    return Sheet(find_header(_grids(file), columns, answers), columns, max_rows)


class Sheet:
    """The rows below the header, read as they are asked for."""

    def __init__(self, header: Header, columns: Sequence[Column], max_rows: int) -> None:
        self.header, self.places = header, header.places
        """Where each column that was found stands."""
        self.unread = header.unread
        """Where each column stands that is neither read nor ignored on purpose, by its heading."""
        self._grid, self._header, self._columns = header.grid, header.record, columns
        self._max_rows = max_rows
        self.amount_columns = {
            column.key: column.aliases
            for column in columns
            if column.holds is Holds.AMOUNT and column.key in self.places
        }

    def __iter__(self) -> Iterator["Row"]:
        return self.rows()

    def rows(self, progress: Progress | None = None) -> Iterator["Row"]:
        for count, record in enumerate(self._records(progress), 1):
            if count > self._max_rows:
                cause = f"This kind of sheet holds at most {self._max_rows:,} rows. Split the file."
                raise SheetError(cause)
            yield Row(self, record.line, record.cells, record.problem or self._misfit(record))

    def mark_for(self, cell: Cell) -> DecimalMark | None:
        """The decimal mark by which to read the likes of 1,500, if the file has one."""
        marks = self._habits.marks
        # With nothing to go by, 1,500 is what it is in a form, unless semicolons cast doubt.
        if not marks and "," in str(cell) and self._grid.delimiter != ";":
            return "."
        return next(iter(marks)) if len(marks) == 1 else None

    def date_order(self) -> dates.DateOrder | None:
        orders = self._habits.orders
        return next(iter(orders)) if len(orders) == 1 else None

    @cached_property
    def _habits(self) -> Habits:
        """A second reading of the file, made only once some cell is in doubt."""

        def holding(kind: Holds) -> list[int]:
            keys = [column.key for column in self._columns if column.holds is kind]
            return [self.places[key] for key in keys if key in self.places]

        return survey(self._records(), holding(Holds.AMOUNT), holding(Holds.DATE))

    def _records(self, progress: Progress | None = None) -> Iterator[Record]:
        headings = [(at, squeezed(self._header.cells[at])) for at in self.places.values()]
        for record in filter(has_content, self._grid.records(progress)):
            # Files pasted together repeat their header.
            repeated = all(
                at < len(record.cells) and squeezed(record.cells[at]) == heading
                for at, heading in headings
            )
            if record.line > self._header.line and not repeated:
                yield record

    def _misfit(self, record: Record) -> str:
        """A delimiter typed inside a value pushes the rest of its row under the wrong headings."""
        width, expected = len(record.cells), len(self._header.cells)
        if not self._grid.delimiter or width <= expected:
            return ""
        if any(str(cell).strip() for cell in record.cells[expected:]) or width > self._habits.width:
            return (
                f"The row has {width} cells and the header {expected}. A value with "
                f"{self._grid.delimiter!r} in it needs quotation marks around it."
            )
        return ""


class Row:
    """Each reader takes a column's key, treats a missing column as blank, and may refuse.

    A line that could not be split into cells refuses whichever is asked for.
    """

    __slots__ = ("_cells", "_problem", "_sheet", "line")

    def __init__(self, sheet: Sheet, line: int, cells: Sequence[Cell], problem: str) -> None:
        self.line = line
        self._sheet, self._cells, self._problem = sheet, cells, problem

    def __contains__(self, key: object) -> bool:
        """Whether the sheet has this column."""
        return key in self._sheet.places

    @property
    def amount_columns(self) -> Mapping[str, tuple[str, ...]]:
        """The keys of the sheet's columns of amounts, each with its other headings."""
        return self._sheet.amount_columns

    def text(self, key: str) -> str:
        return self._read(key, cells.read_text) or ""

    def keyword(self, key: str) -> str:
        """Text for matching against known words: lower case, plain letters, no closing stop."""
        return self._read(key, cells.folded_text) or ""

    def amount(self, key: str, *, signed: bool = False) -> Cents | None:
        def read(cell: Cell) -> Cents | None:
            return cells.read_amount(cell, lambda: self._sheet.mark_for(cell), signed=signed)

        return self._read(key, read)

    def moment(self, key: str, *, day_known: bool = False) -> date | time | None:
        """A datetime, aware if the cell gives an offset; or a date or a time, if that is all.

        With `day_known`, what could be a date or a time, such as 10.11.12, is a time.
        """
        order = self._sheet.date_order
        return self._read(key, lambda cell: dates.read_moment(cell, order, day_known=day_known))

    def is_merged(self, key: str) -> bool:
        """Whether this row shares its number in that column with the row above."""
        return bool(self._read(key, lambda cell: isinstance(cell, Number) and cell.merged))

    def unread_amounts(self) -> list[str]:
        """The headings of the unread columns in which this row has an amount other than zero."""
        return [
            heading
            for heading, place in self._sheet.unread.items()
            if place < len(self._cells) and cells.may_be_amount(self._cells[place])
        ]

    def refusal(self, cause: str, key: str | None = None) -> SheetError:
        return SheetError(cause, line=self.line, field=key)

    def _read(self, key: str, read: Callable[[Cell], _T]) -> _T | None:
        if self._problem:
            raise self.refusal(self._problem)
        place = self._sheet.places.get(key)
        if place is None or place >= len(self._cells) or self._cells[place] == "":
            return None
        try:
            return read(self._cells[place])
        except SheetError:
            raise
        except RefusedError as error:
            raise self.refusal(str(error), key) from None


def _grids(file: IO[bytes]) -> Sequence[Grid]:
    size = file.seek(0, io.SEEK_END)
    if not size:
        raise SheetError("The file is empty.")
    if size > MAX_FILE_BYTES:
        raise SheetError(f"A sheet's file holds at most {MAX_FILE_BYTES // 10**6} MB. Split it.")
    file.seek(0)
    start = file.read(100)
    file.seek(0)
    for signature, other in _OTHER_FORMATS.items():
        if re.match(signature, start, re.DOTALL | re.IGNORECASE):
            raise SheetError(
                f"This is {other}. In a spreadsheet, use Save As and choose "
                "Excel Workbook (.xlsx) with no password, or CSV UTF-8."
            )
    if start.startswith(b"PK\x03\x04"):
        from trainer.sheets.xlsx import worksheets  # openpyxl is slow to import

        return worksheets(file)
    return delimited_grids(file)
