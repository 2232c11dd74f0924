"""What a seat and each of its wagers are due, against what was paid."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from trainer.pit.checks.check import CheckSeat
from trainer.pit.paid import Bounds, Comparison, Uncompared
from trainer.rules import Hand, Showdown, WagerResult
from trainer.rules.games import Wager
from trainer.rules.money import Cents
from trainer.rules.notices import Notice
from trainer.rules.reasons import Reason
from trainer.rules.wagers.results import net_of


class WagerDue(NamedTuple):
    wager: Wager
    placed: Cents
    """What was on the felt."""
    stake: Cents
    """What is settled. Zero if the wager is void."""
    reason: Reason
    result: WagerResult | None = None
    """None if the wager is void or cannot be settled."""

    @property
    def net(self) -> Cents | None:
        """Before any cap. None if it cannot be settled."""
        if self.result:
            return self.result.net
        return None if self.stake else 0

    @property
    def returned(self) -> Cents:
        """What goes back to the player without being settled."""
        return max(self.placed - self.stake, 0)

    @property
    def status(self) -> str:
        """`win`, `push`, `lose`, `void` or `unsettled`."""
        if self.result:
            return self.result.outcome.value
        return "unsettled" if self.stake else "void"


@dataclass(frozen=True, slots=True)
class SeatDue:
    seat: CheckSeat
    """With the bets that the remedy leaves standing."""
    hand: Hand | None
    showdown: Showdown | None
    reason: Reason
    """What decided the showdown, or why nothing did."""
    wagers: Mapping[str, WagerDue]
    over_cap: Cents | None
    """None if the cut depends on a wager that cannot be settled."""
    notices: tuple[Notice, ...]
    comparison: Comparison | None
    """Due against paid, as far as both are known."""
    bounds: Bounds | None
    """Where the net is not known, if they are quick to find."""
    uncompared: Uncompared | None

    @property
    def is_void(self) -> bool:
        return not self.seat.bets

    @property
    def is_mispaid(self) -> bool:
        """For certain, whatever is not known."""
        if self.uncompared and self.uncompared.certain_difference:
            return True
        return bool(self.comparison and self.comparison.is_mispay)

    @property
    def difference(self) -> Cents:
        """What is certain of the mispay. Above zero when the player got too much."""
        certain = self.uncompared.certain_difference if self.uncompared else 0
        return certain or (self.comparison.difference if self.comparison else 0)

    @property
    def mispaid_wagers(self) -> list[str]:
        """Those known to be wrong: each was entered, or the dealer took everything."""
        paid, placed = self.seat.paid, sum(due.placed for due in self.wagers.values())
        if paid and paid.net == -placed:
            return [key for key, due in self.wagers.items() if due.net not in (None, -due.placed)]
        lines = self.comparison.wagers if self.comparison else ()
        return [key for line in lines if line.difference for key in line.keys]

    @property
    def results(self) -> dict[str, WagerResult]:
        return {key: due.result for key, due in self.wagers.items() if due.result}

    @property
    def unsettled(self) -> tuple[WagerDue, ...]:
        return tuple(due for due in self.wagers.values() if due.net is None)

    @property
    def settled_net(self) -> Cents:
        """The wagers that can be settled, less the cap's cut if that is known."""
        return net_of(self.results, self.over_cap or 0)

    @property
    def net(self) -> Cents | None:
        return None if self.unsettled or self.over_cap is None else self.settled_net

    @property
    def returned(self) -> Cents:
        return sum(due.returned for due in self.wagers.values())
