"""What every new version of the rules states: why, from when, and for which tables."""

import re

from wtforms import HiddenField, RadioField, SelectChoice
from wtforms.validators import DataRequired, Optional, ValidationError

from trainer.pit.tables import table_key
from trainer.rules.errors import quoted
from trainer.web.shell.context import house
from trainer.web.widgets.fields import MAX_TABLE_ID, LineField, TextField
from trainer.web.widgets.form import Form
from trainer.web.widgets.moments import MomentField
from trainer.web.widgets.numbers import optional_id


class StartField(MomentField):
    """A time that the clocks repeat is refused: it could mean either of two moments."""

    def pre_validate(self, form: object) -> None:
        local = self.data and self.data.astimezone(house().zone)
        if local and local.utcoffset() != local.replace(fold=1).utcoffset():
            raise ValidationError(
                f"{local:%H:%M} comes twice that night, as the clocks go back. "
                "Choose a time before or after the repeated hour."
            )


class TablesField(LineField):
    """Table ids, parted by commas."""

    @property
    def ids(self) -> tuple[str, ...]:
        by_key: dict[str, str] = {}
        for table in filter(None, map(str.strip, re.split("[,;]", self.data))):
            by_key.setdefault(table_key(table), table)
        return tuple(by_key.values())

    def pre_validate(self, form: object) -> None:
        for table in self.ids:
            if not table_key(table) or len(table) > MAX_TABLE_ID:
                raise ValidationError(
                    f"{quoted(table)} is not a table id: use up to {MAX_TABLE_ID} characters, "
                    "with a letter or a digit."
                )
            # Spaces do not count in an id, so "HU-1 HU-2" would be one table that nobody types.
            if re.search(r"\d\s+\S*\d", table):
                raise ValidationError(f"Put a comma between the tables in {quoted(table)}.")


class VersionForm(Form):
    seen = HiddenField()
    reason = TextField(
        "Reason",
        [DataRequired("Say why the rules are changing.")],
        limit=500,
        description="It stays in the history, with your name.",
    )
    effective_at = StartField("Takes effect")
    later = RadioField(
        "What happens to what is scheduled?",
        [Optional()],
        choices=[SelectChoice("withdraw", "Withdraw it"), SelectChoice("keep", "Keep it")],
    )

    @property
    def last_seen(self) -> int:
        return optional_id(self.seen.data) or 0

    @property
    def keep_later(self) -> bool | None:
        return self.later.data == "keep" if self.later.data else None
