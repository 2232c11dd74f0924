"""Dealing each skill of each game, against a plain shuffle and settle."""

import time
from functools import partial
from random import Random

from tests.benchmarks.measure import Figure
from tests.support.notation import DATA, house
from trainer.drills.dealing import deal_skill
from trainer.drills.shuffle import shuffle
from trainer.drills.skills import skills_for
from trainer.rules import parse_rules, settle
from trainer.rules.games import GAMES

DEALS = 1_000


def timed(deal):
    """Seconds of processor time for one deal, and the rounds dealt."""
    deal()
    start = time.process_time()
    rounds = [deal() for _ in range(DEALS)]
    return (time.process_time() - start) / DEALS, rounds


def shuffle_and_settle(rules, random):
    return settle(shuffle(rules, random), rules).round


def run():
    random = Random(1)
    houses = {game: house(game) for game in GAMES}
    houses["heads-up with a cap"] = parse_rules((DATA / "house-rules.toml").read_text("utf-8"))
    for name, rules in houses.items():
        plain, _ = timed(partial(shuffle_and_settle, rules, random))
        cost, variety = {}, {}
        for id, skill in skills_for(rules).items():
            cost[id], rounds = timed(partial(deal_skill, skill, rules, random))
            variety[id] = len({frozenset(r.board + r.dealer + r.seats[0].cards) for r in rounds})
        dearest, narrowest = max(cost, key=cost.get), min(variety, key=variety.get)
        yield Figure(f"{name}: a plain shuffle and settle", plain * 1e6, "µs")
        yield Figure(
            f"{name}: the dearest of {len(cost)} skills ({dearest})",
            cost[dearest] / plain,
            "times that",
            at_most=20,
        )
        yield Figure(
            f"{name}: fewest different sets of nine cards ({narrowest})",
            variety[narrowest],
            f"of {DEALS:,}",
            at_least=950,
        )
