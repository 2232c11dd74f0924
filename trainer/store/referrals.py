"""Hands that the pit has sent to a dealer's practice."""

from datetime import datetime
from typing import NamedTuple

from trainer.rules import Round
from trainer.store.attempts import dump_round, load_round
from trainer.store.connection import Db, to_ms


class Referral(NamedTuple):
    id: int
    version_id: int
    round: Round
    skill: str | None


def add(
    db: Db, person_id: int, version_id: int, round: Round, skill: str | None, now: datetime
) -> int:
    row = {"person_id": person_id, "version_id": version_id, "round": dump_round(round)}
    return db.add("referrals", row | {"skill": skill, "created_at": to_ms(now)})


def waiting(db: Db, person_id: int) -> list[Referral]:
    rows = db.all(
        """SELECT id, version_id, round, skill FROM referrals
           WHERE person_id = ? AND attempt_id IS NULL ORDER BY id""",
        [person_id],
    )
    return [Referral(id, version, load_round(round), skill) for id, version, round, skill in rows]


def withdraw(db: Db, referral_id: int) -> bool:
    """False if it has already been dealt."""
    sql = "DELETE FROM referrals WHERE id = ? AND attempt_id IS NULL"
    return bool(db.execute(sql, [referral_id]).rowcount)


def mark_dealt(db: Db, referral_id: int, attempt_id: int) -> None:
    db.execute("UPDATE referrals SET attempt_id = ? WHERE id = ?", [attempt_id, referral_id])
