"""Links that open the quick check filled in and settled."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from flask import url_for

from trainer.pit.check import Check, check_of
from trainer.pit.paid import Paid
from trainer.rules import Round, format_amount
from trainer.rules.money import Cents
from trainer.web.context import house
from trainer.web.forms.check import check_data
from trainer.web.forms.moments import clock_text


def check_url(
    round: Round | Check,
    *,
    paid: Mapping[int, Cents] | None = None,
    paid_by_wager: Mapping[int, Mapping[str, Cents]] | None = None,
    table: str = "",
    dealt_at: datetime | None = None,
    more: Mapping[str, str] | None = None,
) -> str:
    """`paid` is each seat's net by seat number; `paid_by_wager` is its nets by wager key.

    A `Check` brings its own. A `dealt_at` with no zone is on the house's clock.
    """
    if isinstance(round, Round):
        nets, wagers = paid or {}, paid_by_wager or {}
        round = check_of(round, {n: Paid(nets.get(n), wagers.get(n, {})) for n in {*nets, *wagers}})
    data = check_data(round)
    for place, seat in enumerate(data.pop("seats")):
        seat["number"] = str(seat["number"])
        data |= {f"seats-{place}-{name}": value for name, value in seat.items()}
    typed = {
        name: format_amount(value).removesuffix(".00") if isinstance(value, int) else value
        for name, value in data.items()
    }
    return url_of_fields({**typed, **where_and_when(table, dealt_at), **(more or {})}.items())


def where_and_when(table: str, dealt_at: datetime | None) -> dict[str, Any]:
    if dealt_at is None:
        return {"table": table}
    zone = house().zone
    local = dealt_at.astimezone(zone) if dealt_at.tzinfo else dealt_at.replace(tzinfo=zone)
    return {"table": table, "dealt_at": clock_text(local), "repeated_hour": bool(local.fold)}


def url_of_fields(fields: Iterable[tuple[str, Any]]) -> str:
    """Blank fields are left out, to keep the link short."""
    return url_for("check.index", **{name: value for name, value in fields if value})
