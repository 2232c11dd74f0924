"""What static/js/idle.js asks of the server, for a page that is left open."""

import json

from flask import Blueprint, abort, flash, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf

from trainer.rules.messages import N_
from trainer.store.drafts import Fields
from trainer.web.shell import unsaved
from trainer.web.shell.access import public
from trainer.web.shell.context import db, house, now, site, visitor

blueprint = Blueprint("idle", __name__, url_prefix="/session")

_CLEARED = N_("The session has ended, so the page was cleared.")
_CLEARED_AND_KEPT = N_(
    "The session has ended, so the page was cleared. What you typed comes back when you sign in."
)


@blueprint.get("")
@public
def time_left() -> ResponseReturnValue:
    """Whose session this is and its seconds left. With `active`, the idle time starts again."""
    if "active" in request.args:
        visitor()
    left = site().activity.time_left(db(), session.get("token", ""), house(), now())
    return {
        "person": session.get("person_id"),
        "seconds": left.total_seconds(),
        "token": generate_csrf(),
    }


@blueprint.post("/leave")
@public
def leave() -> ResponseReturnValue:
    """Keep what was typed on a page that has wiped itself, and return where to go next."""
    owner = request.form.get("person", type=int)
    if owner is None or owner != session.get("person_id"):
        # Its owner has signed out, or someone else has signed in, in another tab.
        return {"next": "/"}
    page = unsaved.on_this_site(request.form.get("page")) or "/"
    fields = _fields(request.form.get("fields", "[]"))
    unsaved.set_aside(page, fields)
    site().activity.sign_out(db(), session.pop("token", ""))
    session.pop("_flashes", None)  # Each open tab comes here.
    flash(_CLEARED_AND_KEPT if fields else _CLEARED, "notice")
    return {"next": url_for("account.sign_in", next=page, left_by=owner)}


def _fields(text: str) -> Fields:
    try:
        fields = [(name, value) for name, value in json.loads(text)]
        "".join(name + value for name, value in fields).encode()
    except (ValueError, TypeError, RecursionError):
        abort(400, "The fields are not a list of names and texts.")
    return fields
