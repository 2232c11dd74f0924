"""A plain shuffle, and filling a table's other seats."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from trainer.drills.bets import choose_raise, opening_bets
from trainer.rules import Card, HouseRules, Round, Seat
from trainer.rules.cards import DECK
from trainer.rules.house import Limit


def shuffle(
    rules: HouseRules, random: Random, *, seats: int = 1, limit: Limit | None = None
) -> Round:
    cards = tuple(random.sample(DECK, 9))
    board, dealer = cards[:5], cards[5:7]
    first = take_seat(1, cards[7:], board, rules, random, limit)
    return fill_seats(Round(rules.game, board, dealer, (first,)), seats, rules, random, limit)


def take_seat(
    number: int,
    cards: tuple[Card, ...],
    board: Sequence[Card],
    rules: HouseRules,
    random: Random,
    limit: Limit | None = None,
) -> Seat:
    """A player who bets and plays these cards."""
    game = rules.game
    bets = opening_bets(rules, random, limit)
    if times := choose_raise(game, cards, board, random):
        bets[game.raise_bet.key] = times * bets[game.ante.key]
    return Seat(number, cards, bets, folded=not times)


def fill_seats(
    round: Round, seats: int, rules: HouseRules, random: Random, limit: Limit | None = None
) -> Round:
    """Deal in players around a one-seat round. Its seat stays first, at a random place."""
    if seats == 1:
        return round
    (first,) = round.seats
    used = {*round.board, *round.dealer, *first.cards}
    cards = iter(random.sample([card for card in DECK if card not in used], 2 * (seats - 1)))
    place = random.randint(1, seats)
    others = (
        take_seat(number, (next(cards), next(cards)), round.board, rules, random, limit)
        for number in range(1, seats + 1)
        if number != place
    )
    return replace(round, seats=(replace(first, number=place), *others))
