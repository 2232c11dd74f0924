"""The coach's record of each wrong belief, kept together for a person and a game."""

import json
from collections.abc import Mapping

from trainer.drills.habits import HabitRecord
from trainer.store.connection import Db, to_json
from trainer.store.tables import table

_habit_records = table("habit_records")


def load(db: Db, person_id: int, game: str) -> dict[str, HabitRecord]:
    """A person's records in a game, by habit."""
    row = _habit_records(db).first("person_id = ? AND game = ?", [person_id, game])
    stored = json.loads(row["records"]) if row else {}
    return {habit: HabitRecord.from_dict(record) for habit, record in stored.items()}


def save(db: Db, person_id: int, game: str, records: Mapping[str, HabitRecord]) -> None:
    stored = to_json({habit: record.to_dict() for habit, record in records.items()})
    _habit_records(db).insert(
        {"person_id": person_id, "game": game, "records": stored}, replace=True
    )
