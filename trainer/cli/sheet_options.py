"""Saying on the command line what a file's headings and titles mean. Nothing is remembered."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

import click

from trainer.rules.errors import choices, listed, quoted
from trainer.sheets import IGNORE, AnswersFor, Column, HeaderError
from trainer.sheets.header import Header
from trainer.sheets.questions import COLUMN, question_id, squeezed

Given: TypeAlias = Mapping[str, tuple[str, str]]
"""An option's pairs of the file's word and ours, by `question_id`."""
_Command = TypeVar("_Command", bound=Callable[..., Any])

_COLUMN_METAVAR = '"THEIR HEADING=our_name"'


def answer_option(
    flag: str, topic: str, read_ours: Callable[[str], str], **about: Any
) -> Callable[[_Command], _Command]:
    """A repeatable option, THEIRS=ours, whose value is a `Given`."""

    def read(_context: click.Context, _option: click.Parameter, pairs: Sequence[str]) -> Given:
        given: dict[str, tuple[str, str]] = {}
        for pair in pairs:
            theirs, _, ours = (part.strip() for part in pair.rpartition("="))
            if not (theirs and ours):
                raise click.BadParameter(f"Write {quoted(pair)} as {about['metavar']}.")
            ours = read_ours(ours)
            if given.setdefault(question_id(topic, theirs), (theirs, ours))[1] != ours:
                raise click.BadParameter(f"{quoted(theirs)} is given two meanings.")
        return given

    return click.option(flag, multiple=True, callback=read, **about)


def column_option(columns: Callable[[], Sequence[Column]]) -> Callable[[_Command], _Command]:
    return answer_option(
        "--column",
        COLUMN,
        lambda ours: one_of([*(column.key for column in columns()), IGNORE])(ours),
        metavar=_COLUMN_METAVAR,
        help="What a column holds; our_name may be ignore. Repeatable.",
    )


def one_of(names: Iterable[str]) -> Callable[[str], str]:
    """A reader of one of these names, in any case or spacing."""
    known = {squeezed(name): name for name in names}

    def read(text: str) -> str:
        if name := known.get(squeezed(text)):
            return name
        raise click.BadParameter(f"{quoted(text)} is not known. {choices(text, known.values())}")

    return read


def answers_of(*options: Given) -> AnswersFor:
    answers = {question: ours for given in options for question, (_, ours) in given.items()}
    return lambda _layout: answers


@contextmanager
def asking_for_columns() -> Iterator[None]:
    """Add the file's own headings, and how to answer, to the refusal of a header."""
    try:
        yield
    except HeaderError as error:
        lines = [f"{error} Say which column is which with --column {_COLUMN_METAVAR}:"]
        for _, heading, examples, answer in error.questionnaire.questions:
            values = ", ".join(map(quoted, examples)) or "no values"
            lines.append(f"  {quoted(heading)} ({answer or 'not read'}): {values}")
        raise click.ClickException("\n".join(lines)) from None


def report_columns(header: Header, given: Given) -> None:
    """Name the columns that are not read. Refuses a --column whose heading is not in the file."""
    present = {question_id(COLUMN, heading) for heading in header.headings}
    for question, (theirs, ours) in given.items():
        if question not in present and ours != IGNORE:
            headings = listed(map(quoted, header.headings))
            raise click.ClickException(
                f"No column is headed {quoted(theirs)}. There are {headings}."
            )
    if header.unread:
        unread = listed(map(quoted, header.unread))
        click.echo(f"Columns not read: {unread}. --column says what one is, or ignore.", err=True)
