"""Exams as supervisors run them, and their results."""

from collections import Counter

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from trainer.drills.exams import Terms, hard_cases
from trainer.drills.exams import blueprint as exam_blueprint
from trainer.rules import RefusedError
from trainer.services import exam_terms, exams
from trainer.services.reports import readiness
from trainer.services.reports.scores import Scores
from trainer.services.reports.training_exports import EXAM_HEADER, exam_rows
from trainer.store import exams as sittings
from trainer.store import people, rule_versions
from trainer.store.exams import Ending
from trainer.store.people import Role
from trainer.store.rule_versions import Version
from trainer.web.exams.forms import ExtraTimeForm, OpenForm, TermsForm
from trainer.web.shell.access import allow, any_role
from trainer.web.shell.context import db, me, now, site
from trainer.web.widgets import downloads
from trainer.web.widgets.paging import page_of, paged
from trainer.web.widgets.picking import GamePick, dealers, supervising

blueprint = Blueprint("exams", __name__, url_prefix="/exams")
blueprint.add_app_template_global(lambda who: sittings.results_of(db(), who.id), "sittings_of")


@blueprint.get("")
@allow(Role.SUPERVISOR, Role.ADMIN)
def index() -> str:
    game, group = _filters()
    return render_template(
        "exams/index.html",
        live=[(one, len(exams.dealt(db(), one))) for one in sittings.all_open(db())],
        page=paged(lambda limit, skip: sittings.ended(db(), limit, skip, game=game, group=group)),
        groups=people.groups(db()),
    )


@blueprint.route("/open", methods=["GET", "POST"], endpoint="open")
@allow(Role.SUPERVISOR)
def open_sittings() -> ResponseReturnValue:
    pick, named = GamePick(), request.args.getlist("person", type=int)
    form = OpenForm(dealers(), people=named)
    if form.validate_on_submit():
        with form.showing_refusals():
            exams.open_sittings(db(), me(), form.chosen(), pick.version, now(), site().random)
            flash("Opened. Each dealer begins from their own home page.")
            return redirect(url_for(".index"), 303)
    listed = sorted(dealers(request.args.get("group")), key=lambda person: person.id not in named)
    page, terms = page_of(listed), exams.terms_for(db(), pick.game.id)
    return render_template(
        "exams/open.html",
        form=form,
        pick=pick,
        page=page,
        terms=terms,
        too_short=terms.hands < len(hard_cases(pick.version.rules)),
        begin_within=exams.BEGIN_WITHIN,
        cells=readiness.of_people(db(), page.rows, [pick.game], now()),
        obstacles={p.id: exams.obstacle(db(), me(), p, pick.game.id, now()) for p in page.rows},
        extra_time=sittings.extra_time(db()),
        groups=people.groups(db()),
    ), form.status


@blueprint.get("/<int:sitting_id>")
@any_role
def result(sitting_id: int) -> ResponseReturnValue:
    sitting = sittings.get(db(), sitting_id)
    if sitting is None or not (sitting.person_id == me().id or supervising()):
        abort(404)
    if sitting.person_id == me().id and not sitting.ended_at:
        return redirect(url_for("taking.start", sitting_id=sitting.id))
    # Not even a supervisor sees marks before the end: their screen may be in the dealer's view.
    lines = exams.marked_paper(db(), sitting) if sitting.began_at and sitting.ended_at else []
    scores = [line.attempt.score for line in lines if line.attempt and line.attempt.score]
    return render_template(
        "exams/result.html",
        sitting=sitting,
        version=rule_versions.get(db(), sitting.version_id),
        lines=lines,
        scores=scores,
        pace=Scores.of(scores).pace,
    )


@blueprint.post("/<int:sitting_id>/<any(cancel, stop):how>")
@allow(Role.SUPERVISOR)
def end(sitting_id: int, how: str) -> ResponseReturnValue:
    sitting = sittings.get(db(), sitting_id) or abort(404)
    ending = Ending.CANCELLED if how == "cancel" else Ending.STOPPED
    try:
        exams.end_early(db(), sitting.id, ending, now())
        flash(f"The sitting of {sitting.name} has ended.")
    except RefusedError as error:
        flash(str(error), "error")
    return redirect(url_for(".index"), 303)


@blueprint.route("/terms", methods=["GET", "POST"])
@allow(Role.SUPERVISOR, Role.ADMIN)
def terms() -> ResponseReturnValue:
    pick = GamePick()
    saved = exams.terms_for(db(), pick.game.id)
    form = TermsForm(obj=saved)
    if form.validate_on_submit():
        with form.showing_refusals():
            exam_terms.change(db(), me(), pick.game, form.terms(), now())
            flash("Saved. Sittings that are opened from now on have these terms.")
            return redirect(url_for(".terms", set=pick.version.rule_set_id), 303)
    return render_template(
        "exams/terms.html",
        form=form,
        pick=pick,
        hard=hard_cases(pick.version.rules),
        covered=_coverage(pick.version, saved),
    ), form.status


@blueprint.route("/extra-time", methods=["GET", "POST"])
@allow(Role.SUPERVISOR, Role.ADMIN)
def extra_time() -> ResponseReturnValue:
    form = ExtraTimeForm(dealers())
    if form.validate_on_submit():
        with form.showing_refusals():
            person = form.dealers[form.person.data]
            exam_terms.set_extra_time(db(), me(), person, form.percent.data, now())
            flash("Saved. It holds for sittings that are opened from now on.")
            return redirect(url_for(".extra_time"), 303)
    given = sittings.extra_time(db())
    return render_template("exams/extra_time.html", form=form, given=given), form.status


@blueprint.get("/export.<format>")
@allow(Role.SUPERVISOR, Role.ADMIN)
def download(format: str) -> ResponseReturnValue:
    (game, group), at = _filters(), now()
    return downloads.download(
        "exams", format, EXAM_HEADER, lambda db: exam_rows(db, at, game=game, group=group)
    )


def _filters() -> tuple[str | None, str | None]:
    return request.args.get("game") or None, request.args.get("group") or None


def _coverage(version: Version, terms: Terms) -> Counter[str | None]:
    """Empty if the rules have gained hard cases since the length was set."""
    try:
        return Counter(exam_blueprint(version.rules, terms.hands))
    except RefusedError:
        return Counter()
