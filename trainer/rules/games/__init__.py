"""The games. Each is a TOML file in this folder, over a few kinds of wager."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

from trainer.rules.errors import RoundError, choices, quoted
from trainer.rules.hands import Category
from trainer.rules.money import parse_odds
from trainer.rules.paytables import BAD_BEAT_ROWS, HAND_ROWS, POCKET_ROWS, Preset, TableSpec

BAD_BEAT = "bad_beat"


class WagerKind(StrEnum):
    ANTE = "ante"
    RAISE = "raise"
    MATCHING = "matching"
    """Equal to the Ante, and paid from a table on a win: X-TRA Bonus, Odds, Blind."""
    TRIPS = "trips"
    """A side bet on the player's best five: Player Bonus, Trips Plus, Trips."""
    POCKET = "pocket"
    """A side bet on the player's own two cards."""


@dataclass(frozen=True, slots=True)
class Wager:
    key: str
    name: str
    kind: WagerKind

    @property
    def is_side_bet(self) -> bool:
        return self.kind in (WagerKind.TRIPS, WagerKind.POCKET)


@dataclass(frozen=True, slots=True)
class Decision:
    """What a player who has not yet raised may do, with so many board cards up."""

    board_cards: int
    raises: tuple[int, ...]
    may_check: bool
    may_fold: bool


@dataclass(frozen=True)
class Game:
    id: str
    name: str = field(compare=False, repr=False)
    qualifier: Category = field(compare=False, repr=False)
    decisions: tuple[Decision, ...] = field(compare=False, repr=False)
    wagers: Mapping[str, Wager] = field(compare=False, repr=False)
    """In the order that they are settled."""
    tables: Mapping[str, TableSpec] = field(compare=False, repr=False)

    def wager_of(self, kind: WagerKind) -> Wager | None:
        return next((wager for wager in self.wagers.values() if wager.kind is kind), None)

    @cached_property
    def ante(self) -> Wager:
        return self._required(WagerKind.ANTE)

    @cached_property
    def raise_bet(self) -> Wager:
        return self._required(WagerKind.RAISE)

    @cached_property
    def matching_bet(self) -> Wager:
        return self._required(WagerKind.MATCHING)

    @cached_property
    def side_bets(self) -> tuple[Wager, ...]:
        return tuple(wager for wager in self.wagers.values() if wager.is_side_bet)

    @cached_property
    def raise_multiples(self) -> tuple[int, ...]:
        return tuple(sorted({size for decision in self.decisions for size in decision.raises}))

    @property
    def has_bad_beat(self) -> bool:
        return BAD_BEAT in self.tables

    def _required(self, kind: WagerKind) -> Wager:
        (wager,) = (wager for wager in self.wagers.values() if wager.kind is kind)
        return wager


def load_game(path: Path) -> Game:
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    wagers = {
        key: Wager(key, wager["name"], WagerKind(wager["kind"]))
        for key, wager in data["wagers"].items()
    }
    tables = {key: _table(key, presets, wagers) for key, presets in data["pay_tables"].items()}
    decisions = tuple(
        Decision(step["board_cards"], tuple(step["raises"]), step["check"], step["fold"])
        for step in data["decisions"]
    )
    qualifier = Category[data["qualifier"].upper()]
    return Game(
        path.stem,
        data["name"],
        qualifier,
        decisions,
        MappingProxyType(wagers),
        MappingProxyType(tables),
    )


def _table(key: str, presets: list[dict[str, Any]], wagers: Mapping[str, Wager]) -> TableSpec:
    if key == BAD_BEAT:
        wager = next(wager for wager in wagers.values() if wager.kind is WagerKind.MATCHING)
        name, rows = "Bad Beat", BAD_BEAT_ROWS
    else:
        wager = wagers[key]
        name, rows = wager.name, POCKET_ROWS if wager.kind is WagerKind.POCKET else HAND_ROWS
    known = tuple(
        Preset(
            preset.get("name", "/".join(map(str, preset["pays"]))),
            MappingProxyType(dict(zip(rows, map(parse_odds, preset["pays"]), strict=False))),
            preset["source"],
            preset.get("sample", False),
        )
        for preset in presets
    )
    return TableSpec(key, name, wager.key, rows, known)


GAMES: Mapping[str, Game] = MappingProxyType(
    {path.stem: load_game(path) for path in sorted(Path(__file__).parent.glob("*.toml"))}
)


def _squeezed(name: str) -> str:
    return re.sub(r"texas|holdem|poker", "", re.sub(r"[\W_]", "", name.lower()))


_BY_NAME = {
    _squeezed(name): game
    for game in GAMES.values()
    for name in (game.id, game.name, "".join(word[0] for word in game.name.split()))
}


def find_game(name: str) -> Game:
    """A game by its id, its initials or its full name, however that is spaced.

    >>> find_game("Heads Up Hold’em").id
    'heads-up'
    """
    if game := GAMES.get(name) or _BY_NAME.get(_squeezed(name)):
        return game
    raise RoundError(f"There is no game {quoted(name)}. {choices(name, GAMES)}", field="game")
