"""The order of play: what a dealer turns, and what a player may do, at each decision."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from trainer.rules.errors import listed
from trainer.rules.games import Decision, Game, WagerKind
from trainer.rules.house import HouseRules
from trainer.rules.money import Cents, dollars


class Move(StrEnum):
    CHECK = "check"
    RAISE = "raise"
    FOLD = "fold"


class Action(NamedTuple):
    move: Move
    amount: Cents = 0


class Ruling(NamedTuple):
    allowed: bool
    reason: str


def cards_to_turn(game: Game, decision: Decision) -> int:
    """How many more board cards the dealer turns just before this decision."""
    earlier = game.decisions[: game.decisions.index(decision)]
    return decision.board_cards - (earlier[-1].board_cards if earlier else 0)


def cards_up(decision: Decision) -> str:
    count = decision.board_cards
    return f"{count or 'no'} board card{'s' if count > 1 else ''} up"


def rule_on_opening(bets: Mapping[str, Cents], rules: HouseRules) -> Ruling:
    """Whether a dealer should accept these bets before any card is dealt."""
    game = rules.game
    ante, matching = game.ante, game.matching_bet
    if not bets.get(ante.key) or bets.get(ante.key) != bets.get(matching.key):
        return Ruling(False, f"The {ante.name} and {matching.name} must both be there, and equal.")
    for key, stake in bets.items():
        wager = game.wagers[key]
        if wager.kind is WagerKind.RAISE:
            return Ruling(False, f"The {wager.name} bet comes only after the cards.")
        low, high = rules.side_bet_limit if wager.is_side_bet else rules.ante_limit
        if not low <= stake <= high:
            limits = f"{dollars(low)} to {dollars(high)}"
            return Ruling(False, f"The {dollars(stake)} {wager.name} is outside {limits}.")
    return Ruling(True, f"The {ante.name} and {matching.name} are equal, and all is within limits.")


def rule_on_action(
    decision: Decision, ante: Cents, action: Action, so_far: Move = Move.CHECK
) -> Ruling:
    """Whether a player may do this. `so_far` is their last move that stood."""
    if so_far is Move.RAISE:
        return Ruling(False, "This player has already raised, and a player raises only once.")
    if so_far is Move.FOLD:
        return Ruling(False, "This player has folded.")
    allowed = {
        Move.CHECK: decision.may_check,
        Move.RAISE: any(action.amount == ante * size for size in decision.raises),
        Move.FOLD: decision.may_fold,
    }
    raises = [f"raise {size}x ({dollars(ante * size)})" for size in decision.raises]
    options = ["check"] * decision.may_check + raises + ["fold"] * decision.may_fold
    reason = f"With {cards_up(decision)}, a player may {listed(options, 'or')}."
    return Ruling(allowed[action.move], reason)
