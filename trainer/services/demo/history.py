"""The demo's history of practice, however long."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta

from trainer.services.demo.learners import DAYS, Learner
from trainer.store import copies
from trainer.store.connection import Db
from trainer.store.copies import Copy

# Playing a hand through takes milliseconds, so beyond these the rest are copies.
_MOST_PLAYERS = 24
_MOST_PLAYED_EACH = 200
_COPY_PERIOD = DAYS + timedelta(days=2)


def make_history(
    db: Db, learners: Sequence[Learner], attempts: int, now: datetime, tick: Callable[[int], object]
) -> None:
    quotas = _shares(attempts, [learner.profile.effort for learner in learners])
    monthly = _shares(_MOST_PLAYED_EACH * len(learners), [one.profile.effort for one in learners])
    players = learners[:_MOST_PLAYERS]
    for player, quota, most in zip(players, quotas, monthly, strict=False):
        player.practice(db, min(quota, max(most, 1)), now, tick)
    played = [copies.scored_ids(db, player.person.id) for player in players]

    def wanted() -> Iterator[Copy]:
        """Older months at the same daily rate, and twins of the dealers who really played."""
        for place, (learner, quota) in enumerate(zip(learners, quotas, strict=True)):
            pool = played[place % _MOST_PLAYERS] or next(filter(None, played), [])
            for hand in range(len(pool) if place < _MOST_PLAYERS else 0, quota):
                month, index = divmod(hand, len(pool))
                earlier = month * _COPY_PERIOD // timedelta(milliseconds=1)
                yield Copy(pool[index], learner.person.id, earlier)

    copies.copy_attempts(db, wanted())
    for place, twin in enumerate(learners[_MOST_PLAYERS:]):
        copies.copy_coaching(db, players[place % _MOST_PLAYERS].person.id, twin.person.id)
    tick(attempts - sum(map(len, played)))


def _shares(total: int, weights: Sequence[int]) -> list[int]:
    """Whole numbers in proportion, which add up to the total. The first takes what is left."""
    shares = [total * weight // sum(weights) for weight in weights]
    shares[0] += total - sum(shares)
    return shares
