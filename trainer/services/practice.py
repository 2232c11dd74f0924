"""Practice sessions: starting one, dealing its next hand, and redoing its misses."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from random import Random

from trainer.drills.bets import antes
from trainer.drills.ladder import Drill, Setup
from trainer.drills.plans import Dealt, Plan, deal
from trainer.rules import RefusedError
from trainer.rules.games import GAMES
from trainer.services import referrals
from trainer.services.settings import require_offered
from trainer.store import assignments, attempts, rule_versions, runs, settings, skill_records
from trainer.store.attempts import Attempt, Mode
from trainer.store.connection import Db
from trainer.store.people import Person
from trainer.store.rule_versions import Version
from trainer.store.runs import Run
from trainer.store.settings import House

SESSION = timedelta(minutes=5)
MOST_HANDS = 30

# A hand counts toward the five minutes for this long at most, so a break does not use them up.
_LONGEST_A_SEAT = timedelta(minutes=1)
_STALE_AFTER = timedelta(hours=1)


def start(
    db: Db,
    person: Person,
    plan: Plan,
    now: datetime,
    random: Random,
    assignment_id: int | None = None,
) -> int:
    """End any session in progress and begin another. Gives its first hand's id."""
    with db.writing():
        require_offered(db, plan.game)
        rules = version_for(db, plan, now).rules
        try:
            antes(rules, plan.limit)
        except RefusedError as error:
            raise RefusedError(str(error), field="lowest") from None
        if not (plan.shuffle or plan.redo or plan.choices(rules)):
            raise RefusedError("No such hands can come up in this game.", field="focus")
        if last := runs.latest(db, person.id, Mode.PRACTICE):
            runs.end(db, last.id, now)
        run = runs.add(db, person.id, Mode.PRACTICE, plan, now, assignment_id)
        return _deal(db, run, [], now, random)


def carry_on(db: Db, person: Person, now: datetime, random: Random) -> int:
    """The Practice button: the session in progress, or else a new one with the coach."""
    with db.writing():
        last = runs.latest(db, person.id, Mode.PRACTICE)
        games = [game.id for game in settings.load(db, House).games]
        referred = [one.round.game.id for one in referrals.waiting(db, person.id)]
        if last and last.plan.game in games and now - last.started_at < _STALE_AFTER:
            hand = None if referred else next_hand(db, last.id, now, random)
            if hand:
                return hand
        wanted = [*referred, last and last.plan.game]
        game = next((game for game in wanted if game and game in games), games[0])
        same_game = last and last.plan.game == game
        plan = Plan(game=game, rule_set_id=last.plan.rule_set_id if last and same_game else None)
        return start(db, person, plan, now, random)


def next_hand(db: Db, run_id: int, now: datetime, random: Random) -> int | None:
    """The session's open hand, dealt now if need be. None once the session is over."""
    with db.writing():
        run = runs.get(db, run_id)
        if run is None or run.ended_at:
            return None
        hands = attempts.of_run(db, run.id)
        if share_done(run, hands) >= 1 or why_called_off(db, run):
            runs.end(db, run.id, now)
            return None
        still_open = [hand.id for hand in hands if hand.score is None]
        return still_open[0] if still_open else _deal(db, run, hands, now, random)


def why_called_off(db: Db, run: Run) -> str | None:
    """Why a session can deal no more hands, or None if it can."""
    if run.plan.game in settings.load(db, House).games_off:
        return "This game is switched off."
    if run.assignment_id and assignments.is_withdrawn(db, run.assignment_id):
        return "This assignment was withdrawn."
    return None


def share_done(run: Run, hands: Sequence[Attempt]) -> float:
    """How far through a session is, from 0 to 1."""
    answered = sorted(hand.score.answered_at for hand in hands if hand.score)
    if run.plan.hands:
        return min(len(answered) / run.plan.hands, 1)
    longest = _LONGEST_A_SEAT * run.plan.seats
    gaps = zip([run.started_at, *answered], answered, strict=False)
    spent = sum((min(end - begin, longest) for begin, end in gaps), timedelta())
    return min(max(spent / SESSION, len(answered) / MOST_HANDS), 1)


def skills_to_redo(hands: Sequence[Attempt]) -> list[str]:
    """A skill for each hand that was wrong or slow: the one missed, or else what it was about."""
    return [
        [*score.missed, *(id for id in score.skills if id == hand.target), *score.skills][0]
        for hand in hands
        if (score := hand.score) and score.skills and (score.slow or not score.correct)
    ]


def redo(db: Db, person: Person, run: Run, now: datetime, random: Random) -> int:
    skills = skills_to_redo(attempts.of_run(db, run.id))
    if not skills:
        raise RefusedError("That session has no missed or slow hands to redo.")
    random.shuffle(skills)
    plan = replace(run.plan, shuffle=False, topic=None, redo=True)
    return start(db, person, replace(plan, skills=tuple(skills), hands=len(skills)), now, random)


def version_for(db: Db, plan: Plan, now: datetime) -> Version:
    versions = rule_versions.all_in_force(db, GAMES[plan.game], now)
    return next((one for one in versions if one.rule_set_id == plan.rule_set_id), versions[0])


def _deal(db: Db, run: Run, earlier: Sequence[Attempt], now: datetime, random: Random) -> int:
    plan, version = run.plan, version_for(db, run.plan, now)
    if not earlier and (waiting := _left_open(db, run, version)):
        attempts.carry_over(db, waiting.id, run.id)
        return waiting.id

    def add(hand: Dealt, version_id: int) -> int:
        return attempts.add(
            db,
            run.person_id,
            hand,
            mode=run.mode,
            drill=plan.drill,
            version_id=version_id,
            run_id=run.id,
            now=now,
        )

    if plan.drill is Drill.SETTLE and not (plan.skills or plan.topic):
        for referral in referrals.waiting(db, run.person_id):
            if referral.round.game.id == plan.game:
                hand = Dealt(referral.round, Setup(referred=True), referral.skill)
                attempt_id = add(hand, referral.version_id)
                referrals.take_up(db, run.person_id, referral, attempt_id)
                return attempt_id
    records = skill_records.load(db, run.person_id, plan.game)
    targets = [hand.target for hand in earlier]
    return add(deal(plan, version.rules, records, targets, now, random), version.id)


def _left_open(db: Db, run: Run, version: Version) -> Attempt | None:
    """A hand that was walked away from comes back, so that a hard one cannot be skipped.

    One may wait for a session that it fits. With two waiting, the older comes first regardless.
    """
    plan = run.plan
    waiting = [
        hand
        for hand in attempts.left_open(db, run.person_id, Mode.PRACTICE)
        if (hand.game, hand.drill) == (plan.game, plan.drill)
        and (hand.version_id == version.id or hand.setup.referred)
    ]
    for hand in [] if plan.redo else waiting:
        dealt = Dealt(attempts.round_of(db, hand), hand.setup, hand.target)
        fits = plan.could_deal(dealt, version.rules)
        if fits or (hand.setup.referred and not (plan.skills or plan.topic)):
            return hand
    set_work = plan.redo or run.assignment_id
    return waiting[0] if len(waiting) > 1 and not set_work else None
