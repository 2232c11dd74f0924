"""Sitting an exam. While one is under way, the rest of the app is closed to its dealer."""

from contextlib import suppress

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from trainer.services import attempts as hands
from trainer.services import exams
from trainer.store import exams as sittings
from trainer.store.connection import StoreError
from trainer.store.exams import Ending, Sitting
from trainer.web.shell.access import any_role
from trainer.web.shell.context import db, me, now, site, visitor
from trainer.web.shell.unsaved import submitted
from trainer.web.widgets.answer_form import AnswerForm

blueprint = Blueprint("taking", __name__, url_prefix="/exams/<int:sitting_id>")
blueprint.add_app_template_global(lambda: sittings.open_for(db(), me().id), "my_sitting")

# Any page that is not named here is closed during an exam, so a new one needs no thought.
_ALWAYS_OPEN = {
    *("static", "health.healthz", "idle.time_left", "idle.leave"),
    *("account.sign_in", "account.sign_out", "account.password"),
}


@blueprint.before_app_request
def invigilate() -> ResponseReturnValue | None:
    """End sittings whose time has run out, whoever asks, and keep a dealer in theirs."""
    if request.endpoint is None or request.endpoint in _ALWAYS_OPEN or not (person := visitor()):
        return None
    sitting_id, any_overdue = sittings.watch(db(), person.id, now())
    if any_overdue:
        # Pages can still be read when nothing can be written.
        with suppress(StoreError):
            exams.end_overdue(db(), now())
    if sitting_id is None or request.blueprint == blueprint.name:
        return None
    flash("Your exam is under way. Other pages are closed until it ends.", "notice")
    return _onward(sitting_id)


@blueprint.route("/sit", methods=["GET", "POST"])
@any_role
def start(sitting_id: int) -> ResponseReturnValue:
    sitting = _mine(sitting_id)
    if request.method == "POST":
        exams.begin(db(), sitting.id, now(), site().random)
    elif sitting.waiting:
        return render_template("exams/begin.html", sitting=sitting)
    return _onward(sitting.id)


@blueprint.route("/hand/<int:place>", methods=["GET", "POST"])
@any_role
def hand(sitting_id: int, place: int) -> ResponseReturnValue:
    """The place is in the address, so a stale tab cannot answer a later hand."""
    sitting = _mine(sitting_id)
    dealt = exams.dealt(db(), sitting)
    if not (sitting.under_way and place == len(dealt)):
        if request.method == "POST":
            _say_not_counted(answered=any(one.score for one in dealt[place - 1 : place]))
        return _onward(sitting.id)
    form = AnswerForm(hands.quiz_for(db(), dealt[-1]), submitted())
    if request.method == "POST" and form.validate():
        exams.answer(
            db(),
            sitting.id,
            form.quiz,
            form.given,
            now(),
            site().random,
            looked_away=form.looked_away,
        )
        return _onward(sitting.id)
    return render_template("exams/hand.html", sitting=sitting, place=place, form=form), form.status


@blueprint.post("/hand-in")
@any_role
def hand_in(sitting_id: int) -> ResponseReturnValue:
    exams.end_early(db(), _mine(sitting_id).id, Ending.HANDED_IN, now())
    return _onward(sitting_id)


def _mine(sitting_id: int) -> Sitting:
    sitting = sittings.get(db(), sitting_id)
    if sitting is None or sitting.person_id != me().id:
        abort(404)
    return sitting


def _say_not_counted(*, answered: bool) -> None:
    if answered:
        flash("That hand had been answered already, and the first answers stand.", "notice")
    else:
        flash("Those answers came when the exam was not running, so they do not count.", "notice")


def _onward(sitting_id: int) -> ResponseReturnValue:
    """To wherever the sitting now stands."""
    sitting = _mine(sitting_id)
    if sitting.under_way:
        place = len(exams.dealt(db(), sitting))
        return redirect(url_for("taking.hand", sitting_id=sitting.id, place=place), 303)
    page = "taking.start" if sitting.waiting else "exams.result"
    return redirect(url_for(page, sitting_id=sitting.id), 303)
