"""What a file's own words mean: a heading, a job title. Where we cannot tell, a person says."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from trainer.sheets.grid import SheetError

COLUMN = "column"
"""The topic of a question about a heading. Its answer is a column's key, or IGNORE."""
IGNORE = "ignore"
LONGEST_HEADING = 100

Answers: TypeAlias = Mapping[str, str]
"""Our word for each of the file's, by `question_id`."""
AnswersFor: TypeAlias = Callable[[Sequence[str]], Answers]
"""Gives the answers for a file with these headings."""


class Question(NamedTuple):
    topic: str
    text: str
    """The file's own word."""
    examples: Sequence[str]
    """A few values of the column, or a few of the people who have the title."""
    answer: str
    """What it is read as. Blank if it is not known."""

    @property
    def id(self) -> str:
        return question_id(self.topic, self.text)


class HeaderError(SheetError):
    """A header that cannot be read until someone says which column is which."""

    def __init__(self, cause: str, line: int | None, questions: Sequence[Question]) -> None:
        super().__init__(cause, line=line)
        self.questions = questions


def no_answers(_headings: Sequence[str]) -> Answers:
    return {}


def question_id(topic: str, text: str) -> str:
    """
    >>> question_id("title", "Dual-Rate"), question_id("column", " # ")
    ('title:dualrate', 'column:#')
    """
    return f"{topic}:{squeezed(text) or text.strip()}"


def squeezed(heading: object) -> str:
    """
    >>> squeezed(" X-TRA Bonus ($)"), squeezed("xtra_bonus"), squeezed("Folded? (Y/N)")
    ('xtrabonus', 'xtrabonus', 'folded')
    """
    return _squeezed(heading[:LONGEST_HEADING]) if isinstance(heading, str) else ""


@lru_cache(maxsize=2048)
def _squeezed(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold()
    return re.sub(r"[(\[](?:usd|y/n|yes/no|optional)[)\]]|[\W_]", "", text)
