"""Player details and free text: outside the chain, and tied into it by a salted hash."""

import hashlib
import secrets
from collections.abc import Iterable
from typing import NamedTuple

from trainer.pit.cases.case import Digest
from trainer.store import leftovers
from trainer.store.connection import Db

ERASED = "(erased)"


class Text(NamedTuple):
    salt: str
    text: str

    @property
    def digest(self) -> Digest:
        return hashlib.sha256((self.salt + self.text).encode()).hexdigest()


class Texts(dict[Digest, Text]):
    """One case's texts, by the digest that each is filed under."""

    def read(self, digest: Digest | None) -> str:
        if digest is None:
            return ""
        return self[digest].text if digest in self else ERASED


def add_text(db: Db, number: int, text: str) -> Digest | None:
    """None for a blank. The salt goes when the text does, so a digest cannot confirm a guess."""
    if not text:
        return None
    new = Text(secrets.token_hex(16), text)
    db.add("case_texts", {"digest": new.digest, "case_id": number, **new._asdict()})
    return new.digest


def texts_of(db: Db, number: int) -> Texts:
    rows = db.all("SELECT digest, salt, text FROM case_texts WHERE case_id = ?", [number])
    return Texts({digest: Text(salt, text) for digest, salt, text in rows})


def erase_texts(db: Db, digests: Iterable[Digest]) -> None:
    """Remove texts from the database's pages. It refuses unless an entry lists them as erased."""
    for digest in digests:
        db.execute("DELETE FROM case_texts WHERE digest = ?", [digest])
    leftovers.rewrite(db, "case_texts")
