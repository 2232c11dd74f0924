"""A progressive: prizes in dollars or from the meter, and envy of other seats' hands."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from math import ceil

from trainer.rules.errors import MeterError
from trainer.rules.games import Wager
from trainer.rules.house import HouseRules
from trainer.rules.money import Cents
from trainer.rules.prizes import Dollars, Progressive, Share
from trainer.rules.reasons.sentences import Prized
from trainer.rules.showdown import Showdown
from trainer.rules.wagers.results import REMEMBERED, Bet, Outcome, WagerResult
from trainer.rules.wagers.situation import Envied, Situation, Turn

ANY_METER: Cents = 10**13
"""Stands in for a meter that was not given, where no amount that depends on it is stated."""


def settle_progressive(bet: Bet, terms: Progressive, situation: Situation) -> WagerResult:
    """The result of a stake that was collected before the deal. A share needs the turn's meter."""
    wager, stake, rules = bet
    if _is_folded_away(wager, situation, rules):
        reason = Prized.LOST_ON_FOLD(wager=wager.name, stake=stake)
        return WagerResult(wager, stake, Outcome.LOSE, -stake, reason)
    row, turn = situation.row(wager.reading), situation.turn(wager)
    if row not in terms.prizes and not turn.envied:
        return _wins_nothing(bet, row)
    facts = {"read": wager.reading.says(row), "stake": stake}
    match terms.prizes.get(row or ""):
        case Dollars(prize):
            reason = Prized.DOLLARS(prize=prize, **facts)
        case Share() as share:
            if turn.meter is None:
                raise MeterError(wager.key, wager.name, share)
            prize = share.of(turn.meter, rules.round_to)
            reason = Prized.SHARE(share=share, meter=turn.meter, prize=prize, **facts)
        case _:
            prize, row = 0, None
            reason = Prized.ONLY_ENVY(**facts)
    if turn.envied:
        hands = (Prized.ENVIED(seat=one.seat, row=wager.rows[one.row]) for one in turn.envied)
        reason = Prized.WITH_ENVY(own=reason, envy=turn.envy, hands=tuple(hands))
    paid = prize + turn.envy
    outcome = Outcome.WIN if paid else Outcome.LOSE
    return WagerResult(wager, stake, outcome, paid - stake, reason, row and wager.key, row)


@lru_cache(maxsize=REMEMBERED)
def _wins_nothing(bet: Bet, row: str | None) -> WagerResult:
    reason = Prized.NOTHING(read=bet.wager.reading.says(row), stake=bet.stake)
    return WagerResult(bet.wager, bet.stake, Outcome.LOSE, -bet.stake, reason)


def take_turns(
    wager: Wager,
    terms: Progressive,
    situations: Mapping[int, Situation],
    bettors: frozenset[int],
    meter: Cents | None,
    rules: HouseRules,
) -> dict[int, Turn]:
    """Each bettor's turn, by seat number, as they are paid from the dealer's right."""
    rows = {
        seat: situation.row(wager.reading) or ""
        for seat, situation in sorted(situations.items(), reverse=True)
        if not _is_folded_away(wager, situation, rules)
    }
    envied = [
        Envied(seat, row, terms.envy[row].amount)
        for seat, row in reversed(rows.items())
        if row in terms.envy and (seat in bettors or not terms.envy_needs_bet)
    ]
    turns = {}
    for seat in filter(bettors.__contains__, rows):
        turns[seat] = Turn(meter, tuple(other for other in envied if other.seat != seat))
        if meter and isinstance(share := terms.prizes.get(rows[seat]), Share):
            meter = max(meter - share.of(meter, rules.round_to), terms.reset)
    return turns


def claim_on_table(wager: Wager, situation: Situation, rules: HouseRules) -> tuple[Cents, Fraction]:
    """The envy that a seat causes, and the share that it takes, if it has made the bet."""
    terms, row = rules.game.progressives[wager], situation.row(wager.reading) or ""
    if _is_folded_away(wager, situation, rules):
        return 0, Fraction()
    prize, envy = terms.prizes.get(row), terms.envy.get(row, Dollars(0))
    return envy.amount, prize.part if isinstance(prize, Share) else Fraction()


def fixed_return(wager: Wager, terms: Progressive, rules: HouseRules) -> Fraction:
    """What the dollar prizes give back of each unit staked, if no fold loses it. Envy is extra."""
    chances = wager.reading.chances(rules.wraparound_straights)
    prizes = {row: one.amount for row, one in terms.prizes.items() if isinstance(one, Dollars)}
    return sum((chances[row] * amount for row, amount in prizes.items()), Fraction()) / terms.stake


def break_even_meter(wager: Wager, terms: Progressive, rules: HouseRules) -> Cents | None:
    """The meter at which the house keeps nothing, envy aside. None if no prize is a share."""
    chances = wager.reading.chances(rules.wraparound_straights)
    drawn = sum(chances[r] * one.part for r, one in terms.prizes.items() if isinstance(one, Share))
    left = max(1 - fixed_return(wager, terms, rules), Fraction()) * terms.stake
    return ceil(left / drawn) if drawn else None


def _is_folded_away(wager: Wager, situation: Situation, rules: HouseRules) -> bool:
    return situation.showdown is Showdown.FOLD and rules.loses_on_fold(wager)
