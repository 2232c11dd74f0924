"""A form that could not be saved comes back filled in.

What was typed waits in memory, since the database may be the very thing that failed. The browser
is sent back to the form's page, where `submitted()` hands it to the form again.
"""

import json
import secrets
import threading
from collections import OrderedDict
from typing import NamedTuple
from urllib.parse import urlsplit

from flask import Flask, Response, flash, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

_MOST_WAITING = 100


class Draft(NamedTuple):
    page: str
    fields: list[tuple[str, str]]
    person_id: int | None = None
    """Who typed it, when their session has ended: on a shared terminal, another may sign in."""
    status: int = 200


_waiting: OrderedDict[str, Draft] = OrderedDict()
_lock = threading.Lock()


def install(app: Flask) -> None:
    @app.after_request
    def report_the_failure(response: Response) -> Response:
        if g.get("draft") and response.status_code == 200:
            response.status_code = g.draft.status
        return response


def submitted() -> MultiDict[str, str] | None:
    """What was posted, or else what is coming back to this page unsaved."""
    if request.method == "POST":
        return request.form
    draft = _returning()
    return draft and MultiDict(draft.fields)


def send_back(why: str, status: int) -> ResponseReturnValue:
    """Return to the form that was just posted, with everything in it."""
    draft = _posted(status)
    flash(f"Not saved. {why}", "error")
    hold(draft)
    return redirect(draft.page, 303)


def ask_to_sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        wanted = request.full_path.rstrip("?")
        return redirect(url_for("account.sign_in", next=None if wanted == "/" else wanted))
    # The sign-in page takes the draft over at once, so it does not depend on memory for long.
    draft = _posted(200)._replace(person_id=session.get("person_id"))
    hold(draft)
    flash("Your session had ended. Sign in, and the form comes back as you left it.", "notice")
    return redirect(url_for("account.sign_in", next=draft.page), 303)


def take_to_carry() -> str:
    """The waiting draft, as text for the sign-in form to carry."""
    with _lock:
        draft = _waiting.pop(session.pop("draft", ""), None)
    return json.dumps(draft) if draft else ""


def resume_carried(carried: str, person_id: int) -> None:
    """After a sign-in, give a carried draft back, if it was this person's."""
    try:
        page, fields, owner, _ = json.loads(carried)
        draft = Draft(str(page), [(str(name), str(value)) for name, value in fields])
    except (ValueError, TypeError, RecursionError):
        return
    if owner in (None, person_id):
        hold(draft)
        flash("Not saved yet. Check the form and send it again.", "notice")


def hold(draft: Draft) -> None:
    session["draft"] = key = secrets.token_urlsafe(16)
    with _lock:
        _waiting[key] = draft
        while len(_waiting) > _MOST_WAITING:
            _waiting.popitem(last=False)


def on_this_site(address: str | None) -> str | None:
    """The address if it is a path here, so that no redirect can leave the site."""
    if address and address.isprintable() and address.startswith("/"):
        return None if address.startswith("//") or "\\" in address else address
    return None


def _returning() -> Draft | None:
    if "draft" not in g:
        g.draft = None
        with _lock:
            draft = _waiting.get(session.get("draft", ""))
            if draft and draft.page.partition("?")[0] == request.path:
                g.draft = _waiting.pop(session.pop("draft"))
    found: Draft | None = g.draft
    return found


def _posted(status: int) -> Draft:
    fields = [
        (name, value)
        for name, value in request.form.items(multi=True)
        if "password" not in name and name != "csrf_token"
    ]
    return Draft(_form_page(), fields, status=status)


def _form_page() -> str:
    try:
        came_from = urlsplit(request.referrer or "")
    except ValueError:
        came_from = urlsplit("")
    if came_from.netloc == request.host:
        page = f"{came_from.path}?{came_from.query}".rstrip("?")
    elif request.url_rule and "GET" in (request.url_rule.methods or ()):
        page = request.full_path.rstrip("?")
    else:
        page = "/"
    return on_this_site(page) or "/"
