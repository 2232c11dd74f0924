"""Telling staff when the server's clock has been set back."""

from datetime import timedelta

from trainer.store import rule_versions
from trainer.store.clock import Clock
from trainer.store.people import Role
from trainer.web.shell.context import db, now, site, visitor

_WORTH_SAYING = timedelta(minutes=2)


def clock_warning() -> str | None:
    """What a supervisor, pit boss or admin must know about the clock, if anything."""
    person = visitor()
    if not (person and person.holds(Role.SUPERVISOR, Role.PIT_BOSS, Role.ADMIN)):
        return None
    if version := rule_versions.saved_in_the_future(db(), now()):
        return (
            f"The server's clock is earlier than when {version.label} of {version.rules.game.name} "
            "was saved, so older rules may be in force. An admin must set the clock or, if it is "
            "right, withdraw that version and save it again."
        )
    clock = site().clock
    if isinstance(clock, Clock) and clock.ahead >= _WORTH_SAYING:
        minutes = round(clock.ahead / timedelta(minutes=1))
        return (
            f"The server's clock was set back, so times here run {minutes} minutes ahead of it. "
            "They will match again after a long break in use."
        )
    return None
