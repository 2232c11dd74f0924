"""What the drills need for each way that a side bet reads the cards."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from random import Random
from typing import ClassVar, NamedTuple

from trainer.drills.habit_names import Habit
from trainer.drills.sentences import Misplay
from trainer.drills.skills import builders
from trainer.drills.skills.builders import Builder
from trainer.drills.skills.patterns import (
    Layout,
    Pattern,
    any_of,
    holds,
    loses_with,
    shuffled_until,
)
from trainer.drills.skills.rows import is_everyday, lowest_row
from trainer.drills.skills.skill import RuledOut, Skill
from trainer.rules import Card, Category, HouseRules
from trainer.rules.cards import Rank
from trainer.rules.games import Wager
from trainer.rules.reasons import Wording
from trainer.rules.reasons.words import category_name
from trainer.rules.wagers.readings import BEST_FIVE, POCKET, Cards, Reading


class Folds(NamedTuple):
    """What a side bet's skills of a fold are dealt from."""

    paying: Pattern
    described: str
    near: Pattern


class Lure(NamedTuple):
    """A row that the cards only seem to make, with the cause and the skill of paying it."""

    row: str
    cause: str
    habit: Habit
    sentence: Wording
    skill: str


class Teaching(ABC):
    """Only `build` and `lesson` have to be given. Skill ids here lack their bet's prefix."""

    reading: ClassVar[Reading]
    names: ClassVar[Mapping[str, str]] = {}
    """Of the skills that `traps` gives, with {} for the bet's name."""
    examined: ClassVar[tuple[str, ...]] = ()
    """The skills that every exam holds."""

    @abstractmethod
    def build(self, row: str) -> Builder:
        """Cards that are likely to make a row."""

    @abstractmethod
    def lesson(self, wager: Wager, row: str, odds: str) -> str: ...

    def holding(self, row: str) -> Pattern:
        return Pattern(self.build(row), lambda layout: layout.situation.row(self.reading) == row)

    def look_alikes(self, row: str) -> tuple[Pattern, ...]:
        return tuple(self.holding(other) for other in self.reading.rows if other != row)

    def is_core(self, row: str) -> bool:
        return True

    def folds(self, wager: Wager, rules: HouseRules) -> Folds:
        paying = list(map(self.holding, rules.pay_tables[wager.key]))
        anything = shuffled_until(lambda _: True)
        mostly_lowest = _mostly(paying[-1], *paying, among=any_of(*paying))
        return Folds(mostly_lowest, "cards on its table", anything)

    def traps(self, wager: Wager, rules: HouseRules) -> Iterator[Skill | RuledOut]:
        """Its skills beyond the rows and the fold."""
        yield from ()

    def lures(self, cards: Cards) -> Iterator[Lure]:
        yield from ()

    def build_beside(self, row: str, category: Category) -> Builder:
        """As `build`, with the seat likely to have this hand as well."""
        return self.build(row)


class _BestFive(Teaching):
    reading = BEST_FIVE
    names: ClassVar = {
        "on-loss": "{} on a losing hand",
        "just-short": "{}: just short of the table",
    }
    examined = ("on-fold", "lost-on-fold")

    def build(self, row: str) -> Builder:
        return builders.for_player(Category.of(row))

    def lesson(self, wager: Wager, row: str, odds: str) -> str:
        return (
            f"{wager.name} pays {odds} on {category_name(Category.of(row))}, made from any five "
            "of the player's seven cards, whatever the dealer holds."
        )

    def look_alikes(self, row: str) -> tuple[Pattern, ...]:
        return tuple(holds(near) for near in Category if abs(near - Category.of(row)) == 1)

    def is_core(self, row: str) -> bool:
        return is_everyday(Category.of(row))

    def folds(self, wager: Wager, rules: HouseRules) -> Folds:
        lowest = lowest_row(rules, wager.key)
        # Players fold a paying hand when it lies on the board, and seldom otherwise.
        on_board = Pattern(builders.on_board(lowest), lambda layout: layout.hand.category >= lowest)
        paying = _mostly(on_board, on_board, holds(lowest), among=on_board)
        return Folds(paying, f"{category_name(lowest)} or better", holds(_below(lowest)))

    def traps(self, wager: Wager, rules: HouseRules) -> Iterator[Skill | RuledOut]:
        lowest = lowest_row(rules, wager.key)
        if lowest is Category.HIGH_CARD:
            yield RuledOut("just-short", f"{wager.name} pays every hand")
        else:
            yield Skill(
                id="just-short",
                topic="side-bets",
                lesson=f"{wager.name} needs {category_name(lowest)} or better. With "
                f"{category_name(_below(lowest))} it loses, even when the player wins the hand.",
                pattern=replace(holds(_below(lowest)), folded=None),
                look_alikes=(holds(lowest),),
            )
        beaten = [loses_with(hand) for hand in Category if lowest <= hand < Category.ROYAL_FLUSH]
        if not beaten:
            yield RuledOut("on-loss", f"{wager.name} pays only a royal flush, which cannot lose")
            return
        yield Skill(
            id="on-loss",
            topic="side-bets",
            lesson=f"{wager.name} does not depend on who wins. With {category_name(lowest)} or "
            "better it is paid even when the dealer's hand is higher, so look at it before taking "
            "a loser's bets.",
            pattern=_mostly(beaten[0], *beaten[1:3], among=any_of(*beaten)),
            look_alikes=(loses_with(_below(lowest)),),
        )


def _below(category: Category) -> Category:
    return Category(max(category - 1, Category.HIGH_CARD))


def _mostly(first: Pattern, *others: Pattern, among: Pattern) -> Pattern:
    """`among`, but built as one of these, and as the first twice as often."""
    return replace(among, build=any_of(first, first, *others).build)


def _two_of(ranks: tuple[Rank, ...], random: Random) -> Cards | None:
    return builders.lay_out(random, player=builders.in_any_suits(random.sample(ranks, 2), random))


def _is_ace_ten(cards: Cards | Layout) -> bool:
    return {card.rank for card in cards.player} == {Rank.ACE, Rank.TEN}


def _paired_by_board(cards: Cards | Layout) -> set[Rank]:
    """The ranks that the board pairs, in two cards that make no row by themselves."""
    if POCKET.row(Cards(cards.player, (), ()), wraparound=False):
        return set()
    return {card.rank for card in cards.player} & {card.rank for card in cards.board}


_FACES = (Rank.JACK, Rank.QUEEN, Rank.KING)
_ACE_TEN = Pattern(partial(_two_of, (Rank.ACE, Rank.TEN)), _is_ace_ten, folded=None)
_TWO_FACES = Pattern(partial(_two_of, _FACES[::-1]), lambda _: True)


class _Pocket(Teaching):
    reading = POCKET
    names: ClassVar = {
        "ace-ten": "{}: ace and ten loses",
        "board-pair": "{}: a pair with the board loses",
    }
    examined = ("ace-ten",)

    def build(self, row: str) -> Builder:
        return lambda random: builders.lay_out(random, player=self._cards(row, random))

    def build_beside(self, row: str, category: Category) -> Builder:
        def build(random: Random) -> Cards | None:
            pocket = self._cards(row, random)
            board = [c for c in builders.make(category, random, beside=pocket) if c not in pocket]
            return builders.lay_out(random, player=pocket, board=board)

        return build

    def lesson(self, wager: Wager, row: str, odds: str) -> str:
        return (
            f"{wager.name} looks only at the player's own two cards, win or lose. "
            f"{POCKET.rows[row].capitalize()}: {odds}.{f' {POCKET.note}' if 'face' in row else ''}"
        )

    def look_alikes(self, row: str) -> tuple[Pattern, ...]:
        return (*super().look_alikes(row), _ACE_TEN, _TWO_FACES)

    def folds(self, wager: Wager, rules: HouseRules) -> Folds:
        return Folds(super().folds(wager, rules).paying, "two cards on its table", _ACE_TEN)

    def traps(self, wager: Wager, rules: HouseRules) -> Iterator[Skill | RuledOut]:
        yield Skill(
            id="ace-ten",
            topic="side-bets",
            lesson=f"A ten is not a face card, so ace and ten loses {wager.name}, suited or not.",
            pattern=_ACE_TEN,
            look_alikes=(self.holding("ace_face"), self.holding("ace_face_suited")),
        )
        yield Skill(
            id="board-pair",
            topic="side-bets",
            lesson=f"{wager.name} looks only at the player's own two cards. A pair made with a "
            "card on the board loses.",
            pattern=shuffled_until(lambda layout: bool(_paired_by_board(layout)), folded=None),
            look_alikes=(self.holding("pair"),),
        )

    def lures(self, cards: Cards) -> Iterator[Lure]:
        first, second = cards.player
        row = "ace_face_suited" if first.suit is second.suit else "ace_face"
        if _is_ace_ten(cards):
            yield Lure(row, "ten-as-face", Habit.TEN_AS_FACE, Misplay.TEN_AS_FACE, "ace-ten")
        if paired := _paired_by_board(cards):
            for row in ("pair", "pair_of_aces") if Rank.ACE in paired else ("pair",):
                yield Lure(row, "wrong-cards", Habit.BOARD_PAIR, Misplay.BOARD_PAIR, "board-pair")

    @staticmethod
    def _cards(row: str, random: Random) -> list[Card]:
        suit, other = random.sample(builders.SUITS, 2)
        face = random.choice(_FACES)
        if row == "pair":
            rank = random.choice(builders.RANKS[:-1])
            return [Card(rank, suit), Card(rank, other)]
        second = Rank.ACE if row == "pair_of_aces" else face
        return [Card(Rank.ACE, suit), Card(second, suit if row == "ace_face_suited" else other)]


TEACHING: Mapping[str, Teaching] = {one.reading.key: one for one in (_BestFive(), _Pocket())}
"""By the key of the reading."""
