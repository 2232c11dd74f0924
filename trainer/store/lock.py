"""One server, restore or upgrade at a time in a data directory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from trainer.store.connection import StoreError

LOCK_NAME = "serving.lock"


@contextmanager
def sole_use(directory: Path, advice: str) -> Iterator[None]:
    """Hold the directory's lock, or raise StoreError. It is freed however the process ends."""
    lock = FileLock(directory / LOCK_NAME, mode=0o600, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise StoreError(f"Dealer Trainer is already running on {directory}. {advice}") from None
    except OSError as error:
        raise StoreError(
            f"The data directory {directory} cannot be written: {error.strerror}. "
            "Check its permissions, and that its disk is neither full nor read-only."
        ) from None
    try:
        yield
    finally:
        lock.release()
