"""Every skill's id and name. Stored attempts hold the ids, so an id never changes its meaning."""

from collections.abc import Mapping
from functools import cache

from trainer.drills.skills import progressives
from trainer.drills.skills.side_readings import teaching_of
from trainer.rules.games import Game, Wager
from trainer.rules.messages import N_
from trainer.rules.paytables import BAD_BEAT_ROWS, HAND_ROWS
from trainer.rules.reasons.words import sentence_case


def row_skill(family: str, row: str) -> str:
    """The id of the skill for one row of a pay table.

    >>> row_skill("bad-beat", "full_house")
    'bad-beat-full-house'
    """
    return f"{family}-{row}".replace("_", "-")


def side_skill(wager: Wager, name: str) -> str:
    """The id of one of a side bet's skills, as in trips-flush or pocket-on-fold."""
    return row_skill(wager.kind, name)


def side_bet_names(wager: Wager) -> dict[str, str]:
    """The names of all the skills that a side bet may have, by id."""
    others = {"on-fold": N_("{wager} after a fold"), "lost-on-fold": N_("A fold loses {wager}")}
    others |= teaching_of(wager.reading).names
    others |= progressives.NAMES if wager.progressive else {}
    names = {id: name.format(wager=wager.name) for id, name in others.items()}
    for row, label in wager.rows.items():
        names[row] = N_("{table}: {row}").format(table=wager.name, row=label)
    return {side_skill(wager, id): name for id, name in names.items()}


def skill_name(game: Game, id: str) -> str:
    """A skill's name in the game's own words, whatever the house rules, even for an unknown id."""
    return _names(game).get(id) or sentence_case(id.replace("-", " "))


@cache
def _names(game: Game) -> Mapping[str, str]:
    matching = game.matching_bet.name
    tables = (("win", matching, HAND_ROWS), ("bad-beat", "Bad Beat", BAD_BEAT_ROWS))
    side_bets = {id: name for bet in game.side_bets for id, name in side_bet_names(bet).items()}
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
        "four-flush": "Four to a flush",
        "four-straight": "Four to a straight",
        "dealer-strong-hand": "The dealer's strong hand",
        "even-money": "Even-money pays",
        "plain-loss": "A plain loss",
        "plain-fold": "A plain fold",
        "pay-arithmetic": "Working out a pay",
        "short-of-bad-beat": "Just short of a bad beat",
        "no-qualify-win": "Dealer does not qualify, player wins",
        "no-qualify-lose": "Dealer does not qualify, player loses",
        "no-qualify-fold": "Dealer does not qualify, player folded",
        "board-qualifies": "The board qualifies the dealer",
        "win-below-straight": "A win with less than a straight",
        "win-off-table": f"A strong win that {matching} does not pay",
        "three-to-two": "3 to 2 on an awkward amount",
        "payout-cap": "The payout cap",
        "strong-loser": "A strong hand loses",
        **side_bets,
    } | {
        row_skill(family, row): f"{title}: {label}"
        for family, title, rows in tables
        for row, label in rows.items()
    }
