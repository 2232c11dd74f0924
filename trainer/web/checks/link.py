"""Links that open the quick check filled in and settled."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from flask import url_for

from trainer.pit.cases.case import Dealt
from trainer.pit.cases.hand import check_in
from trainer.pit.checks.check import Check
from trainer.store.cases.chain import CaseEntry
from trainer.web.checks.forms import check_data
from trainer.web.shell.context import house
from trainer.web.widgets.moments import clock_text


def check_url(
    check: Check,
    *,
    table: str = "",
    dealt_at: Dealt | None = None,
    more: Mapping[str, str] | None = None,
) -> str:
    """The link to this check's result. A `dealt_at` with no zone is on the house's clock."""
    data = check_data(check)
    for place, seat in enumerate(data.pop("seats")):
        seat["number"] = str(seat["number"])
        data |= {f"seats-{place}-{name}": value for name, value in seat.items()}
    return url_of_fields({**data, **_where_and_when(table, dealt_at), **(more or {})}.items())


def case_url(latest: CaseEntry) -> str:
    """The link for entering or correcting a case's hand."""
    case, back = latest.case, {"case": str(latest.number), "seen": str(latest.id)}
    if case.evidence:
        check = check_in(case.evidence)
        return check_url(check, table=case.table, dealt_at=case.dealt_at, more=back)
    start = {**_where_and_when(case.table, case.dealt_at), "seats-0-number": case.seat, **back}
    return url_of_fields(start.items())


def _where_and_when(table: str, dealt_at: Dealt | None) -> dict[str, Any]:
    if not isinstance(dealt_at, datetime):
        return {"table": table, "dealt_at": dealt_at and clock_text(dealt_at)}
    zone = house().zone
    local = dealt_at.astimezone(zone) if dealt_at.tzinfo else dealt_at.replace(tzinfo=zone)
    return {"table": table, "dealt_at": clock_text(local), "repeated_hour": bool(local.fold)}


def url_of_fields(fields: Iterable[tuple[str, Any]]) -> str:
    """The quick check's link with these fields, less the blank ones."""
    return url_for("checks.index", **{name: value for name, value in fields if value})
