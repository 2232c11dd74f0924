"""Each side bet's exact house edge, and what a progressive gives back."""

from fractions import Fraction
from typing import NamedTuple

from trainer.rules import HouseRules
from trainer.rules.money import Cents
from trainer.rules.wagers.progressive import break_even_meter, fixed_return
from trainer.rules.wagers.side import house_edge

EDGE_ASSUMES = "These figures assume that a fold does not lose the bet, and no cap or rounding."


class Payback(NamedTuple):
    fixed: Fraction
    """What the dollar prizes give back of each unit staked."""
    break_even: Cents | None
    """The meter above which the player gains. None if no prize is a share of it."""


def paybacks(rules: HouseRules) -> dict[str, Payback]:
    """By progressive. Envy is left out, since it goes by how many seats are playing."""
    return {
        wager.key: Payback(fixed_return(wager, terms, rules), break_even_meter(wager, terms, rules))
        for wager, terms in rules.game.progressives.items()
    }


def house_edges(rules: HouseRules) -> dict[str, Fraction]:
    """What the house keeps of each unit bet, by side bet at odds. Below zero, the player gains.

    >>> from trainer.rules import read_rules
    >>> edges = house_edges(read_rules({"game": "heads-up"}))
    >>> edges["pocket_bonus"], format_edge(edges["trips_plus"])
    (Fraction(15, 221), '3.3363%')
    """
    return {
        wager.key: house_edge(wager, rules)
        for wager in rules.game.side_bets
        if not wager.progressive
    }


def format_edge(edge: Fraction) -> str:
    whole, part = divmod(round(abs(edge) * 100 * 10_000), 10_000)
    return f"{'−' if edge < 0 else ''}{whole:,}.{part:04}%"
