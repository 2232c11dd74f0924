"""Hands that the pit has sent to a dealer's practice."""

from datetime import datetime
from typing import NamedTuple

from trainer.rules import Round
from trainer.store.connection import Db, to_ms
from trainer.store.rounds import dump_round, load_round
from trainer.store.tables import table

_referrals = table("referrals")


class Referral(NamedTuple):
    id: int
    version_id: int
    round: Round
    skill: str | None


def add(
    db: Db, person_id: int, version_id: int, round: Round, skill: str | None, now: datetime
) -> int:
    row = {"person_id": person_id, "version_id": version_id, "round": dump_round(round)}
    return _referrals(db).add(row | {"skill": skill, "created_at": to_ms(now)})


def waiting(db: Db, person_id: int) -> list[Referral]:
    """A person's referrals that have not been dealt, oldest first."""
    rows = _referrals(db).rows_where("person_id = ? AND attempt_id IS NULL", [person_id], "id")
    return [
        Referral(
            row["id"],
            row["version_id"],
            load_round(db, row["round"], row["version_id"]),
            row["skill"],
        )
        for row in rows
    ]


def withdraw(db: Db, referral_id: int) -> bool:
    """Remove a referral and return True, or return False if it has been dealt."""
    sql = "DELETE FROM referrals WHERE id = ? AND attempt_id IS NULL"
    return bool(db.execute(sql, [referral_id]).rowcount)


def mark_dealt(db: Db, referral_id: int, attempt_id: int) -> None:
    _referrals(db).update(referral_id, {"attempt_id": attempt_id})
