"""The rule sets that a page may offer."""

from collections.abc import Sequence

from trainer.store import rule_versions, runs
from trainer.store.attempts import Mode
from trainer.store.rule_versions import Version
from trainer.web.context import db, house, me, now


def offered() -> list[Version]:
    """What is in force for each game that the house offers."""
    return [v for game in house().games for v in rule_versions.all_in_force(db(), game, now())]


def last_practised(versions: Sequence[Version]) -> Version:
    run = runs.latest(db(), me().id, Mode.PRACTICE)
    if run is None:
        return versions[0]
    of_game = [v for v in versions if v.rules.game.id == run.plan.game] or versions
    return next((v for v in of_game if v.rule_set_id == run.plan.rule_set_id), of_game[0])
