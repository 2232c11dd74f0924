"""What a question is about, for scores: a `Kind`, or the kind of a side bet. Answers store it."""

from enum import StrEnum

from trainer.rules import WagerResult
from trainer.rules.games import BAD_BEAT, GAMES, WagerKind
from trainer.rules.messages import N_, listed


class Kind(StrEnum):
    ANTE = "ante"
    PLAY = "play"
    ODDS = "odds"
    BAD_BEAT = "bad_beat"
    CAP = "cap"
    FLOOR = "floor"
    READING = "reading"
    ORDER = "order"


_MAIN_BETS: dict[str, Kind] = {WagerKind.RAISE: Kind.PLAY, WagerKind.MATCHING: Kind.ODDS}

KIND_LABELS: dict[str, str] = {
    Kind.ANTE: "Ante",
    Kind.PLAY: listed(("Play", "Raise"), "or"),
    Kind.ODDS: listed(("X-TRA", "Odds", "Blind"), "or"),
    Kind.BAD_BEAT: N_("Bad beat"),
    **{wager.kind: wager.name_across_games for game in GAMES.values() for wager in game.side_bets},
    Kind.CAP: N_("Payout cap"),
    Kind.FLOOR: N_("Calling the floor"),
    Kind.READING: N_("Reading the hand"),
    Kind.ORDER: N_("Order of play"),
}
"""In the order that reports list them."""


def kind_of(result: WagerResult) -> str:
    kind = result.wager.kind
    return Kind.BAD_BEAT if result.table == BAD_BEAT else _MAIN_BETS.get(kind, kind)


def is_money(kind: str) -> bool:
    return kind not in (Kind.FLOOR, Kind.READING, Kind.ORDER)
