"""What a question is about, for scores: a `Kind`, or the kind of a side bet. Answers store it."""

from enum import StrEnum

from trainer.rules import WagerResult
from trainer.rules.games import BAD_BEAT, GAMES, WagerKind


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
    Kind.PLAY: "Play or Raise",
    Kind.ODDS: "X-TRA, Odds or Blind",
    Kind.BAD_BEAT: "Bad beat",
    **{wager.kind: wager.name_across_games for game in GAMES.values() for wager in game.side_bets},
    Kind.CAP: "Payout cap",
    Kind.FLOOR: "Calling the floor",
    Kind.READING: "Reading the hand",
    Kind.ORDER: "Order of play",
}
"""In the order that reports list them."""


def kind_of(result: WagerResult) -> str:
    kind = result.wager.kind
    return Kind.BAD_BEAT if result.table == BAD_BEAT else _MAIN_BETS.get(kind, kind)


def is_money(kind: str) -> bool:
    return kind not in (Kind.FLOOR, Kind.READING, Kind.ORDER)
