"""Cases: one hash chain of entries, each holding its case as it then stood. Append-only."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from trainer.pit.cases.case import Case, Digest, Signature, Status
from trainer.pit.tables import table_key
from trainer.rules.money import Cents
from trainer.store.case_json import plain, read_case, read_signature
from trainer.store.connection import Db, to_json

NO_HASH = "0" * 64
"""What the first entry has for the hash of the one before it."""

_BATCH = 200
_MOST_WORDS = 20
_LATEST = "id IN (SELECT max(id) FROM case_entries GROUP BY case_id)"
_FOR_SHIFT_CHANGE = "status = 'ruled', status = 'ruled' AND outstanding = 0, case_id DESC"


class Act(StrEnum):
    OPENED = "opened"
    DETAILS = "details"
    HAND = "hand"
    RULED = "ruled"
    COUNTERSIGNED = "countersigned"
    MONEY = "money"
    NOTIFIED = "notified"
    NOTED = "noted"
    ESCALATED = "escalated"
    REFERRED = "referred"
    ERASED = "erased"


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    number: int
    """The case's."""
    act: Act
    made: Signature
    note: Digest | None
    erased: tuple[Digest, ...]
    case: Case
    hash: str

    @property
    def digests(self) -> set[Digest]:
        """Every text that it names."""
        case = self.case
        reason = case.ruling.reason if case.ruling else None
        named = [self.note, reason, *case.texts.values(), *(told.who for told in case.notified)]
        return set(filter(None, named))


class Search(NamedTuple):
    words: str = ""
    status: Status | None = None
    dealer_id: int | None = None
    table: str = ""
    first_day: date | None = None
    last_day: date | None = None


def hash_of(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()


def new_number(db: Db) -> int:
    return db.add("cases", {"id": None})


def append(
    db: Db,
    number: int,
    act: Act,
    made: Signature,
    case: Case,
    *,
    note: Digest | None = None,
    erased: Sequence[Digest] = (),
    once: str | None = None,
) -> Entry:
    """Call it inside a transaction, which is what keeps the chain from forking."""
    head = db.one("SELECT id, hash FROM case_entries ORDER BY id DESC LIMIT 1")
    entry_id, previous = (head["id"] + 1, head["hash"]) if head else (1, NO_HASH)
    body = to_json(
        {
            "entry": entry_id,
            "previous": previous,
            "case": number,
            "act": act,
            **plain(made),
            "note": note,
            "erased": list(erased),
            "once": once,
            "status": case.status,
            "outstanding": case.outstanding,
            "state": plain(case),
        }
    )
    digest = hash_of(body.encode())
    db.add("case_entries", {"id": entry_id, "case_id": number, "body": body, "hash": digest})
    return read_entry(body, digest)


def read_entry(body: str | bytes, digest: str) -> Entry:
    data = json.loads(body)
    return Entry(
        data["entry"],
        data["case"],
        Act(data["act"]),
        read_signature(data),
        data["note"],
        tuple(data["erased"]),
        read_case(data["state"]),
        digest,
    )


def history(db: Db, number: int) -> list[Entry]:
    """Oldest first. Empty if there is no such case."""
    return _entries(db, "case_id = ? ORDER BY id", [number])


def made_once(db: Db, once: str | None) -> Entry | None:
    return next(iter(_entries(db, "once = ?", [once])), None)


def find(db: Db, search: Search, limit: int, offset: int) -> list[Entry]:
    """Each case's latest entry: the unfinished first, then money left to move, newest first."""
    where, parameters = _matching(db, search)
    where += f" ORDER BY {_FOR_SHIFT_CHANGE} LIMIT :limit OFFSET :offset"
    return _entries(db, where, {**parameters, "limit": limit, "offset": offset})


def each(db: Db, search: Search) -> Iterator[Entry]:
    """Each matching case's latest entry, by number, holding no transaction between batches."""
    where, parameters = _matching(db, search)
    where += f" AND case_id > :after ORDER BY case_id LIMIT {_BATCH}"
    after = 0
    while batch := _entries(db, where, {**parameters, "after": after}):
        yield from batch
        after = batch[-1].number


def counts(db: Db) -> dict[Status, int]:
    rows = db.all(f"SELECT status, count(*) FROM case_entries WHERE {_LATEST} GROUP BY status")
    found = dict(map(tuple, rows))
    return {status: found.get(status, 0) for status in Status}


def goodwill_elsewhere(db: Db, number: int, case: Case) -> Cents:
    """Goodwill in other cases about the same seat of the same table on the same gaming day."""
    if not case.table:
        return 0
    where, parameters = _matching(
        db, Search(table=case.table, first_day=case.gaming_day, last_day=case.gaming_day)
    )
    return sum(
        other.case.ruling.goodwill
        for other in _entries(db, where, parameters)
        if other.case.ruling and other.number != number and other.case.seat == case.seat
    )


def _entries(db: Db, where: str, parameters: list[object] | dict[str, object]) -> list[Entry]:
    rows = db.all(f"SELECT body, hash FROM case_entries WHERE {where}", parameters)
    return [read_entry(body, digest) for body, digest in rows]


def _matching(db: Db, search: Search) -> tuple[str, dict[str, object]]:
    # SQLite folds case only for ASCII.
    db.conn.create_function("folded", 1, lambda text: (text or "").casefold(), deterministic=True)
    db.conn.create_function("table_key", 1, table_key, deterministic=True)
    filters: dict[str, tuple[str, object]] = {
        "status": ("status = :status", search.status),
        "dealer": ("dealer_id = :dealer", search.dealer_id),
        "table": ("table_key(table_id) = table_key(:table)", search.table),
        "first": ("gaming_day >= :first", plain(search.first_day)),
        "last": ("gaming_day <= :last", plain(search.last_day)),
    }
    for place, word in enumerate(search.words.casefold().split()[:_MOST_WORDS]):
        filters[f"word{place}"] = (_HAS_WORD.replace(":word", f":word{place}"), word)
    used = {name: (sql, value) for name, (sql, value) in filters.items() if value}
    where = " AND ".join([_LATEST, *(sql for sql, _ in used.values())])
    return where, {name: value for name, (_, value) in used.items()}


_HAS_WORD = """(
    CAST(case_id AS TEXT) = ltrim(:word, '#')
    OR (table_id != '' AND table_key(table_id) = table_key(:word))
    OR instr(folded(json_extract(body, '$.state.dealer.name')), :word)
    OR instr(folded(json_extract(body, '$.state.dealer.username')), :word)
    OR instr(folded(json_extract(body, '$.state.ruling.made.by.name')), :word)
    OR case_id IN (SELECT case_id FROM case_texts WHERE instr(folded(text), :word))
)"""
