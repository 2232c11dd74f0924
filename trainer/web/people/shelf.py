"""What waits in memory between two pages, because it must not be written to disk."""

import threading
from datetime import datetime, timedelta
from typing import Generic, NamedTuple, TypeVar

from flask import current_app

from trainer.web.shell.context import me, now

_T = TypeVar("_T")


class _Place(NamedTuple):
    owner_id: int
    key: str


class Shelf(Generic[_T]):
    """Keeps things for a while, each for the person who put it there."""

    def __init__(self, name: str, minutes: int, most_each: int | None = None) -> None:
        self._name, self._life, self._most_each = name, timedelta(minutes=minutes), most_each
        self._lock = threading.Lock()

    def put(self, key: str, thing: _T) -> None:
        owner_id = me().id
        with self._lock:
            things = self._things()
            things[_Place(owner_id, key)] = now(), thing
            if self._most_each:
                for old in [at for at in things if at.owner_id == owner_id][: -self._most_each]:
                    del things[old]

    def get(self, key: str) -> _T | None:
        place = _Place(me().id, key)
        with self._lock:
            found = self._things().get(place)
        return found[1] if found else None

    def _things(self) -> dict[_Place, tuple[datetime, _T]]:
        things: dict[_Place, tuple[datetime, _T]] = current_app.extensions.setdefault(
            self._name, {}
        )
        for place in [place for place, (at, _) in things.items() if now() - at > self._life]:
            del things[place]
        return things
