"""Opening a case, and correcting what it says happened: its details and its hand."""

from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime, timedelta
from typing import Any

from trainer.pit.cases.case import Case, Evidence, Signature, Staff
from trainer.pit.cases.hand import on_another_hand, seat_at_issue
from trainer.pit.checks.assessment import assess
from trainer.pit.checks.check import Check
from trainer.pit.checks.check_entry import read_check
from trainer.pit.checks.snapshot import assessment_to_dict
from trainer.rules import RefusedError
from trainer.rules.errors import listed
from trainer.rules.house_file import rules_to_dict
from trainer.services.cases.entries import (
    NO_FORM,
    OvertakenError,
    Sent,
    add_entry,
    as_of,
    history,
    staff,
)
from trainer.store import people, rule_versions, settings
from trainer.store.cases import chain
from trainer.store.cases.chain import Act, CaseEntry
from trainer.store.cases.texts import Texts, add_text, texts_of
from trainer.store.connection import Db
from trainer.store.people import Person, Role
from trainer.store.settings import House

TEXTS = ("hand_number", "dealer_name", "claim", "player", "witnesses", "surveillance")
_OF_THE_WHOLE_HAND = ("hand_number", "dealer_name", "surveillance")

# A tablet's clock and the server's may differ a little.
_CLOCK_SLACK = timedelta(minutes=5)


@dataclass(frozen=True, kw_only=True)
class Details:
    dealt_at: datetime | None = None
    """Left out, it is now for a new case, and unchanged for an old one."""
    table: str = ""
    seat: int | None = None
    hand_number: str = ""
    """As surveillance numbers it."""
    dealer_id: int | None = None
    dealer_name: str = ""
    """For a dealer who has no account."""
    claim: str = ""
    player: str = ""
    witnesses: str = ""
    surveillance: str = ""


def details_of(case: Case, texts: Texts) -> Details:
    return Details(
        dealt_at=case.dealt_at,
        table=case.table,
        seat=case.seat,
        dealer_id=case.dealer.id if case.dealer else None,
        **{name: texts.read(case.texts.get(name)) for name in TEXTS},
    )


def with_dealer(db: Db, details: Details, name: str) -> Details:
    """The account, if just one dealer has this name or username. Otherwise the name as typed."""
    key = people.username_key(name)
    matches = [
        dealer
        for dealer in people.find(db, role=Role.DEALER, active=None)
        if key in (people.username_key(dealer.name), people.username_key(dealer.username))
    ]
    if len(matches) == 1:
        return replace(details, dealer_id=matches[0].id)
    return replace(details, dealer_name=name)


def refuse_the_future(moment: datetime, now: datetime, field: str) -> None:
    if moment > now + _CLOCK_SLACK:
        raise RefusedError("This time has not come yet. Check the date.", field=field)


def open_case(
    db: Db,
    person: Person,
    details: Details,
    now: datetime,
    *,
    check: Check | None = None,
    sent: Sent = NO_FORM,
) -> CaseEntry:
    """With no `check`, the case awaits surveillance. The entry's `number` is the case's."""
    with db.writing():
        if done := chain.made_once(db, sent.once):
            return done
        number, opened = chain.new_number(db), Signature(staff(person), now)
        day = settings.load(db, House).gaming_day(now)
        blank = Case(opened=opened, dealt_at=now, gaming_day=day)
        case = _amended(db, number, blank, _changes(Details(), details), now)
        case = _with_hand(db, case, check) if check else case
        return chain.append(db, number, Act.OPENED, opened, case, once=sent.once)


def open_for_seat(
    db: Db, number: int, person: Person, seat: int | None, now: datetime, *, sent: Sent = NO_FORM
) -> CaseEntry:
    """A case for another seat of this case's hand. Nothing about the first player goes with it."""
    with db.writing():
        case = history(db, number)[-1].case
        check = read_check(case.evidence.check) if case.evidence else None
        if not (check and seat in [one.number for one in check.seats]):
            raise RefusedError("The hand as entered has no such seat.")
        texts = texts_of(db, number)
        shared = {
            name: digest
            for name, digest in case.texts.items()
            if name in _OF_THE_WHOLE_HAND and digest in texts
        }
        details = details_of(replace(case, seat=seat, texts=shared), texts)
        return open_case(db, person, details, now, check=check, sent=sent)


def correct_details(
    db: Db, number: int, person: Person, details: Details, now: datetime, *, sent: Sent = NO_FORM
) -> CaseEntry:
    """Only what the sender changed is applied, so a colleague's changes to other fields stay."""

    def change(case: Case) -> Case:
        entries, texts = history(db, number), texts_of(db, number)
        current = details_of(case, texts)
        known = details_of(as_of(entries, sent.warned or sent.seen).case, texts)
        wanted = _changes(details_of(as_of(entries, sent.seen).case, texts), details)
        changes = _changes(current, replace(current, **wanted))
        for name in changes:
            if (theirs := getattr(current, name)) != getattr(known, name):
                to = f' to "{theirs}"' if isinstance(theirs, str) else ""
                raise OvertakenError(entries[-1], f"somebody else changed this{to}", name)
        amended = _following_its_rules(db, case, _amended(db, number, case, changes, now))
        overwrites = any(getattr(current, name) for name in changes)
        return amended.corrected_by(staff(person)) if overwrites else amended

    return add_entry(db, number, Act.DETAILS, person, now, sent, change)


def may_report(entries: list[CaseEntry], person: Person) -> bool:
    """Whoever opened a case may add its details once, though they may not see it."""
    return [entry.act for entry in entries if entry.made.by.id == person.id] == [Act.OPENED]


def report(
    db: Db, number: int, person: Person, details: Details, now: datetime, *, sent: Sent = NO_FORM
) -> CaseEntry:
    """The opener's details fill blanks. Any that a pit boss has already given become a note."""
    with db.writing():
        if done := chain.made_once(db, sent.once):
            return done
        entries = history(db, number)
        if not may_report(entries, person):
            raise RefusedError("Your details are already on the case. Tell a pit boss of any more.")
        current = details_of(entries[-1].case, texts_of(db, number))
        given = _changes(Details(), replace(details, dealt_at=None, seat=None))
        blanks = {name: value for name, value in given.items() if not getattr(current, name)}
        # A table can bring other rules with it, which would set a ruling aside.
        if entries[-1].case.ruling:
            blanks.pop("table", None)
        note = "\n".join(
            _in_words(db, name, value)
            for name, value in given.items()
            if name not in blanks and value != getattr(current, name)
        )

        def change(case: Case) -> Case:
            return _following_its_rules(db, case, _amended(db, number, case, blanks, now))

        return add_entry(db, number, Act.DETAILS, person, now, sent, change, note=note)


def enter_hand(
    db: Db,
    number: int,
    person: Person,
    check: Check,
    now: datetime,
    *,
    table: str,
    dealt_at: datetime,
    sent: Sent = NO_FORM,
) -> CaseEntry:
    """Give a case its hand, or a corrected one. A ruling on another hand is set aside."""

    def change(case: Case) -> Case:
        # The form shows whole seconds.
        same_time = abs(dealt_at - case.dealt_at) < timedelta(seconds=1)
        changes = {"table": table} | ({} if same_time else {"dealt_at": dealt_at})
        new = _with_hand(db, _amended(db, number, case, changes, now), check)
        if (new.evidence, new.seat) != (case.evidence, case.seat):
            return on_another_hand(case, new)
        return new if new == case else new.corrected_by(staff(person))

    return add_entry(
        db,
        number,
        Act.HAND,
        person,
        now,
        sent,
        change,
        rests_on=lambda case: (case.evidence, case.table, case.dealt_at, case.ruling),
    )


def _changes(old: Details, new: Details) -> dict[str, Any]:
    new = replace(new, dealt_at=new.dealt_at or old.dealt_at)
    values = asdict(new)
    return {f.name: values[f.name] for f in fields(new) if values[f.name] != getattr(old, f.name)}


def _amended(db: Db, number: int, case: Case, changes: dict[str, Any], now: datetime) -> Case:
    parts = {
        name: value for name, value in changes.items() if name in ("dealt_at", "table", "seat")
    }
    if dealt_at := changes.get("dealt_at"):
        refuse_the_future(dealt_at, now, "dealt_at")
        parts["gaming_day"] = settings.load(db, House).gaming_day(dealt_at)
    if "dealer_id" in changes:
        parts["dealer"] = changes["dealer_id"] and _dealer(db, changes["dealer_id"])
    new = {name: add_text(db, number, changes[name]) for name in TEXTS if name in changes}
    texts = {name: digest for name, digest in {**case.texts, **new}.items() if digest}
    return replace(case, texts=texts, **parts)


def _dealer(db: Db, person_id: int) -> Staff:
    if person := people.get(db, person_id):
        return staff(person)
    raise RefusedError("There is no such dealer.", field="dealer_id")


def _in_words(db: Db, name: str, value: Any) -> str:
    if name == "dealer_id":
        return f"Dealer: {_dealer(db, value).name}"
    return f"{name.replace('_', ' ').capitalize()}: {value}"


def _with_hand(db: Db, case: Case, check: Check) -> Case:
    version = rule_versions.at_table(db, check.game, case.table, case.dealt_at)
    assessment = assess(check, version.rules)
    evidence = Evidence(
        assessment_to_dict(assessment), rules_to_dict(version.rules), version.id, version.label
    )
    entered = case.seat in [seat.number for seat in check.seats]
    seat = case.seat if entered else seat_at_issue(assessment)
    return replace(case, evidence=evidence, seat=seat)


def _following_its_rules(db: Db, old: Case, new: Case) -> Case:
    """Another seat, or a table or time under other rules, is another question to rule on."""
    if old.evidence is None:
        return new
    check = read_check(old.evidence.check)
    numbers = [seat.number for seat in check.seats]
    if new.seat not in numbers:
        if new.seat is None or len(numbers) > 1:
            seats = listed(map(str, numbers), "or")
            raise RefusedError(f"The hand as entered has seat {seats}.", field="seat")
        return on_another_hand(old, _with_hand(db, new, _moved_to(check, new.seat)))
    if (new.table, new.dealt_at) != (old.table, old.dealt_at):
        version = rule_versions.at_table(db, check.game, new.table, new.dealt_at)
        if version.id != old.evidence.version_id:
            return on_another_hand(old, _with_hand(db, new, check))
    return new if new.seat == old.seat else on_another_hand(old, new)


def _moved_to(check: Check, number: int) -> Check:
    declared = check.irregularity
    if declared and declared.seat:
        declared = replace(declared, seat=number)
    return replace(check, seats=(replace(check.seats[0], number=number),), irregularity=declared)
