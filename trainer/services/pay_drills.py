"""Starting a pay drill, and answering in it."""

from datetime import datetime
from random import Random

from trainer.drills.pay_drills import PayDrill, deal_asks
from trainer.rules.money import Cents
from trainer.store import pay_drills, study
from trainer.store.connection import Db
from trainer.store.people import Person
from trainer.store.rule_versions import Version


def start(db: Db, person: Person, version: Version, now: datetime, random: Random) -> None:
    """Start the person's minute. Of their last one under this rule set, only the best is kept."""
    asks = deal_asks(version.rules, random)
    with db.writing():
        last = pay_drills.latest(db, person.id, version.rule_set_id)
        drill = PayDrill(version.rules, now, asks, best_before=last.best if last else 0)
        pay_drills.replace(db, person.id, version, drill)
        study.note(db, person.id, drill.rules.game.id, now)


def answer(
    db: Db, person: Person, rule_set_id: int, turn: str, given: Cents | None, now: datetime
) -> None:
    """Record an answer, or None for a skip. One that is late, or for another turn, is dropped."""
    with db.writing():
        drill = pay_drills.latest(db, person.id, rule_set_id)
        if drill and drill.open_ask(now) and drill.turn == turn:
            pay_drills.set_given(db, person.id, rule_set_id, [*drill.given, given])
            study.note(db, person.id, drill.rules.game.id, now)
