"""Choosing a worksheet or a table test. Both are links, so that one can be printed again."""

from wtforms import Form, SelectChoice, SelectField

from trainer.drills.levels import MAX_DRILL_SEATS
from trainer.drills.skills import TOPICS
from trainer.web.widgets.numbers import CountField

LAST_NUMBER = 999_999

_SAME_CARDS = "The same number and choices give the same cards."


class WorksheetForm(Form):
    number = CountField("Sheet number", 1, LAST_NUMBER, description=_SAME_CARDS)
    hands = CountField("Hands", 1, 60, default=12)
    topic = SelectField(
        "Topic",
        choices=[
            SelectChoice("", "Every topic"),
            *map(SelectChoice, TOPICS, TOPICS.values()),
        ],
        default="",
    )


class TableTestForm(Form):
    # It shares a page with the form above, so its fields need ids of their own.
    number = CountField("Sheet number", 1, LAST_NUMBER, description=_SAME_CARDS, id="test-number")
    hands = CountField("Rounds", 1, 30, default=8, id="rounds")
    seats = CountField("Seats", 1, MAX_DRILL_SEATS, default=2)
