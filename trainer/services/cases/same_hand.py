"""The cases that one hand has given rise to, so that no seat is forgotten or ruled on twice."""

from datetime import date
from typing import Any, NamedTuple

from trainer.pit.cases.hand import entered_seat, other_mispaid_seats
from trainer.pit.tables import table_key
from trainer.store.cases import index
from trainer.store.cases.chain import CaseEntry
from trainer.store.cases.index import Search
from trainer.store.connection import Db


class Related(NamedTuple):
    same_seat: list[int]
    """The numbers of other cases about this very seat."""
    without_a_case: list[dict[str, Any]]
    """Other seats that were mispaid, each as its part of the snapshot."""


def cases_by_seat(db: Db, check: dict[str, Any], table: str, day: date) -> dict[int, list[int]]:
    """Case numbers for each seat of a check, which is as `check_to_dict` gives it."""
    found: dict[int, list[int]] = {seat["seat"]: [] for seat in check["seats"]}
    for entry in index.each(db, Search(first_day=day, last_day=day)):
        case = entry.case
        elsewhere = table and case.table and table_key(table) != table_key(case.table)
        if case.evidence and not elsewhere and _deal(case.evidence.check) == _deal(check):
            for seat in check["seats"]:
                if _same_player(seat, entered_seat(case.evidence, case.seat)):
                    found[seat["seat"]].append(entry.number)
    return found


def related(db: Db, entry: CaseEntry) -> Related:
    case = entry.case
    if case.evidence is None or case.seat is None:
        return Related([], [])
    numbers = cases_by_seat(db, case.evidence.check, case.table, case.gaming_day)
    return Related(
        [number for number in numbers[case.seat] if number != entry.number],
        [due for due in other_mispaid_seats(case) if not numbers[due["seat"]]],
    )


def seats_without_a_case(db: Db, entry: CaseEntry) -> list[dict[str, Any]]:
    """As `related` gives them, but with no search for the many cases that have no such seat."""
    return related(db, entry).without_a_case if other_mispaid_seats(entry.case) else []


def _deal(check: dict[str, Any]) -> tuple[object, ...]:
    return check["game"], sorted(check["board"].split()), sorted(check["dealer"].split())


def _same_player(ours: dict[str, Any], theirs: dict[str, Any]) -> bool:
    # Cards say more than the number, which a check of one seat often leaves at 1.
    if "?" in ours["cards"] + theirs["cards"]:
        return bool(ours["seat"] == theirs["seat"])
    return sorted(ours["cards"].split()) == sorted(theirs["cards"].split())
