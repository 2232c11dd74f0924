"""Worksheets as records, read by openpyxl.

This calls the steps inside `load_workbook(read_only=True)`. Called whole, that needs a second
reading to tell a formula from its result, and keeps 70 MB for every 100,000 rows that LibreOffice
saved. The steps are not public, which is why openpyxl is held to 3.1.
"""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import IO, Any
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile, ZipInfo

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.xml.constants import ARC_STYLE

from trainer.rules.errors import quoted
from trainer.sheets.grid import (
    NOT_CALCULATED,
    Cell,
    Number,
    Progress,
    Record,
    SheetError,
    Unreadable,
)
from trainer.sheets.limits import MAX_COLUMNS, MAX_LOOKUP_BYTES, MAX_UNZIPPED_BYTES, MAX_WORKSHEETS
from trainer.sheets.xlsx_outline import Outline, outline_of

_DAMAGED = (
    "The file is damaged, or is not an xlsx workbook. "
    "Open it in a spreadsheet, and save it as Excel Workbook (.xlsx) or CSV UTF-8."
)
_HALF_SECOND = timedelta(seconds=0.5)


def worksheets(file: IO[bytes]) -> list["Worksheet"]:
    """The worksheets that are not hidden, in order."""
    with _refusing_damage():
        book = _Workbook(file)
        sheets = [
            Worksheet(book, link.target, sheet.name)
            for sheet, link in book.parser.find_sheets()
            if sheet.state == "visible" and link.Type.endswith("/worksheet")
        ]
    if len(sheets) > MAX_WORKSHEETS:
        raise SheetError(f"A workbook holds at most {MAX_WORKSHEETS} sheets.")
    if not sheets:
        raise SheetError(_DAMAGED)
    return sheets


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except SheetError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a faulty part
        raise SheetError(_DAMAGED) from error


class _Archive(ZipFile):
    """A workbook's parts, whose names match in any case, as the format has it."""

    def getinfo(self, name: str) -> ZipInfo:
        return {part.filename.lower(): part for part in self.infolist()}[name.lower()]


class _Workbook(ExcelReader):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, read_only=True, data_only=True, keep_links=False)
        self.archive = _Archive(file)
        _check_sizes(self.archive)
        self.read_manifest()
        self.read_strings()
        self.read_workbook()
        self.number_formats = _number_formats(self.archive)
        self.date_styles = {
            style for style, code in self.number_formats.items() if is_date_format(code)
        }
        # openpyxl gives fullCalcOnLoad as true even where it is left out.
        settings = self.archive.read(self.parser.workbook_part_name)
        self.awaits_calculation = bool(re.search(rb"fullCalcOnLoad=.(1|true)", settings))


def _number_formats(archive: ZipFile) -> dict[int, str]:
    """Each style's format. openpyxl's own reading refuses the odd fonts and fills of exports."""
    try:
        styles = fromstring(archive.read(ARC_STYLE))
    except KeyError:
        return {}
    codes = {str(number): code for number, code in BUILTIN_FORMATS.items()}
    for custom in styles.iterfind("{*}numFmts/*"):
        codes[custom.attrib["numFmtId"]] = custom.attrib["formatCode"][:255]
    used = (style.get("numFmtId", "0") for style in styles.iterfind("{*}cellXfs/*"))
    return {style: codes.get(number, "") for style, number in enumerate(used)}


def _check_sizes(archive: ZipFile) -> None:
    # zipfile reads no further than the size that a part declares.
    parts = {part.filename.lower(): part.file_size for part in archive.infolist()}
    kept = (size for name, size in parts.items() if not re.search("sheets/|media/|cache", name))
    for what, size, limit in (
        ("A workbook holds", sum(parts.values()), MAX_UNZIPPED_BYTES),
        ("A workbook's texts or styles take", max(kept, default=0), MAX_LOOKUP_BYTES),
    ):
        if size > limit:
            raise SheetError(
                f"{what} at most {limit // 10**6} MB once unzipped. Split it, or save it as CSV."
            )


@dataclass(frozen=True)
class Worksheet:
    book: _Workbook
    path: str
    name: str
    delimiter: str = ""

    def records(self, progress: Progress | None = None) -> Iterator[Record]:
        for count, record in enumerate(self._outline.with_merged_cells(self._records()), 1):
            if progress:
                progress(count / self._outline.rows)
            yield record

    @cached_property
    def _outline(self) -> Outline:
        with _refusing_damage(), self.book.archive.open(self.path) as part:
            return outline_of(part)

    def _records(self) -> Iterator[Record]:
        with _refusing_damage(), self.book.archive.open(self.path) as part:
            parser = _Parser(part, self.book)
            for line, found in islice(parser.parse(), self._outline.rows):
                parser.row_dimensions.clear()
                cells = {cell["column"]: cell["value"] for cell in found if cell["value"] != ""}
                if (width := max(cells, default=0)) > MAX_COLUMNS:
                    yield Record(line, (), f"A sheet has at most {MAX_COLUMNS} columns.")
                else:
                    yield Record(line, [cells.get(column, "") for column in range(1, width + 1)])


class _Parser(WorkSheetParser):
    def __init__(self, part: IO[bytes], book: _Workbook) -> None:
        super().__init__(part, book.shared_strings, data_only=True)
        self.book = book

    def parse_cell(self, element: Element) -> dict[str, Any]:
        found = super().parse_cell(element)
        is_formula = element.find(FORMULA_TAG) is not None
        found["value"] = self._cell(
            found["value"], found["data_type"], found["style_id"], is_formula
        )
        return found

    def _cell(self, value: Any, kind: str, style: int, is_formula: bool) -> Cell:
        # A program that writes formulas, and cannot work them out, stores nothing or 0.
        if is_formula and value is None and kind != "str":
            return NOT_CALCULATED
        if is_formula and value in (0, "0") and self.book.awaits_calculation:
            return NOT_CALCULATED
        if kind == "e":
            return Unreadable(f"The cell shows the error {quoted(value)}.")
        if kind == "n" and value is not None and style in self.book.date_styles:
            with suppress(OverflowError, ValueError):
                value = from_excel(value, self.book.wb.epoch)
        return _as_shown(value, self.book.number_formats.get(style, ""))


def _as_shown(value: object, number_format: str) -> Cell:
    match value:
        case None:
            return ""
        case str():
            return unescape(value)
        case bool():
            return str(value).upper()
        case int() | float() if math.isfinite(value):
            # A spreadsheet's numbers are floats, and 15 digits are all that it shows of one.
            padded = set(number_format) == {"0"}
            return Number(Decimal(f"{value:.15g}"), len(number_format) if padded else 0)
        case datetime():
            moment = (value + _HALF_SECOND).replace(microsecond=0)
            shows_time = "h" in number_format.lower() or moment.time() != time.min
            return moment if shows_time else moment.date()
        case time():
            return (datetime.combine(date.min, value) + _HALF_SECOND).replace(microsecond=0).time()
        case date():
            return value
    return Unreadable(f"{quoted(value)} is neither a number nor a date.")
