"""Whether the database is sound, for a monitor that may ask every few seconds."""

import threading
import time
from contextlib import closing
from pathlib import Path

from trainer.store.connection import DAMAGED, StoreError, plain_errors
from trainer.store.directory import UNREADABLE, connect

_QUICK_SECONDS = 0.05
_REST_TIMES_AS_LONG = 50
_LONGEST_WAIT_SECONDS = 2


class Checkup:
    """Reads every page: a small database at each asking, and a large one 2% of the time."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._reader: threading.Thread | None = None
        self._due = 0.0
        self._fault: str | None = None

    def require_sound(self) -> None:
        """Raise a StoreError if the file does not open, or its latest reading found a fault."""
        connect(self._path, threading.Lock()).close()
        with self._lock:
            if not (self._reader and self._reader.is_alive()) and time.monotonic() >= self._due:
                self._reader = threading.Thread(target=self._read, daemon=True)
                self._reader.start()
                self._reader.join(_LONGEST_WAIT_SECONDS)
        if self._fault:
            raise StoreError(self._fault)

    def _read(self) -> None:
        began = time.monotonic()
        try:
            # A kept connection would answer from its cache.
            with plain_errors(), closing(connect(self._path, threading.Lock())) as db:
                self._fault = None if db.all("PRAGMA quick_check(1)")[0][0] == "ok" else DAMAGED
        except StoreError as error:
            self._fault = str(error)
        except UNREADABLE:
            self._fault = DAMAGED
        took = time.monotonic() - began
        self._due = began + (_REST_TIMES_AS_LONG * took if took > _QUICK_SECONDS else 0)
