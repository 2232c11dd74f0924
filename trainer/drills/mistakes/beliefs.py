"""A wrong belief, and the seat that it is tried on."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from trainer.drills.skills import skills_for, skills_shown
from trainer.drills.skills.patterns import layout_of
from trainer.rules import HouseRules, SeatSettlement, Settlement
from trainer.rules.cap import cap_cuts
from trainer.rules.games import Wager
from trainer.rules.money import Cents
from trainer.rules.reasons import Reason
from trainer.rules.settlement import cards_of, settle_wager
from trainer.rules.wagers.situation import Situation


class Belief(NamedTuple):
    cause: str
    sentence: Reason
    nets: Mapping[str, Cents]
    """What a dealer who holds it gives, for just the wagers that it gets wrong."""
    lesson: str | None = None
    far_fetched: bool = False
    """It is named only when nothing likelier fits."""


class Scene:
    """A seat as it should have been settled, and the means to settle it otherwise."""

    def __init__(self, settlement: Settlement, seat: SeatSettlement) -> None:
        self.settlement = settlement
        self.seat = seat
        self.rules = settlement.rules
        self.game = settlement.rules.game
        self.cards = cards_of(settlement.round, seat.seat)
        self.situation = layout_of(settlement, seat).situation
        self.due = {key: result.net for key, result in seat.wagers.items()}

    @cached_property
    def shown(self) -> tuple[str, ...]:
        return skills_shown(self.settlement, self.seat)

    def lesson_in(self, topic: str) -> str | None:
        """The most telling of the topic's skills that this hand shows."""
        skills = skills_for(self.rules)
        return next((id for id in self.shown if skills[id].topic == topic), None)

    def read_as(self, situation: Situation) -> dict[str, Cents]:
        """The nets that change if the cards are read this way."""
        return self.changes(
            {
                key: _net(result.wager, result.stake, situation, self.rules)
                for key, result in self.seat.wagers.items()
            }
        )

    def changes(self, nets: Mapping[str, Cents]) -> dict[str, Cents]:
        return {key: net for key, net in nets.items() if net != self.due.get(key, net)}

    def cut_after(self, nets: Mapping[str, Cents]) -> Cents:
        """What the cap would take from the seat if these were its nets."""
        if self.rules.max_payout is None:
            return 0
        ours = {
            key: result._replace(net=nets.get(key, result.net))
            for key, result in self.seat.wagers.items()
        }
        number = self.seat.seat.number
        others = [seat.wagers for seat in self.settlement.seats if seat.seat.number != number]
        return cap_cuts([ours, *others], self.rules)[0].amount

    def net_after(self, nets: Mapping[str, Cents]) -> Cents:
        return sum({**self.due, **nets}.values()) - self.cut_after(nets)


# A review meets the same few stakes and situations again and again.
@lru_cache(maxsize=16_384)
def _net(wager: Wager, stake: Cents, situation: Situation, rules: HouseRules) -> Cents:
    return settle_wager(wager, stake, situation, rules).net
