"""The house's rule sets, each a series of immutable versions."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

from trainer.rules import HouseRules, read_rules
from trainer.rules.games import GAMES, Game
from trainer.rules.house import default_rules
from trainer.rules.house_file import rules_to_dict
from trainer.store.connection import Db, from_ms, to_json, to_ms

BUILT_IN = 0


@dataclass(frozen=True, slots=True)
class Version:
    id: int
    rule_set_id: int
    number: int
    rules: HouseRules
    tables: tuple[str, ...]
    author_id: int | None
    reason: str
    saved_at: datetime
    effective_at: datetime

    @property
    def label(self) -> str:
        if self.number == BUILT_IN:
            return "Built-in defaults"
        return f"{self.rules.name}, version {self.number}"


def get(db: Db, version_id: int) -> Version:
    (row,) = db.all("SELECT * FROM rule_versions WHERE id = ?", [version_id])
    return _from_row(row)


def in_force(db: Db, rule_set_id: int, at: datetime) -> Version | None:
    """The version for that moment. None if there is no such set, or it had not yet begun.

    The built-in defaults were never the house's rules, so in a game's main set the house's first
    own version also covers the time before it.
    """
    row = db.one(
        """SELECT * FROM rule_versions
           WHERE rule_set_id = :set AND (effective_at <= :at OR (number <= 1 AND EXISTS (
               SELECT 1 FROM rule_versions WHERE rule_set_id = :set AND number = 0)))
           ORDER BY number > 0 AND effective_at <= :at DESC, number > 0 DESC,
                    effective_at DESC, number DESC
           LIMIT 1""",
        {"set": rule_set_id, "at": to_ms(at)},
    )
    return _from_row(row) if row else None


def all_in_force(db: Db, game: Game, at: datetime) -> list[Version]:
    """A version from each of the game's rule sets, the main one first."""
    sets = db.all("SELECT id FROM rule_sets WHERE game = ? ORDER BY id", [game.id])
    return [version for (set_id,) in sets if (version := in_force(db, set_id, at))]


def main_in_force(db: Db, game: Game, at: datetime) -> Version:
    return all_in_force(db, game, at)[0]


def at_table(db: Db, game: Game, table: str, at: datetime) -> Version:
    """The version that governed a table. One that no set names falls under the main set."""
    versions = all_in_force(db, game, at)
    named = (v for v in versions if table_key(table) in map(table_key, v.tables))
    return max(named, key=lambda version: (version.effective_at, version.id), default=versions[0])


def table_key(table: str) -> str:
    """HU-2, hu 2 and HU2 are one table."""
    return "".join(filter(str.isalnum, table.casefold()))


def add_rule_set(db: Db, game: Game) -> int:
    return db.add("rule_sets", {"game": game.id})


def add(
    db: Db,
    rule_set_id: int,
    rules: HouseRules,
    *,
    tables: Sequence[str] = (),
    author_id: int | None,
    reason: str,
    now: datetime,
    effective_at: datetime,
) -> Version:
    """The set's next version. Only the built-in defaults have no author."""
    ((latest,),) = db.all(
        "SELECT coalesce(max(number), 0) FROM rule_versions WHERE rule_set_id = ?", [rule_set_id]
    )
    row = {
        "rule_set_id": rule_set_id,
        "number": BUILT_IN if author_id is None else latest + 1,
        "snapshot": to_json(rules_to_dict(rules)),
        "tables": to_json(list(tables)),
        "author_id": author_id,
        "reason": reason,
        "saved_at": to_ms(now),
        "effective_at": to_ms(effective_at),
    }
    return get(db, db.add("rule_versions", row))


def add_missing_defaults(db: Db) -> None:
    """Give each game, including one new in this release, a main set with the default rules."""

    def missing() -> list[Game]:
        have = {game for (game,) in db.all("SELECT game FROM rule_sets")}
        return [game for game in GAMES.values() if game.id not in have]

    if not missing():
        return
    now = datetime.now(UTC)
    with db.writing():
        for game in missing():
            set_id, rules = add_rule_set(db, game), default_rules(game)
            add(db, set_id, rules, author_id=None, reason="", now=now, effective_at=now)


@lru_cache(maxsize=256)
def _rules(snapshot: str) -> HouseRules:
    return read_rules(json.loads(snapshot))


def _from_row(row: sqlite3.Row) -> Version:
    return Version(
        row["id"],
        row["rule_set_id"],
        row["number"],
        _rules(row["snapshot"]),
        tuple(json.loads(row["tables"])),
        row["author_id"],
        row["reason"],
        from_ms(row["saved_at"]),
        from_ms(row["effective_at"]),
    )
