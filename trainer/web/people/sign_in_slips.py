"""Slips wait in memory to be printed, since a one-time code is never written to disk."""

import hashlib
import json
import threading
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from flask import current_app, request

from trainer.services.people.accounts import Slip
from trainer.web.shell.context import me, now

KEPT_MINUTES = 30

_issuing = threading.Lock()


class _Batch(NamedTuple):
    issuer_id: int
    issued_at: datetime
    slips: list[Slip]


def issue_once(issue: Callable[[], list[Slip]]) -> str:
    """Issue the posted form's slips, and give the key to them.

    The same form sent again gets the same key. Otherwise a double click would void the first
    codes, or be told that the username is taken and never show the slip.
    """
    posted = json.dumps([me().id, request.path, list(request.form.items(multi=True))])
    key = hashlib.sha256(posted.encode()).hexdigest()[:20]
    with _issuing:
        batches = _batches()
        if key not in batches:
            batches[key] = _Batch(me().id, now(), issue())
    return key


def waiting(key: str) -> list[Slip] | None:
    """Only for whoever issued them, and only for a while."""
    with _issuing:
        batch = _batches().get(key)
    return batch.slips if batch and batch.issuer_id == me().id else None


def _batches() -> dict[str, _Batch]:
    batches: dict[str, _Batch] = current_app.extensions.setdefault("slips", {})
    oldest = now() - timedelta(minutes=KEPT_MINUTES)
    for key in [key for key, batch in batches.items() if batch.issued_at < oldest]:
        del batches[key]
    return batches
