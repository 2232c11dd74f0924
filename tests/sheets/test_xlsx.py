import io
from datetime import date, datetime
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook
from openpyxl.utils.datetime import MAC_EPOCH

from tests.support.workbooks import saved, with_part, workbook
from trainer.sheets import Column, Holds, SheetError, read_sheet, xlsx_parts

COLUMNS = [Column("name", required=True), Column("value", Holds.AMOUNT)]
SHEET = "xl/worksheets/sheet1.xml"


def rows(data):
    return list(read_sheet(io.BytesIO(data), COLUMNS))


def row_with(value, number_format=None, **settings):
    book = workbook(["name", "value"], ["A", value])
    if number_format:
        book.active["B2"].number_format = number_format
    for name, setting in settings.items():
        setattr(book, name, setting)
    return rows(saved(book))[0]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [(417, "00000", "00417"), ("00417", None, "00417"), (417.0, None, "417"), (True, None, "TRUE")],
)
def test_text_is_as_the_spreadsheet_shows_it(value, number_format, text):
    assert row_with(value, number_format).text("value") == text


@pytest.mark.parametrize(
    ("value", "cents"), [(0.1 + 0.2, 30), (7.5000009, 750), (-57.4999991, -5750), (1.5, 150)]
)
def test_a_number_within_a_millionth_of_a_cent_is_that_cent(value, cents):
    assert row_with(value).amount("value", signed=True) == cents


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (7.500002, "part of a cent"),
        (1e300, "too large"),
        ("=5*2", "formula with no saved result"),
        ("#DIV/0!", "shows the error"),
        (True, "not an amount"),
        (date(2026, 7, 5), "not an amount"),
    ],
)
def test_a_cell_that_is_no_amount_is_never_taken_as_blank(value, cause):
    with pytest.raises(SheetError, match=f"Line 2, value: .*{cause}"):
        row_with(value).amount("value")


@pytest.mark.parametrize("settings", [{}, {"epoch": MAC_EPOCH}, {"iso_dates": True}])
@pytest.mark.parametrize("moment", [datetime.fromisoformat("2026-03-04 21:10"), date(2026, 3, 4)])
def test_dates(moment, settings):
    assert row_with(moment, **settings).moment("value") == moment


def test_the_sheet_with_the_header_is_found_and_lines_are_its_row_numbers():
    book = workbook(["Read me first"])
    book.create_sheet("Data")
    for row in (["Title"], [], [None, "Name"], [], [None, "Ada"]):
        book["Data"].append(row)
    assert [(row.line, row.text("name")) for row in rows(saved(book))] == [(5, "Ada")]
    copy = book.copy_worksheet(book["Data"])
    with pytest.raises(SheetError, match='"Data" and "Data Copy"'):
        rows(saved(book))
    copy.sheet_state = "hidden"
    assert len(rows(saved(book))) == 1


def test_texts_that_are_shared_as_excel_saves_them():
    data = saved(Workbook())
    cells = "".join(f'<row><c t="s"><v>{index}</v></c></row>' for index in (2, 0, 0))
    links = """<Relationships>
      <Relationship Id="rId1" Type="x/worksheet" Target="worksheets/sheet1.xml"/>
      <Relationship Id="rId2" Type="x/sharedStrings" Target="/xl/texts.xml"/></Relationships>"""
    texts = "<sst><si><t>Ada_x000D_King</t></si><si><t/></si><si><t>Name</t></si></sst>"
    data = with_part(data, SHEET, f"<worksheet><sheetData>{cells}</sheetData></worksheet>")
    data = with_part(with_part(data, "xl/texts.xml", texts), "xl/_rels/workbook.xml.rels", links)
    assert [row.text("name") for row in rows(data)] == ["Ada King"] * 2


def test_prefixed_tags_runs_of_text_and_calculated_formulas():
    xml = """<x:worksheet xmlns:x="main"><x:sheetData>
      <x:row><x:c t="str"><x:v>name</x:v></x:c><x:c t="str"><x:v>value</x:v></x:c></x:row>
      <x:row><x:c t="inlineStr"><x:is><x:r><x:t>山</x:t></x:r><x:r><x:t>田</x:t></x:r>
        <x:rPh><x:t>ヤマダ</x:t></x:rPh></x:is></x:c><x:c><x:f>5*2</x:f><x:v>10</x:v></x:c></x:row>
    </x:sheetData></x:worksheet>"""
    (row,) = rows(with_part(saved(Workbook()), SHEET, xml))
    assert (row.text("name"), row.amount("value")) == ("山田", 10_00)


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "damaged"),
        ("<a>" * 100 + "</a>" * 100, "damaged"),
        ('<a b="' + "c" * 2_000_000 + '"/>', "damaged"),
        ('<a><row r="2000000"/></a>', "at most 1,048,576 rows"),
        ('<a><row><c r="XFD1"><v>1</v></c></row></a>', "at most 500 columns"),
    ],
    ids=lambda value: value[:20],
)
def test_a_worksheet_beyond_reason_is_refused(xml, cause):
    with pytest.raises(SheetError, match=cause):
        rows(with_part(saved(Workbook()), SHEET, xml))


@pytest.mark.parametrize("limit", ["MAX_UNZIPPED_BYTES", "MAX_LOOKUP_BYTES"])
def test_size_is_judged_as_unzipped(limit, monkeypatch):
    monkeypatch.setattr(xlsx_parts, limit, 1_000_000)
    data = with_part(saved(workbook(["name"])), "xl/styles.xml", f"<a>{' ' * 1_000_000}</a>")
    assert len(data) < 10_000
    with pytest.raises(SheetError, match="once unzipped"):
        rows(data)


def test_a_zip_of_something_else_is_refused():
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", "<a/>")
    with pytest.raises(SheetError, match="not an xlsx workbook"):
        rows(file.getvalue())
