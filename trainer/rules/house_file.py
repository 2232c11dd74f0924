"""The house-rules file: TOML for people, and the same shape as a stored snapshot."""

import unicodedata
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from types import MappingProxyType
from typing import Any, TypeVar

import tomli_w

from trainer.rules.errors import RefusedError, RulesError, choices, quoted
from trainer.rules.games import Game, find_game
from trainer.rules.house import (
    CapScope,
    Chip,
    HouseRules,
    Limit,
    MaxPayout,
    Rounding,
    Thresholds,
    default_rules,
)
from trainer.rules.money import (
    Cents,
    dollars,
    format_amount,
    format_odds,
    parse_amount,
    parse_odds,
    parse_stake,
)
from trainer.rules.paytables import PayTable, TableSpec
from trainer.rules.toml_file import read_toml

MAX_RULES_LENGTH = 64_000
MAX_NAME_LENGTH = 60
MAX_CHIPS = 16

_T = TypeVar("_T")
_Choice = TypeVar("_Choice", bound=StrEnum)
_KEYS = (
    *("game", "name", "wraparound_straights", "lost_on_fold", "round_to", "rounding", "chips"),
    *("limits", "notices", "max_payout", "pay_tables", "confirmed_tables"),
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
    file = _Section(data, "", _KEYS)
    game = file.require("game", lambda name: find_game(_text(name)))
    default = default_rules(game)
    limits = file.section("limits", ("ante", "side_bets"))
    notices = file.section("notices", Thresholds._fields)
    tables = file.section("pay_tables", game.tables)
    side_bets = [wager.key for wager in game.side_bets]
    return replace(
        default,
        name=file.get("name", _text, default.name),
        pay_tables=MappingProxyType(
            {key: _pay_table(tables, spec) for key, spec in game.tables.items()}
        ),
        confirmed_tables=file.get("confirmed_tables", _some_of(game.tables), frozenset()),
        wraparound_straights=file.get("wraparound_straights", _yes_or_no, False),
        lost_on_fold=file.get("lost_on_fold", _some_of(side_bets), frozenset()),
        round_to=file.get("round_to", _positive, default.round_to),
        rounding=file.get("rounding", _one_of(Rounding), default.rounding),
        max_payout=_max_payout(file, game),
        ante_limit=limits.get("ante", _limit, default.ante_limit),
        side_bet_limit=limits.get("side_bets", _limit, default.side_bet_limit),
        chips=file.get("chips", _chips, default.chips),
        notices=Thresholds(
            *(
                notices.get(key, _count if key == "tax_form_multiple" else parse_amount, value)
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
        },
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


class _Section:
    """One table of the file, which puts its own path on whatever is refused in it."""

    def __init__(self, data: object, path: str, known: Collection[str]) -> None:
        self.path = path
        if not isinstance(data, Mapping):
            raise RulesError(f"{path or 'This'} must be a table of keys and values.", field=path)
        for key in data:
            if key not in known:
                place = f" in {path}" if path else ""
                raise RulesError(
                    f"Unknown key {quoted(key)}{place}. {choices(key, known)}", field=path or None
                )
        self.data = data

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def field(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key

    def section(self, key: str, known: Collection[str]) -> "_Section":
        return _Section(self.data.get(key, {}), self.field(key), known)

    def get(self, key: str, read: Callable[[object], _T], default: _T) -> _T:
        return self.require(key, read) if key in self else default

    def require(self, key: str, read: Callable[[object], _T]) -> _T:
        if key not in self:
            raise RulesError(f"{self.field(key)} is missing.", field=self.field(key))
        try:
            return read(self.data[key])
        except RefusedError as error:
            raise RulesError(f"{self.field(key)}: {error}", field=self.field(key)) from None
        except (ValueError, RecursionError):
            # Python will not even spell a number of thousands of digits, or such a nest of lists.
            message = f"{self.field(key)}: The value is far too long."
            raise RulesError(message, field=self.field(key)) from None


def _pay_table(tables: _Section, spec: TableSpec) -> PayTable:
    if spec.key not in tables:
        return spec.presets[0].pays
    table = tables.section(spec.key, spec.rows)
    rows = list(spec.rows)[: max(len(table.data), 1)]
    for row in rows:
        if row not in table:
            raise RulesError(
                f"{table.path} has no {row} row. A table runs from its highest hand down to its "
                "lowest row without a gap.",
                field=table.field(row),
            )
    return MappingProxyType({row: table.require(row, parse_odds) for row in rows})


def _max_payout(file: _Section, game: Game) -> MaxPayout | None:
    if "max_payout" not in file:
        return None
    cap = file.section("max_payout", MaxPayout._fields)
    paid_from_tables = frozenset(spec.wager for spec in game.tables.values())
    wagers = cap.get("wagers", _some_of(game.wagers), paid_from_tables)
    if not wagers:
        raise RulesError("max_payout.wagers: List at least one wager.", field="max_payout.wagers")
    return MaxPayout(
        cap.require("amount", _positive), cap.get("per", _one_of(CapScope), CapScope.SEAT), wagers
    )


def _chips(value: object) -> tuple[Chip, ...]:
    if not isinstance(value, list) or not 1 <= len(value) <= MAX_CHIPS:
        raise RulesError(f"List from 1 to {MAX_CHIPS} chips, each with a value and a colour.")
    chips: dict[Cents, Chip] = {}
    for entry in value:
        chip = _Section(entry, "", Chip._fields)
        worth = chip.require("value", _positive)
        if worth in chips:
            raise RulesError(f"The {dollars(worth)} chip is listed twice.")
        chips[worth] = Chip(worth, chip.require("colour", _text))
    return tuple(sorted(chips.values()))


def _limit(value: object) -> Limit:
    if not isinstance(value, list) or len(value) != 2:
        raise RulesError("Give the lowest and the highest bet, as in [5, 100].")
    low, high = map(parse_stake, value)
    if not 0 < low <= high:
        raise RulesError("The lowest bet must be above zero and no more than the highest.")
    return Limit(low, high)


def _positive(value: object) -> Cents:
    if amount := parse_amount(value):
        return amount
    raise RulesError("It must be above zero.")


def _count(value: object) -> int:
    with suppress(RefusedError):
        whole, part = divmod(parse_amount(value), 100)
        if not part and whole <= 1_000_000:
            return whole
    raise RulesError("It must be a whole number from 0 to 1,000,000.")


def _yes_or_no(value: object) -> bool:
    if not isinstance(value, bool):
        raise RulesError("It must be true or false, without quotes.")
    return value


def _text(value: object) -> str:
    text = unicodedata.normalize("NFC", " ".join(value.split())) if isinstance(value, str) else ""
    if not 0 < len(text) <= MAX_NAME_LENGTH:
        raise RulesError(f"It must be text of 1 to {MAX_NAME_LENGTH} characters.")
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in text):
        raise RulesError(f"{quoted(text)} has a character that cannot be shown.")
    return text


def _one_of(options: type[_Choice]) -> Callable[[object], _Choice]:
    def read(value: object) -> _Choice:
        try:
            return options(unicodedata.normalize("NFKC", str(value)).strip(" .").lower())
        except ValueError:
            raise RulesError(f"{quoted(value)} is unknown. {choices(value, options)}") from None

    return read


def _some_of(known: Collection[str]) -> Callable[[object], frozenset[str]]:
    def read(value: object) -> frozenset[str]:
        if not isinstance(value, list):
            raise RulesError(f'It must be a list, as in ["{next(iter(known), "")}"].')
        for name in value:
            if not isinstance(name, str) or name not in known:
                raise RulesError(f"{quoted(name)} cannot be listed here. {choices(name, known)}")
        return frozenset(value)

    return read
