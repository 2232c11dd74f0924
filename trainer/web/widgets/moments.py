"""A date and time, typed on the house's clock."""

from datetime import UTC, datetime
from typing import Any

from wtforms import Field
from wtforms.widgets import DateTimeLocalInput

from trainer.rules.errors import quoted
from trainer.web.shell.context import house

_YEARS = range(1970, 3000)


class MomentField(Field):
    """`data` is in UTC, or None when blank. A time that was left as it was shown stays exact."""

    widget = DateTimeLocalInput()
    data: datetime | None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs.setdefault("render_kw", {"step": "any"})
        super().__init__(*args, **kwargs)

    def process_formdata(self, valuelist: list[str]) -> None:
        shown, self.data = self.object_data, None
        if not (valuelist and (text := valuelist[0].strip())):
            return
        try:
            typed = datetime.fromisoformat(text)
        except ValueError:
            typed = None
        if typed is None or typed.year not in _YEARS:
            raise ValueError(f"{quoted(text)} is not a time. Write it like 2026-11-14 21:10.")
        if shown and typed == _on_the_clock(shown):
            self.data = shown
            return
        self.data = typed.replace(tzinfo=typed.tzinfo or house().zone).astimezone(UTC)
        if typed.tzinfo is None and _on_the_clock(self.data) != typed.replace(microsecond=0):
            raise ValueError("The clocks went forward then, so there was no such time.")

    def _value(self) -> str:
        if self.process_errors and self.raw_data:
            return str(self.raw_data[0])
        return clock_text(self.data) if self.data else ""


def clock_text(moment: datetime) -> str:
    """As a datetime-local input holds it."""
    return _on_the_clock(moment).isoformat().removesuffix(":00")


def _on_the_clock(moment: datetime) -> datetime:
    return moment.astimezone(house().zone).replace(tzinfo=None, microsecond=0)
