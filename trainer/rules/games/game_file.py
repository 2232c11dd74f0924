"""A game to and from the keys of its file. A refusal's `field` is the key at fault, dotted."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from itertools import pairwise
from types import MappingProxyType
from typing import Any, TypeVar

from trainer.rules.errors import RulesError, quoted
from trainer.rules.games.game import BAD_BEAT, Decision, Game, Wager, WagerKind
from trainer.rules.hands import Category
from trainer.rules.money import parse_odds
from trainer.rules.paytables import BAD_BEAT_ROWS, HAND_ROWS, Preset, TableSpec
from trainer.rules.prizes import format_prize
from trainer.rules.sections import Section, list_of, one_of, short_text, whole_number, yes_or_no
from trainer.rules.wagers.readings import BEST_FIVE, POCKET, READINGS

_T = TypeVar("_T")
_MAIN_KINDS = (WagerKind.ANTE, WagerKind.RAISE, WagerKind.MATCHING)
_READS = {WagerKind.TRIPS: BEST_FIVE.key, WagerKind.POCKET: POCKET.key}
# A wager's key stands beside these in hands, answers and sheets.
_TAKEN = {
    *(BAD_BEAT, "bets", "board", "cards", "date", "floor", "folded", "game", "hand", "over_cap"),
    *("dealer", "meters", "paid", "seat", "table", "time"),
}
_SHEET_WORDS = r"paid_.*|.*_(paid|meter)|(dealer|player)_(name|card.*)"


def read_game(id: str, data: object) -> Game:
    keys = ("name", "qualifier", "decisions", "wagers", "settle_order", "pay_tables")
    file = Section(data, "", keys)
    wagers = _wagers(file)
    categories = {category.key: category for category in Category}
    return Game(
        id,
        file.require("name", short_text),
        file.require("qualifier", one_of(categories)),
        file.require("decisions", _decisions),
        MappingProxyType(wagers),
        MappingProxyType({spec.key: spec for spec in _tables(file, wagers)}),
    )


def game_to_dict(game: Game) -> dict[str, Any]:
    """What `read_game` reads back, even with its keys sorted."""
    return {
        "name": game.name,
        "qualifier": game.qualifier.key,
        "decisions": [
            {
                "board_cards": step.board_cards,
                "raises": list(step.raises),
                "check": step.may_check,
                "fold": step.may_fold,
            }
            for step in game.decisions
        ],
        "wagers": {
            key: {"name": wager.name}
            | (
                {"kind": str(wager.kind)}
                if wager.kind in list(WagerKind)
                else {"reads": wager.reads}
            )
            for key, wager in game.wagers.items()
        },
        "settle_order": list(game.wagers),
        "pay_tables": {
            key: [
                {
                    "name": preset.name,
                    "pays": [format_prize(odds, ":") for odds in preset.pays.values()],
                    "source": preset.source,
                    "sample": preset.sample,
                }
                for preset in spec.presets
            ]
            for key, spec in game.tables.items()
        },
    }


def fault_in_key(key: str, beside: Collection[str]) -> str | None:
    """Why a hand or a sheet could not tell this wager's key from its other words, or `beside`."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,29}", key):
        return "Use up to 30 small letters, digits and _, beginning with a letter."
    if key in _TAKEN or key in beside or re.fullmatch(_SHEET_WORDS, key):
        return "A hand or a sheet already has that word."
    return None


def check_wager_key(key: str, section: Section, beside: Collection[str]) -> None:
    if fault := fault_in_key(key, beside):
        message = f"{section.path}: {quoted(key)} cannot be a wager's key. {fault}"
        raise RulesError(message, field=section.path)


def in_settle_order(wagers: Mapping[str, _T], file: Section) -> dict[str, _T]:
    """The wagers in the order of the file's `settle_order`, or as they are if it has none."""
    order = file.get("settle_order", list_of(one_of({key: key for key in wagers})), list(wagers))
    for key in wagers:
        if (count := order.count(key)) != 1:
            problem = f"{key} is listed {count} times" if count else f"{key} is missing"
            raise file.refusal("settle_order", f"List every wager once: {problem}.")
    return {key: wagers[key] for key in order}


def _wagers(file: Section) -> dict[str, Wager]:
    listed = file.section("wagers")
    wagers: dict[str, Wager] = {}
    for key in in_settle_order(listed.data, file):
        check_wager_key(key, listed, ())
        wager = listed.section(key, ("name", "kind", "reads"))
        if ("kind" in wager) == ("reads" in wager):
            raise listed.refusal(key, "Give its kind or, for a side bet, what it reads.")
        kind = wager.get("kind", one_of({kind.value: kind for kind in WagerKind}), None)
        reads = _READS.get(kind, "") if kind else wager.require("reads", one_of(READINGS)).key
        shared = kind and not (reads and any(other.kind is kind for other in wagers.values()))
        name = wager.require("name", short_text)
        wagers[key] = Wager(key, name, kind if kind and shared else f"side_{key}", reads)
    for kind in _MAIN_KINDS:
        if (count := sum(wager.kind is kind for wager in wagers.values())) != 1:
            raise file.refusal("wagers", f"A game has one wager of the kind {kind}, not {count}.")
    return wagers


def _decisions(value: object) -> tuple[Decision, ...]:
    decisions = tuple(list_of(_decision)(value))
    if any(first.board_cards >= then.board_cards for first, then in pairwise(decisions)):
        raise RulesError("Each decision comes with more board cards up than the one before.")
    if not any(step.may_fold for step in decisions):
        raise RulesError("A player must be able to fold at one of them.")
    return decisions


def _decision(value: object) -> Decision:
    step = Section(value, "", ("board_cards", "raises", "check", "fold"))
    return Decision(
        step.require("board_cards", whole_number(0, 5)),
        tuple(step.require("raises", list_of(whole_number(1, 99)))),
        step.require("check", yes_or_no),
        step.require("fold", yes_or_no),
    )


def _tables(file: Section, wagers: Mapping[str, Wager]) -> Iterator[TableSpec]:
    places: dict[str, tuple[str, str, Mapping[str, str]]] = {}
    for key, wager in wagers.items():
        if wager.kind is WagerKind.MATCHING:
            places[key] = (wager.name, key, HAND_ROWS)
            places[BAD_BEAT] = ("Bad Beat", key, BAD_BEAT_ROWS)
        elif wager.is_side_bet:
            places[key] = (wager.name, key, wager.rows)
    tables = file.section("pay_tables", places)
    for key, (name, paid, rows) in places.items():
        if key != BAD_BEAT or key in tables:
            presets = tables.require(key, list_of(partial(_preset, rows=rows)))
            yield TableSpec(key, name, paid, rows, tuple(presets))


def _preset(value: object, rows: Mapping[str, str]) -> Preset:
    preset = Section(value, "", ("name", "pays", "source", "sample"))
    pays = preset.require("pays", list_of(parse_odds))
    if len(pays) > len(rows):
        raise preset.refusal("pays", f"There are {len(pays)} pays for {len(rows)} rows.")
    return Preset(
        preset.get("name", short_text, "/".join(map(str, preset.data["pays"]))),
        MappingProxyType(dict(zip(rows, pays, strict=False))),
        preset.require("source", lambda source: short_text(source, most=200)),
        preset.get("sample", yes_or_no, False),
    )
