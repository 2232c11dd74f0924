"""Whether bets are ones that the game and the house allow. Every fault comes back as data."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from trainer.rules.errors import listed
from trainer.rules.games import Decision, Game, Wager
from trainer.rules.house import HouseRules, Limit
from trainer.rules.money import Cents, dollars


class Unequal(NamedTuple):
    """The matching bet is not the Ante. A missing bet is zero."""

    wager: Wager
    stake: Cents
    ante: Cents


class IllegalRaise(NamedTuple):
    wager: Wager
    stake: Cents
    allowed: Mapping[int, Cents]
    """The stakes that would do, by their multiple of the Ante."""

    @property
    def sizes(self) -> str:
        """Those stakes for a message: "1x ($10) or 2x ($20)"."""
        return listed((f"{size}x ({dollars(stake)})" for size, stake in self.allowed.items()), "or")


class WrongStake(NamedTuple):
    """A progressive takes one amount, and no other."""

    wager: Wager
    stake: Cents
    allowed: Cents


class OutsideLimits(NamedTuple):
    wager: Wager
    stake: Cents
    limit: Limit


def bet_faults(
    game: Game, bets: Mapping[str, Cents], decisions: Iterable[Decision] | None = None
) -> Iterator[Unequal | IllegalRaise | WrongStake]:
    """What the game does not allow in one seat's bets.

    `decisions` are those at which the raise may have been made: by default, any.
    """
    ante, matching = bets.get(game.ante.key, 0), bets.get(game.matching_bet.key, 0)
    if matching != ante or not ante:
        yield Unequal(game.matching_bet, matching, ante)
    if raised := bets.get(game.raise_bet.key):
        allowed = allowed_raises(ante, game.decisions if decisions is None else decisions)
        if raised not in allowed.values():
            yield IllegalRaise(game.raise_bet, raised, allowed)
    for wager, terms in game.progressives.items():
        if bets.get(wager.key, terms.stake) != terms.stake:
            yield WrongStake(wager, bets[wager.key], terms.stake)


def allowed_raises(ante: Cents, decisions: Iterable[Decision]) -> dict[int, Cents]:
    """The raises that these decisions allow, by their multiple of the Ante, the smallest first."""
    return {size: ante * size for size in sorted({n for step in decisions for n in step.raises})}


def limit_faults(rules: HouseRules, bets: Mapping[str, Cents]) -> Iterator[OutsideLimits]:
    """The bets outside the house's limits. The Ante's limit is the only one on the main bets."""
    for wager in (rules.game.ante, *rules.game.side_bets):
        stake, limit = bets.get(wager.key), rules.limit_for(wager)
        if stake and not wager.progressive and not limit.low <= stake <= limit.high:
            yield OutsideLimits(wager, stake, limit)
