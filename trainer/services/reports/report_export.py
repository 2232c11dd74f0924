"""The reports, and every attempt, as rows for a spreadsheet."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache, partial
from typing import TypeAlias

from trainer.drills.mistakes import CAUSES
from trainer.drills.questions import Kind
from trainer.rules import format_amount
from trainer.rules.games import Game
from trainer.services.reports.class_reports import HeatMap, Totals
from trainer.services.reports.progress import MapEntry, Progress
from trainer.services.reports.readiness import Cell
from trainer.services.reports.scores import Scores
from trainer.sheets import Value, money_cell
from trainer.store import reports, rule_versions, settings
from trainer.store.connection import Db, from_ms
from trainer.store.people import Person
from trainer.store.settings import House

Rows: TypeAlias = Iterator[Sequence[Value]]

_WHO = ("username", "name", "group")
_SCORES = ("seen", "right", "median_seconds")
ATTEMPTS_HEADER = (
    *("attempt", "answered_at", *_WHO, "mode", "drill", "game", "rules", "board", "dealer_cards"),
    *("seats", "right", "seconds", "interrupted", "overpaid", "underpaid"),
    *("skills", "skills_missed", "causes", "answers"),
)
READINESS_HEADER = (*_WHO, "game", "state", "hands", "right", "reason", "certified_until")
SCORES_HEADER = (*_WHO, "mode", *_SCORES, "overpaid", "underpaid", "last_hand")
SKILLS_HEADER = (*_WHO, "mode", "game", "skill", "skill_name", "seen", "right")
PROGRESS_HEADER = ("mode", "by", "item", *_SCORES, "overpaid", "underpaid")


def attempt_rows(db: Db, person_id: int | None = None) -> Rows:
    zone = settings.load(db, House).zone
    version = cache(partial(rule_versions.get, db))
    for batch in reports.every_attempt(db, person_id):
        for row in batch:
            round = json.loads(row["round"])
            yield (
                *(row["id"], from_ms(row["answered_at"]).astimezone(zone)),
                *(row["username"], row["name"], row["group_name"]),
                *(row["mode"], row["drill"], row["game"], version(row["version_id"]).label),
                *(round["board"], round["dealer"], "; ".join(map(_seat, round["seats"]))),
                *(_yes(row["correct"]), _seconds(row["ms"]), _yes(row["interrupted"])),
                *(
                    money_cell(row["overpaid"]),
                    money_cell(row["underpaid"]),
                    row["skills"],
                    row["missed"],
                    row["causes"],
                ),
                "; ".join(_answer(*answer) for answer in json.loads(row["answers"])),
            )


def readiness_rows(people: Iterable[Person], cells: Mapping[int, list[Cell]], house: House) -> Rows:
    for person in people:
        for cell in cells[person.id]:
            until = cell.status and cell.status.certification.expires_at.astimezone(house.zone)
            yield (
                *_who(person),
                cell.game.id,
                cell.state,
                cell.hands,
                cell.right,
                cell.reason,
                until,
            )


def score_rows(totals: Iterable[Totals], mode: str, house: House) -> Rows:
    for person, scores, overpaid, underpaid, last in totals:
        money = (money_cell(overpaid), money_cell(underpaid))
        yield (*_who(person), mode, *_scores(scores), *money, last and last.astimezone(house.zone))


def skill_rows(people: Iterable[Person], heat_map: HeatMap, game: Game, mode: str) -> Rows:
    for person in people:
        for skill in (column.skill for column in heat_map.skills):
            counts = heat_map.cells.get((person.id, skill.id), (0, 0))
            yield (*_who(person), mode, game.id, skill.id, skill.name, *counts)


def progress_rows(report: Progress, maps: Mapping[Game, Sequence[MapEntry]], mode: str) -> Rows:
    money = (money_cell(report.overpaid), money_cell(report.underpaid))
    yield (mode, "all", "Settled hands", *_scores(report.overall), *money)
    for by, items in report.tables().items():
        yield from ((mode, by, item, *_scores(one), None, None) for item, one in items.items())
    for game, entries in maps.items():
        for skill, _, seen, right in entries:
            yield (mode, "skill", f"{game.name}: {skill.name}", seen, right, None, None, None)
    for cause, count in report.causes.most_common():
        yield (mode, "cause", CAUSES.get(cause, cause), count, None, None, None, None)


def _who(person: Person) -> tuple[str, str, str]:
    return person.username, person.name, person.group


def _scores(scores: Scores) -> tuple[int, int, Decimal | None]:
    return scores.seen, scores.right, None if scores.pace is None else _seconds(scores.pace)


def _seconds(ms: float) -> Decimal:
    return Decimal(f"{ms / 1000:.1f}")


def _yes(flag: int) -> str:
    return "yes" if flag else "no"


def _seat(seat: Mapping[str, Mapping[str, str]]) -> str:
    bets = ", ".join(f"{key} {stake}" for key, stake in seat["bets"].items())
    return f"seat {seat['seat']}: {seat['cards']}, {bets}{', folded' if 'folded' in seat else ''}"


def _answer(seat: int, question: str, kind: str, given: int | str, due: int | str) -> str:
    if Kind(kind).is_money:
        given, due = format_amount(int(given)), format_amount(int(due))
    return f"seat {seat} {question}: given {given}, due {due}"
