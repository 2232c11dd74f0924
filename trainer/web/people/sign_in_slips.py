"""Slips to print. They wait in memory, since a one-time code is never written to disk."""

import hashlib
import json
import threading
from collections.abc import Callable
from urllib.parse import urlencode

import segno
from flask import request, url_for
from markupsafe import Markup

from trainer.services.people.accounts import Slip
from trainer.web.people.shelf import Shelf
from trainer.web.shell.context import me

KEPT_MINUTES = 30

_batches = Shelf[list[Slip]]("slips", KEPT_MINUTES)
_issuing = threading.Lock()


def issue_once(issue: Callable[[], list[Slip]]) -> str:
    """Issue the posted form's slips, and return the key to them.

    The same form sent again gets the same key. Otherwise a double click would void the first
    codes, or be told that the username is taken and never show the slip.
    """
    posted = json.dumps([me().id, request.path, list(request.form.items(multi=True))])
    key = hashlib.sha256(posted.encode()).hexdigest()[:20]
    with _issuing:
        if _batches.get(key) is None:
            _batches.put(key, issue())
    return key


def waiting(key: str) -> list[Slip] | None:
    """The slips under this key, or None if they are someone else's or are no longer kept."""
    return _batches.get(key)


def qr_code(username: str, code: str, language: str) -> Markup:
    """An SVG of the address that opens sign-in filled in.

    The username and code go in its fragment, which a browser never sends, so nothing logs them.
    """
    fragment = urlencode({"username": username, "code": code})
    page = url_for("account.sign_in", language=language or None, _external=True)
    address = f"{page}#{fragment}"
    # Any mask scans. Trying all eight would be most of the time for a large roster.
    drawn = segno.make_qr(address, error="m", mask=2).svg_inline(omitsize=True, light="#fff")
    return Markup(drawn)
