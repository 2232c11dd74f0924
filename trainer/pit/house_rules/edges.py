"""Each side bet's exact house edge."""

from fractions import Fraction

from trainer.rules import HouseRules
from trainer.rules.wagers.side import house_edge

EDGE_ASSUMES = "The edge assumes that a fold does not lose the bet, and no cap or rounding."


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
