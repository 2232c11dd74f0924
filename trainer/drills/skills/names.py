"""Every skill's id and name. Stored attempts hold the ids, so an id never changes its meaning."""

from collections.abc import Mapping
from functools import cache

from trainer.rules.games import Game, WagerKind
from trainer.rules.paytables import BAD_BEAT_ROWS, HAND_ROWS, POCKET_ROWS
from trainer.rules.showdown import sentence_case


def row_skill(family: str, row: str) -> str:
    """The id of the skill for one row of a pay table.

    >>> row_skill("bad-beat", "full_house")
    'bad-beat-full-house'
    """
    return f"{family}-{row.replace('_', '-')}"


def skill_name(game: Game, id: str) -> str:
    """A skill's name in the game's own words, whatever the house rules, even for an unknown id."""
    return _names(game).get(id) or sentence_case(id.replace("-", " "))


@cache
def _names(game: Game) -> Mapping[str, str]:
    matching = game.matching_bet.name
    side_bets = {wager.kind: wager.name for wager in game.side_bets}
    trips = side_bets.get(WagerKind.TRIPS, "Trips")
    pocket = side_bets.get(WagerKind.POCKET, "Pocket Bonus")
    tables = (
        ("win", matching, HAND_ROWS),
        ("bad-beat", "Bad Beat", BAD_BEAT_ROWS),
        ("trips", trips, HAND_ROWS),
        ("pocket", pocket, POCKET_ROWS),
    )
    return {
        "kicker": "The kicker decides",
        "tie": "A tie",
        "board-plays": "The board plays",
        "counterfeit": "A counterfeited pair",
        "three-pairs": "Three pairs",
        "two-trips": "Three of a kind twice",
        "wheel": "The five-high straight",
        "no-wrap": "Straights do not wrap",
        "wraparound": "A wraparound straight",
        "false-straight-flush": "A straight and a flush, but no straight flush",
        "flush-over-flush": "Flush against flush",
        "full-over-full": "Full house against full house",
        "no-qualify-win": "Dealer does not qualify, player wins",
        "no-qualify-lose": "Dealer does not qualify, player loses",
        "no-qualify-fold": "Dealer does not qualify, player folded",
        "board-qualifies": "The board qualifies the dealer",
        "win-below-straight": "A win with less than a straight",
        "win-off-table": f"A strong win that {matching} does not pay",
        "three-to-two": "3 to 2 on an awkward amount",
        "payout-cap": "The payout cap",
        "strong-loser": "A strong hand loses",
        "trips-on-loss": f"{trips} on a losing hand",
        "trips-on-fold": f"{trips} after a fold",
        "trips-lost-on-fold": f"A fold loses {trips}",
        "pocket-ace-ten": f"{pocket}: ace and ten loses",
        "pocket-on-fold": f"{pocket} after a fold",
        "pocket-lost-on-fold": f"A fold loses {pocket}",
    } | {
        row_skill(family, row): f"{title}: {label}"
        for family, title, rows in tables
        for row, label in rows.items()
    }
