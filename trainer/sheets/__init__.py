"""Reading and writing CSV and xlsx, as people and their spreadsheets make them."""

from trainer.sheets.columns import Column, Holds
from trainer.sheets.grid import Progress, SheetError
from trainer.sheets.reader import Row, Sheet, read_sheet
from trainer.sheets.writer import XLSX_MIME_TYPE, Value, csv_chunks, money_cell, write_xlsx

__all__ = [
    "XLSX_MIME_TYPE",
    "Column",
    "Holds",
    "Progress",
    "Row",
    "Sheet",
    "SheetError",
    "Value",
    "csv_chunks",
    "money_cell",
    "read_sheet",
    "write_xlsx",
]
