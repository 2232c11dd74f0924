"""Player details and free text: outside the chain, and tied into it by a salted hash."""

import hashlib
import secrets
from collections.abc import Iterable
from typing import NamedTuple

from trainer.pit.cases.case import Digest
from trainer.store import leftovers
from trainer.store.connection import Db
from trainer.store.tables import table

_texts = table("case_texts")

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
    """Store a text and return its digest, or None for a blank.

    The salt is erased with the text, so a digest cannot confirm a guess.
    """
    if not text:
        return None
    new = Text(secrets.token_hex(16), text)
    _texts(db).add({"digest": new.digest, "case_id": number, **new._asdict()})
    return new.digest


def texts_of(db: Db, number: int) -> Texts:
    rows = _texts(db).rows_where("case_id = ?", [number])
    return Texts({row["digest"]: Text(row["salt"], row["text"]) for row in rows})


def erase_texts(db: Db, digests: Iterable[Digest]) -> None:
    """Remove texts from the database's pages. It refuses unless an entry lists them as erased."""
    for digest in digests:
        _texts(db).delete_where("digest = ?", [digest])
    leftovers.rewrite(db, _texts(db).name)
