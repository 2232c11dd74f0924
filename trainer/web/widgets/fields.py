"""Fields that read what people type in the one way that the rest of the program does."""

import unicodedata
from collections.abc import Callable
from typing import Any

import wtforms
from wtforms import Field, SelectMultipleField, StringField, TextAreaField, ValidationError
from wtforms.widgets import TextInput

from trainer.rules import format_amount, parse_amount
from trainer.rules.messages import N_
from trainer.rules.money import Cents

MAX_LINE = 100
MAX_TEXT = 4_000
MAX_TABLE_ID = 40


def _tidy_line(text: str | None) -> str:
    printable = "".join(c for c in text or "" if c.isspace() or unicodedata.category(c) != "Cc")
    return " ".join(unicodedata.normalize("NFC", printable).split())


def _tidy_text(text: str | None) -> str:
    return "\n".join(map(_tidy_line, (text or "").splitlines())).strip()


class Length(wtforms.validators.Length):
    """Raises its message as it is. WTForms would format it, and so leave it in English."""

    def __call__(self, form: Any, field: Any) -> None:
        try:
            super().__call__(form, field)
        except ValidationError:
            raise ValidationError(str(self.message)) from None


def _at_most(limit: int) -> Length:
    return Length(max=limit, message=N_("Use at most {most:,} characters.").format(most=limit))


class LineField(StringField):
    """One line of text, tidied, and of a bounded length."""

    data: str

    def __init__(self, label: str, validators: Any = (), limit: int = MAX_LINE, **kw: Any) -> None:
        super().__init__(label, [*validators, _at_most(limit)], filters=[_tidy_line], **kw)


class TextField(TextAreaField):
    data: str

    def __init__(self, label: str, validators: Any = (), limit: int = MAX_TEXT, **kw: Any) -> None:
        super().__init__(label, [*validators, _at_most(limit)], filters=[_tidy_text], **kw)


def as_typed(amount: Cents) -> str:
    return format_amount(amount).removesuffix(".00")


class AmountField(Field):
    """Dollars typed, cents in `data`. Left blank it is None, never zero."""

    widget = TextInput()
    data: Cents | None

    def __init__(
        self, *args: Any, parse: Callable[[str], Cents] = parse_amount, **kwargs: Any
    ) -> None:
        kwargs["render_kw"] = {"inputmode": "decimal", "autocomplete": "off"} | kwargs.get(
            "render_kw", {}
        )
        super().__init__(*args, **kwargs)
        self.parse = parse

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = None
        if valuelist and valuelist[0].strip():
            self.data = self.parse(valuelist[0])

    def _value(self) -> str:
        if self.raw_data:
            return str(self.raw_data[0])
        return "" if self.data is None else as_typed(self.data)


class CheckboxesField(SelectMultipleField):
    """Any number of choices, shown as checkboxes."""
