"""A game: its decisions, its wagers and its places for pay tables."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from trainer.rules.hands import Category
from trainer.rules.messages import listed
from trainer.rules.paytables import TableSpec
from trainer.rules.prizes import Progressive
from trainer.rules.wagers.readings import Reading, reading_for

BAD_BEAT = "bad_beat"


class WagerKind(StrEnum):
    """The wagers that games share under different names."""

    ANTE = "ante"
    RAISE = "raise"
    MATCHING = "matching"
    """Equal to the Ante, and paid from a table on a win: X-TRA Bonus, Odds, Blind."""
    TRIPS = "trips"
    """Player Bonus, Trips Plus, Trips."""
    POCKET = "pocket"


@dataclass(frozen=True, slots=True)
class Wager:
    key: str
    name: str
    kind: str
    """Its name in form fields, skill ids and scores, and so no other's in its game.

    A `WagerKind`, or `side_KEY` for any other side bet.
    """
    reads: str = ""
    """The key of a side bet's reading."""
    own_rows: tuple[str, ...] | None = None
    """For a house's own bet, the rows that its reading tells apart."""
    progressive: Progressive | None = None

    def __hash__(self) -> int:
        return hash(self.key)

    @property
    def is_side_bet(self) -> bool:
        return bool(self.reads)

    @property
    def reading(self) -> Reading:
        return reading_for(self.reads, self.own_rows)

    @property
    def rows(self) -> Mapping[str, str]:
        """Every row that a side bet's table may have, the best first, with its label."""
        return self.reading.rows

    @property
    def name_across_games(self) -> str:
        return (
            listed(("Trips", "Player Bonus"), "or") if self.kind is WagerKind.TRIPS else self.name
        )


@dataclass(frozen=True, slots=True)
class Decision:
    """What a player who has not yet raised may do, with so many board cards up."""

    board_cards: int
    raises: tuple[int, ...]
    may_check: bool
    may_fold: bool


@dataclass(frozen=True)
class Game:
    """Stored rules keep their game as it was, so to ask "which game?", compare ids."""

    id: str
    name: str = field(hash=False, repr=False)
    qualifier: Category = field(hash=False, repr=False)
    decisions: tuple[Decision, ...] = field(hash=False, repr=False)
    wagers: Mapping[str, Wager] = field(hash=False, repr=False)
    """In the order that they are settled."""
    tables: Mapping[str, TableSpec] = field(hash=False, repr=False)
    base: "Game | None" = field(default=None, hash=False, repr=False)
    """The game of its file, if a house has added bets to it or settles in another order."""

    def qualifies(self, dealer: int) -> bool:
        """Whether a dealer's hand of this category qualifies."""
        return dealer >= self.qualifier

    def wager_of(self, kind: str) -> Wager | None:
        return self._by_kind.get(kind)

    @cached_property
    def ante(self) -> Wager:
        return self._by_kind[WagerKind.ANTE]

    @cached_property
    def raise_bet(self) -> Wager:
        return self._by_kind[WagerKind.RAISE]

    @cached_property
    def matching_bet(self) -> Wager:
        return self._by_kind[WagerKind.MATCHING]

    @cached_property
    def side_bets(self) -> tuple[Wager, ...]:
        return tuple(wager for wager in self.wagers.values() if wager.is_side_bet)

    @cached_property
    def house_bets(self) -> tuple[Wager, ...]:
        """The side bets that the house has added."""
        return tuple(wager for wager in self.side_bets if wager.own_rows is not None)

    @cached_property
    def progressives(self) -> Mapping[Wager, Progressive]:
        return {wager: wager.progressive for wager in self.side_bets if wager.progressive}

    @cached_property
    def readings(self) -> tuple[Reading, ...]:
        return tuple(dict.fromkeys(wager.reading for wager in self.side_bets))

    @cached_property
    def raise_multiples(self) -> tuple[int, ...]:
        return tuple(sorted({size for decision in self.decisions for size in decision.raises}))

    @property
    def has_bad_beat(self) -> bool:
        return BAD_BEAT in self.tables

    @cached_property
    def _by_kind(self) -> Mapping[str, Wager]:
        return {wager.kind: wager for wager in self.wagers.values()}
