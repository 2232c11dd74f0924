"""The scheduler's record of each skill, kept together for a person and a game."""

import json
from collections.abc import Mapping

from trainer.drills.scheduling import SkillRecord
from trainer.store.connection import Db, to_json


def load(db: Db, person_id: int, game: str) -> dict[str, SkillRecord]:
    row = db.one(
        "SELECT records FROM skill_records WHERE person_id = ? AND game = ?", [person_id, game]
    )
    stored = json.loads(row["records"]) if row else {}
    return {skill: SkillRecord.from_dict(record) for skill, record in stored.items()}


def update(db: Db, person_id: int, game: str, changed: Mapping[str, SkillRecord]) -> None:
    db.execute(
        """INSERT INTO skill_records VALUES (?, ?, ?)
           ON CONFLICT DO UPDATE SET records = json_patch(records, excluded.records)""",
        [person_id, game, to_json({skill: one.to_dict() for skill, one in changed.items()})],
    )
