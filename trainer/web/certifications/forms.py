"""Signing a certification, and withdrawing one."""

from wtforms import BooleanField, HiddenField
from wtforms.validators import DataRequired

from trainer.web.widgets.fields import LineField
from trainer.web.widgets.form import Form
from trainer.web.widgets.numbers import DayField

# Short enough that a training record stays on one page.
_LONGEST_NOTE = 300


class SignForm(Form):
    version = HiddenField()
    tested_on = DayField("Date of the table test")
    expires_on = DayField("Holds until the end of")
    note = LineField("Note", limit=_LONGEST_NOTE, description="It is printed on the record.")
    attested = BooleanField(
        "I watched this dealer pass a table test, and I sign them off for this game",
        [DataRequired("Check this box to sign.")],
    )


class WithdrawForm(Form):
    reason = LineField("Reason", limit=_LONGEST_NOTE, description="The dealer will see it.")
