"""Being quizzed on an entered hand."""

from datetime import datetime

from trainer.drills.ladder import Drill, Setup
from trainer.drills.plans import Dealt
from trainer.store import attempts
from trainer.store.attempts import Mode
from trainer.store.connection import Db
from trainer.store.people import Person
from trainer.store.scenarios import Scenario


def quiz_on(db: Db, person: Person, scenario: Scenario, now: datetime) -> int:
    """The id of this person's open attempt at the hand, made now if there is none."""
    with db.writing():
        for hand in attempts.left_open(db, person.id, Mode.ENTERED):
            if (hand.version_id, hand.round) == (scenario.version_id, scenario.round):
                return hand.id
        return attempts.add(
            db,
            person.id,
            Dealt(scenario.round, Setup(), None),
            mode=Mode.ENTERED,
            drill=Drill.SETTLE,
            version_id=scenario.version_id,
            run_id=None,
            now=now,
        )
