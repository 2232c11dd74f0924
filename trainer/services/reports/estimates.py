"""Each dealer's mispays per 100 real hands, from their recent practice under today's payouts."""

from datetime import datetime

from trainer.drills.estimate import RECENT_HANDS, Estimate, Evidence, estimate
from trainer.pit.house_rules.changes import payouts_differ
from trainer.rules.games import Game
from trainer.store import reports, rule_versions
from trainer.store.connection import Db

_TREND_HANDS, _TREND_STEP = 200, 25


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

    def of(self, person_id: int, *, hands_ago: int = 0) -> Estimate | None:
        """The estimate as it stood that many hands ago, or None with too little evidence."""
        return estimate(self._evidence(person_id, hands_ago)[hands_ago:], self.rules)

    def trend(self, person_id: int) -> dict[int, float]:
        """The estimate every so many hands, by how many hands ago that was, the oldest first."""
        hands = self._evidence(person_id, _TREND_HANDS)
        return {
            ago: found.per_100
            for ago in range(_TREND_HANDS, -1, -_TREND_STEP)
            if (found := estimate(hands[ago : ago + RECENT_HANDS], self.rules))
        }

    def _evidence(self, person_id: int, hands_ago: int) -> list[Evidence]:
        """Enough hands, the newest first, for an estimate as it stood that many hands ago."""
        count = hands_ago + RECENT_HANDS
        return reports.evidence(self._db, person_id, self._game.id, count, self.version_ids)
