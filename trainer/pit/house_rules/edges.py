"""Each side bet's exact house edge."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import combinations

from trainer.rules import HouseRules
from trainer.rules.cards import DECK
from trainer.rules.games import WagerKind
from trainer.rules.paytables import HAND_ROWS, pocket_row

EDGE_ASSUMES = "The edge assumes that a fold does not lose the bet, and no cap or rounding."

# How many of the 133,784,560 seven-card hands make each row, from the royal flush down.
_STANDARD = (
    *(4_324, 37_260, 224_848, 3_473_184, 4_047_644),
    *(6_180_020, 6_461_620, 31_433_400, 58_627_800, 23_294_460),
)
_WRAPAROUND = (
    *(4_324, 49_496, 224_848, 3_473_184, 4_035_408),
    *(7_846_280, 6_446_440, 31_365_360, 57_915_000, 22_424_220),
)


def house_edges(rules: HouseRules) -> dict[str, Fraction]:
    """What the house keeps of each unit bet, by side bet. Below zero, the player has the edge.

    >>> from trainer.rules import read_rules
    >>> edges = house_edges(read_rules({"game": "heads-up"}))
    >>> edges["pocket_bonus"], format_edge(edges["trips_plus"])
    (Fraction(15, 221), '3.3363%')
    """
    edges = {}
    for wager in rules.game.side_bets:
        counts = _counts(wager.kind, rules.wraparound_straights)
        pays = rules.pay_tables[wager.key]
        to_player = sum(count * pays.get(row, -1) for row, count in counts.items())
        edges[wager.key] = -Fraction(to_player) / sum(counts.values())
    return edges


def format_edge(edge: Fraction) -> str:
    whole, part = divmod(round(abs(edge) * 100 * 10_000), 10_000)
    return f"{'−' if edge < 0 else ''}{whole:,}.{part:04}%"


@cache
def _counts(kind: WagerKind, wraparound: bool) -> Mapping[str, int]:
    if kind is WagerKind.POCKET:
        return Counter(pocket_row(cards) or "nothing" for cards in combinations(DECK, 2))
    return dict(zip(HAND_ROWS, _WRAPAROUND if wraparound else _STANDARD, strict=True))
