import csv
import io
from datetime import datetime
from decimal import Decimal
from itertools import repeat

from openpyxl import load_workbook

from trainer.sheets import Column, csv_chunks, read_sheet, write_xlsx, writer

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1"]
AWARE = datetime.fromisoformat("2026-11-14 21:10:05-08:00")


def as_csv(*values):
    return list(csv.reader(io.StringIO("".join(csv_chunks(["a"], [values])), newline="")))[1]


def as_workbook(header, rows, **options):
    file = io.BytesIO()
    write_xlsx(file, header, rows, **options)
    return load_workbook(file)


def test_csv_guards_text_but_not_numbers():
    assert as_csv(*FORMULAS) == [f"'{text}" for text in FORMULAS]
    values = (-5, Decimal("-7.50"), Decimal("1E+3"), None, 'a,"b"\nc', "a\0", AWARE)
    assert as_csv(*values) == [
        *("-5", "-7.50", "1000", "", 'a,"b"\nc', "a\ufffd", "2026-11-14 21:10:05-08:00")
    ]


def test_csv_streams_an_endless_source():
    chunks = csv_chunks(["a"], repeat(["row"]), bom=True)
    assert next(chunks).startswith("\ufeffa\r\nrow\r\n")
    assert next(chunks).startswith("row\r\n")


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers():
    texts = [*FORMULAS, "00417", "#N/A", "Zoë"]
    others = [-5, Decimal("-7.50"), None, AWARE, "a\x07\ud800"]
    _, first, second = as_workbook(["=a"], [texts, others], title="A/B: " * 9).active.rows
    assert [(cell.value, cell.data_type) for cell in first] == [(text, "s") for text in texts]
    on_the_clock = datetime.fromisoformat("2026-11-14 21:10:05")
    assert [cell.value for cell in second[:5]] == [-5, -7.5, None, on_the_clock, "a\ufffd\ufffd"]


def test_rows_beyond_a_worksheet_go_on_in_the_next(monkeypatch):
    monkeypatch.setattr(writer, "MAX_ROWS", 3)
    book = as_workbook(["n"], [[1], [2], [3], [4]])
    assert [[row[0] for row in sheet.values] for sheet in book] == [["n", 1, 2], ["n", 3, 4]]


def test_what_is_written_reads_back():
    names = ["=1+1", "-Bo", "00417", "李 明"]
    rows = [[name] for name in names]
    workbook = io.BytesIO()
    write_xlsx(workbook, ["name"], rows)
    for file in (workbook, io.BytesIO("".join(csv_chunks(["name"], rows, bom=True)).encode())):
        assert [row.text("name") for row in read_sheet(file, [Column("name")])] == names
