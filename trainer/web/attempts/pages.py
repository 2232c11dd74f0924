"""The page of a hand as it now stands: asked, paused, walked through or scored."""

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from trainer.drills.feedback import feedback
from trainer.drills.skills import skills_for
from trainer.services import practice
from trainer.services.attempts import Quiz, quiz_for
from trainer.store import attempts, people, rule_versions
from trainer.web.shell.context import db, me, now
from trainer.web.shell.in_place import is_in_place
from trainer.web.widgets.answer_form import AnswerForm


def to_hand(attempt_id: int, address: str | None = None) -> ResponseReturnValue:
    """Send someone on to a hand of their own. The script gets it without asking again."""
    address = address or url_for("attempts.show", attempt_id=attempt_id)
    if not (is_in_place() and (attempt := attempts.get(db(), attempt_id))):
        return redirect(address, 303)
    return hand_page(quiz_for(db(), attempt)), {"Content-Location": address}


def hand_page(quiz: Quiz, form: AnswerForm | None = None) -> str:
    """The hand's page. `form` holds what was typed for an open hand, if anything was."""
    attempt = quiz.attempt
    mine = attempt.person_id == me().id
    place = practice.place_of(db(), attempt) if mine else None
    owner = me() if mine else people.get(db(), attempt.person_id)
    shared = {"quiz": quiz, "place": place, "owner": owner, "in_place": is_in_place()}
    if attempt.hinted:
        return render_template("attempts/walk.html", **shared)
    if attempt.score:
        return render_template(
            "attempts/feedback.html",
            told=feedback(quiz.settlement, quiz.step.questions, quiz.answers),
            skills=skills_for(quiz.version.rules),
            struggling=place and practice.is_struggling(db(), attempt),
            **shared,
        )
    return render_template(
        "attempts/paused.html" if attempt.paused_at else "attempts/ask.html",
        form=form or AnswerForm(quiz, MultiDict(attempt.draft)),
        outdated=quiz.version != rule_versions.in_force(db(), quiz.version.rule_set_id, now()),
        **shared,
    )
