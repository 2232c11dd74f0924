"""Who changed people, roles, rules, settings and certifications. Append-only."""

from datetime import datetime
from enum import StrEnum

from trainer.store.connection import Db, to_ms
from trainer.store.people import Person


class Area(StrEnum):
    PEOPLE = "people"
    RULES = "rules"
    SETTINGS = "settings"
    CERTIFICATIONS = "certifications"
    DATA = "data"


def record(db: Db, actor: Person | None, area: Area, change: str, now: datetime) -> None:
    """Call it inside the change's own transaction. No actor means the command line."""
    row = {"at": to_ms(now), "actor_id": actor and actor.id, "area": area, "change": change}
    db.add("audit_log", row)
