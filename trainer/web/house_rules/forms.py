"""The house-rules editor. Its fields are named as the file's keys, and `read_rules` checks them."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, ClassVar

from werkzeug.datastructures import MultiDict
from wtforms import BooleanField, FileField, RadioField, SelectChoice
from wtforms.validators import DataRequired, InputRequired, Optional

from trainer.rules import HouseRules, RefusedError, format_amount, read_rules
from trainer.rules.games import Game
from trainer.rules.house import CapScope, Rounding
from trainer.rules.house_file import MAX_CHIPS
from trainer.rules.money import format_odds
from trainer.rules.paytables import PayTable, TableSpec
from trainer.rules.reasons.words import sentence_case
from trainer.rules.sections import MAX_NAME_LENGTH
from trainer.web.house_rules.version_forms import TablesField, VersionForm
from trainer.web.widgets.fields import AmountField, CheckboxesField, LineField, as_typed

_SPARE_CHIPS = 2
_LIMITS = {"ante": "Ante", "side_bets": "side bet"}
_NOTICES = {
    "call_floor": "Call the floor when a seat's wins reach ($)",
    "tax_form": "Check for a tax form when one wager wins ($)",
    "tell_regulator": "Tell the regulator of an unresolved dispute of ($)",
}


class RulesForm(VersionForm):
    """The fields that every game has. `rules_form` adds those of one game."""

    game: ClassVar[Game]

    file = FileField("House-rules file (TOML)", render_kw={"accept": ".toml,.txt"})
    name = LineField(
        "Name", [DataRequired("Name these rules, such as High limit.")], limit=MAX_NAME_LENGTH
    )
    tables = TablesField("Tables", limit=2_000)
    wraparound_straights = BooleanField(
        "Wraparound straights",
        description="Counts 4-3-2-A-K, 3-2-A-K-Q and 2-A-K-Q-J as straights. Standard poker "
        "ranking does not.",
    )
    round_to = AmountField("Round 3:2 pays to ($)", [InputRequired("Enter an amount.")])
    rounding = RadioField(
        "Rounding", choices=[SelectChoice(way.value, way.title()) for way in Rounding]
    )
    since = RadioField(
        "Since when have these been your rules?",
        [Optional()],
        choices=[
            SelectChoice("always", "They were always our rules"),
            SelectChoice("now", "They start now"),
        ],
    )

    def rules(self) -> HouseRules:
        return read_rules(self._as_file())

    def refuse(self, error: RefusedError) -> None:
        # Beside its field, a message does not need the file's name for it.
        message = str(error).removeprefix(f"{error.field}: ")
        field = "chips.0.value" if error.field == "chips" else error.field or ""
        if field.startswith("pay_tables.") and field in self and not self[field].data:
            message = "Give this hand a pay. A table runs from the top with no gap."
        super().refuse(RefusedError(message, field=field))

    @property
    def chip_rows(self) -> range:
        """The rows of chips to show: those in use, and a few to add to."""
        used = [n for n in range(MAX_CHIPS) if any(self._chip(n).values())]
        return range(min(max(used, default=0) + 1 + _SPARE_CHIPS, MAX_CHIPS))

    def _as_file(self) -> dict[str, object]:
        plain = ("name", "wraparound_straights", "rounding")
        multiple = self["notices.tax_form_multiple"].data
        file: dict[str, object] = {
            "game": self.game.id,
            **{key: self[key].data for key in plain},
            "lost_on_fold": self["lost_on_fold"].data or [],
            "round_to": self._amount("round_to"),
            "pay_tables": {key: self._pays(spec) for key, spec in self.game.tables.items()},
            "confirmed_tables": [key for key in self.game.tables if self[f"confirmed.{key}"].data],
            "limits": {
                key: [self._amount(f"limits.{key}"), self._amount(f"limits.{key}.highest")]
                for key in _LIMITS
            },
            "chips": list(self._chips()),
            "notices": {key: self._amount(f"notices.{key}") for key in _NOTICES}
            | {"tax_form_multiple": multiple},
        }
        if cap := self._amount("max_payout.amount"):
            per, wagers = self["max_payout.per"].data, self["max_payout.wagers"].data
            file["max_payout"] = {"amount": cap, "per": per, "wagers": wagers or []}
        return file

    def _amount(self, name: str) -> str:
        cents = self[name].data
        return "" if cents is None else format_amount(cents)

    def _pays(self, spec: TableSpec) -> dict[str, str]:
        return {row: pay for row in spec.rows if (pay := self[f"pay_tables.{spec.key}.{row}"].data)}

    def _chip(self, n: int) -> dict[str, str]:
        value = self[f"chips.{n}.value"]
        typed = self._amount(value.name) or "".join(value.raw_data or ()).strip()
        return {"value": typed, "colour": self[f"chips.{n}.colour"].data}

    def _chips(self) -> Iterator[dict[str, str]]:
        for n in range(MAX_CHIPS):
            chip = self._chip(n)
            if all(chip.values()):
                yield chip
            elif any(chip.values()):
                blank, word = ("colour", "color") if chip["value"] else ("value", "value")
                message = f"Give this chip a {word}, or clear its row."
                raise RefusedError(message, field=f"chips.{n}.{blank}")


@cache
def rules_form(game: Game) -> type[RulesForm]:
    return type("GameRulesForm", (RulesForm,), {"game": game, **dict(_fields(game))})


def _fields(game: Game) -> Iterator[tuple[str, Any]]:
    for key, spec in game.tables.items():
        for row, label in spec.rows.items():
            yield f"pay_tables.{key}.{row}", LineField(sentence_case(label), limit=20)
        yield f"confirmed.{key}", BooleanField(f"{spec.name} is checked against our felt")
    side_bets = [SelectChoice(wager.key, wager.name) for wager in game.side_bets]
    yield "lost_on_fold", CheckboxesField("Side bets that a fold loses", choices=side_bets)
    yield "max_payout.amount", AmountField("Maximum payout ($)", description="Blank for no cap.")
    scopes = [
        SelectChoice(CapScope.SEAT, "Each seat"),
        SelectChoice(CapScope.TABLE, "The whole table"),
    ]
    yield "max_payout.per", RadioField("The cap is for", choices=scopes)
    wagers = [SelectChoice(key, wager.name) for key, wager in game.wagers.items()]
    yield "max_payout.wagers", CheckboxesField("Wins that count toward it", choices=wagers)
    for key, bet in _LIMITS.items():
        for name, end in ((f"limits.{key}", "Lowest"), (f"limits.{key}.highest", "Highest")):
            yield name, AmountField(f"{end} {bet} ($)", [InputRequired("Enter an amount.")])
    for n in range(MAX_CHIPS):
        yield f"chips.{n}.value", AmountField(f"Chip {n + 1} value")
        yield f"chips.{n}.colour", LineField(f"Chip {n + 1} color", limit=MAX_NAME_LENGTH)
    for key, label in _NOTICES.items():
        yield f"notices.{key}", AmountField(label, [InputRequired("Enter an amount, or 0.")])
    yield "notices.tax_form_multiple", LineField("…and at least this many times its stake")


def typed_rules(rules: HouseRules) -> dict[str, list[str]]:
    """What each of the editor's fields holds for these rules."""
    cap, game = rules.max_payout, rules.game
    typed: dict[str, str] = {
        "name": rules.name,
        "round_to": as_typed(rules.round_to),
        "rounding": rules.rounding,
        "max_payout.amount": as_typed(cap.amount) if cap else "",
        "max_payout.per": cap.per if cap else CapScope.SEAT,
        "notices.tax_form_multiple": str(rules.notices.tax_form_multiple),
        **{f"notices.{key}": as_typed(getattr(rules.notices, key)) for key in _NOTICES},
    }
    for key, (low, high) in zip(_LIMITS, (rules.ante_limit, rules.side_bet_limit), strict=True):
        typed |= {f"limits.{key}": as_typed(low), f"limits.{key}.highest": as_typed(high)}
    chips = [(as_typed(value), colour) for value, colour in rules.chips]
    for n, (value, colour) in enumerate(chips + [("", "")] * (MAX_CHIPS - len(chips))):
        typed |= {f"chips.{n}.value": value, f"chips.{n}.colour": colour}
    lists = {name: [value] for name, value in typed.items()}
    lists["wraparound_straights"] = _box(rules.wraparound_straights)
    for key, spec in game.tables.items():
        lists |= typed_table(spec, rules.pay_tables[key], confirmed=key in rules.confirmed_tables)
    capped = cap.wagers if cap else {spec.wager for spec in game.tables.values()}
    return lists | {"lost_on_fold": sorted(rules.lost_on_fold), "max_payout.wagers": sorted(capped)}


def typed_table(
    spec: TableSpec, pays: PayTable, *, confirmed: bool = False
) -> dict[str, list[str]]:
    rows = {
        f"pay_tables.{spec.key}.{row}": [format_odds(pays[row], ":") if row in pays else ""]
        for row in spec.rows
    }
    return rows | {f"confirmed.{spec.key}": _box(confirmed)}


def overtyped(fields: MultiDict[str, str], changes: Mapping[str, list[str]]) -> MultiDict[str, str]:
    return MultiDict({**fields.to_dict(flat=False), **changes})


def _box(checked: bool) -> list[str]:
    return ["y"] if checked else []
