"""A case in the JSON of its entries. Old entries are never rewritten, so add keys, never rename."""

from collections.abc import Mapping
from dataclasses import fields
from datetime import UTC, date, datetime
from typing import Any

from trainer.pit.cases.case import (
    Case,
    Evidence,
    Movement,
    Notification,
    Outcome,
    Ruling,
    Signature,
    Staff,
)


def plain(value: Any) -> Any:
    """Any part of a case, as JSON values."""
    if isinstance(value, Case):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="milliseconds")
    return value.isoformat() if isinstance(value, date) else value


def read_case(data: Mapping[str, Any]) -> Case:
    return Case(
        opened=read_signature(data["opened"]),
        dealt_at=datetime.fromisoformat(data["dealt_at"]),
        gaming_day=date.fromisoformat(data["gaming_day"]),
        table=data["table"],
        seat=data["seat"],
        dealer=_staff(data["dealer"]),
        texts=data["texts"],
        evidence=data["evidence"] and Evidence(**data["evidence"]),
        ruling=data["ruling"] and _ruling(data["ruling"]),
        awaits_second_to=_staff(data["awaits_second_to"]),
        most_at_stake=data["most_at_stake"],
        escalated=data["escalated"],
        money=tuple(
            Movement(Outcome(move["outcome"]), move["amount"], *read_signature(move))
            for move in data["money"]
        ),
        notified=tuple(
            Notification(told["party"], told["who"], datetime.fromisoformat(told["at"]))
            for told in data["notified"]
        ),
        referred=_staff(data["referred"]),
        referral_id=data.get("referral_id"),
    )


def read_signature(data: Mapping[str, Any]) -> Signature:
    return Signature(Staff(**data["by"]), datetime.fromisoformat(data["at"]))


def _staff(data: Mapping[str, Any] | None) -> Staff | None:
    return Staff(**data) if data else None


def _ruling(data: Mapping[str, Any]) -> Ruling:
    signatures = {
        "made": read_signature(data["made"]),
        "countersigned": tuple(map(read_signature, data["countersigned"])),
    }
    return Ruling(**{**data, **signatures})
