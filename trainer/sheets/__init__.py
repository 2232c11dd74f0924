"""Reading and writing CSV and xlsx, as people and their spreadsheets make them."""

from trainer.sheets.columns import Column, Holds
from trainer.sheets.grid import Progress, SheetError
from trainer.sheets.questions import (
    IGNORE,
    Answers,
    AnswersFor,
    HeaderError,
    Question,
    Questionnaire,
    no_answers,
)
from trainer.sheets.reader import Row, Sheet, read_sheet
from trainer.sheets.writer import XLSX_MIME_TYPE, Value, csv_chunks, money_cell, write_xlsx

__all__ = [
    "IGNORE",
    "XLSX_MIME_TYPE",
    "Answers",
    "AnswersFor",
    "Column",
    "HeaderError",
    "Holds",
    "Progress",
    "Question",
    "Questionnaire",
    "Row",
    "Sheet",
    "SheetError",
    "Value",
    "csv_chunks",
    "money_cell",
    "no_answers",
    "read_sheet",
    "write_xlsx",
]
