"""The app with its game logic and scheduling taken out: `python -m tests.benchmarks.baseline`.

It keeps the server, sign-in, CSRF, forms, templates and every durable write. Hands come from a
short list that was dealt, settled and tagged beforehand, and no mistake is diagnosed.
"""

from itertools import cycle
from random import Random

from tests.support.notation import house
from trainer.cli import main
from trainer.drills.ladder import Drill, Setup
from trainer.drills.plans import Plan, deal
from trainer.drills.questions import steps_for
from trainer.drills.scheduling import SkillRecord
from trainer.drills.skills import skills_shown
from trainer.rules import settle
from trainer.services import attempts as hands
from trainer.services import practice
from trainer.store import attempts, skill_records
from trainer.web.attempts import views as view


def strip_the_game_out():
    rules, random = house(), Random(1)
    dealt = [deal(Plan(game="heads-up"), rules, {}, [], None, random) for _ in range(50)]
    rounds = {attempts.dump_round(hand.round): hand.round for hand in dealt}
    settled = {id(round): settle(round, rules) for round in rounds.values()}
    steps = {id(one): steps_for(Drill.SETTLE, one, Setup()) for one in settled.values()}
    shown = {id(one): skills_shown(one, one.seats[0]) for one in settled.values()}
    turns, record = cycle(dealt), SkillRecord()

    practice.deal = lambda *_: next(turns)
    attempts.load_round = rounds.__getitem__
    skill_records.load = lambda *_: {}
    hands.settle = lambda round, _: settled[id(round)]
    hands.steps_for = lambda _, settlement, __: steps[id(settlement)]
    hands.skills_shown = lambda settlement, _: shown[id(settlement)]
    hands.after_hand = lambda _, skills, *__, **___: dict.fromkeys(skills, record)
    hands._is_slow = lambda *_: False
    hands.mistakes = view.mistakes = lambda *_: {}


if __name__ == "__main__":
    strip_the_game_out()
    main()
