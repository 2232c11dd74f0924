"""Ruling on a case, countersigning, and the money."""

from dataclasses import replace
from datetime import datetime

from trainer.pit.cases.case import Case, Outcome, Ruling, Signature
from trainer.pit.cases.hand import options
from trainer.rules import RefusedError
from trainer.rules.money import Cents
from trainer.services.cases.entries import NO_FORM, Sent, add_entry, staff
from trainer.store import people, settings
from trainer.store.cases import index
from trainer.store.cases.chain import Act, CaseEntry
from trainer.store.cases.texts import add_text
from trainer.store.connection import Db
from trainer.store.people import Person, Role
from trainer.store.settings import House


def rule(
    db: Db,
    number: int,
    person: Person,
    now: datetime,
    *,
    choice: str = "",
    owed: Cents | None = None,
    goodwill: Cents = 0,
    reason: str = "",
    sent: Sent = NO_FORM,
) -> CaseEntry:
    """`owed` is to the player, so below zero if the player owes. Left out, it is as computed."""

    def change(case: Case) -> Case:
        _require_pit_boss(db, person)
        taken, computed = _computed(case, choice)
        amount = computed if owed is None else owed
        if amount is None:
            raise RefusedError("The rules give no amount here. Say who owes.", field="finding")
        if goodwill < 0:
            raise RefusedError("Goodwill cannot be below zero.", field="goodwill")
        ruling = Ruling(
            taken,
            computed,
            amount,
            goodwill,
            reason=add_text(db, number, reason),
            made=Signature(staff(person), now),
            threshold=settings.load(db, House).countersign_above,
        )
        return case.ruled(ruling, index.goodwill_elsewhere(db, number, case))

    return add_entry(
        db,
        number,
        Act.RULED,
        person,
        now,
        sent,
        change,
        rests_on=lambda case: (case.evidence, case.seat, case.ruling, case.money, case.escalated),
    )


def countersign(
    db: Db, number: int, signer: Person, now: datetime, *, sent: Sent = NO_FORM
) -> CaseEntry:
    """The caller has checked the signer's password. They sign only what the page showed them."""

    def change(case: Case) -> Case:
        _require_pit_boss(db, signer)
        return case.countersigned(Signature(staff(signer), now))

    return add_entry(
        db,
        number,
        Act.COUNTERSIGNED,
        signer,
        now,
        sent,
        change,
        rests_on=lambda case: replace(case, notified=(), referred=None, referral_id=None),
    )


def record_money(
    db: Db,
    number: int,
    person: Person,
    outcome: Outcome,
    now: datetime,
    *,
    amount: Cents | None = None,
    sent: Sent = NO_FORM,
) -> CaseEntry:
    """`amount` has no sign. Left out, it is all that the ruling leaves."""
    signature = Signature(staff(person), now)
    return add_entry(
        db,
        number,
        Act.MONEY,
        person,
        now,
        sent,
        lambda case: case.settled(outcome, amount, signature),
        rests_on=lambda case: (case.ruling and case.ruling.made, case.outstanding, case.money),
    )


def _computed(case: Case, choice: str) -> tuple[str, Cents | None]:
    found = options(case)
    if len(found) > 1:
        found = [option for option in found if option.id == choice]
        if not found:
            raise RefusedError("Choose how the hand is to be settled.", field="choice")
    return (found[0].id, found[0].computed) if found else ("", None)


def _require_pit_boss(db: Db, person: Person) -> None:
    # Read afresh: a countersigner has no session for the access rules to have checked.
    current = people.get(db, person.id)
    if not (current and current.active and current.holds(Role.PIT_BOSS)):
        raise RefusedError(f"{person.name} is not an active pit boss.")
