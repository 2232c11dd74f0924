"""Wrong passwords are counted by account, not by address, because dealers share terminals."""

from collections.abc import Callable
from typing import TypeVar

from flask import current_app
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from trainer.rules import RefusedError
from trainer.store import people
from trainer.web.shell.context import db

TRIES = 5
MINUTES = 5

_LIMIT = RateLimitItemPerMinute(TRIES, MINUTES)
_Result = TypeVar("_Result")


class ThrottledError(RefusedError):
    pass


def throttled(username: str, attempt: Callable[[], _Result]) -> _Result:
    """Run a password check, whose result is truthy for the right one.

    A name that nobody has is counted just the same, so the refusal does not show who exists.
    """
    key = _key(username)
    if not _limiter().hit(_LIMIT, key):
        raise ThrottledError(
            f"Too many wrong tries for this username. Wait {MINUTES} minutes, "
            "or ask a supervisor for a new one-time code."
        )
    if result := attempt():
        _limiter().clear(_LIMIT, key)
    return result


def _key(username: str) -> str:
    """It names the secret being guessed, so a reset ends the wait even from another process."""
    person = people.named(db(), username)
    return repr((people.username_key(username), person and people.credentials(db(), person.id)))


def _limiter() -> MovingWindowRateLimiter:
    if "throttle" not in current_app.extensions:
        current_app.extensions.setdefault("throttle", MovingWindowRateLimiter(MemoryStorage()))
    limiter: MovingWindowRateLimiter = current_app.extensions["throttle"]
    return limiter
