"""Wrong beliefs about the cards. Each can change several wagers at once."""

from collections import Counter
from collections.abc import Iterator

from trainer.drills.mistakes.beliefs import Belief, Scene
from trainer.drills.sentences import Misread
from trainer.drills.skills.reading import kicker_decides, may_wrap
from trainer.rules import Card, Category, Hand, Showdown, best_hand
from trainer.rules.cards import Rank
from trainer.rules.hands import STRAIGHTS
from trainer.rules.money import Cents
from trainer.rules.reasons import Reason
from trainer.rules.wagers.situation import read_cards

_SETTLED_AS = {
    Showdown.WIN: Misread.AS_A_WIN,
    Showdown.TIE: Misread.AS_A_TIE,
    Showdown.LOSE: Misread.AS_A_LOSS,
}


def beliefs(scene: Scene) -> Iterator[Belief]:
    wrapped = _other_straights(scene)
    if wrapped:
        yield wrapped
    for belief in (*_other_winners(scene), *_other_hands(scene), *_overlooked_qualifier(scene)):
        # To wrap a straight is to misread a hand, and the more exact name is the more useful.
        if not (wrapped and belief.nets == wrapped.nets):
            yield belief
    yield from _qualifier(scene)


def _other_straights(scene: Scene) -> Belief | None:
    """The straights of a house that has the other rule on wraparounds."""
    round, seat = scene.settlement.round, scene.seat
    sevens = (seat.seat.cards + round.board, round.dealer + round.board)
    if not any(map(may_wrap, sevens)):
        return None
    wraps = scene.rules.wraparound_straights
    hand, dealer = (best_hand(cards, wraparound=not wraps) for cards in sevens)
    nets = scene.read_as(
        read_cards(scene.cards, hand, dealer, scene.rules, folded=seat.seat.folded)
    )
    if hand.category is not seat.hand.category:
        real, believed, missed, wrapped = (
            seat.hand,
            hand,
            Misread.PLAYER_WRAPS,
            Misread.WRAPPED_PLAYER,
        )
    else:
        real, believed = scene.settlement.dealer, dealer
        missed, wrapped = Misread.DEALER_WRAPS, Misread.WRAPPED_DEALER
    if wraps:
        return Belief("missed-wraparound", missed(hand=real), nets, "wraparound")
    sentence = wrapped(run=believed, taken_for=believed.category, hand=real)
    return Belief("wrapped-straight", sentence, nets, "no-wrap")


def _other_winners(scene: Scene) -> Iterator[Belief]:
    seat, game = scene.seat, scene.game
    if seat.showdown is Showdown.FOLD:
        return
    dealer = scene.settlement.dealer
    dealers_wheel = dealer.best[-1].rank is Rank.ACE and dealer.best[0].rank is Rank.FIVE
    lesson = scene.lesson_in("reading") or (
        "wheel" if dealers_wheel and _is_a_run(dealer) else None
    )
    if seat.showdown is Showdown.TIE:
        cause = "missed-tie"
    elif kicker_decides(seat.hand, scene.settlement.dealer):
        cause = "misread-kicker"
    else:
        cause = "misread-hand"
    close = seat.hand.category is scene.settlement.dealer.category
    for showdown, settled_as in _SETTLED_AS.items():
        if showdown is seat.showdown:
            continue
        nets = scene.read_as(scene.situation._replace(showdown=showdown))
        sentence = settled_as(truth=seat.reason)
        yield Belief(cause, sentence, nets, lesson, showdown is Showdown.TIE and not close)
        if game.matching_bet.key in nets and len(nets) > 2:
            # The matching bet may have a mistake of its own on top, which hides this one there.
            even_money = {key: net for key, net in nets.items() if key != game.matching_bet.key}
            yield Belief(cause, sentence, even_money, lesson, far_fetched=True)


def _is_a_run(hand: Hand) -> bool:
    return hand.category in (Category.STRAIGHT, Category.STRAIGHT_FLUSH)


def _other_hands(scene: Scene) -> Iterator[Belief]:
    """The player's hand taken for one that the same seven cards come close to."""
    seat, dealer = scene.seat, scene.settlement.dealer.category
    seven = seat.seat.cards + scene.settlement.round.board
    lesson = scene.lesson_in("reading")
    near = _overlooking(seat.hand, seven, scene.rules.wraparound_straights)
    for category in sorted((near | _imagining(seat.hand, seven)) - {seat.hand.category}):
        if seat.showdown is Showdown.FOLD:
            showdowns = [Showdown.FOLD]
        elif category is dealer:
            showdowns = list(_SETTLED_AS)
        else:
            showdowns = [Showdown.WIN if category > dealer else Showdown.LOSE]
        sentence = Misread.OTHER_HAND(taken_for=category, hand=seat.hand)
        for showdown in showdowns:
            nets = scene.read_as(scene.situation._replace(category=category, showdown=showdown))
            # One wager alone is poor evidence about the cards: a slip on that wager is likelier.
            # So is a loser's seat taken whole, which needs no reading at all.
            swept = seat.showdown is Showdown.LOSE and all(net < 0 for net in nets.values())
            yield Belief("misread-hand", sentence, nets, lesson, len(nets) < 2 or swept)


def _overlooking(hand: Hand, seven: tuple[Card, ...], wraparound: bool) -> set[Category]:
    """What is left when one card of a paying hand is not noticed."""
    if hand.category < Category.THREE_OF_A_KIND:
        return set()
    return {
        best_hand([card for card in seven if card != missed], wraparound=wraparound).category
        for missed in hand.best
    }


def _imagining(hand: Hand, seven: tuple[Card, ...]) -> set[Category]:
    """What the cards fall just short of."""
    ranks = {card.rank for card in seven}
    in_a_run = max(len(ranks.intersection(run)) for run in STRAIGHTS)
    in_a_suit = max(Counter(card.suit for card in seven).values())
    nearly = {
        Category.STRAIGHT: in_a_run == 4,
        Category.FLUSH: in_a_suit == 4,
        Category.FULL_HOUSE: hand.category is Category.TWO_PAIR and len(ranks) == 4,
        Category.STRAIGHT_FLUSH: in_a_run == 5 and in_a_suit >= 5,
        Category.ROYAL_FLUSH: hand.category is Category.STRAIGHT_FLUSH and Rank.KING in ranks,
    }
    return {category for category, near in nearly.items() if near and category > hand.category}


def _overlooked_qualifier(scene: Scene) -> Iterator[Belief]:
    """The dealer's only pair was not seen, which gives the player the hand as well."""
    dealer = scene.settlement.dealer
    if scene.seat.showdown is Showdown.LOSE and dealer.category is scene.game.qualifier:
        situation = scene.situation._replace(dealer_qualifies=False, showdown=Showdown.WIN)
        sentence = Misread.OVERLOOKED_QUALIFIER(hand=dealer)
        yield Belief("misread-hand", sentence, scene.read_as(situation), far_fetched=True)


def _qualifier(scene: Scene) -> Iterator[Belief]:
    game, situation, dealer = scene.game, scene.situation, scene.settlement.dealer
    ante, raised, matching = game.ante, game.raise_bet, game.matching_bet
    nearest = "board-qualifies" if situation.dealer_qualifies else "no-qualify-win"
    lesson = scene.lesson_in("qualifier") or nearest

    def belief(sentence: Reason, nets: dict[str, Cents]) -> Belief:
        return Belief("missed-qualifier", sentence, scene.changes(nets), lesson)

    if situation.showdown is Showdown.FOLD:
        if not situation.dealer_qualifies:
            sentence = Misread.FOLD_LOSES_ANTE(ante=ante.name)
            yield belief(sentence, {ante.key: 0})
            yield belief(sentence, {ante.key: 0, matching.key: 0})
        return
    otherwise = scene.read_as(situation._replace(dealer_qualifies=not situation.dealer_qualifies))
    if situation.dealer_qualifies:
        sentence = Misread.QUALIFIES(hand=dealer, ante=ante.name)
        obvious = dealer.category > game.qualifier
        yield belief(sentence, otherwise)._replace(far_fetched=obvious)
        return
    yield belief(Misread.DOES_NOT_QUALIFY(hand=dealer, ante=ante.name), otherwise)
    sentence = Misread.ONLY_THE_ANTE(ante=ante.name, raised=raised.name, matching=matching.name)
    yield belief(sentence, {raised.key: 0})
    yield belief(sentence, {raised.key: 0, matching.key: 0})
    # Three Card Poker's way.
    yield belief(
        sentence, {ante.key: scene.seat.seat.bets[ante.key], raised.key: 0, matching.key: 0}
    )
