"""The forms on a case's page, and what each one does when it is sent."""

from collections.abc import Callable
from typing import Any

from wtforms import SelectChoice

from trainer.pit.cases.case import Outcome
from trainer.pit.cases.hand import options
from trainer.rules import RefusedError
from trainer.services.account import passwords
from trainer.services.cases import follow_up, rulings
from trainer.store import people
from trainer.store.cases.chain import CaseEntry
from trainer.store.people import Role
from trainer.web.cases.forms import (
    AS_COMPUTED,
    FINDINGS_BY_HAND,
    NOTHING,
    TO_HOUSE,
    TO_PLAYER,
    CaseForm,
    CountersignForm,
    MoneyForm,
    NoteForm,
    NotifyForm,
    ReferForm,
    RulesForm,
    RulingForm,
)
from trainer.web.shell.context import db, me, now
from trainer.web.shell.throttle import throttled
from trainer.web.widgets.numbers import optional_id


def forms_for(latest: CaseEntry, dealers: set[int]) -> dict[str, CaseForm]:
    """The page's forms, by the name of their act."""
    case, seen = latest.case, latest.id
    ruling = RulingForm(seen=seen, **_ruling_so_far(latest))
    if not ruling.is_sent and all(option.computed is None for option in options(case)):
        ruling.finding.choices = FINDINGS_BY_HAND
    countersign = CountersignForm(seen=seen, username=me().username)
    countersign.username.choices = [
        SelectChoice(boss.username, f"{boss.name} ({boss.username})")
        for boss in people.find(db(), role=Role.PIT_BOSS)
        if case.awaits_second_to and boss.id not in (case.awaits_second_to.id, *dealers)
    ]
    others = (form(seen=seen) for form in (RulesForm, MoneyForm, NotifyForm, NoteForm, ReferForm))
    return {form.ACT: form for form in (ruling, countersign, *others)}


def perform(number: int, form: CaseForm) -> str:
    """Do what the form asks, and return what to tell the pit boss."""
    return _ACTIONS[form.ACT](number, form)


def _ruling_so_far(latest: CaseEntry) -> dict[str, Any]:
    """The ruling as its form's fields, so that a correction does not drop goodwill by oversight."""
    if (ruling := latest.case.ruling) is None:
        return {"finding": AS_COMPUTED}
    start = {"choice": ruling.choice, "goodwill": ruling.goodwill or None}
    if ruling.owed == ruling.computed:
        return {**start, "finding": AS_COMPUTED}
    finding = TO_PLAYER if ruling.owed > 0 else TO_HOUSE if ruling.owed else NOTHING
    return {**start, "finding": finding, "owed": abs(ruling.owed) or None}


def _change_rules(number: int, form: RulesForm) -> str:
    rulings.change_rules(db(), number, me(), optional_id(form.version.data), now(), sent=form.sent)
    return "The case is under the other rules, and awaits a ruling."


def _rule(number: int, form: RulingForm) -> str:
    entry = rulings.rule(
        db(),
        number,
        me(),
        now(),
        choice=form.choice.data or "",
        owed=form.signed_amount(),
        goodwill=form.goodwill.data or 0,
        reason=form.reason.data,
        sent=form.sent,
    )
    if entry.case.awaits_second_to:
        return "The ruling is recorded, and is pending until a second pit boss countersigns."
    return "The ruling is recorded."


def _countersign(number: int, form: CountersignForm) -> str:
    username, password = form.username.data or "", form.password.data or ""
    signer = people.named(db(), username)
    # Only a pit boss's password is ever tried here.
    boss = signer if signer and signer.active and signer.holds(Role.PIT_BOSS) else None
    if not (throttled(username, lambda: passwords.is_password(db(), boss, password)) and boss):
        raise RefusedError("That is not this pit boss's password.", field="password")
    rulings.countersign(db(), number, boss, now(), sent=form.sent)
    return f"Countersigned by {boss.name}."


def _money(number: int, form: MoneyForm) -> str:
    if form.outcome.data not in list(Outcome):
        raise RefusedError("Say whether the money was paid, collected or written off.")
    outcome = Outcome(form.outcome.data)
    rulings.record_money(
        db(), number, me(), outcome, now(), amount=form.amount.data, sent=form.sent
    )
    return f"Recorded as {outcome}."


def _notify(number: int, form: NotifyForm) -> str:
    follow_up.record_notification(
        db(),
        number,
        me(),
        form.party.data,
        now(),
        who=form.who.data,
        at=form.told_at.data,
        sent=form.sent,
    )
    return "The notification is recorded."


def _note(number: int, form: NoteForm) -> str:
    escalate = form.escalate.data
    follow_up.add_note(db(), number, me(), form.note.data, now(), escalate=escalate, sent=form.sent)
    return "The case is escalated." if escalate else "The note is added."


def _refer(number: int, form: ReferForm) -> str:
    follow_up.refer_to_training(db(), number, me(), now(), sent=form.sent)
    return "The hand is in the dealer's practice."


_ACTIONS: dict[str, Callable[[int, Any], str]] = {
    RulesForm.ACT: _change_rules,
    RulingForm.ACT: _rule,
    CountersignForm.ACT: _countersign,
    MoneyForm.ACT: _money,
    NotifyForm.ACT: _notify,
    NoteForm.ACT: _note,
    ReferForm.ACT: _refer,
}
