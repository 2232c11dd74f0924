"""The points of a step about some of a seat's wagers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from trainer.drills.course import scenes
from trainer.drills.course.scenes import Row, Scene, View
from trainer.drills.course.step import Point
from trainer.drills.course.words import Caption
from trainer.drills.levels import Drill
from trainer.drills.skills.patterns import Pattern
from trainer.rules import Card, HouseRules, Round
from trainer.rules.games import Wager
from trainer.rules.reasons import Reason, Wording
from trainer.rules.reasons.sentences import Why


@dataclass(frozen=True)
class Lesson:
    rules: HouseRules
    asked: Sequence[Wager]
    """The first is the one that is explained."""
    table: str | None = None
    untaught: tuple[tuple[Wording, Wording], ...] = ()
    """Reasons that name a rule still to come, each with a plainer one that takes its facts."""

    def point(self, pattern: Pattern, *says: str) -> Point:
        return Point(says, partial(self._deal, pattern))

    def proof(self, pattern: Pattern) -> Point:
        return Point((), partial(scenes.whole_seat, pattern, self.rules))

    def _deal(self, pattern: Pattern, random: Random) -> Scene:
        placed = [*self.asked, *([self.rules.game.matching_bet] if self.table else [])]
        settlement = scenes.deal(pattern, self.rules, random, placed)
        questions = {
            question.key: replace(question, reason=self._plainer(question.reason))
            for question in scenes.asked(settlement, Drill.SETTLE, [w.key for w in self.asked])
        }
        own, *others = settlement.round.seats
        return Scene(
            view=View.BETS,
            seats=[own],
            rows=[Row(Caption.OTHER_SEAT(seat=seat.number), seat.cards) for seat in others],
            settlement=settlement,
            questions=list(questions.values()),
            why=[questions[self.asked[0].key].reason],
            qualifier=Why.QUALIFIED_WIN not in dict(self.untaught),
            counted=_counted(self.asked[0], settlement.round),
            table=self.table,
        )

    def _plainer(self, reason: Reason) -> Reason:
        return dict(self.untaught).get(reason.kind, reason.kind)(**reason.facts)


def _counted(wager: Wager, round: Round) -> Sequence[Card]:
    """The cards that a side bet reads, or none for a bet that goes by the whole board."""
    if not wager.is_side_bet or wager.reading.board_cards == len(round.board):
        return ()
    dealer, board = wager.reading.dealer_cards, wager.reading.board_cards
    return (*round.seats[0].cards, *round.dealer[:dealer], *round.board[:board])
