"""An answer in the pay drill."""

from wtforms import HiddenField
from wtforms.validators import InputRequired

from trainer.rules.messages import N_
from trainer.web.widgets.fields import AmountField
from trainer.web.widgets.form import Form


class PayForm(Form):
    turn = HiddenField()
    pay = AmountField(N_("What does it win?"), [InputRequired(N_("Type the win, or skip."))])
