"""Remembering a person's answers about a roster or a hand review."""

from trainer.sheets import Answers
from trainer.store import sheet_answers
from trainer.store.connection import Db
from trainer.store.sheet_answers import Kind


def remember(db: Db, kind: Kind, layout: str, answers: Answers) -> None:
    """Use these answers for every file of this kind and layout, whoever uploads it."""
    with db.writing():
        sheet_answers.save(db, kind, layout, answers)
