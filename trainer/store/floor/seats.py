"""Adding seats to the floor record and taking them out, so that none ever counts twice."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

from trainer.pit.floor.seats import UNKNOWN, FloorSeat, Standing, Telling, standings
from trainer.store.connection import EACH, Db, to_json, to_ms
from trainer.store.rounds import dump_round
from trainer.store.tables import table

_seats, _unread = table("floor_seats"), table("floor_unread_cases")


class Source(NamedTuple):
    """An added review or a case: one of the two."""

    review_id: int | None = None
    case_id: int | None = None


def replace(db: Db, source: Source, seats: Iterable[FloorSeat]) -> None:
    """Make these the source's only seats."""
    _delete(db, "review_id IS ? AND case_id IS ?", source)
    add(db, source, seats)


def add(db: Db, source: Source, seats: Iterable[FloorSeat]) -> None:
    """Add to the source's seats, and settle again which telling of each seat counts."""
    rows = [(*source, *_row(seat)) for seat in seats]
    # `insert_all` would hold the write lock several times as long.
    db.conn.executemany(
        f"""INSERT INTO floor_seats (review_id, case_id, cards, day, dealer_id, named, overpaid,
                underpaid, cause, habits, habit, dealt_at, hand, table_id, seat, version_id, round)
            VALUES ({", ".join("?" * 17)})""",
        rows,
    )
    _recount(db, {row[len(source)] for row in rows})


def remove(db: Db, ids: list[int]) -> None:
    _delete(db, f"id IN {EACH}", [to_json(ids)])


def of_withdrawn_reviews(db: Db, limit: int) -> list[int]:
    """The ids of seats that have yet to be taken out."""
    where = "review_id IN (SELECT id FROM floor_reviews WHERE withdrawn_at IS NOT NULL)"
    return [row["id"] for row in _seats(db).rows_where(where, select="id", limit=limit)]


def _delete(db: Db, where: str, values: Sequence[object]) -> None:
    """Take these seats out of the sums and the record, and let other tellings of them count."""
    db.execute(f"UPDATE floor_seats SET standing = NULL WHERE {where}", values)
    gone = db.all(f"DELETE FROM floor_seats WHERE {where} RETURNING cards", values)
    _recount(db, {cards for (cards,) in gone})


def _row(seat: FloorSeat) -> tuple[object, ...]:
    told = seat.cards, seat.day.isoformat(), seat.dealer_id, seat.named
    if (mispay := seat.mispay) is None:
        return *told, 0, 0, *[None] * 9
    mistake = mispay.mistake
    return (
        *(*told, mispay.overpaid, mispay.underpaid),
        *(mistake.cause, " ".join(mistake.habits), mistake.habit),
        *(to_ms(mispay.dealt_at), mispay.hand, mispay.table, mispay.seat, mispay.version_id),
        mispay.round and dump_round(mispay.round),
    )


def _recount(db: Db, cards: Collection[object]) -> None:
    rows = db.all(
        f"""SELECT cards, id, case_id IS NOT NULL, dealer_id, named, overpaid, underpaid
            FROM floor_seats WHERE cards IN {EACH} ORDER BY cards""",
        [to_json(list(cards))],
    )
    found: dict[int, Standing] = {}
    for _, same in groupby(rows, lambda row: row["cards"]):
        found |= standings([Telling(*row[1:]) for row in same])
    db.conn.executemany("UPDATE floor_seats SET standing = ?2 WHERE id = ?1", sorted(found.items()))


def by_standing(db: Db, review_id: int) -> dict[Standing, int]:
    """How many of an added review's seats have each standing."""
    sql = "SELECT standing, count(*) FROM floor_seats WHERE review_id = ? GROUP BY standing"
    found = dict(map(tuple, db.all(sql, [review_id])))
    return {standing: found.get(standing, 0) for standing in Standing}


def already_reviewed(db: Db, cards: Collection[str]) -> int:
    """How many of these seats some added review tells of."""
    where = f"cards IN {EACH} AND case_id IS NULL"
    ((count,),) = db.all(
        f"SELECT count(DISTINCT cards) FROM floor_seats WHERE {where}", [to_json(list(cards))]
    )
    return int(count)


def reviewed_alike(db: Db, day: date, difference: int) -> list[str]:
    """The cards of the reviews' mispays of this net amount, within a day of this one."""
    days = [(day + timedelta(days=offset)).isoformat() for offset in (-1, 1)]
    where = """cause IS NOT NULL AND case_id IS NULL
               AND day BETWEEN ? AND ? AND overpaid - underpaid = ?"""
    return [row["cards"] for row in _seats(db).rows_where(where, [*days, difference], "id")]


def cases_with_unknown_cards(db: Db) -> list[int]:
    """The numbers of the cases whose mispay has an unknown card, which no review has supplied."""
    where = "review_id IS NULL AND cause IS NOT NULL AND instr(cards, ?)"
    return [row["case_id"] for row in _seats(db).rows_where(where, [UNKNOWN], select="case_id")]


def unread_cases(db: Db, limit: int) -> list[int]:
    return [row["case_id"] for row in _unread(db).rows_where(limit=limit)]


def mark_read(db: Db, number: int) -> None:
    _unread(db).delete_where("case_id = ?", [number])
