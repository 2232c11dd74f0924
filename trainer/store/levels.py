"""What a person has done at each level."""

from collections import Counter

from trainer.drills.levels import Drill
from trainer.store.attempts import Mode
from trainer.store.connection import Db


def hands_right(db: Db, person_id: int, game: str) -> Counter[Drill]:
    """How many practice hands of a game the person has got right, by level."""
    rows = db.all(
        """SELECT drill, count(*) FROM attempts
           WHERE person_id = ? AND mode = ? AND game = ? AND correct GROUP BY drill""",
        [person_id, Mode.PRACTICE, game],
    )
    return Counter({Drill(drill): count for drill, count in rows})
