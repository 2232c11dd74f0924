"""The quick check. Its result lives at a link of its own, and saves nothing until it is a case."""

from datetime import datetime

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from trainer.pit.cases.hand import cents
from trainer.pit.checks.assessment import assess
from trainer.pit.checks.check import Check
from trainer.pit.checks.snapshot import assessment_to_dict
from trainer.pit.checks.typed_cards import parse_entered_cards
from trainer.pit.tables import table_key
from trainer.services.cases import details as case_details
from trainer.services.cases import same_hand
from trainer.services.cases.details import Details
from trainer.store import rule_versions
from trainer.store.connection import from_ms, to_ms
from trainer.store.people import Role
from trainer.web.cases.forms import OpenForm
from trainer.web.checks.forms import CheckForm
from trainer.web.checks.link import url_of_fields
from trainer.web.shell.access import allow
from trainer.web.shell.context import db, house, me, now
from trainer.web.shell.unsaved import submitted
from trainer.web.widgets.numbers import optional_id

blueprint = Blueprint("checks", __name__, url_prefix="/check")
blueprint.add_app_template_filter(cents)
blueprint.add_app_template_filter(parse_entered_cards, "entered_cards")


@blueprint.route("", methods=["GET", "POST"])
@allow(Role.PIT_BOSS, Role.SUPERVISOR)
def index() -> ResponseReturnValue:
    opening = OpenForm(checked_at=to_ms(now()), seen=request.args.get("seen"))
    typed = None if opening.is_sent else submitted()
    form = CheckForm(formdata=typed or request.args)
    case = optional_id(form.case.data) if me().holds(Role.PIT_BOSS) else None
    shown: dict[str, object] = {"found": None, "case": case, "opening": opening}
    if (typed or "seats-0-ante" in request.args) and (check := form.check()):
        with form.showing_refusals():
            dealt_at = form.moment(otherwise=_checked_at(opening))
            case_details.refuse_the_future(dealt_at, now(), "dealt_at")
            version = rule_versions.at_table(db(), check.game, form.table.data, dealt_at)
            found = assessment_to_dict(assess(check, version.rules))
            if typed:
                return redirect(url_of_fields(form.typed()), 303)
            if opening.validate_on_submit():
                with opening.showing_refusals():
                    return _to_case(case, check, form, dealt_at, opening)
            others = _other_tables(check, form.table.data, dealt_at)
            day = house().gaming_day(dealt_at)
            taken = same_hand.cases_by_seat(db(), found["check"], form.table.data, day)
            shown |= {"found": found, "version": version, "other_sets": others, "cases": taken}
    page = render_template("checks/index.html", form=form, tables=_named_tables(), **shown)
    return page, max(form.status, opening.status)


def _checked_at(opening: OpenForm) -> datetime:
    """When the result was shown, so that the case gets the rules that the pit boss saw."""
    return from_ms(min(optional_id(opening.checked_at.data) or to_ms(now()), to_ms(now())))


def _to_case(
    number: int | None, check: Check, hand: CheckForm, dealt_at: datetime, form: OpenForm
) -> ResponseReturnValue:
    table = hand.table.data
    if number:
        case_details.enter_hand(
            db(), number, me(), check, now(), table=table, dealt_at=dealt_at, sent=form.sent
        )
        flash("The hand is saved.")
    else:
        seat, hand_number = optional_id(form.seat.data), hand.hand_number.data or ""
        details = Details(table=table, dealt_at=dealt_at, seat=seat, hand_number=hand_number)
        details = case_details.with_dealer(db(), details, hand.dealer_name.data or "")
        entry = case_details.open_case(db(), me(), details, now(), check=check, sent=form.sent)
        number = entry.number
        if not me().holds(Role.PIT_BOSS):
            return redirect(url_for("cases.report", number=number), 303)
        flash(f"Case {number} is open.")
    return redirect(url_for("cases.show", number=number), 303)


def _named_tables() -> list[str]:
    versions = (v for game in house().games for v in rule_versions.all_in_force(db(), game, now()))
    return sorted({table for version in versions for table in version.tables})


def _other_tables(check: Check, table: str, at: datetime) -> list[str]:
    """Tables with rules of their own, when the main rules were used only for want of a match."""
    main, *others = rule_versions.all_in_force(db(), check.game, at)
    named = [name for version in (main, *others) for name in version.tables]
    if table_key(table) in map(table_key, named):
        return []
    return [name for version in others for name in version.tables]
