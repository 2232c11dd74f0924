"""Pay tables: which hands pay, and at what odds."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from types import MappingProxyType
from typing import TypeAlias

from trainer.rules.hands import Category
from trainer.rules.messages import N_
from trainer.rules.prizes import Prize

PayTable: TypeAlias = Mapping[str, Fraction]
"""Odds by row, highest hand first."""

SAMPLE_WARNING = N_("Sample table: confirm against your felt")

HAND_ROWS = {category.key: category.label for category in reversed(Category)}
# A royal flush cannot lose.
BAD_BEAT_ROWS = {row: label for row, label in HAND_ROWS.items() if row != "royal_flush"}


@dataclass(frozen=True, slots=True)
class Preset:
    """A known pay table. A sample is one that no posted rule vouches for."""

    name: str
    pays: Mapping[str, Prize]
    source: str
    sample: bool


@dataclass(frozen=True, slots=True)
class TableSpec:
    """A game's place for a pay table. The game's own have their first preset by default."""

    key: str
    name: str
    wager: str
    rows: Mapping[str, str]
    """Every row that the table may have, highest first, with its label."""
    presets: tuple[Preset, ...]

    def preset_for(self, pays: Mapping[str, Prize]) -> Preset | None:
        return next((preset for preset in self.presets if preset.pays == pays), None)


def odds_among(pays: Mapping[str, Prize]) -> PayTable:
    """The rows that pay odds: all of them, or none of a progressive's."""
    return MappingProxyType({row: pay for row, pay in pays.items() if isinstance(pay, Fraction)})
