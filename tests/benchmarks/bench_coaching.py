"""A simulation, not a trial with people: does practice find a simulated learner's weak skills?

The learner plays Heads Up under the default rules, 15 hands a day, with the real scheduler and
the real deals, look-alikes included. It errs at its weak rate on any hand that shows one of its
three weak skills, whichever skill the hand was dealt for, and it never improves.

The three are drawn at random from all the game's skills so that they do not overlap: no more than
one in twenty of the hands dealt for one of them shows another. Each may overlap sound skills.
"""

from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import permutations
from random import Random
from statistics import mean

from tests.benchmarks.measure import Figure
from tests.support.notation import house
from trainer.drills.dealing import deal_skill, deal_with_look_alikes
from trainer.drills.scheduling import after_hand, choose_skill, standing
from trainer.drills.skills import skills_for, skills_shown
from trainer.rules import settle

SEEDS = 200
HANDS = 300
FIRST_COUNTED = 100
HANDS_A_DAY = 15
START = datetime(2026, 1, 5, 9, tzinfo=UTC)
RULES = house("heads-up")
SKILLS = skills_for(RULES)


def shown_by(round):
    settlement = settle(round, RULES)
    return skills_shown(settlement, settlement.seats[0])


def overlapping_pairs(deals=200):
    random, together = Random(0), Counter()
    for id, skill in SKILLS.items():
        for _ in range(deals):
            together.update((id, other) for other in shown_by(deal_skill(skill, RULES, random)))
    return {pair for pair, count in together.items() if count > deals / 20}


def weak_skills(overlaps, random):
    while True:
        three = random.sample(list(SKILLS), 3)
        if overlaps.isdisjoint(permutations(three, 2)):
            return set(three)


def simulate(seed, overlaps, when_weak, elsewhere):
    """The weak skills' share of the deals against an even one, and how many head the map."""
    random = Random(seed)
    weak = weak_skills(overlaps, random)
    records, dealt = {}, []
    for hand in range(HANDS):
        day, place = divmod(hand, HANDS_A_DAY)
        now = START + timedelta(days=day, seconds=20 * place)
        skill = choose_skill(SKILLS.values(), records, now=now, random=random, recent=dealt)
        shown = shown_by(deal_with_look_alikes(skill, RULES, random))
        right = random.random() < (elsewhere if weak.isdisjoint(shown) else when_weak)
        records |= after_hand(records, shown, skill.id, right=right, slow=False, now=now)
        dealt.append(skill.id)
    share = mean(id in weak for id in dealt[FIRST_COUNTED - 1 :])
    weakest = sorted(SKILLS, key=lambda skill: standing(records.get(skill), now).strength)[:3]
    return share / (3 / len(SKILLS)), len(weak.intersection(weakest))


def run():
    overlaps = overlapping_pairs()
    for when_weak, elsewhere, least_share, least_found in (
        (0.3, 0.97, 3, 85),
        (0.6, 0.9, None, None),
    ):
        runs = [simulate(seed, overlaps, when_weak, elsewhere) for seed in range(SEEDS)]
        shares, found = zip(*runs, strict=True)
        learner = f"simulated {when_weak:.0%} / {elsewhere:.0%} learner"
        yield Figure(
            f"{learner}: hands {FIRST_COUNTED} to {HANDS} dealt for the weak skills",
            mean(shares),
            "times their even share",
            at_least=least_share,
        )
        yield Figure(
            f"{learner}: they are the three weakest on the map",
            100 * found.count(3) / SEEDS,
            f"% of {SEEDS} runs",
            at_least=least_found,
        )
        yield Figure(f"{learner}: how many of them are among its three weakest", sum(found) / SEEDS)
