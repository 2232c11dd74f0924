"""The house-rules file: TOML for people, and the same shape as a stored snapshot."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any

import tomli_w

from trainer.rules.errors import RulesError
from trainer.rules.games import Game, find_game, stored_game
from trainer.rules.games.game_file import game_to_dict
from trainer.rules.house import (
    CapScope,
    Chip,
    HouseRules,
    MaxPayout,
    Rounding,
    Thresholds,
    default_rules,
)
from trainer.rules.house_bets import house_bets_to_dict, on_this_felt, read_house_bets
from trainer.rules.money import (
    Cents,
    dollars,
    format_amount,
    format_odds,
    parse_amount,
    parse_odds,
)
from trainer.rules.paytables import PayTable, TableSpec, odds_among
from trainer.rules.sections import (
    Section,
    bet_limits,
    one_of,
    short_text,
    some_of,
    whole_number,
    yes_or_no,
)
from trainer.rules.toml_file import read_toml

MAX_RULES_LENGTH = 64_000
MAX_CHIPS = 16

_GAME_FILE = "game_file"
_KEYS = (
    *("game", "name", "wraparound_straights", "lost_on_fold", "round_to", "rounding", "chips"),
    *("limits", "notices", "max_payout", "pay_tables", "confirmed_tables"),
    *("side_bets", "settle_order"),
)


def parse_rules(text: str) -> HouseRules:
    """Read the text of a house-rules file."""
    if len(text) > MAX_RULES_LENGTH:
        raise RulesError(f"A house-rules file holds at most {MAX_RULES_LENGTH:,} characters.")
    return read_rules(read_toml(text))


def read_rules(data: Mapping[str, object]) -> HouseRules:
    """House rules from the file's keys. What is left out keeps its default.

    A refusal's `field` is the key at fault, dotted: `pay_tables.odds.flush`.
    """
    file = Section(data, "", _KEYS)
    return _rules(file, file.require("game", lambda name: find_game(short_text(name))))


def read_snapshot(data: Mapping[str, Any]) -> HouseRules:
    """Stored rules, under their game as it then was."""
    game = stored_game(data["game"], data.get(_GAME_FILE))
    return _rules(Section(data, "", (*_KEYS, _GAME_FILE)), game)


def rules_to_snapshot(rules: HouseRules) -> dict[str, Any]:
    """The rules to store: every option, and the whole game, so that no later edit changes them."""
    return {**rules_to_dict(rules), _GAME_FILE: game_to_dict(rules.game.base or rules.game)}


def _rules(file: Section, base: Game) -> HouseRules:
    count = whole_number(0, 1_000_000)
    default, own = default_rules(base), read_house_bets(file, base)
    game = on_this_felt(base, own, file)
    limits = file.section("limits", ("ante", "side_bets"))
    notices = file.section("notices", Thresholds._fields)
    tables = file.section("pay_tables", base.tables)
    pays = {key: _pay_table(tables, spec) for key, spec in base.tables.items()}
    pays |= {bet.wager.key: odds_among(bet.pays) for bet in own if not bet.wager.progressive}
    side_bets = [wager.key for wager in game.side_bets]
    return replace(
        default,
        name=file.get("name", short_text, default.name),
        game=game,
        pay_tables=MappingProxyType({key: pays[key] for key in game.tables if key in pays}),
        confirmed_tables=file.get("confirmed_tables", some_of(game.tables), frozenset()),
        wraparound_straights=file.get("wraparound_straights", yes_or_no, False),
        lost_on_fold=file.get("lost_on_fold", some_of(side_bets), frozenset()),
        round_to=file.get("round_to", _positive, default.round_to),
        rounding=file.get(
            "rounding", one_of({way.value: way for way in Rounding}), default.rounding
        ),
        max_payout=_max_payout(file, game),
        ante_limit=limits.get("ante", bet_limits, default.ante_limit),
        side_bet_limit=limits.get("side_bets", bet_limits, default.side_bet_limit),
        own_limits={bet.wager.key: bet.limit for bet in own if bet.limit},
        chips=file.get("chips", _chips, default.chips),
        notices=Thresholds(
            *(
                notices.get(key, count if key == "tax_form_multiple" else parse_amount, value)
                for key, value in default.notices._asdict().items()
            )
        ),
    )


def rules_to_dict(rules: HouseRules) -> dict[str, Any]:
    """Every option, defaults included, so that a later default cannot change its meaning."""
    data: dict[str, Any] = {
        "game": rules.game.id,
        "name": rules.name,
        "wraparound_straights": rules.wraparound_straights,
        "lost_on_fold": sorted(rules.lost_on_fold),
        "round_to": format_amount(rules.round_to),
        "rounding": rules.rounding.value,
        "confirmed_tables": sorted(rules.confirmed_tables),
        "chips": [{"value": format_amount(value), "colour": name} for value, name in rules.chips],
        "limits": {
            "ante": [format_amount(amount) for amount in rules.ante_limit],
            "side_bets": [format_amount(amount) for amount in rules.side_bet_limit],
        },
        "notices": {
            key: value if key == "tax_form_multiple" else format_amount(value)
            for key, value in rules.notices._asdict().items()
        },
        "pay_tables": {
            key: {row: format_odds(odds, ":") for row, odds in table.items()}
            for key, table in rules.pay_tables.items()
            if key in (rules.game.base or rules.game).tables
        },
        **house_bets_to_dict(rules),
    }
    if cap := rules.max_payout:
        data["max_payout"] = {
            "amount": format_amount(cap.amount),
            "per": cap.per.value,
            "wagers": sorted(cap.wagers),
        }
    return data


def format_rules(rules: HouseRules) -> str:
    """The text of a house-rules file."""
    return tomli_w.dumps(rules_to_dict(rules))


def _pay_table(tables: Section, spec: TableSpec) -> PayTable:
    if spec.key not in tables:
        return odds_among(spec.presets[0].pays)
    return tables.section(spec.key, spec.rows).rows(spec.rows, parse_odds)


def _max_payout(file: Section, game: Game) -> MaxPayout | None:
    if "max_payout" not in file:
        return None
    cap = file.section("max_payout", MaxPayout._fields)
    tabled = [game.wagers[spec.wager] for spec in game.tables.values()]
    at_odds = frozenset(wager.key for wager in tabled if not wager.progressive)
    wagers = cap.get("wagers", some_of(game.wagers), at_odds)
    if not wagers:
        raise RulesError("max_payout.wagers: List at least one wager.", field="max_payout.wagers")
    return MaxPayout(
        cap.require("amount", _positive),
        cap.get("per", one_of({per.value: per for per in CapScope}), CapScope.SEAT),
        wagers,
    )


def _chips(value: object) -> tuple[Chip, ...]:
    if not isinstance(value, list) or not 1 <= len(value) <= MAX_CHIPS:
        raise RulesError(f"List from 1 to {MAX_CHIPS} chips, each with a value and a color.")
    chips: dict[Cents, Chip] = {}
    for entry in value:
        chip = Section(entry, "", ("value", "color", "colour"))
        worth = chip.require("value", _positive)
        if worth in chips:
            raise RulesError(f"The {dollars(worth)} chip is listed twice.")
        if "color" in chip and "colour" in chip:
            raise RulesError(f"The {dollars(worth)} chip has both color and colour. Keep one.")
        key = "colour" if "colour" in chip else "color"
        chips[worth] = Chip(worth, chip.require(key, short_text))
    return tuple(sorted(chips.values()))


def _positive(value: object) -> Cents:
    if amount := parse_amount(value):
        return amount
    raise RulesError("It must be above zero.")
