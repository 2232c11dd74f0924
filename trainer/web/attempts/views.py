"""One hand: asked while it is open, and explained once it is scored."""

from flask import Blueprint, abort, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from trainer.drills.grading import mistakes
from trainer.drills.skills import skills_for
from trainer.services import practice
from trainer.services.attempts import Quiz, answer_step, pause, quiz_for, resume
from trainer.store import attempts, people, rule_versions, runs
from trainer.store.attempts import Attempt, Mode
from trainer.web.shell.access import any_role
from trainer.web.shell.context import db, me, now
from trainer.web.shell.unsaved import submitted
from trainer.web.widgets.answer_form import AnswerForm
from trainer.web.widgets.picking import may_see

blueprint = Blueprint("attempts", __name__, url_prefix="/hands")


@blueprint.route("/<int:attempt_id>", methods=["GET", "POST"])
@any_role
def show(attempt_id: int) -> ResponseReturnValue:
    attempt = _visible(attempt_id)
    quiz = quiz_for(db(), attempt)
    typed = submitted()
    if attempt.score and request.method != "POST":
        return _feedback(quiz)
    form = AnswerForm(quiz, typed or MultiDict(attempt.draft))
    if request.method == "POST" and _act(form):
        return redirect(request.full_path.rstrip("?"), 303)
    page = "attempts/paused.html" if attempt.paused_at else "attempts/ask.html"
    outdated = quiz.version != rule_versions.in_force(db(), quiz.version.rule_set_id, now())
    place = practice.place_of(db(), attempt)
    return render_template(page, quiz=quiz, form=form, outdated=outdated, place=place), form.status


def _visible(attempt_id: int) -> Attempt:
    """The attempt, or a 404 if this person may not see it.

    People see their own, and supervisors anyone's once scored. An exam's show only after it ends.
    """
    attempt = attempts.get(db(), attempt_id)
    if attempt is None:
        abort(404)
    mine = attempt.person_id == me().id
    if not (may_see(attempt.person_id) and (mine or attempt.score)):
        abort(404)
    if attempt.mode is Mode.EXAM:
        run = runs.get(db(), attempt.run_id or 0)
        if not (attempt.score and run and run.ended_at):
            abort(404)
    return attempt


def _act(form: AnswerForm) -> bool:
    """Do what was posted. Returns False if the form has to be shown again."""
    attempt, clock = form.quiz.attempt, request.form.get("clock")
    if clock and attempt.setup.clock_seconds:
        if clock == "pause":
            pause(db(), attempt, form.draft, now())
        else:
            resume(db(), attempt, now())
    elif attempt.score or not form.is_for_this_step:
        flash("This had been answered already, and the first answers stand.", "notice")
    elif not attempt.paused_at:
        if not form.validate():
            return False
        answer_step(db(), form.quiz, form.given, now(), looked_away=form.looked_away)
    return True


def _feedback(quiz: Quiz) -> str:
    attempt = quiz.attempt
    mine = attempt.person_id == me().id
    return render_template(
        "attempts/feedback.html",
        quiz=quiz,
        findings=mistakes(quiz.settlement, list(quiz.answers.values())),
        skills=skills_for(quiz.version.rules),
        owner=me() if mine else people.get(db(), attempt.person_id),
        place=practice.place_of(db(), attempt) if mine else None,
    )
