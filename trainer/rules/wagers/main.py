"""The main bets, which turn on the showdown: the Ante, the raise and the Ante's matching bet."""

from functools import lru_cache

from trainer.rules.games import BAD_BEAT, WagerKind
from trainer.rules.hands import Category
from trainer.rules.reasons.sentences import Why
from trainer.rules.showdown import Showdown
from trainer.rules.wagers.results import REMEMBERED, Bet, WagerResult


def settle_main_bet(bet: Bet, hand: Category, showdown: Showdown, qualifies: bool) -> WagerResult:
    if bet.wager.kind is WagerKind.MATCHING and showdown in (Showdown.WIN, Showdown.LOSE):
        return (_matching_win if showdown is Showdown.WIN else _matching_loss)(bet, hand)
    return _whatever_the_hand(bet, showdown, qualifies)


@lru_cache(maxsize=REMEMBERED)
def _whatever_the_hand(bet: Bet, showdown: Showdown, qualifies: bool) -> WagerResult:
    kind = bet.wager.kind
    unqualified_ante = kind is WagerKind.ANTE and not qualifies
    if showdown is Showdown.FOLD:
        return bet.loses(Why.FOLDED_UNQUALIFIED if unqualified_ante else Why.FOLDED)
    if unqualified_ante:
        return bet.pushes(Why.UNQUALIFIED, needed=bet.rules.game.qualifier)
    if showdown is Showdown.TIE:
        return bet.pushes(Why.TIE)
    if kind is WagerKind.ANTE:
        win, loss = Why.QUALIFIED_WIN, Why.QUALIFIED_LOSS
    elif qualifies:
        win, loss = Why.WIN, Why.LOSS
    else:
        win, loss = Why.UNQUALIFIED_WIN, Why.UNQUALIFIED_LOSS
    return bet.wins_even_money(win) if showdown is Showdown.WIN else bet.loses(loss)


@lru_cache(maxsize=REMEMBERED)
def _matching_win(bet: Bet, hand: Category) -> WagerResult:
    table = bet.wager.key
    if hand.key in bet.rules.pay_tables[table]:
        return bet.wins(Why.WIN_ON_TABLE, table, hand.key, hand=hand)
    return bet.pushes(Why.WIN_BELOW_TABLE, lowest=Category.of(bet.rules.lowest_row(table)))


@lru_cache(maxsize=REMEMBERED)
def _matching_loss(bet: Bet, hand: Category) -> WagerResult:
    if not bet.rules.game.has_bad_beat:
        strong = hand >= Category.STRAIGHT
        return bet.loses(Why.NO_BAD_BEAT, hand=hand) if strong else bet.loses(Why.LOSS)
    if hand.key in bet.rules.pay_tables[BAD_BEAT]:
        return bet.wins(Why.BAD_BEAT, BAD_BEAT, hand.key, hand=hand)
    return bet.loses(Why.BELOW_BAD_BEAT, lowest=Category.of(bet.rules.lowest_row(BAD_BEAT)))
