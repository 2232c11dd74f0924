"""Rounds as they are stored: JSON that `settle` reads, beside a version of the rules."""

import json
from functools import lru_cache

from trainer.rules import (
    HouseRules,
    Round,
    Seat,
    Settlement,
    parse_amount,
    parse_cards,
    round_to_dict,
    settle,
)
from trainer.rules.games import Game
from trainer.store import rule_versions
from trainer.store.connection import Db, to_json


def dump_round(round: Round) -> str:
    return to_json(round_to_dict(round))


def load_round(db: Db, text: str, version_id: int) -> Round:
    """The round, in its version's game, which may differ from the game's file today."""
    return _round(text, rule_versions.get(db, version_id).rules.game)


@lru_cache(maxsize=1024)
def settle_stored(text: str, rules: HouseRules) -> Settlement:
    """A stored round's settlement, kept while its hand is asked, marked and explained."""
    return settle(_round(text, rules.game), rules)


def _round(text: str, game: Game) -> Round:
    data = json.loads(text)
    seats = tuple(
        Seat(
            seat["seat"],
            parse_cards(seat["cards"]),
            {key: parse_amount(stake) for key, stake in seat["bets"].items()},
            seat.get("folded", False),
        )
        for seat in data["seats"]
    )
    meters = {key: parse_amount(meter) for key, meter in data.get("meters", {}).items()}
    return Round(game, parse_cards(data["board"]), parse_cards(data["dealer"]), seats, meters)
