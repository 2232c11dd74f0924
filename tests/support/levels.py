"""Right answers at the levels that read a hand and run a round, from the page alone."""

import re
from itertools import combinations

from phevaluator.evaluator import evaluate_cards

from tests.support.oracle import CATEGORIES, amount_in, read_table, row_of

ORDER = {
    "jackpot": [(1, {"checks", 3}), (2, {"checks", 2}), (2, {"folds", 1})],
    "heads-up": [(0, {"checks", 3}), (3, {"checks", "folds", 2}), (2, {"folds", 1})],
    "ultimate": [(0, {"checks", 3, 4}), (3, {"checks", 2}), (2, {"folds", 1})],
}


def reading(page):
    seat = read_table(page.response.text)[1]
    ours, theirs = seat.places
    fives = combinations(seat.cards + seat.board, 5)
    return {
        "1-best": list(max(fives, key=lambda five: (-evaluate_cards(*five), five))),
        "1-category": CATEGORIES[row_of(ours)],
        "1-winner": "win" if ours < theirs else "lose" if ours > theirs else "tie",
        "1-qualifies": "yes" if seat.qualifies else "no",
    }


def ruling(page, question, game):
    """What a dealer who knows the game says to one question of a round."""
    seat, _, key = question["data-question"].partition("-")
    spots = page.soup.select(f".seat[data-seat='{seat}'] .spot:has(b)")
    bets = {spot["class"][1]: amount_in(spot.b.text) for spot in spots}
    if key.startswith("turn"):
        return str(ORDER[game][int(key[-1])][0])
    if key == "opening":
        sides = [bets.get(kind, 1) for kind in ("trips", "pocket")]
        fine = bets["ante"] == bets.get("matching") and bets["ante"] <= 100 and max(sides) <= 25
    else:
        move, amount = re.search(r"player (\w+)\s*(\S*)", question.legend.text).groups()
        wanted = amount_in(amount) / bets["ante"] if amount else move
        fine = wanted in ORDER[game][int(key[-1])][1] and "raise" not in bets
    return "accept" if fine else "refuse"
