"""Whole numbers and days, which say plainly what they take."""

from datetime import date
from typing import Any

from wtforms import DateField, IntegerField
from wtforms.validators import InputRequired, NumberRange

from trainer.rules.messages import N_


def optional_id(text: object) -> int | None:
    digits = str(text)
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 19 else None


class CountField(IntegerField):
    data: int

    def __init__(self, label: str, least: int, most: int, **kwargs: Any) -> None:
        self.advice = N_("Use a whole number from {least:,} to {most:,}.").format(
            least=least, most=most
        )
        super().__init__(label, [InputRequired(), NumberRange(least, most)], **kwargs)

    def post_validate(self, form: Any, validation_stopped: bool) -> None:
        if self.errors:
            self.errors = [self.advice]


class DayField(DateField):
    data: date

    def __init__(self, label: str, **kwargs: Any) -> None:
        super().__init__(label, [InputRequired()], **kwargs)

    def post_validate(self, form: Any, validation_stopped: bool) -> None:
        if self.errors:
            self.errors = [N_("Give a date, such as 2027-03-31.")]
