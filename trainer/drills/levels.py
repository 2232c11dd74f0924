"""The six levels, each a kind of drill, and what each shows beside the cards."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Any, Self

from trainer.drills.script import Script
from trainer.rules.messages import N_
from trainer.rules.money import Cents

MAX_DRILL_SEATS = 6


class Drill(StrEnum):
    READ = "read"
    SETTLE = "settle"
    CHIPS = "chips"
    CHECK = "check"
    TABLE = "table"
    ROUND = "round"

    @property
    def number(self) -> int:
        return list(Drill).index(self) + 1

    @property
    def label(self) -> str:
        return _WORDS[self][0]

    @property
    def numbered(self) -> str:
        return N_("{number}. {level}").format(number=self.number, level=self.label)

    @property
    def blurb(self) -> str:
        return _WORDS[self][1]

    @property
    def settles(self) -> bool:
        """Whether the dealer works out every wager unaided. Only such hands count as evidence."""
        return self not in (Drill.READ, Drill.CHECK)

    @property
    def has_a_table(self) -> bool:
        return self in (Drill.TABLE, Drill.ROUND)


_WORDS = {
    Drill.READ: (N_("Read the hand"), N_("Find the best five, name it, and say who wins.")),
    Drill.SETTLE: (N_("Settle one seat"), N_("Take, push or pay each wager.")),
    Drill.CHIPS: (N_("Cut the chips"), N_("Build each payout from the rack.")),
    Drill.CHECK: (N_("Check a dealer's work"), N_("Half of these seats hold a mispay. Find it.")),
    Drill.TABLE: (N_("Settle the table"), N_("Up to six seats, from the dealer's right.")),
    Drill.ROUND: (
        N_("Run the round"),
        N_("Check the bets, turn the board, rule on each call, settle."),
    ),
}


class Ease(IntEnum):
    """How a hand was made easier. Attempts store the numbers."""

    NONE = 0
    NEW = 1
    """Small Antes and common hands, for someone who is new to the game."""
    STEPPED_DOWN = 2
    """The same, for a few hands, after a run of misses."""
    SIMPLEST = 3
    """Plain shuffles with the smallest Antes and no side bets, after misses on those too."""


@dataclass(frozen=True, kw_only=True)
class Setup:
    """Whatever a hand was shown with, so that it can be reopened as it was seen."""

    hide_pay_table: bool = False
    count_stacks: bool = False
    clock_seconds: int = 0
    referred: bool = False
    chosen: bool = False
    """Whether its kind or its stakes were picked, so that it is no evidence of real hands."""
    ease: Ease = Ease.NONE
    paid: Mapping[str, Cents] | None = None
    """The other dealer's nets by wager, and their cut."""
    script: Script | None = None

    def to_dict(self) -> dict[str, Any]:
        data = vars(self) | {"script": self.script and self.script.to_dict()}
        return {key: value for key, value in data.items() if value}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        script = data.get("script")
        typed = {"script": script and Script.from_dict(script), "ease": Ease(data.get("ease", 0))}
        return cls(**{**data, **typed})
