"""The scheduler's record of each skill, kept together for a person and a game."""

import json
from collections.abc import Mapping

from trainer.drills.scheduling import SkillRecord
from trainer.store.connection import Db, to_json
from trainer.store.tables import table

_skill_records = table("skill_records")


def load(db: Db, person_id: int, game: str) -> dict[str, SkillRecord]:
    """A person's records in a game, by skill."""
    row = _skill_records(db).first("person_id = ? AND game = ?", [person_id, game])
    stored = json.loads(row["records"]) if row else {}
    return {skill: SkillRecord.from_dict(record) for skill, record in stored.items()}


def update(db: Db, person_id: int, game: str, changed: Mapping[str, SkillRecord]) -> None:
    """Store these records, and leave the other skills' as they are."""
    db.execute(
        """INSERT INTO skill_records VALUES (?, ?, ?)
           ON CONFLICT DO UPDATE SET records = json_patch(records, excluded.records)""",
        [person_id, game, to_json({skill: one.to_dict() for skill, one in changed.items()})],
    )
