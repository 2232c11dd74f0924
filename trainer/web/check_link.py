"""Links that open the quick check filled in and settled."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from flask import url_for

from trainer.rules import Round, format_amount
from trainer.rules.money import Cents
from trainer.web.context import house
from trainer.web.forms.entry import entry_data


def check_url(
    round: Round,
    *,
    paid: Mapping[int, Cents] | None = None,
    paid_by_wager: Mapping[int, Mapping[str, Cents]] | None = None,
    table: str = "",
    dealt_at: datetime | None = None,
) -> str:
    """`paid` is each seat's net by seat number; `paid_by_wager` is its nets by wager key.

    A `dealt_at` with no zone is on the house's clock.
    """
    data = entry_data(round)
    for seat in data["seats"]:
        seat["paid"] = (paid or {}).get(seat["number"])
        for key, net in (paid_by_wager or {}).get(seat["number"], {}).items():
            seat[f"paid_{round.game.wagers[key].kind}"] = net
    return url_of_data({**data, "table": table, "dealt_at": dealt_at})


def url_of_data(data: Mapping[str, Any]) -> str:
    """The link for a `CheckForm`'s data. Blank fields are left out, to keep it short."""
    fields = {name: value for name, value in data.items() if name != "seats"}
    for place, seat in enumerate(data["seats"]):
        fields |= {f"seats-{place}-{name}": _typed(name, value) for name, value in seat.items()}
    if moment := fields.get("dealt_at"):
        local = moment.astimezone(house().zone) if moment.tzinfo else moment
        fields["dealt_at"] = local.replace(tzinfo=None).isoformat(timespec="seconds")
        fields["repeated_hour"] = "y" if local.fold else None
    return _url(fields.items())


def _typed(name: str, value: Any) -> Any:
    is_amount = type(value) is int and name != "number"
    return format_amount(value).removesuffix(".00") if is_amount else value


def _url(fields: Iterable[tuple[str, Any]]) -> str:
    query = {name: value for name, value in fields if value not in (None, "", False)}
    return url_for("check.index", _anchor="result", **query)
