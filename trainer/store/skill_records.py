"""The scheduler's record of each skill, kept together for a person and a game."""

import json
from collections.abc import Mapping

from trainer.drills.scheduling import SkillRecord
from trainer.drills.skills import reading_skills
from trainer.store.connection import Db, to_json
from trainer.store.tables import table

_skill_records = table("skill_records")


def load(db: Db, person_id: int, game: str) -> dict[str, SkillRecord]:
    """A person's records in a game, by skill.

    Hands are read alike in every game, so a reading skill that is sound in another starts so here.
    """
    rows = _skill_records(db).rows_where("person_id = ?", [person_id], "game")
    stored = {row["game"]: json.loads(row["records"]) for row in rows}
    own = {skill: SkillRecord.from_dict(one) for skill, one in stored.pop(game, {}).items()}
    elsewhere = (
        (skill, SkillRecord.from_dict(records[skill]))
        for records in stored.values()
        for skill in reading_skills()
        if skill in records and skill not in own
    )
    return {skill: record for skill, record in elsewhere if not record.is_weak} | own


def update(db: Db, person_id: int, game: str, changed: Mapping[str, SkillRecord]) -> None:
    """Store these records, and leave the other skills' as they are."""
    db.execute(
        """INSERT INTO skill_records VALUES (?, ?, ?)
           ON CONFLICT DO UPDATE SET records = json_patch(records, excluded.records)""",
        [person_id, game, to_json({skill: one.to_dict() for skill, one in changed.items()})],
    )
