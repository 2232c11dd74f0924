"""What the Floor page is asked to show, and withdrawing a review."""

import re

from flask import request

from trainer.drills.mistakes import CAUSES
from trainer.store.floor.totals import Scope
from trainer.web.widgets.fields import LineField
from trainer.web.widgets.form import Form


class WithdrawForm(Form):
    reason = LineField("Why", limit=300, description="It goes in the audit log.")


def asked_scope(latest: str) -> Scope:
    """The query's `period` (a year or a month), `dealer` and `cause`.

    With no period it is the twelve months that end with `latest`.
    """
    period, dealer, cause = (request.args.get(key, "") for key in ("period", "dealer", "cause"))
    if re.fullmatch(r"[12][0-9]{3}", period):
        months = f"{period}-01", f"{period}-12"
    elif re.fullmatch(r"[12][0-9]{3}-(0[1-9]|1[0-2])", period):
        months = period, period
    else:
        year, month = map(int, latest.split("-"))
        months = f"{year - (month < 12):04}-{month % 12 + 1:02}", latest
    dealer_id = int(dealer) if re.fullmatch("[0-9]{1,15}", dealer) else None
    return Scope(*months, dealer_id, cause if cause in CAUSES else "")
