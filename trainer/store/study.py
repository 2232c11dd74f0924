"""When each person worked on the course or a pay drill, which leave no attempts."""

from datetime import datetime

from trainer.store.connection import Db, to_ms
from trainer.store.tables import table

_moments = table("study_moments")


def note(db: Db, person_id: int, game: str, now: datetime) -> None:
    _moments(db).insert({"person_id": person_id, "at": to_ms(now), "game": game}, replace=True)
