"""Wrong passwords are counted by account, not by address, because dealers share terminals."""

import threading
from collections.abc import Callable
from typing import TypeVar

from flask import current_app
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from werkzeug.exceptions import ClientDisconnected

from trainer.rules import RefusedError
from trainer.rules.messages import N_
from trainer.store import people
from trainer.web.shell.context import client_watch, db

TRIES = 5
MINUTES = 5

_WRONG_TRIES = RateLimitItemPerMinute(TRIES, MINUTES)
# Apart from the tries, whose own window would end the wait five minutes after the first.
_WAIT = RateLimitItemPerMinute(1, MINUTES)
# One at a time, so that tries sent at once cannot outrun their count.
_checking = threading.Lock()
_Result = TypeVar("_Result")


class ThrottledError(RefusedError):
    pass


def throttled(username: str, attempt: Callable[[], _Result]) -> _Result:
    """Run a password check and return its result, which is truthy for the right password.

    A name that nobody has is counted just the same, so the refusal does not show who exists.
    """
    has_left = client_watch()
    with _checking:
        if has_left():
            raise ClientDisconnected
        key, limiter = _key(username), _limiter()
        if not limiter.test(_WAIT, key):
            raise ThrottledError(
                N_(
                    "Too many wrong tries for this username. Wait {minutes} minutes, "
                    "or ask a supervisor for a new one-time code."
                ).format(minutes=MINUTES)
            )
        if result := attempt():
            limiter.clear(_WRONG_TRIES, key)
        else:
            limiter.hit(_WRONG_TRIES, key)
            if not limiter.test(_WRONG_TRIES, key):
                limiter.hit(_WAIT, key)
        return result


def _key(username: str) -> str:
    """The username and its credentials, so that a reset ends the wait, from any process."""
    person = people.named(db(), username)
    return repr((people.username_key(username), person and people.credentials(db(), person.id)))


def _limiter() -> MovingWindowRateLimiter:
    if "throttle" not in current_app.extensions:
        current_app.extensions["throttle"] = MovingWindowRateLimiter(MemoryStorage())
    limiter: MovingWindowRateLimiter = current_app.extensions["throttle"]
    return limiter
