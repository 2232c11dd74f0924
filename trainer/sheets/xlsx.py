"""Worksheets as records.

openpyxl interprets formats and dates here, but does not read the rows. Even read-only, it keeps
something of every row, bounds neither a row nor a text, and gives a formula that was never
calculated as an empty cell, which would drop a bet without a word.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from typing import IO, NamedTuple

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601
from openpyxl.utils.escape import unescape

from trainer.rules.errors import quoted
from trainer.sheets.grid import Cell, Number, Progress, Record, SheetError, Unreadable
from trainer.sheets.limits import MAX_CELL_LENGTH, MAX_COLUMNS, MAX_ROWS, MAX_WORKSHEETS
from trainer.sheets.xlsx_parts import Listener, Parts, refusing_damage

_NOT_CALCULATED = Unreadable(
    "The cell is a formula with no saved result. Open the file in a spreadsheet and save it again."
)


class _Format(NamedTuple):
    is_date: bool = False
    shows_time: bool = False
    width: int = 0


class _Workbook:
    def __init__(self, file: IO[bytes]) -> None:
        self.parts = Parts(file)
        path = dict(self._links("").values())["officeDocument"]
        links = self._links(path)
        by_kind = dict(links.values())
        self.sheets = {
            sheet["name"]: links[sheet["id"]][1]
            for sheet in self.parts.children(path, "sheets")
            if sheet.get("state", "visible") == "visible" and links[sheet["id"]][0] == "worksheet"
        }
        settings = self.parts.children(path, "workbook")
        from_1904 = any(setting.get("date1904") in ("1", "true") for setting in settings)
        self.epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
        self.formats = self._formats(by_kind["styles"]) if "styles" in by_kind else {}
        self.texts = _SharedTexts()
        if by_kind.get("sharedStrings") in self.parts.archive.namelist():
            self.parts.load(by_kind["sharedStrings"], self.texts)

    def _links(self, path: str) -> dict[str, tuple[str, str]]:
        """The kind and path of each part that a part refers to, by id."""
        folder, name = posixpath.split(path)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link["Id"]: (
                posixpath.basename(link["Type"]),
                posixpath.normpath(posixpath.join(folder, link["Target"])).lstrip("/"),
            )
            for link in self.parts.children(listing, "Relationships")
        }

    def _formats(self, path: str) -> dict[str, _Format]:
        codes = BUILTIN_FORMATS | {
            int(custom["numFmtId"]): custom["formatCode"][:255]
            for custom in self.parts.children(path, "numFmts")
        }
        formats = {number: _format(code) for number, code in codes.items()}
        return {
            str(index): formats.get(int(style.get("numFmtId", 0)), _Format())
            for index, style in enumerate(self.parts.children(path, "cellXfs"))
        }

    def cell(self, kind: str, style: str, content: str) -> Cell:
        try:
            match kind:
                case "s":
                    return self.texts.found[int(content)]
                case "n":
                    return self._number(content, self.formats.get(style))
                case "b":
                    return "FALSE" if content == "0" else "TRUE"
                case "d":
                    return _moment(from_ISO8601(content))
                case "e":
                    return Unreadable(f"The cell shows the error {quoted(content)}.")
                case _:
                    return unescape(content)
        except (ValueError, ArithmeticError):
            return Unreadable(f"{quoted(content)} is neither a number nor a date that exists.")

    def _number(self, content: str, style: _Format | None) -> Cell:
        if style and style.is_date:
            moment = _moment(from_excel(float(content), self.epoch))
            if isinstance(moment, datetime) and not style.shows_time and moment.time() == time.min:
                return moment.date()
            return moment
        # A spreadsheet's numbers are floats, and 15 digits are all that it shows of one.
        value = Decimal(f"{float(content):.15g}")
        if not value.is_finite():
            raise ValueError(content)
        return Number(value, style.width if style else 0)


def _format(code: str) -> _Format:
    padding = len(code) if re.fullmatch("0+", code) else 0
    return _Format(is_date_format(code), "h" in code.lower(), padding)


def _moment(value: object) -> date | time:
    if not isinstance(value, date | time):
        raise ValueError(value)
    return value


class _Texts(Listener):
    """Gathers the text of one cell, which formatting may have split into runs."""

    def __init__(self) -> None:
        self.content = ""
        self.in_value = self.in_phonetic_guide = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("v", "t"):
            self.in_value = not self.in_phonetic_guide
        elif tag == "rPh":
            self.in_phonetic_guide = True

    def end(self, tag: str) -> None:
        self.in_value = False
        if tag == "rPh":
            self.in_phonetic_guide = False

    def text(self, text: str) -> None:
        if self.in_value:
            # One character too many is enough for the cell to be refused if it is ever read.
            self.content = (self.content + text)[: MAX_CELL_LENGTH + 1]


class _SharedTexts(_Texts):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def end(self, tag: str) -> None:
        super().end(tag)
        if tag == "si":
            self.found.append(unescape(self.content))
            self.content = ""


class _Rows(_Texts):
    def __init__(self, book: _Workbook) -> None:
        super().__init__()
        self.book = book
        self.ready: list[Record] = []
        self.cells: list[Cell] = []
        self.line = self.column = 0
        self.kind = self.style = self.problem = ""
        self.is_formula = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "c":
            letters = attributes.get("r", "").rstrip("0123456789")
            self.column = column_index_from_string(letters) if letters else self.column + 1
            self.kind, self.style = attributes.get("t", "n"), attributes.get("s", "0")
            self.content, self.is_formula = "", False
        elif tag == "row":
            self.line = max(int(attributes.get("r", 0)), self.line + 1)
            self.cells, self.column, self.problem = [], 0, ""
            if self.line > MAX_ROWS:
                raise SheetError(f"A sheet holds at most {MAX_ROWS:,} rows. Split the file.")
        elif tag == "f":
            self.is_formula = True
        else:
            super().start(tag, attributes)

    def end(self, tag: str) -> None:
        if tag == "c":
            if self.content:
                self._place(self.book.cell(self.kind, self.style, self.content))
            elif self.is_formula and self.kind != "str":
                self._place(_NOT_CALCULATED)
        elif tag == "row":
            self.ready.append(Record(self.line, self.cells, self.problem))
        else:
            super().end(tag)

    def _place(self, cell: Cell) -> None:
        if self.column > MAX_COLUMNS:
            self.problem = f"A sheet has at most {MAX_COLUMNS} columns."
            return
        self.cells += [""] * (self.column - len(self.cells))
        self.cells[self.column - 1] = cell


@dataclass(frozen=True)
class Worksheet:
    book: _Workbook
    name: str
    delimiter: str = ""

    def records(self, progress: Progress | None = None) -> Iterator[Record]:
        rows = _Rows(self.book)
        blocks = self.book.parts.stream(self.book.sheets[self.name], rows)
        while True:
            with refusing_damage():
                done = next(blocks, None)
            if done is None:
                return
            yield from rows.ready
            rows.ready.clear()
            if progress:
                progress(done)


def worksheets(file: IO[bytes]) -> list[Worksheet]:
    """Those that are not hidden, in order."""
    with refusing_damage():
        book = _Workbook(file)
    if len(book.sheets) > MAX_WORKSHEETS:
        raise SheetError(f"A workbook holds at most {MAX_WORKSHEETS} sheets.")
    return [Worksheet(book, name) for name in book.sheets]
