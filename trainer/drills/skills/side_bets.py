"""Skills of the side bets, which do not depend on the dealer's hand."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random

from trainer.drills.bets import stakes_for
from trainer.drills.skills import builders
from trainer.drills.skills.builders import Cards
from trainer.drills.skills.names import row_skill
from trainer.drills.skills.patterns import Layout, Pattern, any_of, has_pocket, holds, loses_with
from trainer.drills.skills.rows import is_everyday, lowest_row, odds_of, unpaid
from trainer.drills.skills.skill import RuledOut, Skill
from trainer.rules import Category, HouseRules
from trainer.rules.cards import Rank
from trainer.rules.games import Wager, WagerKind
from trainer.rules.money import format_odds
from trainer.rules.paytables import POCKET_ROWS
from trainer.rules.showdown import category_name

_skill = partial(Skill, topic="side-bets")


def skills(rules: HouseRules) -> Iterator[Skill | RuledOut]:
    for wager in rules.game.side_bets:
        family = _trips if wager.kind is WagerKind.TRIPS else _pocket
        playable = stakes_for(wager, rules.side_bet_limit, rules)
        for skill in family(wager, rules):
            if isinstance(skill, RuledOut):
                yield skill
            elif playable:
                yield replace(
                    skill,
                    pattern=replace(skill.pattern, side_bet=wager.key),
                    look_alikes=tuple(replace(p, side_bet=wager.key) for p in skill.look_alikes),
                )
            else:
                yield RuledOut(skill.id, f"the chips cannot pay any {wager.name} within the limits")
    if not rules.game.wager_of(WagerKind.POCKET):
        for row in (*POCKET_ROWS, "ace_ten", "on_fold", "lost_on_fold"):
            yield RuledOut(row_skill("pocket", row), "the game has no Pocket Bonus")


def _trips(wager: Wager, rules: HouseRules) -> Iterator[Skill | RuledOut]:
    lowest = lowest_row(rules, wager.key)
    short = Category(max(lowest - 1, Category.HIGH_CARD))
    for category in Category:
        id = row_skill("trips", category.key)
        if not (odds := odds_of(rules, wager.key, category.key)):
            yield unpaid(id, rules, wager.key, category.key)
            continue
        yield _skill(
            id=id,
            lesson=f"{wager.name} pays {format_odds(odds)} on {category_name(category)}, made from "
            "any five of the player's seven cards, whatever the dealer holds.",
            core=is_everyday(category),
            pattern=_unless_lost(holds(category), wager, rules),
            look_alikes=tuple(holds(near) for near in Category if abs(near - category) == 1),
        )
    pays = f"{category_name(lowest)} or better"
    if losers := [category for category in Category if lowest <= category < Category.ROYAL_FLUSH]:
        beaten = list(map(loses_with, losers))
        yield _skill(
            id="trips-on-loss",
            lesson=f"{wager.name} does not depend on who wins. With {pays} it is paid even when "
            "the dealer's hand is higher, so look at it before taking a loser's bets.",
            pattern=_mostly(beaten[0], *beaten[1:3], among=any_of(*beaten)),
            look_alikes=(loses_with(short),),
        )
    else:
        yield RuledOut("trips-on-loss", f"{wager.name} pays only a royal flush, which cannot lose")
    # Players fold a paying hand when it lies on the board, and seldom otherwise.
    on_board = Pattern(builders.on_board(lowest), lambda layout: layout.hand.category >= lowest)
    folds = _mostly(on_board, on_board, holds(lowest), among=on_board)
    yield from _after_a_fold(wager, rules, folds, pays, near=holds(short))


def _mostly(first: Pattern, *others: Pattern, among: Pattern) -> Pattern:
    """`among`, but built as one of these, and as the first twice as often."""
    return replace(among, build=any_of(first, first, *others).build)


def _pocket(wager: Wager, rules: HouseRules) -> Iterator[Skill | RuledOut]:
    ace_ten = Pattern(partial(_two_of, (Rank.ACE, Rank.TEN)), _is_ace_ten, folded=None)
    two_faces = Pattern(partial(_two_of, (Rank.KING, Rank.QUEEN, Rank.JACK)), lambda _: True)
    for row, label in reversed(POCKET_ROWS.items()):
        id = row_skill("pocket", row)
        if not (odds := odds_of(rules, wager.key, row)):
            yield unpaid(id, rules, wager.key, row)
            continue
        faces = " A face is a jack, queen or king." if "face" in row else ""
        yield _skill(
            id=id,
            lesson=f"{wager.name} looks only at the player's own two cards, win or lose. "
            f"{label.capitalize()}: {format_odds(odds)}.{faces}",
            pattern=_unless_lost(has_pocket(row), wager, rules),
            look_alikes=(
                *[has_pocket(other) for other in POCKET_ROWS if other != row],
                ace_ten,
                two_faces,
            ),
        )
    yield _skill(
        id="pocket-ace-ten",
        lesson=f"A ten is not a face card, so ace and ten loses {wager.name}, suited or not.",
        pattern=_unless_lost(ace_ten, wager, rules),
        look_alikes=(has_pocket("ace_face"), has_pocket("ace_face_suited")),
    )
    paying = list(map(has_pocket, rules.pay_tables[wager.key]))
    folds = _mostly(paying[-1], *paying, among=any_of(*paying))
    yield from _after_a_fold(wager, rules, folds, "two cards on its table", near=ace_ten)


def _two_of(ranks: tuple[Rank, ...], random: Random) -> Cards | None:
    return builders.lay_out(random, player=builders.in_any_suits(random.sample(ranks, 2), random))


def _is_ace_ten(layout: Layout) -> bool:
    return {card.rank for card in layout.pocket} == {Rank.ACE, Rank.TEN}


def _unless_lost(pattern: Pattern, wager: Wager, rules: HouseRules) -> Pattern:
    """The pattern after a raise or a fold alike, unless a fold loses the bet unread."""
    return replace(pattern, folded=False if wager.key in rules.lost_on_fold else None)


def _after_a_fold(
    wager: Wager, rules: HouseRules, paying: Pattern, pays: str, *, near: Pattern
) -> Iterator[Skill | RuledOut]:
    paid, lost = f"{wager.kind}-on-fold", f"{wager.kind}-lost-on-fold"
    if wager.key in rules.lost_on_fold:
        yield RuledOut(paid, f"in this house a fold loses {wager.name}")
        yield _skill(
            id=lost,
            lesson=f"In this house a fold loses {wager.name}, even with {pays}.",
            pattern=replace(paying, folded=True),
            look_alikes=(paying,),
        )
    else:
        yield RuledOut(lost, f"in this house {wager.name} is still paid after a fold")
        yield _skill(
            id=paid,
            lesson=f"A fold gives up the {rules.game.ante.name} and "
            f"{rules.game.matching_bet.name}, but not {wager.name}. Read the folded cards: with "
            f"{pays} it is still paid.",
            pattern=replace(paying, folded=True),
            look_alikes=(replace(near, folded=True),),
        )
