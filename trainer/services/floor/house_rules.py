"""A game's first rules can reach back over reviews settled under the built-in defaults."""

from contextlib import suppress
from datetime import datetime

from trainer.rules import RefusedError, settle
from trainer.rules.money import Cents
from trainer.store import audit_log, rule_versions
from trainer.store.audit_log import Area
from trainer.store.connection import Db
from trainer.store.floor import mispays, seats
from trainer.store.floor.mispays import Recorded
from trainer.store.people import Person
from trainer.store.rounds import load_round
from trainer.store.rule_versions import Version


def drop_overruled(db: Db, person: Person, now: datetime) -> None:
    """Take out each reviewed mispay to which the house's own rules give another amount due."""
    overruled = []
    for defaults in mispays.defaults_used(db):
        old = rule_versions.get(db, defaults)
        new = rule_versions.main_in_force(db, old.rules.game, old.effective_at)
        if new.covers_past:
            under_defaults = mispays.settled_under(db, old.id)
            overruled += [one for one in under_defaults if _due(db, one, old) != _due(db, one, new)]
    if overruled:
        seats.remove(db, [one.id for one in overruled])
        mispays.withdraw_groundless_referrals(db)
        change = "Took out of the floor record the mispays that the house's rules settle otherwise"
        audit_log.record(db, person, Area.FLOOR, f"{change}: {len(overruled):,}", now)


def _due(db: Db, mispay: Recorded, version: Version) -> list[Cents] | None:
    """The seat's net and each wager's, or None if these rules refuse the hand."""
    with suppress(RefusedError):
        settled = settle(load_round(db, mispay.round or "", version.id), version.rules)
        (seat,) = (one for one in settled.seats if one.seat.number == mispay.seat)
        return [seat.net, *(wager.net for wager in seat.wagers.values())]
    return None
