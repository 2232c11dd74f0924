"""Finding cases."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from trainer.pit.cases.case import Case, Status
from trainer.pit.tables import table_key
from trainer.rules.money import Cents
from trainer.store.cases.chain import CaseEntry, entries_where, plain
from trainer.store.connection import Db

_BATCH = 200
_MOST_WORDS = 20
_LATEST = "id IN (SELECT max(id) FROM case_entries GROUP BY case_id)"
_FOR_SHIFT_CHANGE = "status = 'ruled', status = 'ruled' AND outstanding = 0, case_id DESC"


class Search(NamedTuple):
    words: str = ""
    status: Status | None = None
    dealer_id: int | None = None
    table: str = ""
    first_day: date | None = None
    last_day: date | None = None


def find(db: Db, search: Search, limit: int, offset: int) -> list[CaseEntry]:
    """Each case's latest entry: the unfinished first, then money left to move, newest first."""
    where, parameters = _matching(db, search)
    where += f" ORDER BY {_FOR_SHIFT_CHANGE} LIMIT :limit OFFSET :offset"
    return entries_where(db, where, {**parameters, "limit": limit, "offset": offset})


def each(db: Db, search: Search) -> Iterator[CaseEntry]:
    """Each matching case's latest entry, by number, holding no transaction between batches."""
    where, parameters = _matching(db, search)
    where += f" AND case_id > :after ORDER BY case_id LIMIT {_BATCH}"
    after = 0
    while batch := entries_where(db, where, {**parameters, "after": after}):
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
        for other in entries_where(db, where, parameters)
        if other.case.ruling and other.number != number and other.case.seat == case.seat
    )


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
