"""Each dealer's mispays per 100 real hands, from their recent practice under today's payouts."""

from datetime import datetime

from trainer.drills.estimate import RECENT_HANDS, Estimate, estimate
from trainer.pit.house_rules.changes import payouts_differ
from trainer.rules.games import Game
from trainer.store import reports, rule_versions
from trainer.store.connection import Db

TREND_STEP = 25
_TREND_STEPS = 8


class Estimator:
    """For one game at one moment. Make one, and ask it about any number of people."""

    def __init__(self, db: Db, game: Game, now: datetime) -> None:
        self._db, self._game = db, game
        in_force = rule_versions.all_in_force(db, game, now)
        self.rules = in_force[0].rules
        self.version_ids = [
            version.id
            for rule_set in rule_versions.rule_sets(db, game)
            for version in rule_versions.history(db, rule_set.id)
            if not all(payouts_differ(version.rules, today.rules) for today in in_force)
        ]
        """The versions whose payouts are those of some table today."""

    def of(self, person_id: int) -> Estimate | None:
        """The estimate, or None with too little evidence."""
        hands = reports.evidence(self._db, person_id, self._game.id, RECENT_HANDS, self.version_ids)
        return estimate(hands, self.rules)

    def trend(self, person_id: int) -> dict[int, float]:
        """The estimate every so many hands, by how many hands ago that was, the oldest first."""
        furthest = TREND_STEP * _TREND_STEPS
        hands = reports.evidence(
            self._db, person_id, self._game.id, furthest + RECENT_HANDS, self.version_ids
        )
        return {
            ago: found.per_100
            for ago in range(furthest, -1, -TREND_STEP)
            if (found := estimate(hands[ago : ago + RECENT_HANDS], self.rules))
        }
