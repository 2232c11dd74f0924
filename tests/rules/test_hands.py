"""The evaluator against phevaluator, on every pattern that seven cards can make."""

from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise
from math import comb, prod

import pytest
from phevaluator.evaluator import evaluate_cards

from tests.support.oracle import CATEGORIES, row_of
from trainer.rules import Category, best_hand, parse_cards
from trainer.rules.cards import Card, Rank, Suit

SUITS = list(Suit)


def rank_patterns():
    for ranks in combinations_with_replacement(Rank, 7):
        if max(Counter(ranks).values()) <= 4:
            # Suits in rotation never repeat a card and never make a flush.
            yield [Card(rank, SUITS[place % 4]) for place, rank in enumerate(ranks)]


def flush_patterns():
    for size in (5, 6, 7):
        for suited in combinations(Rank, size):
            for rest in combinations_with_replacement(Rank, 7 - size):
                yield [Card(rank, Suit.SPADES) for rank in suited] + list(
                    map(Card, rest, SUITS[1:])
                )


def oracle(cards):
    return evaluate_cards(*[(card.rank - 2) * 4 + SUITS.index(card.suit) for card in cards])


def test_every_seven_card_pattern_ranks_as_phevaluator_ranks_it():
    plain, flushes = list(rank_patterns()), list(flush_patterns())
    assert (len(plain), len(flushes)) == (49_205, 141_141)
    strengths = {}
    for cards in plain + flushes:
        hand, place = best_hand(cards), oracle(cards)
        assert hand.category.key == CATEGORIES[row_of(place)], cards
        assert len(set(hand.best) & set(cards)) == 5, cards
        assert oracle(hand.best) == place, cards
        assert strengths.setdefault(place, hand.strength) == hand.strength, cards
    in_order = [strengths[place] for place in sorted(strengths)]
    assert all(better > worse for better, worse in pairwise(in_order))


def test_wraparound_gives_the_published_count_of_each_category():
    counts, with_a_flush = Counter(), Counter()
    for cards in flush_patterns():
        rest = Counter(card.rank for card in cards if card.suit is not Suit.SPADES)
        ways = 4 * prod(comb(3, count) for count in rest.values())
        counts[best_hand(cards, wraparound=True).category] += ways
        with_a_flush[tuple(sorted(card.rank for card in cards))] += ways
    for cards in rank_patterns():
        ranks = tuple(card.rank for card in cards)
        ways = prod(comb(4, count) for count in Counter(ranks).values()) - with_a_flush[ranks]
        counts[best_hand(cards, wraparound=True).category] += ways
    assert [counts[category] for category in reversed(Category)] == [
        *(4_324, 49_496, 224_848, 3_473_184, 4_035_408),
        *(7_846_280, 6_446_440, 31_365_360, 57_915_000, 22_424_220),
    ]


def test_wraparound_straights_rank_in_order_below_the_wheel():
    hands = [
        "5s 4h 3d 2c As",
        "4s 3h 2d Ac Ks",
        "3s 2h Ad Kc Qs",
        "2s Ah Kd Qc Js",
        "As Ah Ad Kc Qs",
    ]
    strengths = [best_hand(parse_cards(hand), wraparound=True).strength for hand in hands]
    assert all(better > worse for better, worse in pairwise(strengths))


@pytest.mark.parametrize(
    ("cards", "best"),
    [
        ("Ad 9s 2c 3d 4h 5s Jc", "5s 4h 3d 2c Ad"),
        ("4s 4h Kd Kc 9s 9d 5c", "Kd Kc 9s 9d 5c"),
        ("8s 8h 8d Jc Js Jd 2c", "Jc Js Jd 8s 8h"),
    ],
)
def test_the_best_five_come_in_the_order_that_they_count(cards, best):
    assert best_hand(parse_cards(cards)).best == parse_cards(best)
